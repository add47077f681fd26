// Times the practice page against the command, in turns:
// TILTWISE=target/release/tiltwise TILTWISE_PRACTICE=target/practice.html node web/tests/practice-speed.js

import assert from "node:assert/strict";
import { COINS, JAVASCRIPT, PYTHON, changed, commandSays, startPractice } from "./learner.js";

const ROUNDS = 7;
/** @type {[string, number, string, string][]} */
const CASES = [
  ["Python, right", 15653, "main.py", PYTHON],
  ["Python, wrong", 15653, "main.py", changed(PYTHON, "step < 0", "step > 0")],
  ["Python, right", 16197, "main.py", COINS],
  ["JavaScript, right", 15653, "main.js", JAVASCRIPT],
];

/** From the click to the verdict, in milliseconds. @returns {Promise<number>} */
const timeSubmission = () =>
  new Promise((resolve) => {
    const started = performance.now();
    const observer = new MutationObserver(() => resolve(performance.now() - started));
    observer.observe(/** @type {Node} */ (document.getElementById("headline")), {
      childList: true,
    });
    document.getElementById("submit")?.click();
  });

/** Notes when the statement shows and when the interpreter is ready. */
function timeLoading() {
  /** @type {Record<string, number>} */
  const times = {};
  Object.assign(window, { times });
  new MutationObserver(() => {
    if (document.querySelector(".sample")) times.statement ??= performance.now();
    if (document.querySelector("[data-state=ready]")) times.ready ??= performance.now();
  }).observe(document, { subtree: true, childList: true, attributes: true });
}

/** @param {number[]} times */
const median = (times) => Math.round(times.sort((one, other) => one - other)[times.length >> 1]);

const { visit, stop } = await startPractice();
/** @type {Record<string, number>[]} */
const loads = [];
const rows = [];
for (const [program, problem, name, source] of CASES) {
  /** @type {number[][]} */
  const [command, page] = [[], []];
  for (let round = 0; round < ROUNDS; round += 1) {
    const started = performance.now();
    const { verdict } = await commandSays(problem, name, source);
    command.push(performance.now() - started);
    // Each is the first submission of a new tab.
    await visit(
      async (user) => {
        loads.push(await user.page.evaluate(() => Reflect.get(window, "times")));
        await user.picks(problem);
        await user.opens(name, source);
        await user.hasSettled();
        await user.isKept();
        page.push(await user.page.evaluate(timeSubmission));
        assert.equal(await user.page.getAttribute("#verdict", "data-kind"), verdict);
      },
      { script: timeLoading },
    );
  }
  const ratio = (median(page) / median(command)).toFixed(2);
  rows.push({ program, problem, command: median(command), page: median(page), ratio });
}
await stop();
console.table(rows);
for (const event of ["statement", "ready"])
  console.log(event, median(loads.map((it) => it[event])), "ms");
