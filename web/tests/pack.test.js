// A pack as the workbench's document.

import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { LEVELS, PACK, SERVED, scratch, start } from "./harness.js";

const FAULTY = "; Not yet right\ntitle: Two\ngoal: cover\n\nR?r\n";
const WITH_FAULT = LEVELS.with(1, FAULTY).join("---\n");

const { visit, stop, stopServer } = await start();
after(stop);

test("every level keeps its edits and comments through switching, reload and saving", () =>
  visit(async (user) => {
    await user.pastes(PACK);
    await user.seesList(/^1 One 2 \d\.\d\n2 Two 1 \d\.\d\n3 Three 1 \d\.\d$/);
    assert.equal(await user.saves(), PACK);
    await user.clicks("Edit");
    await user.drags([0, 1]);
    await user.sees("#text", /^; About one\n[^]*par: 2\n\nR#\./);
    await user.presses("n");
    await user.sees("#title", /^Two$/);
    await user.page.fill("#text", `${LEVELS[1]}; Typed\n`);
    await user.presses("Escape", "p");
    await user.sees("#text", /R#\./);
    await user.presses("n", "n");
    await user.reloads();
    await user.sees("#title", /^Three$/);
    const one = "; About one\ntitle: One\ngoal: cover\npar: 2\n\nR#.\n..r\n";
    const edited = [one, `${LEVELS[1]}; Typed\n`, LEVELS[2]].join("---\n");
    await user.clicks("Share");
    assert.equal(String(await user.downloads("Download pack")), edited);
    await user.sees("#downloading", /Your pack\.tilt, with 3 levels/);
    assert.equal(String(await user.downloads("Download level")), LEVELS[2]);

    const first = await user.copiesLink("Copy pack link");
    await visit(
      async (other) => {
        await other.sees("#title", /^Three$/);
        assert.equal(await other.saves(), edited);
      },
      { first },
    );
  }));

test("levels are added, copied, moved, sorted and deleted, and each step is undone", () =>
  visit(async (user) => {
    await user.pastes(PACK);
    const steps = [
      ["Copy", "One,One 2,Two,Three"],
      ["Move later", "One,Two,One 2,Three"],
      ["Add", "One,Two,One 2,Untitled,Three"],
      ["Move earlier", "One,Two,Untitled,One 2,Three"],
      ["Delete", "One,Two,One 2,Three"],
    ];
    await user.seesTitles("One,Two,Three");
    for (const [button, titles] of steps) {
      await user.clicks(button);
      await user.seesTitles(titles);
    }
    for (const titles of [
      ...steps
        .map((step) => step[1])
        .reverse()
        .slice(1),
      "One,Two,Three",
    ]) {
      await user.presses("ControlOrMeta+z");
      await user.seesTitles(titles);
    }
    assert.equal(await user.saves(), PACK);
    await user.clicks("Redo change");
    await user.seesTitles("One,One 2,Two,Three");

    const graded = (await readFile("../levels/graded.tilt", "utf8")).split("---\n");
    await user.pastes([40, 0, 20].map((index) => graded[index]).join("---\n"));
    await user.seesList(/^(\d .* \d+\.\d\n?){3}$/);
    const difficulties = () => user.page.locator("#list .difficulty").allInnerTexts();
    const sorted = (await difficulties()).sort((one, other) => Number(one) - Number(other));
    assert.notDeepEqual(await difficulties(), sorted);
    await user.clicks("Sort");
    await user.waitsFor(async () => String(await difficulties()), new RegExp(`^${sorted}$`));
  }));

test("a level with a fault stays in its place, to be mended", () =>
  visit(async (user) => {
    await user.pastes(WITH_FAULT);
    await user.seesList(/^1 One .*\n2 Two fault\n3 Three /);
    await user.presses("n");
    await user.reloads();
    await user.sees("#board-cause", /^Line 5, column 2/);
    await user.sees("#title", /^Two$/);
    assert.equal(await user.saves(), WITH_FAULT);
    await user.clicks("Show the text");
    await user.presses(".");
    await user.seesList(/\n2 Two 1 /);
  }));

test("nothing that is opened replaces a pack, and a built-in one can be edited and restored", () =>
  visit(async (user) => {
    const { page } = user;
    const original = await page.inputValue("#text");
    await page.fill("[name=title]", "Mine");
    await user.clicks("Next level");
    await user.seesList(/^1 Mine /);
    await user.sees("#pack-heading", /^Graded pack \(edited\)$/);
    const file = { name: "week.tilt", mimeType: "text/plain", buffer: Buffer.from(PACK) };
    await page.setInputFiles("#file", file);
    await user.sees("#pack-heading", /^week\.tilt$/);
    await user.pastes("3 5\n#####\n#ORB#\n#####\n");
    await user.seesTitles("One,Two,Three,Untitled");
    await page.selectOption("#levels", { label: "1. Mine" });
    await user.reloads();
    await user.sees("#title", /^Mine$/);
    await user.clicks("Revert");
    await user.clicks("Revert without saving");
    await user.sees("#pack-heading", /^Graded pack$/);
    assert.equal(await page.inputValue("#text"), original);
    await page.selectOption("#levels", { label: "1. One" });
    await user.sees("#title", /^One$/);
    assert.match(await user.saves(), /---\nrules: marble-escape\n\n#####\n#ORB#\n#####\n$/);
  }));

test("levels that are typed into one text get places of their own", () =>
  visit(async (user) => {
    await user.pastes(LEVELS[0]);
    await user.seesTitles("One");
    await user.page.locator("#text").press("ControlOrMeta+End");
    await user.page.keyboard.type(`---\n${LEVELS[1]}`);
    await user.presses("Escape");
    await user.seesTitles("One,Two");
    assert.equal(await user.saves(), LEVELS.slice(0, 2).join("---\n"));
  }));

test("Generate adds several levels to the pack, on a curve", () =>
  visit(async (user) => {
    await user.pastes(PACK);
    await user.sees("#title", /^One$/);
    for (const total of [7, 11]) {
      await user.clicks("Generate");
      await user.types("#count", "4");
      await user.clicks("Generate");
      await user.seesList(
        new RegExp(
          `^(\\d+ .* \\d+\\.\\d\n){${total - 1}}${total} Level ${total - 3} \\d+ \\d+\\.\\d$`,
        ),
      );
    }
    const column = (/** @type {string} */ name) =>
      user.page.locator(`#list .${name}`).allInnerTexts();
    assert.equal(new Set(await column("title")).size, 11);
    const added = (await column("difficulty")).slice(7).map(Number);
    assert.deepEqual(
      added,
      added.toSorted((one, other) => one - other),
    );
    await user.sees("#idle-walls", /^0$/);
    await user.sees("#idle-pieces", /^0$/);
  }));

test("Generate makes levels that use what is demanded", () =>
  visit(async (user) => {
    await user.pastes("goal: cover\n1 = portal\n\nR....\n.....\n.....\n.....\n....r\n");
    await user.sees("#used", /^target$/);
    await user.clicks("Generate");
    await user.page.selectOption("#template", "");
    await user.types("#shortest", "3");
    await user.types("#uses", "portal");
    await user.clicks("Generate");
    await user.sees("#generating", /`portal` cannot act/);
    await user.types("#kit", "#=1..4,1=0..2,R=1");
    await user.clicks("Generate");
    await user.sees("#used", /portal/);
  }));

test("a painted level never keeps a false par", () =>
  visit(async (user) => {
    await user.pastes("goal: cover\npar: 1\n\nR.r\n");
    await user.sees("#par", /^1$/);
    await user.clicks("Edit");
    await user.drags([0, 1]);
    await user.sees("#verdict", /Unsolvable/);
    await user.sees("#text", /^goal: cover\n\nR#r\n$/);
    await user.seesList(/^1 Untitled none$/);
    await user.drags([0, 1]);
    await user.sees("#text", /^goal: cover\npar: 1\n\nR\.r\n$/);
  }));

test("while the text has a fault, Share gives the text, and no picture of another level", () =>
  visit(async (user) => {
    await user.pastes(FAULTY);
    await user.sees("#fault", /Line 5/);
    await user.clicks("Share");
    for (const name of ["SVG", "GIF"]) {
      assert.equal(String(await user.downloads("Download level")), FAULTY);
      await user.sees("#downloading", /Downloaded Your pack\.tilt.* has a fault/);
      await user.clicks(name);
      await user.sees("#downloading", /has a fault/);
    }
  }));

test("with the server stopped, the text is kept and saved, and the page then goes on", SERVED, () =>
  visit(async (user) => {
    const { page } = user;
    await user.pastes(PACK);
    await user.sees("#title", /^One$/);
    const restart = await stopServer();
    const typed = "title: Typed\ngoal: cover\n\nR..\n#..\n.r#\n";
    try {
      await page.fill("#text", typed);
      await user.sees("#server-gone", /does not answer/);
      await page.locator("#server-gone").waitFor();
      assert(await page.locator("#fault").isHidden());
      assert.equal(await user.saves(), LEVELS.with(0, typed).join("---\n"));
      await user.presses("n");
      await user.sees("#title", /^Two$/);
      await user.presses("p");
      await user.sees("#title", /^Typed$/);
    } finally {
      await restart();
    }
    await user.sees("#par", /^4$/);
    await user.seesList(/^1 Typed 4 /);
    assert(await page.locator("#server-gone").isHidden());
  }),
);

test("the server opens a pack with its comments and its fault", SERVED, async (context) => {
  await writeFile(join(scratch, "mine.tilt"), WITH_FAULT);
  const own = await start(join(scratch, "mine.tilt"), "--level", "3");
  context.after(own.stop);
  await own.visit(async (user) => {
    await user.sees("#title", /^Three$/);
    await user.seesList(/\n2 Two fault\n/);
    assert.equal(await user.saves(), WITH_FAULT);
    await user.sees("#toast", /mine\.tilt, with 3 levels/);
  });
});
