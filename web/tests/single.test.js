// What only the one-file page does. TILTWISE_PAGE must name it.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { HARD, start } from "./harness.js";

const TITLE = "</script><!--<script>alert(1)</script> $& 구슬";
const PACK = `title: ${TITLE}\n; The answer is R.\npar: 1\ngoal: cover\nR.r\n---
title: Second\npar: 2\ngoal: cover\nR..\n..r\n---\ntitle: Third\ngoal: cover\nr.R\n`;

const { visit, stop } = await start();
after(stop);

test("a saved page has the pack with its edit, and remembers what the player won", () =>
  visit(async (user) => {
    await user.pastes(PACK);
    await user.sees("#title", /구슬/);
    await user.presses("n", "e", "ArrowRight", "Space");
    await user.sees("#text", /R#\./);
    await user.presses("n");
    await user.sees("#title", /^Third$/);
    const { address } = await user.opensSavedPage(TITLE, false);
    await user.sees("#solved", /0 of 3 solved/);
    assert.equal(await user.page.innerText("#solved"), `${TITLE}: 0 of 3 solved`);
    await user.sees("#title", /구슬/);
    assert.equal(await user.page.innerText("#title"), TITLE);
    await user.sees("#text", /; The answer is R/);
    await user.presses("ArrowRight");
    await user.sees("#solved", /1 of 3/);
    await user.clicks("Next level");
    await user.sees("#text", /R#\./);
    await user.clicks("Solve");
    await user.sees("#notice", /Solved in 2 moves/);
    await user.page.goto(address);
    await user.sees("#title", /^Second$/);
    await user.sees("#solved", /1 of 3/);
    await user.sees("#levels optgroup[data-id^=page] option >> nth=0", /^✓ 1\./);

    const again = await user.opensSavedPage("Again", false);
    await user.sees("#solved", /^Again: 1 of 3/);
    assert.equal(again.text.match(/<script id="saved"/g)?.length, 1);
  }));

test("on a static host it asks for nothing else, and its links open there", () =>
  visit(async (user) => {
    const contents = await readFile(process.env.TILTWISE_PAGE ?? "");
    /** @type {Set<string | undefined>} */
    const asked = new Set();
    const host = createServer((request, response) => {
      asked.add(request.url);
      response.writeHead(200, { "content-type": "text/html" }).end(contents);
    }).listen(0, "127.0.0.1");
    after(() => host.close().closeAllConnections());
    await once(host, "listening");
    const { port } = /** @type {import("node:net").AddressInfo} */ (host.address());
    await user.page.goto(`http://127.0.0.1:${port}/class/a.html?week=1`);
    await user.sees("#par", /\d/);
    await user.pastes(PACK);
    await user.sees("#title", /구슬/);
    await user.clicks("Share");
    await user.clicks("Copy link");
    await user.sees("#downloading", /Copied/);
    const link = await user.page.evaluate(() => navigator.clipboard.readText());
    await user.page.goto("about:blank");
    await user.page.goto(link);
    await user.sees("#title", /구슬/);
    await user.clicks("Keys");
    await user.clicks("Licences");
    await user.sees("#notices", /Noto Sans[^]*resvg/);
    assert.deepEqual([...asked], ["/class/a.html?week=1"]);
  }));

test("a level that is too large is unknown with its bound, and edits end their workers", () =>
  visit(async (user) => {
    const { page } = user;
    await page.addInitScript(() =>
      Object.defineProperty(navigator, "deviceMemory", { value: 0.5 }),
    );
    await page.reload();
    await user.sees("#par", /\d/);
    await user.pastes(HARD);
    await user.sees("#progress", /Depth/);
    await user.pastes(PACK);
    await user.sees("#par", /^1$/);
    await user.waitsFor(() => String(page.workers().length), /^2$/);
    await page.setInputFiles("#file", "../benches/levels/solve-778m.tilt");
    await user.sees("#verdict", /Unknown/);
    await user.sees("#par", /^≥ \d+$/);
    await user.sees("#remarks", /^The memory ran out/);
  }));

test("the engine gives the expected answer for every case of the rules", () =>
  visit(async ({ page }) => {
    for (const name of ["rules", "tiles"]) {
      const read = (/** @type {string} */ ending) =>
        readFile(`../tests/search/${name}.${ending}`, "utf8");
      const rows = (await read("tsv")).trim().split("\n").slice(1);
      const found = await page.evaluate(
        async (pack) => {
          const api = "api.js";
          const { contentsOf, search } = await import(api);
          const answers = [];
          for (const text of (await contentsOf(new Blob([pack]))).levels) {
            const { par, analysis } = await search("study", { text }, new AbortController().signal);
            const length = par.moves?.length ?? par.status;
            const {
              positions,
              depth,
              shortest_solutions: solutions,
              dead_positions: dead,
            } = analysis;
            answers.push([positions, depth, length, solutions, dead].join("\t"));
          }
          return answers;
        },
        await read("tilt"),
      );
      assert.deepEqual(
        found,
        rows.map((row) => row.split("\t").slice(2).join("\t")),
      );
    }
  }));
