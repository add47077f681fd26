// Measures the time from an edit to its analysis on the page: TILTWISE=BINARY node tests/latency.js

import { execFileSync } from "node:child_process";
import { start } from "./harness.js";

const LEVELS = 10;

/**
 * Runs in the page. Toggles a wall on three cells of the diagonal and undoes that, timing each key
 * until the frame that shows its analysis.
 */
async function timeEdits() {
  const report = /** @type {HTMLElement} */ (document.getElementById("report"));
  const side = Number(/** @type {HTMLInputElement} */ (document.getElementById("width")).value);
  /** @param {string} key */
  const press = (key) => dispatchEvent(new KeyboardEvent("keydown", { key }));
  /** @param {string} key */
  const time = (key) =>
    new Promise((resolve) => {
      const began = performance.now();
      const observer = new MutationObserver(() => {
        if (report.ariaBusy === "true") return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - began)));
      });
      observer.observe(report, { attributeFilter: ["aria-busy"] });
      press(key);
    });
  const times = [];
  for (let step = 0; step < side; step += 1) ["ArrowUp", "ArrowLeft"].forEach(press);
  for (let step = 0; step < 3; step += 1) {
    ["ArrowDown", "ArrowRight"].forEach(press);
    times.push(await time(" "), await time("u"));
  }
  return times;
}

const { visit, stop } = await start();
for (const template of ["thinkfun", "marble-escape", "two-coins"]) {
  const flags = ["--length", "8..40", "--count", String(LEVELS), "--seed", "1"];
  const pack = execFileSync(process.env.TILTWISE ?? "tiltwise", ["generate", template, ...flags]);
  await visit(async (user) => {
    /** @type {number[]} */
    const times = [];
    await user.presses("e");
    for (const [index, level] of String(pack).split("---\n").entries()) {
      await user.pastes(level.replace(/^title:.*/, `title: ${index}`));
      await user.sees("#title", new RegExp(`^${index}$`));
      await user.page.waitForSelector("#report[aria-busy=false]");
      times.push(...(await user.page.evaluate(timeEdits)));
    }
    times.sort((one, other) => one - other);
    const [median, worst] = [times[times.length >> 1], Math.max(...times)].map(Math.round);
    console.log(`${template}: ${times.length} edits, median ${median} ms, worst ${worst} ms`);
  });
}
await stop();
