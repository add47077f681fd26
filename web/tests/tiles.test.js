import assert from "node:assert/strict";
import { after, test } from "node:test";
import { OPEN, start } from "./harness.js";

const { visit, stop } = await start();
after(stop);

test("portals are placed one at a time, and a lone one can be mended", () =>
  visit(async (user) => {
    const { page } = user;
    await user.pastes(OPEN);
    await user.sees("#title", /Open/);
    await user.clicks("Edit");
    await user.clicks("Portal");
    await user.drags([0, 1]);
    await user.sees("#fault", /Line 5, column 2: .*no partner/);
    await user.sees("#remarks", /exactly one partner/);
    assert.equal(await page.locator("#idle-parts .fault").count(), 1);
    await page.selectOption("[name=motion]", "step");
    await user.sees("#text", /motion: step/);
    await user.drags([2, 2]);
    await user.sees("#par", /^1$/);
    await user.drags([1, 0], [1, 3]);
    await user.sees("#text", /R1\.\.\n2\.\.2\n\.\.1r/);
    await page.locator("#width").fill("3");
    await user.presses("Enter");
    await user.sees("#fault", /no partner/);
    await user.reloads();
    await user.sees("#text", /R1\.\n2\.\.\n\.\.1/);
    await user.sees("#fault", /no partner/);
    await user.clicks("Portal");
    await user.drags([1, 0]);
    await page.locator("#fault").waitFor({ state: "hidden" });
    await user.sees("#text", /R1\.\n\.\.\.\n\.\.1/);
  }));

test("a door, its key and a spike are painted by keyboard, and warned of", () =>
  visit(async (user) => {
    await user.pastes(OPEN);
    await user.sees("#title", /Open/);
    await user.presses("e", "d", "c", "ArrowRight", "Space");
    await user.sees("#remarks", /Nothing opens the door/);
    await user.sees("#spoken", /door a, shut/);
    await user.presses("k", "ArrowRight", "Space");
    await user.sees("#text", /D = door a\nk = key a\n\nRDk\./);
    await user.sees("#remarks", /^$/);
    await user.presses("s", "c", "ArrowRight", "Space");
    await user.sees("#spoken", /spike down/);
    await user.page.selectOption("[name=edge]", "wrap");
    await user.sees("#notes", /wrap around the edges.*Spikes.*A key opens/);
  }));

test("a piece jumps at size 0, and doors and gates tell their state", () =>
  visit(async (user) => {
    const { page } = user;
    await user.pastes("edge: wrap\ngoal: cover\nD = door\nk = key\n% = gate\nk.Dr#R%\n");
    await user.sees("#spoken", /0 of 1 door open; 1 of 1 gate open/);
    await page.evaluate(() => {
      const animate = Element.prototype.animate;
      /** @type {typeof animate} */
      Element.prototype.animate = function (keyframes, timing) {
        document.body.dataset.keyframes += JSON.stringify(keyframes);
        return animate.call(this, keyframes, timing);
      };
    });
    await user.presses("ArrowRight");
    await user.sees("#spoken", /column 2; 1 of 1 door open; 0 of 1 gate open/);
    const keyframes = String(await page.getAttribute("body", "data-keyframes"));
    assert.equal(keyframes.match(/scale\(0\)/g)?.length, 2);
    await user.presses("ArrowRight");
    await user.sees("#notice", /Solved in 2 moves/);
  }));

test("a name stays text", () =>
  visit(async (user) => {
    const name = "<img/src=x/onerror=alert(1)>";
    await user.pastes(`goal: cover\nD = door ${name}\nRDr\n`);
    await user.sees("#remarks", /named <img/);
    await user.presses("e", "k");
    await user.clicks(name);
    await user.drags([0, 2]);
    await user.sees("#text", /k = key <img/);
  }));

test("each tile is explained in a sentence, on hover and on a tap, as it is now", () =>
  visit(
    async (user) => {
      await user.pastes("goal: cover\n\nRU_.r\nB#O$.\n");
      await user.sees("#notes", /A pit takes.*on a stop.*A hole.*A pickup.*A target.*Walls/);
      assert.equal(await user.page.locator("#notes svg").count(), 6);
      await user.page.mouse.move(...(await user.finds(0, 2)));
      await user.sees("#tip:visible", /^Stop\. A piece halts/);
      await user.page.touchscreen.tap(...(await user.finds(0, 1)));
      await user.sees("#tip:visible", /^Pit\. A pit takes/);
      await user.presses("ArrowRight");
      await user.sees("#spoken", /^blue at/);
      await user.page.touchscreen.tap(...(await user.finds(0, 1)));
      await user.sees("#tip:visible", /^Floor\.$/);
    },
    { hasTouch: true },
  ));

test("a tilt that moves nothing says so, and a win is ticked", () =>
  visit(async (user) => {
    await user.page.selectOption("#levels", { label: "68. Portals 1" });
    await user.sees("#notes", /A portal leads to its twin/);
    // Until then the analysis shows the last level's figures, dimmed.
    await user.page.waitForSelector("#report[aria-busy=false]");
    await user.sees("#par", /^3$/);
    const keys = { U: "ArrowUp", D: "ArrowDown", L: "ArrowLeft", R: "ArrowRight" };
    const solution = String(await user.page.textContent("#solution"));
    const [first, ...rest] = [...solution].map((move) => keys[/** @type {"U"} */ (move)]);
    await user.presses(first, first);
    await user.sees("#notice", /^Tilting \w+ changes nothing/);
    await user.presses(...rest);
    await user.sees("#notice", /perfect game/);
    const later = await user.reopens();
    await later.sees("#levels option:checked", /^✓ 68\./);
    await later.seesList(/\n68 Portals 1 ✓ 3/);
  }));
