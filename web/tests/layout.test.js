// Small, low and narrow windows.

/** @import { Page } from "playwright-core" */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { PACK, start } from "./harness.js";

const GOAL = "clear red, clear green, keep blue, keep yellow, collect";
const WORDY = `title: ${"Long".repeat(30)}\ngoal: ${GOAL}\nlimit: 1\n\nRG$.\nBY#O\n`;
const SIZES = [
  [320, 568],
  [568, 320],
  [844, 390],
  [800, 600],
  [1024, 700],
  [1280, 720],
];

const { visit, stop } = await start();
after(stop);

/**
 * The controls that no scrolling brings into view, that something covers, or whose text is cut.
 * @param {Page} page
 * @param {string} within
 */
const spoiled = (page, within) =>
  page.locator(`${within} :is(button, input, select, textarea)`).evaluateAll((controls) => {
    const isSpoiled = (/** @type {Element} */ control) => {
      control.scrollIntoView({ block: "center" });
      const { x, y, width, height } = control.getBoundingClientRect();
      const isCut =
        control.matches("form textarea") &&
        (control.scrollWidth > control.clientWidth ||
          control.scrollHeight > control.clientHeight + 1);
      const isOnTop = control.contains(document.elementFromPoint(x + width / 2, y + height / 2));
      return isCut || !isOnTop || x < 0 || x + width > innerWidth;
    };
    const found = controls.filter((control) => control.checkVisibility() && isSpoiled(control));
    const { scrollWidth, clientWidth } = document.documentElement;
    const names = found.map((control) => control.outerHTML.slice(0, 60));
    return scrollWidth > clientWidth ? [...names, "the page scrolls sideways"] : names;
  });

for (const [width, height] of SIZES) {
  test(`at ${width}x${height} every control can be reached and read`, () =>
    visit(
      async (user) => {
        const { page } = user;
        assert.deepEqual(await spoiled(page, "body"), []);
        await user.pastes(WORDY);
        await user.sees("#remarks", /limit of 1 move/);
        assert.deepEqual(await spoiled(page, "body"), []);
        await user.clicks("Edit");
        assert.deepEqual(await spoiled(page, "body"), []);
        for (const dialog of ["Generate", "Share", "Keys"]) {
          await user.clicks(dialog);
          assert.deepEqual(await spoiled(page, "dialog[open]"), []);
          await user.presses("Escape");
        }
      },
      { viewport: { width, height }, hasTouch: width < 900 },
    ));
}

/** @type {(page: Page, selector: string) => Promise<string>} */
const isInView = (page, selector) =>
  page.locator(selector).evaluate((element) => {
    const { top, bottom, height } = element.getBoundingClientRect();
    return String(height > 0 && top >= 0 && bottom <= innerHeight);
  });

test("a phone that is held sideways shows the board and its buttons together", () =>
  visit(
    async (user) => {
      for (const selector of ["#board-area", "#pad", "#solve", "#scrub"]) {
        assert.equal(await isInView(user.page, selector), "true", selector);
      }
    },
    { viewport: { width: 844, height: 390 }, hasTouch: true },
  ));

test("on a phone, the fault of a bad paste is in view, wherever the page was", () =>
  visit(
    async (user) => {
      await user.copies("goal: cover\nR.?r\n");
      await user.page.locator("#graph-box").scrollIntoViewIfNeeded();
      await user.presses("ControlOrMeta+v");
      await user.sees("#board-cause", /Line 2, column 3/);
      await user.waitsFor(() => isInView(user.page, "#board-cause"), /true/);
    },
    { viewport: { width: 360, height: 740 }, hasTouch: true },
  ));

for (const [width, height] of [
  [390, 664],
  [667, 320],
]) {
  test(`at ${width}x${height} the board, the notice and what it asks for are in view together`, () =>
    visit(
      async (user) => {
        const { page } = user;
        const areInView = async (/** @type {string[]} */ ...more) => {
          for (const selector of ["#board-area", "#notice", "#pad", "#undo", "#hint", ...more]) {
            assert.equal(await isInView(page, selector), "true", selector);
          }
          assert(Number((await page.locator("#board-area").boundingBox())?.height) > 170);
        };
        await areInView();
        await page.selectOption("#levels", { label: "6. Doors and a gate" });
        await user.sees("#par", /^12$/);
        await areInView();
        await user.pastes("rules: marble-escape\n\n#####\n#OB.#\n#R..#\n#####\n");
        await user.sees("#par", /^1$/);
        await user.presses("ArrowLeft");
        await user.sees("#notice", /Undo or restart/);
        await areInView();
        await user.presses("v");
        await user.sees("#notice", /^Solved/);
        await areInView("#own-moves", "#onward");
        assert(Number((await page.locator("#graph-box").boundingBox())?.y) < height + 150);
      },
      { viewport: { width, height }, hasTouch: true },
    ));
}

for (const [width, height] of [SIZES[0], [390, 664], [667, 320], SIZES[5]]) {
  test(`at ${width}x${height} a toast covers no button, and the list shows whole titles`, () =>
    visit(
      async (user) => {
        const { page } = user;
        await user.pastes(PACK.replace("One", "A title of many more than eleven characters"));
        await user.seesTitles("A title.*");
        const titles = page.locator("#list .title");
        assert(
          await titles.evaluateAll((all) => all.every((it) => it.scrollWidth <= it.clientWidth)),
        );
        await user.saves();
        const covered = () =>
          page.locator("button").evaluateAll((buttons) => {
            const toast = document.getElementById("toast")?.getBoundingClientRect();
            if (!toast?.height || toast.top < 0 || toast.bottom > innerHeight) return "no toast";
            const isCovered = (/** @type {DOMRect} */ box) =>
              box.right > toast.left &&
              box.left < toast.right &&
              box.bottom > toast.top &&
              box.top < toast.bottom;
            return String(
              buttons.filter((it) => isCovered(it.getBoundingClientRect())).map((it) => it.id),
            );
          });
        await user.waitsFor(covered, /^$/);
        await page.evaluate(() => scrollTo(0, 0));
        await user.waitsFor(covered, /^$/);
      },
      { viewport: { width, height }, hasTouch: width < 900 },
    ));
}
