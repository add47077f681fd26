// The page in Korean.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { start } from "./harness.js";

const LEVEL = "title: 하나\nrules: marble-escape\n\n#####\n#OB.#\n#R..#\n#####\n";

const { visit, stop } = await start();
after(stop);

/** The words of the page, its dialogs and its labels, but for keys, moves, names and the level's text. */
function latinWords() {
  const copy = /** @type {HTMLElement} */ (document.body.cloneNode(true));
  const others =
    "script, kbd, pre, noscript, #levels, #list, #goals, #kinds, #template, [name=rules]";
  for (const element of copy.querySelectorAll(others)) element.remove();
  const labels = [...copy.querySelectorAll("*")].flatMap((element) =>
    ["title", "aria-label", "placeholder"].map((name) => element.getAttribute(name)),
  );
  const names = /tiltwise( serve|\.html)?|ThinkFun Tilt|English|Space|Shift|Enter|Tab|\.tilt/g;
  return (
    [copy.textContent, ...labels]
      .join(" ")
      .replace(names, "")
      .match(/[a-z]{2,}/g) ?? []
  );
}

test("a Korean browser gets Korean, in the engine's sentences too", () =>
  visit(
    async (user) => {
      await user.pastes(LEVEL);
      await user.sees("#title", /^하나$/);
      await user.sees("#goal", /^목표: 빨간색 말을 판에서 빼내기, 파란색 말은 남기기\.$/);
      await user.sees("#graph-chosen", /^시작/);
      await user.presses("ArrowLeft");
      await user.sees("#notice", /^실패: 파란색 말이 판에서 빠졌습니다\. 되돌리거나/);
      await user.presses("u", "h");
      await user.sees("#notice", /^힌트: \S+쪽\. \d번 만에/);
      assert.deepEqual(await user.page.evaluate(latinWords), []);
      assert.equal(await user.page.getAttribute("html", "lang"), "ko");
    },
    { locale: "ko-KR" },
  ));

test("the language changes in place, keeps the game, and is remembered", () =>
  visit(async (user) => {
    await user.pastes(LEVEL);
    await user.sees("#title", /^하나$/);
    await user.presses("ArrowRight");
    await user.sees("#tally", /^1 move$/);
    await user.clicks("한국어");
    await user.sees("#tally", /^1번$/);
    await user.waitsFor(async () => String(await user.page.evaluate(latinWords)), /^$/);
    await user.reloads();
    await user.sees("#tally", /^1번$/);
    await user.clicks("English");
    await user.sees("#goal", /^Get red off the board/);
  }));
