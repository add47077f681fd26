// Homework, from the teacher's pack to the table of marks.

/** @import { User } from "./harness.js" */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { deflateSync } from "node:zlib";
import { SERVED, linkTo, start } from "./harness.js";

/** As a teacher might type them, which is not as the engine writes them. */
const PACK = `; The answer is R.\ngoal:cover\ntitle: First\npar: 1\nR.r\n---
; Two ways.\ntitle: Second\nmotion: slide\ngoal: cover\nR..\n..r\n---\ntitle: Third\ngoal: cover\nr.R\n`;
const HANDED_OUT = [
  "title: First\ngoal: cover\n\nR.r\n",
  "title: Second\ngoal: cover\n\nR..\n..r\n",
  "title: Third\ngoal: cover\n\nr.R\n",
];

const { visit, stop } = await start();
after(stop);

/** A hand-in of version 1, as the manual describes it. @type {(pupil: string, wins: (string | null)[], rest?: object) => string} */
function handIn(pupil, wins, rest = {}) {
  const data = { homework: "Week 1", pupil, id: pupil, time: 0, levels: HANDED_OUT, wins, ...rest };
  const packed = deflateSync(JSON.stringify(data)).toString("base64url");
  return `https://example.org/week.html#homework-v1.${packed}.end`;
}

/** @type {(user: User, wanted: RegExp) => Promise<void>} */
function seesRows(user, wanted) {
  const rows = user.page.locator("#sheets[aria-busy=false] tbody tr");
  const read = async () => (await rows.allInnerTexts()).map((row) => row.replace(/\s+/g, " "));
  return user.waitsFor(async () => (await read()).join("\n"), wanted);
}

test(
  "a pupil hands in every win, as a file or a link, and the teacher gets the marks",
  { skip: !SERVED.skip && "only the one-file page saves pages" },
  () =>
    visit(async (teacher) => {
      await teacher.drops({ "week.tilt": PACK });
      await teacher.sees("#title", /^First$/);
      // The teacher's own win is not the pupil's, though both pages may share a store.
      await teacher.presses("d");
      await teacher.seesTitles("First ✓,Second,Third");
      const pupil = await teacher.opensTab();
      const { address, text } = await pupil.opensSavedPage("Week 1", true);
      assert.doesNotMatch(text, /par: \d|The answer is R/);
      await pupil.sees("#solved", /^Week 1: 0 of 3/);
      await pupil.seesPacks(/^Week 1$/);
      await pupil.sees("#hand-in", /How to hand in[^]*Send your teacher/);
      await pupil.clicks("Download my answers");
      await pupil.sees("#handing-in", /name first/);
      await pupil.page.keyboard.type("김 구슬");
      await pupil.clicks("Copy them as a link");
      await pupil.sees("#handing-in", /nothing to hand in/);
      for (const key of ["h", "v"]) {
        await pupil.presses("e", key);
        await pupil.sees("#notice", /homework, so it gives no hints/);
      }
      await pupil.presses("d");
      await pupil.clicks("Next level");
      // The shorter win counts, though a longer one follows.
      await pupil.presses(..."sdrdads");
      await pupil.sees("#notice", /^Solved in 4 moves\.$/);
      await pupil.clicks("Share");
      await pupil.copiesLink("Copy link");
      await pupil.sees("#downloading", /without any moves.*choose Hand in/);
      assert.doesNotMatch(await pupil.page.innerText("body"), /\b(par|hint|solve|edit)\b/i);
      await pupil.isKept();

      const later = await pupil.opensTab(address);
      await later.sees("#title", /^Third$/);
      const file = String(await later.downloads("Download my answers"));
      assert.equal(later.fileName, "Week 1 - 김 구슬.txt");
      await later.presses("a");
      await later.sees("#solved", /3 of 3/);
      const link = await later.copiesLink("Copy them as a link");
      await later.clicks("Clear this page for the next pupil");
      await later.clicks("Clear them");
      await later.sees("#solved", /0 of 3/);
      assert.equal(await later.page.inputValue("#pupil"), "");

      await teacher.drops({ [later.fileName]: file });
      await seesRows(teacher, /^김 구슬 2 2 1 ✓ 2 ✓ – \d{4}-/);
      await teacher.pastes(`Sorry, here is a better one: ${link}입니다.`);
      await seesRows(teacher, /^김 구슬 3 3 1 ✓ 2 ✓ 1 ✓ [^\n]*$/);
    }),
);

test("thirty files become a table and a CSV, which the engine has checked", () =>
  visit(async (user) => {
    await user.drops({ "week.tilt": PACK });
    await user.sees("#title", /^First$/);
    const usual = Array.from({ length: 26 }, (_, index) => `Pupil ${index + 1}`);
    await user.drops({
      ...Object.fromEntries(usual.map((name) => [`${name}.txt`, handIn(name, ["R", "DR", null])])),
      "formula.txt": handIn('=1+1,"<b>', ["R", "RLRD", "L"]),
      "liar.txt": handIn("Liar", ["L", "DRU", "?"]),
      "namesake.txt": handIn("Pupil 1", [null, null, "L"], { id: "another", time: 1 }),
      "easier.txt": handIn("Zed", ["R", "R", "L"], {
        levels: HANDED_OUT.with(1, "title: Second\ngoal: cover\nRr"),
      }),
      "cut.txt": handIn("Cut", ["R", "DR", "L"]).slice(0, -30),
      "essay.txt": "3 5\n#####\n#ORB#\n#####\n",
    });
    await seesRows(
      user,
      /^Zed 3 3 .*\n=1\+1,"<b> 3 2 1 ✓ 4 \(\+2\) 1 ✓ .*\nLiar 0 0( does not win){3} /,
    );
    await seesRows(user, /\nPupil 1 2 2 .*\nPupil 1 1 1 .*\nPupil 2 [^]*\nPupil 26 [^\n]*$/);
    await user.sees("#unread", /^cut\.txt: it is damaged.*\nessay\.txt: no homework/);
    await user.sees("#sheets", /^Week 1: 1 pupil[^]*Week 1: 29 pupils/);
    assert.equal((await user.page.innerText("#sheets")).match(/Not in any.*level 2\./g)?.length, 1);
    const lines = String(await user.downloads("Download CSV")).split("\r\n");
    assert.match(lines[0], /^\ufeff"Pupil","Handed in","Solved","At par","1\. First: moves",/);
    assert.match(lines[1], /^"'=1\+1,""<b>","19\d\d-[^"]*",3,2,1,1,0,4,2,2,1,1,0$/);
    assert.match(lines[3], /^"Pupil 1","[^"]*",2,2,1,1,0,2,2,0,,1,$/);
    assert.equal(lines.length, 31);

    await user.clicks("4 (+2)");
    await user.sees("#notice", /^These are a pupil's moves\. Solved in 4 moves, 2 over par/);
    await user.seesPacks(/^week\.tilt\nGraded/);
    assert.equal(await user.saves(), PACK);
    const later = await user.reopens();
    await later.clicks("Marks");
    await later.clicks("Remove Zed");
    await later.clicks("Remove");
    await seesRows(later, /^=1\+1/);
  }));

test("links are found in messages, however those are wrapped and quoted", () =>
  visit(async (user) => {
    const [a, b, c, d] = [..."ABCD"].map((name) => handIn(name, ["R", null, null]));
    const wrapped = (/** @type {string} */ link, /** @type {string} */ mark) =>
      link.replace(/.{37}/g, `$&${mark}`);
    const messages = [
      `Dear teacher, (${a}). Bye`,
      `> On Monday B wrote:\n> ${wrapped(b, "\n> ")}`,
      wrapped(c, "=\r\n"),
      `https://safe.example/?url=${encodeURIComponent(d)}&x=1`,
      `Again: ${a}`,
      // One letter is changed.
      d.replace(/(.{90})./, (whole, head) => head + (whole.endsWith("A") ? "B" : "A")),
      a.replace("-v1.", "-v2."),
    ];
    await user.pastes(messages.join("\n\n"));
    await seesRows(user, /^A 1 1 .*\nB 1 1 .*\nC 1 1 .*\nD 1 1 [^\n]*$/);
    await user.sees("#unread", /\(6\/7\): it is damaged.*\n.*\(7\/7\): it needs a newer/);
    await user.seesPacks(/^Graded/);
  }));

test("a link to a level leaves the teacher's pack as it was", () =>
  visit(async (user) => {
    await user.pastes(PACK);
    await user.sees("#title", /^First$/);
    await user.pastes(`My answer: file:///week.html${linkTo(HANDED_OUT[1], "&moves=RD")} Thanks!`);
    await user.sees("#notice", /came with the link\. Solved in 2 moves/);
    await user.sees("#text", /^; Two ways/);
    await user.pastes(linkTo(HANDED_OUT[0].replace("R.r", "R..r")));
    await user.sees("#pack-heading", /^From links$/);
    await user.seesTitles("First");
    await user.presses("n");
    await user.sees("#pack-heading", /^(Your|Graded) pack$/);
    await user.page.selectOption("#levels", { label: "2. Second" });
    assert.equal(await user.saves(), PACK);
  }));
