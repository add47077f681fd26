// Where keys go after a control is used, and what the keyboard alone can reach.

/** @import { User } from "./harness.js" */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { OPEN, start } from "./harness.js";

/** Its only solution has 40 moves. */
const LONG = `title: Long\nmotion: step\ngoal: cover\n\nR${".".repeat(39)}r\n`;

const { visit, stop } = await start();
after(stop);

/** Presses Tab until an element has the focus. @type {(user: User, selector: string) => Promise<void>} */
async function tabsTo(user, selector) {
  for (let presses = 0; presses < 80; presses += 1) {
    await user.presses("Tab");
    if (await user.page.locator(`${selector}:focus`).count()) return;
  }
  assert.fail(`Tab does not reach ${selector}`);
}

test("after a pick in the menu, the arrows tilt", () =>
  visit(async (user) => {
    await user.pastes(`${LONG}---\n${OPEN}`);
    await user.sees("#title", /^Long$/);
    await user.page.focus("#levels");
    await user.page.selectOption("#levels", { label: "2. Open" });
    await user.sees("#title", /^Open$/);
    await user.presses("ArrowDown", "ArrowRight");
    await user.sees("#notice", /Solved in 2 moves/);
  }));

test("after a click on any control, keys and pasting go to the game", () =>
  visit(async (user) => {
    const controls = [
      "#scrub",
      "#hint",
      "#restart",
      "#copy-moves",
      "#list li >> nth=0",
      "summary >> nth=0",
    ];
    for (const control of controls) {
      await user.pastes(LONG);
      await user.sees("#title", /^Long$/);
      await user.page.click("#text");
      await user.page.click(control, { force: true });
      await user.presses("r", "d", "ArrowRight", "d", "r");
      await user.sees("#tally", /^0 of 3 moves$/);
      await user.page.click(control, { force: true });
      await user.presses("r", "Space");
      await user.sees("#tally", /^3 moves$/);
      await user.page.click(control, { force: true });
      await user.copies(OPEN);
      await user.presses("ControlOrMeta+v");
      await user.sees("#title", /^Open$/);
    }
  }));

test("after a click on Solve or Hint, Space pauses and goes on", () =>
  visit(async (user) => {
    const label = async () => String(await user.page.getAttribute("#run", "aria-label"));
    await user.pastes(LONG);
    await user.sees("#par", /^40$/);
    await user.clicks("Solve");
    await user.sees("#tally", /^([2-9]|[12]\d) of 40/);
    await user.presses("Space");
    await user.waitsFor(label, /Replay/);
    await user.sees("#tally", /^([2-9]|[123]\d) of 40/);
    await user.clicks("Hint");
    await user.sees("#notice", /Hint: Right/);
    await user.presses("Space");
    await user.waitsFor(label, /Pause/);
  }));

test("a control that is reached with Tab keeps its own keys, and no others", () =>
  visit(async (user) => {
    await user.pastes(`${OPEN}---\n${LONG}`);
    await user.sees("#title", /^Open$/);
    await tabsTo(user, "#hint");
    await user.presses("Space");
    await user.sees("#notice", /^Hint/);
    await user.presses("ArrowDown");
    await user.sees("#tally", /^1 move$/);
    await tabsTo(user, "#list");
    await user.presses("ArrowDown");
    await user.sees("#title", /^Long$/);
    await user.presses("Alt+ArrowUp");
    await user.seesList(/^1 Long.*\n2 Open/);
    await user.presses("Delete");
    await user.seesList(/^1 Open[^\n]*$/);
  }));

test("no reply overwrites a field that is being typed in", () =>
  visit(async (user) => {
    const { page } = user;
    await user.pastes(OPEN);
    await user.sees("#title", /^Open$/);
    await user.clicks("Edit");
    await user.types("#width", "12");
    await user.presses("Tab");
    await user.sees("#text", /R\.{11}\n/);
    await user.presses("1", "0", "Enter");
    await user.sees("#text", /\n\n([.Rr]{12}\n){10}$/);
    await user.types("#width", "5");
    await user.presses("Tab", "1");
    await user.sees("#text", /R\.{4}\n/);
    await user.presses("1", "Enter", "Shift+Tab", ...Array(5).fill("ArrowUp"));
    await user.sees("#text", /\n\n([.Rr]{10}\n){11}$/);
    await page.fill("[name=title]", "New");
    await page.locator("[name=limit]").press("7");
    await user.sees("#title", /^New$/);
    await user.presses("7", "Enter");
    await user.sees("#text", /limit: 77/);
  }));

test("a late reply leaves the text's caret and selection where they were", () =>
  visit(async (user) => {
    const { page } = user;
    /** @type {[number, number, RegExp][]} */
    const selections = [
      [0, OPEN.length, /^;$/],
      [7, 11, /^title: ;\n/],
      [OPEN.length - 2, OPEN.length - 2, /\n\.\.\.;r\n$/],
    ];
    for (const [first, last, typed] of selections) {
      await user.pastes(OPEN);
      await user.sees("#text", new RegExp(`^${OPEN}$`));
      await user.sees("#verdict", /2 shortest/);
      // The selection is made with the edit, so before its reply and that of the search.
      await page.locator("#text").evaluate(
        (/** @type {HTMLTextAreaElement} */ field, [from, to]) => {
          const select = () => {
            field.focus();
            field.setSelectionRange(from, to);
          };
          addEventListener("change", select, { once: true });
        },
        [first, last],
      );
      await page.selectOption("[name=motion]", "step");
      await user.sees("#text", /par: 5/);
      await user.presses(";");
      await user.sees("#text", typed);
    }
  }));

test("Ctrl-Z in the text undoes typing and strokes alike", () =>
  visit(async (user) => {
    await user.pastes(OPEN);
    await user.sees("#title", /^Open$/);
    await user.clicks("Edit");
    await user.drags([1, 1]);
    await user.sees("#text", /par: 2[^]*\n\.#\.\.\n/);
    await user.page.locator("#text").press("ControlOrMeta+End");
    await user.presses(";", "x", "ControlOrMeta+z");
    await user.sees("#text", /\n\.#\.\.\n\.\.\.r\n$/);
    await user.presses("ControlOrMeta+z");
    await user.sees("#text", /^title: Open\ngoal: cover\n\nR\.\.\.\n\.\.\.\.\n/);
    await user.presses("ControlOrMeta+Shift+z");
    await user.sees("#text", /\n\.#\.\.\n/);
  }));

test("the graph is scrolled and chosen from by keyboard, and follows the game", () =>
  visit(
    async (user) => {
      const scrolled = async () =>
        String(await user.page.locator("#graph-scroll").evaluate((box) => box.scrollLeft));
      await user.pastes(LONG);
      await user.sees("#graph-chosen", /^The start: 40 moves from a win/);
      await tabsTo(user, "#graph-scroll");
      await user.presses("End", "ArrowLeft", "ArrowLeft");
      await user.sees("#graph-chosen", /^R{38}: 2 moves from a win/);
      await user.waitsFor(scrolled, /^[1-9]\d\d/);
      await user.sees("#tally", /^0 moves$/);
      await user.presses("Enter");
      await user.sees("#tally", /^38 moves$/);
      await user.page.locator("#scrub").press("Home");
      await user.waitsFor(scrolled, /^0$/);
      await user.page.locator("#scrub").press("End");
      await user.waitsFor(scrolled, /^[1-9]\d\d/);
    },
    { viewport: { width: 900, height: 700 } },
  ));

test("the terms' meanings and the chart's counts need no mouse", () =>
  visit(async (user) => {
    await user.pastes(OPEN);
    await user.sees("#verdict", /2 shortest/);
    await tabsTo(user, "#terms summary");
    await user.presses("Enter");
    await user.sees("#terms", /A dead end is[^]*idle/);
    await tabsTo(user, "#spread-box summary");
    await user.presses("Space");
    await user.sees("#counts", /After 0 moves\s+1\s+After 1 move\s+2\s+After 2 moves\s+1/);
  }));

test("all four arrows work the slider after Tab, and all four tilt after a click", () =>
  visit(async (user) => {
    await user.pastes(LONG);
    await user.sees("#title", /^Long$/);
    await user.presses(..."dddddd");
    await user.sees("#tally", /^6 moves$/);
    await tabsTo(user, "#scrub");
    await user.slowsEngine(150);
    await user.presses("ArrowLeft", "ArrowDown", "ArrowDown", "ArrowDown", "ArrowUp");
    await user.sees("#tally", /^3 of 6 moves$/);
    await user.page.click("#scrub");
    await user.presses("ArrowLeft");
    await user.sees("#tally", /^4 moves$/);
  }));

test("with slow replies, no press is dropped, and none goes to the wrong level", () =>
  visit(async (user) => {
    await user.slowsEngine(120);
    await tabsTo(user, "#levels");
    for (let presses = 0; presses < 6; presses += 1) {
      await user.presses("ArrowDown");
      await user.page.waitForTimeout(90);
    }
    await user.sees("#list [aria-selected=true] .number", /^7$/);
    await user.pastes(`${LONG}---\n${OPEN}`);
    await user.sees("#title", /^Long$/);
    await user.presses(..."dddnsdp");
    await user.seesTitles("Long,Open ✓");
    await user.sees("#tally", /^3 moves$/);
  }));

test("letter keys work under a Korean layout, with or without an input method", () =>
  visit(async (user) => {
    /** @type {(key: string, code: string, ctrlKey?: boolean) => Promise<unknown>} */
    const presses = (key, code, ctrlKey = false) =>
      user.page.evaluate((it) => dispatchEvent(new KeyboardEvent("keydown", it)), {
        key,
        code,
        ctrlKey,
      });
    await user.pastes(`${LONG}---\n${OPEN}`);
    await user.sees("#title", /^Long$/);
    await presses("ㅇ", "KeyD");
    await presses("Process", "KeyD");
    // On a French keyboard the letter counts, and not its place.
    await presses("d", "KeyQ");
    await user.sees("#tally", /^3 moves$/);
    await presses("ㅋ", "KeyZ", true);
    await user.sees("#tally", /^2 of 3 moves$/);
    await presses("ㅜ", "KeyN");
    await user.sees("#title", /^Open$/);
  }));
