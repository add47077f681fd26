// Times counting in the one-file page, from opening a level to its count on the page, in turns with
// the command's portable kernel on one thread: TILTWISE=BINARY TILTWISE_PAGE=FILE node tests/counting.js

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { start } from "./harness.js";

const RUNS = 7;

/** Runs in the page. @param {string[]} work */
function timeCount([text, count]) {
  const [field, figure] = ["text", "positions"].map(
    (id) => document.getElementById(id) ?? document.body,
  );
  return new Promise((resolve) => {
    const began = performance.now();
    const check = () => figure.textContent === count && resolve(performance.now() - began);
    new MutationObserver(check).observe(figure, { childList: true });
    Object.assign(field, { value: text }).dispatchEvent(new Event("input"));
  });
}

const { visit, stop } = await start();
for (const name of ["slide-10m", "slide-33m"]) {
  const file = new URL(`../../benches/levels/${name}.tilt`, import.meta.url);
  const words = ["count", "--json", "--kernel", "portable", "--threads", "1"];
  const [input, natives, pages] = [readFileSync(file, "utf8"), [Infinity], [Infinity]];
  for (let run = 0; run < RUNS; run += 1) {
    await visit(async ({ page }) => {
      await page.waitForTimeout(2000);
      const began = performance.now();
      const json = execFileSync(process.env.TILTWISE ?? "tiltwise", words, { input });
      natives.push(performance.now() - began);
      const count = JSON.parse(String(json)).positions.toLocaleString("en");
      pages.push(await page.evaluate(timeCount, [input, count]));
    });
  }
  const [native, page] = [Math.min(...natives), Math.min(...pages)];
  console.log(
    `| ${name} | ${native.toFixed()} | ${page.toFixed()} | ${(page / native).toFixed(1)} |`,
  );
}
await stop();
