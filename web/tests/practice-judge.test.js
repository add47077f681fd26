// The practice page's verdicts, boards and clues, held to those of the command.

/** @import { Learner } from "./learner.js" */
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { COINS, JAVASCRIPT, PYTHON, changed, commandSays, startPractice } from "./learner.js";

const { visit, stop } = await startPractice();
after(stop);

/** These quote the interpreter, whose words and timing differ. */
const OWN_WORDS = /^error\.(own|stuck)/;

/**
 * @param {Learner} user
 * @param {string} name
 * @param {[problem: number, source: string, verdict: string][]} cases
 */
async function compare(user, name, cases) {
  for (const [problem, source, verdict] of cases) {
    const said = await commandSays(problem, name, source);
    await user.picks(problem);
    assert.deepEqual([await user.submits(name, source), said.verdict], [verdict, verdict], source);
    const report = await user.page.innerText("#verdict");
    assert.match(report, verdict === "accepted" ? /all 200 tests/ : /test \d+ of 200|No board/);
    if (said.input && said.ignored_input !== "unread") {
      assert.match(report, new RegExp(`on test ${said.ran} of`));
      const shown = await user.page.locator("#details pre").allTextContents();
      assert.deepEqual(shown.slice(0, 2), [said.input, said.expected]);
      if (verdict === "wrong-answer") assert.equal(shown[2], said.got);
    }
    for (const { kind, text } of said.clues) {
      const wanted = OWN_WORDS.test(kind) ? text.match(/at line \d+ of|It was stopped/)[0] : text;
      assert(report.includes(wanted.replaceAll("`", "")), `${text}\n${report}`);
    }
  }
}

const LIMITED = changed(
  PYTHON,
  "        for step",
  "        if tilts == 10:\n            break\n        for step",
);

test("Python programs get the command's verdicts, on each problem", () =>
  visit((user) =>
    compare(user, "main.py", [
      [15653, PYTHON, "accepted"],
      [13460, LIMITED, "accepted"],
      [13459, changed(LIMITED, "print(solve())", "print(int(solve() > 0))"), "accepted"],
      [16197, COINS, "accepted"],
      [15653, LIMITED, "wrong-answer"],
      [15644, LIMITED, "wrong-answer"],
      [13460, PYTHON, "wrong-answer"],
      [15653, changed(PYTHON, "step < 0", "step > 0"), "wrong-answer"],
      [15653, changed(PYTHON, "n, m =", "m, n ="), "runtime-error"],
      [15653, changed(PYTHON, "while queue", "while True"), "runtime-error"],
      [15653, changed(PYTHON, "print(", 'print("answer:", '), "wrong-answer"],
      [15653, "print(1)", "wrong-answer"],
      [16197, changed(COINS, "== 1:", ">= 1:"), "wrong-answer"],
      [16197, changed(COINS, "range(1, 11)", "range(1, 10)"), "wrong-answer"],
    ]),
  ));

test("JavaScript programs get the command's verdicts", () =>
  visit((user) =>
    compare(user, "main.js", [
      [15653, JAVASCRIPT, "accepted"],
      [13460, JAVASCRIPT, "wrong-answer"],
      [15653, changed(JAVASCRIPT, "-1, 1]", "-1]"), "wrong-answer"],
      [15653, changed(JAVASCRIPT, /=== "O"\) continue/, '=== "O") break'), "wrong-answer"],
      [15653, changed(JAVASCRIPT, "return -1", "return queue[queue.length][2]"), "runtime-error"],
      [15653, changed(JAVASCRIPT, "/dev/stdin", "input.txt"), "runtime-error"],
    ]),
  ));

test("an endless loop, a flood and exhausted memory get the command's verdicts", () =>
  visit(async (user) => {
    await compare(user, "main.py", [
      [15653, changed(PYTHON, "at += step", "at += 0"), "time-limit"],
      [15653, 'input()\nwhile True:\n    print("x" * 999)', "output-limit"],
      [15653, "input()\nall = []\nwhile True:\n    all.append([1] * 10**6)", "memory-limit"],
    ]);
    const reads = 'require("fs").readFileSync(0);\n';
    await compare(user, "main.js", [
      [15653, `${reads}for (;;) console.log("x".repeat(999));`, "output-limit"],
      [15653, `${reads}for (const all = []; ; ) all.push(Array(1e6).fill(1.5));`, "memory-limit"],
    ]);
    assert.equal(await user.submits("main.py", PYTHON), "accepted");
  }));
