// The practice page, as a learner uses it.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { after, test } from "node:test";
import { PHONE, isFirefox, scratch } from "./harness.js";
import { COINS, JAVASCRIPT, PYTHON, changed, startPractice } from "./learner.js";

const { visit, stop } = await startPractice();
after(stop);

const NEVER_RIGHT = changed(PYTHON, "-1, 1)", "-1)");

test("a learner plays a sample, pastes a program, runs it and submits it", () =>
  visit(async (user) => {
    await user.picks(16197);
    await user.sees("#title", /^Two Coins$/);
    await user.clicks("Play sample 1");
    await user.presses("ArrowUp");
    await user.sees("#notice", /^Lost/);
    await user.presses("u", "ArrowRight");
    await user.sees("#notice", /^Solved in 1 move$/);
    await user.clicks("Play sample 4");
    await user.clicks("Solution");
    await user.sees("#notice", /^Solved in 12 moves, but the limit is 10$/);

    await user.copies(COINS);
    await user.page.click(".cm-content");
    await user.presses("ControlOrMeta+a", "ControlOrMeta+v", "ControlOrMeta+Enter");
    await user.sees("#trial-list", /^(Sample \d:\s+Accepted\s*){4}$/);
    await user.page.fill("#own", "1 3\no.o\n.");
    await user.clicks("Run on your board");
    await user.sees("#own-fault", /not a board of this problem: \d:\d/);
    await user.page.fill("#own", "1 4 \n.oo.");
    await user.clicks("Run on your board");
    await user.sees("#stdout", /^2\s*$/);
    await user.hasSettled();
    await user.runs("submit");
    await user.sees("#headline", /^Accepted: all 200 tests/);
    await user.sees("#problems :checked", /16197 Two Coins ✓/);
  }));

test("a failure is drawn with its wrong tilt marked, and one click runs the program on it", () =>
  visit(async (user) => {
    const source = changed(
      NEVER_RIGHT,
      "    return -1",
      '    print("seen", seen, file=__import__("sys").stderr)\n    return -1',
    );
    assert.equal(await user.submits("a.py", source), "wrong-answer");
    await user.sees("#board-name", /^Smallest failing board$/);
    await user.sees("#marked", /^Wrong in your program:\s+Right$/);
    assert.deepEqual(
      await user.page
        .locator("#pad .is-wrong")
        .evaluateAll((all) => all.map((it) => it.dataset.move)),
      ["R"],
    );
    // The solution plays by itself, and the board then goes back to the start.
    await user.sees("#notice", /^Solved in 1 move$/);
    await user.sees("#notice", /^0 of 1 move$/);
    assert(await user.page.isVisible("#wrong-moves circle"));
    await user.clicks("Tilt left");
    await user.sees("#notice", /^Lost: blue/);

    await user.runs("run-failure");
    await user.sees("#stdout", /^-1/);
    await user.sees("#stderr", /^seen \{/);
    await user.sees("#trace", /order UDLR[^]*take #0[^]*R {2}wins/);
    await user.page.selectOption("#order", "RLDU");
    await user.sees("#trace", /take #0.*\n {2}R {2}wins/);
    // A slip while debugging does not take the verdict away.
    await user.opens("a.py", "print(");
    await user.runs("run-failure");
    await user.sees("#trial-verdict", /^Compile error/);
    await user.sees("#headline", /^Wrong answer/);
  }));

test("code and verdicts last through closing the tab, for each problem and language", () =>
  visit(async (first) => {
    await first.submits("a.py", NEVER_RIGHT);
    await first.opens("a.js", JAVASCRIPT);
    await first.picks(13460);
    await first.page.click(".cm-content");
    await first.page.keyboard.type("// 메모");
    await first.page.fill("#own", "my board");
    const user = await /** @type {Promise<typeof first>} */ (first.reopens());
    await user.sees("#origin", /13460/);
    await user.sees(".cm-content", /\/\/ 메모/);
    assert.equal(await user.page.inputValue("#own"), "my board");
    await user.picks(15653);
    await user.sees(".cm-content", /^\/\/ A right program/);
    await user.sees("#headline", /^Wrong answer/);
    await user.sees("#board-name", /^Smallest failing board$/);
    await user.clicks("Restore this code");
    assert.equal(await user.saves(), NEVER_RIGHT);
    assert.equal(user.fileName, "15653.py");

    const other = await user.opensTab();
    await user.opens("a.py", "# unsent");
    await other.sees(".cm-content", /^# unsent/);
    await other.page.close();
    await user.opens("a.py", "# another");
    await user.reloads();
    await user.page.click("#attempts-box summary");
    await user.page.getByRole("button", { name: /^Not submitted/ }).click();
    await user.clicks("Restore this code");
    await user.sees(".cm-content", /^# unsent/);
    const stores = await user.page.evaluate(() => indexedDB.databases());
    assert.deepEqual(stores, [{ name: "tiltwise", version: 1 }]);
  }));

test("a file opens as it was saved, or the page names the cause", () =>
  visit(async (user) => {
    /** @type {(name: string, bytes: Buffer) => Promise<void>} */
    const choose = async (name, bytes) => {
      writeFileSync(join(scratch, name), bytes);
      await user.page.setInputFiles("#file", join(scratch, name));
    };
    const text = `# 구슬\n${PYTHON}`;
    for (const encoding of /** @type {const} */ (["utf8", "utf16le"])) {
      await choose(
        `${encoding}.PY`,
        Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, encoding),
      );
      await user.sees("#toast", new RegExp(`^Opened ${encoding}`));
      assert.equal(await user.saves(), text);
      await user.opens("a.py", "");
    }
    await choose("cp949.py", Buffer.from([0x23, 0xb1, 0xb8]));
    await user.sees("#toast", /^cp949.py is not text in UTF-8/);
    await choose("Main.java", Buffer.from("class Main {}"));
    await user.sees("#command", /^tiltwise judge 15653 main.java$/);
    await user.picks(16197);
    await user.sees("#command", /^tiltwise judge 16197 main.java$/);
  }));

test("on a phone in Korean, nothing is English or wider than the screen", () =>
  visit(
    async (user) => {
      await user.submits("a.py", NEVER_RIGHT);
      await user.runs("run-failure");
      const { latin, overhang } = await user.page.evaluate(() => {
        const copy = /** @type {HTMLElement} */ (document.body.cloneNode(true));
        for (const it of copy.querySelectorAll("script, noscript, .cm-scroller, #ending, #toast"))
          it.remove();
        const labels = [...copy.querySelectorAll("[aria-label]")].map((it) => it.ariaLabel);
        const names = /tiltwise|English|Python|Java(Script)?|Kotlin|Go|Rust|MiB/g;
        const text = [copy.textContent, ...labels].join(" ").replace(names, "");
        const { scrollWidth, clientWidth } = document.documentElement;
        return { latin: text.match(/[a-z]{2,}/g), overhang: scrollWidth - clientWidth };
      });
      assert.deepEqual([latin, overhang], [null, 0]);
      await user.clicks("English");
      await user.sees("#headline", /^Wrong answer/);
      await user.sees("#trace", /^Breadth-first search/);
      await user.sees("#title", /^Marble Escape 4$/);
    },
    { ...(isFirefox ? { viewport: PHONE.viewport } : PHONE), locale: "ko-KR" },
  ));

test("the page passes axe's checks in both themes, and carries its licences", () =>
  visit(async (user) => {
    await user.submits("a.py", changed(PYTHON, "while queue", "while True"));
    await user.runs("run-failure");
    await user.page.evaluate(
      readFileSync(createRequire(import.meta.url).resolve("axe-core"), "utf8"),
    );
    for (const theme of ["light", "dark"]) {
      const { violations } = await user.page.evaluate(() => Reflect.get(window, "axe").run());
      assert.deepEqual(
        violations.map((/** @type {any} */ it) => [it.id, it.nodes[0].html]),
        [],
        theme,
      );
      await user.clicks("Dark colours");
    }
    await user.clicks("Licences");
    for (const words of [
      /Mozilla Public License/,
      /PYTHON SOFTWARE FOUNDATION/,
      /@codemirror\/view/,
      /Fabrice Bellard/,
    ]) {
      await user.sees("#notices", words);
    }
  }));
