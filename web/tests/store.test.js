// The store: what outlasts a tab, how tabs follow each other, and what happens without it.

import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { LEVELS, OPEN, PACK, SERVED, linkTo, scratch, start } from "./harness.js";

const { visit, stop, stopServer } = await start();
after(stop);

test("packs, edits and their undo outlast the tab, which closes without a question", () =>
  visit(async (user) => {
    await user.drops({ "week.tilt": PACK });
    await user.seesPacks(/^week\.tilt\n/);
    await user.pastes(`${OPEN}---\n${LEVELS[1]}`);
    await user.seesTitles("Open,Two");
    await user.clicks("Move later");
    await user.seesTitles("Two,Open");
    await user.reloads();
    assert.equal(user.prompts, 0);
    const later = await user.reopens();
    await later.sees("#title", /^Open$/);
    await later.seesPacks(/^Your pack · not saved to a file\nweek\.tilt\nGraded/);
    await later.presses("ControlOrMeta+z");
    await later.seesTitles("Open,Two");
    await later.reloads();
    await later.clicks("Redo change");
    await later.seesTitles("Two,Open");
  }));

test("a pack is marked just while it differs from its last saved file", () =>
  visit(async (user) => {
    const isMarked = (/** @type {boolean} */ wanted) =>
      user.page.locator("#unsaved").waitFor({ state: wanted ? "visible" : "hidden" });
    await user.drops({ "week.tilt": PACK });
    await user.seesTitles("One,Two,Three");
    await isMarked(false);
    for (const [button, wanted] of /** @type {const} */ ([
      ["Move later", true],
      ["Move earlier", false],
      ["Delete", true],
    ])) {
      await user.clicks(button);
      await isMarked(wanted);
    }
    await user.saves();
    await isMarked(false);
    await user.reloads();
    await user.seesTitles("Two,Three");
    await isMarked(false);
    await user.clicks("Undo change");
    await isMarked(true);
  }));

test("a reload while the server is down loses no pack", SERVED, () =>
  visit(async (user) => {
    await user.drops({ "a.tilt": PACK, "b.tilt": OPEN });
    await user.sees("#title", /^Open$/);
    await user.isKept();
    const address = user.page.url();
    const restart = await stopServer();
    await assert.rejects(user.page.reload()).finally(restart);
    await (await user.opensTab(address)).seesPacks(/^b\.tilt\na\.tilt\n/);
  }),
);

test("two tabs follow each other, and each undoes only its own edits", () =>
  visit(async (one) => {
    await one.pastes(PACK);
    await one.seesTitles("One,Two,Three");
    await one.isKept();
    const two = await one.opensTab();
    await two.presses("n");
    await two.sees("#title", /^Two$/);
    await one.page.fill("#text", LEVELS[0].replace("One", "First"));
    await two.seesTitles("First,Two,Three");
    await two.page.fill("#text", LEVELS[1].replace("Two", "Second"));
    await one.seesTitles("First,Second,Three");
    await two.clicks("Move earlier");
    await one.seesTitles("Second,First,Three");
    await one.sees("#title", /^First$/);
    await one.clicks("Undo change");
    for (const user of [one, two]) await user.seesTitles("Second,One,Three");
    await one.sees("#title", /^One$/);
    await one.presses("Escape", "s");
    await two.presses("Escape", "n");
    await two.sees("#tally", /^1 move$/);
    await two.presses("d");
    await one.sees("#notice", /Solved in 2 moves/);
    await one.seesTitles("Second,One ✓,Three");
  }));

test("edits that cross are all kept, even two of one level", () =>
  visit(
    async (one) => {
      await one.pastes(PACK);
      await one.seesTitles("One,Two,Three");
      await one.isKept();
      const two = await one.opensTab();
      for (const [user, title] of /** @type {const} */ ([
        [one, "A"],
        [two, "B"],
      ])) {
        await user.sees("#title", /^One$/);
        await user.page.fill("#text", LEVELS[0].replace("One", title));
        await user.isKept();
      }
      await two.presses("Escape", "n");
      await two.sees("#title", /^Two$/);
      await one.presses("Escape", "n", "n");
      await one.sees("#title", /^Three$/);
      await two.page.fill("#text", LEVELS[1].replace("Two", "C"));
      await one.page.fill("#text", LEVELS[2].replace("Three", "D"));
      await two.isKept();
      await (await one.reopens()).seesTitles("B,A,C,D");
    },
    // No tab hears of another's edit, as if both had been made at the same moment.
    { script: () => (BroadcastChannel.prototype.postMessage = () => {}) },
  ));

test("Close asks before it drops unsaved work, and is undone after a reload", () =>
  visit(async (user) => {
    await user.pastes(PACK);
    await user.seesTitles("One,Two,Three");
    await user.clicks("Close");
    await user.sees("#question", /^Your pack has work that is in no saved file/);
    await user.clicks("Cancel");
    await user.clicks("Close");
    await user.clicks("Close without saving");
    await user.seesPacks(/^Graded/);
    await user.reloads();
    await user.clicks("Undo change");
    await user.seesTitles("One,Two,Three");
    await user.clicks("Close");
    assert.equal(String(await user.downloads("Save it first")), PACK);
    await user.seesPacks(/^Graded/);
  }));

test("packs of one name are told apart, and a reload opens the right one", () =>
  visit(async (user) => {
    await user.drops({ "a.tilt": PACK });
    await user.drops({ "a.tilt": OPEN, "Graded pack": LEVELS[1] });
    await user.seesPacks(/^Graded pack \(2\)\na\.tilt \(2\)\na\.tilt\nGraded pack\n/);
    for (const title of ["Open", "Three", "Marbles 2"]) {
      const option = user.page.locator("#levels option", { hasText: title }).first();
      await user.page.selectOption("#levels", await option.getAttribute("value"));
      await user.sees("#title", new RegExp(`^${title}$`));
      await user.reloads();
      await user.sees("#title", new RegExp(`^${title}$`));
    }
  }));

test("many steps on a large pack put nothing into the browser's history", () =>
  visit(async (user) => {
    const { page } = user;
    const size = () => page.evaluate(() => history.length + JSON.stringify(history.state).length);
    const level = (/** @type {number} */ number) => `; ${"x".repeat(8000)}\n${OPEN}; ${number}\n`;
    await user.drops({ "large.tilt": [...Array(100).keys()].map(level).join("---\n") });
    await user.sees("#pack-size", /^100 levels$/);
    await user.isKept();
    const before = await size();
    await page.locator("#move-later").evaluate((/** @type {HTMLElement} */ button) => {
      for (let step = 0; step < 99; step += 1) button.click();
    });
    await user.sees("#list [aria-selected=true] .number", /^100$/);
    await user.reloads();
    assert((await size()) <= before + 1);
    await user.sees("#text", /; 0\n$/);
    await user.sees("#list [aria-selected=true] .number", /^100$/);
  }));

test("a reload that has lost its entry in the history keeps the level and the mode", () =>
  visit(async (user) => {
    const { page } = user;
    await user.pastes(OPEN);
    await user.sees("#title", /^Open$/);
    await user.clicks("Edit");
    await user.isKept();
    // What Chromium leaves if an edit reaches the address just as the reload begins.
    await page.evaluate((stale) => history.replaceState(null, "", stale), linkTo(LEVELS[0]));
    await page.reload();
    await user.isReady();
    await user.seesTitles("Open");
    assert.equal(await page.getAttribute("body", "data-mode"), "edit");
  }));

test("the links of every release open, and so do the packs that it left in a tab", () =>
  visit(async (user) => {
    const [level, pack] = (await readFile("../tests/released/link.txt", "utf8")).split("\n");
    await user.pastes(`Look at http://127.0.0.1:8417/${level}. Is it right?`);
    await user.sees("#par", /^5$/);
    await user.sees("#tally", /^2 moves$/);
    await user.pastes(pack);
    await user.seesPacks(/^From links.*\nMine/);
    await user.sees("#list [aria-selected=true] .number", /^2$/);
    await user.isKept();
    const entry = { version: 1, packs: [{ name: "old.tilt", levels: LEVELS }] };
    await user.page.evaluate(
      ([state, url]) => history.replaceState(state, "", String(url)),
      [entry, linkTo(OPEN)],
    );
    await user.page.reload();
    await user.seesPacks(/\nold\.tilt.*\nMine/);
  }));

test(
  "an edit of the server's file is kept, and never hides a newer file",
  SERVED,
  async (context) => {
    const path = join(scratch, "served.tilt");
    await writeFile(path, PACK);
    const own = await start(path);
    context.after(own.stop);
    await own.visit(async (user) => {
      /** @param {string} text */
      const restartsWith = async (text) => {
        await user.isKept();
        const restart = await own.stopServer();
        await writeFile(path, text);
        await restart();
        await user.page.reload();
      };
      await user.clicks("Delete");
      await user.seesTitles("Two,Three");
      await restartsWith(await user.saves());
      await user.seesPacks(/^served\.tilt\nGraded/);
      await user.clicks("Delete");
      await user.seesTitles("Three");
      await restartsWith(OPEN);
      await user.seesPacks(/^served\.tilt \(2\) · not saved to a file\nserved\.tilt\nGraded/);
    });
  },
);

test("where storage is refused, the page says so, works, and asks before it is left", () =>
  visit(
    async (user) => {
      await user.sees("#store-trouble:visible", /refuses to store/);
      await user.pastes(PACK);
      await user.clicks("Move later");
      await user.seesTitles("Two,One,Three");
      await user.clicks("Undo change");
      assert.equal(await user.saves(), PACK);
      await user.page.reload();
      assert.equal(user.prompts, 1);
    },
    {
      script: () => {
        const get = () => {
          throw new DOMException("denied", "SecurityError");
        };
        for (const name of ["indexedDB", "localStorage", "sessionStorage"])
          Object.defineProperty(window, name, { get });
      },
    },
  ));

test("where storage is full, the page says so, and catches up once there is room", () =>
  visit(
    async (user) => {
      const fill = (/** @type {boolean} */ isFull) =>
        user.page.evaluate((it) => document.body.classList.toggle("full", it), isFull);
      const asks = () =>
        user.page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
      await fill(true);
      await user.pastes(PACK);
      await user.sees("#store-trouble:visible", /storage is full/);
      assert(await asks());
      await fill(false);
      await user.clicks("Move later");
      await user.page.locator("#store-trouble").waitFor({ state: "hidden" });
      await (await user.reopens()).seesTitles("Two,One,Three");
    },
    {
      script: () => {
        const { put } = IDBObjectStore.prototype;
        IDBObjectStore.prototype.put = function (
          /** @type {unknown} */ value,
          /** @type {string[]} */ key,
        ) {
          if (document.body.matches(".full")) throw new DOMException("", "QuotaExceededError");
          return put.call(this, value, key);
        };
      },
    },
  ));

test("the store has version 1, and that of a newer release is left alone", () =>
  visit(async (user) => {
    const versions = () => user.page.evaluate(() => indexedDB.databases());
    assert.deepEqual(await versions(), [{ name: "tiltwise", version: 1 }]);
    await user.page.evaluate(
      () => new Promise((done) => (indexedDB.open("tiltwise", 2).onsuccess = () => done(null))),
    );
    await user.sees("#store-trouble:visible", /newer tiltwise/);
    await (await user.opensTab()).sees("#store-trouble:visible", /newer tiltwise/);
    assert.deepEqual(await versions(), [{ name: "tiltwise", version: 2 }]);
  }));
