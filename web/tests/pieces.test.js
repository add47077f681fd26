import assert from "node:assert/strict";
import { after, test } from "node:test";
import { OPEN, start } from "./harness.js";

const { visit, stop } = await start();
after(stop);

test("the form sets each kind of piece, and explains a mixture that is invalid", () =>
  visit(async (user) => {
    await user.pastes(OPEN);
    await user.sees("#title", /Open/);
    await user.page.click("#kinds-box summary");
    await user.types("[name=stick]", "red\n");
    await user.sees("#text", /stick: red/);
    await user.sees("#notes", /Red pieces stick/);
    await user.types("[name=mirror]", "red\n");
    await user.sees("#setting-fault", /`stick` does not go with `mirror`/);
    await user.page.selectOption("[name=collision]", "cancel");
    await user.sees("#setting-fault", /`collision: cancel`: that would tear a body/);
    await user.page.fill("[name=stick]", "");
    await user.presses("Enter");
    await user.sees("#notes", /^A target/);
    for (const kind of ["match", "boxes"]) {
      await user.types(`[name=${kind}]`, "red\n");
      await user.sees("#text", new RegExp(`${kind}: red`));
    }
    await user.sees("#notes", /vanish.*are boxes/);
  }));

test("the pieces of each match vanish before the next leg sets off", () =>
  visit(async (user) => {
    const { page } = user;
    await user.pastes("title: Legs\nmatch: red, blue\ngoal: left 0\n\nB.R.R\n....B\n");
    await user.sees("#title", /Legs/);
    await page.locator("[name=match]").waitFor();
    await page.evaluate(() => {
      const animate = Element.prototype.animate;
      /** @type {typeof animate} */
      Element.prototype.animate = function (keyframes, timing) {
        const gone =
          Array.isArray(keyframes) && keyframes.find((it) => /scale\(0\)/.test(`${it.transform}`));
        if (gone) document.body.dataset.gone = `${document.body.dataset.gone ?? ""}${gone.offset} `;
        return animate.call(this, keyframes, timing);
      };
    });
    await user.presses("ArrowRight");
    await user.sees("#notice", /Solved in 1 move/);
    const times = String(await page.getAttribute("body", "data-gone"))
      .trim()
      .split(" ")
      .map(Number);
    assert.deepEqual(times, [1, times[1], times[1], 1]);
    assert.ok(times[1] > 0 && times[1] < 0.7);
  }));
