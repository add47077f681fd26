import assert from "node:assert/strict";
import { after, test } from "node:test";
import { start, unpacked } from "./harness.js";

const OPEN = "title: Open\ngoal: cover\n\nR...\n....\n...r\n";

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
    assert.equal(await page.locator("#marks .fault").count(), 1);
    await page.selectOption("[name=motion]", "step");
    await user.sees("#text", /motion: step/);
    await user.drags([2, 2]);
    await user.sees("#par", /^1$/);
    await user.drags([1, 0], [1, 3]);
    await user.sees("#text", /R1\.\.\n2\.\.2\n\.\.1r/);
    await page.locator("#width").fill("3");
    await user.presses("Enter");
    await user.sees("#fault", /no partner/);
    await user.waitsFor(() => unpacked(page.url()), /R1\.\n/);
    await page.reload();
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
    await user.sees("#goal", /wrap around the edges.*Spikes.*A key opens/);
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
