// Solutions, limits, bounds and swarms.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { deflateRawSync } from "node:zlib";
import { HARD, start } from "./harness.js";

const OPEN = "title: Open\ngoal: cover\n\nR...\n....\n...r\n";

const { visit, stop } = await start();
after(stop);

test("Solve keeps the player's moves, and takes no praise", () =>
  visit(async (user) => {
    await user.pastes(OPEN);
    await user.sees("#title", /^Open$/);
    await user.presses("ArrowRight", "ArrowLeft", "ArrowRight");
    await user.sees("#tally", /^3 moves$/);
    await user.clicks("Solve");
    await user.sees("#notice", /^Solved in 2 moves, the fewest possible\.$/);
    await user.reloads(/moves=DR/);
    await user.sees("#notice", /^Solved in 2 moves, the fewest possible\.$/);
    await user.clicks("Solve");
    await user.sees("#tally", /of 2 moves$/);
    await user.clicks("Back to your moves");
    await user.sees("#tally", /^3 moves$/);
    await user.presses("u", "u", "ArrowDown");
    await user.sees("#notice", /a perfect game/);
  }));

test("pasting the level just won starts it again", () =>
  visit(async (user) => {
    for (let round = 0; round < 2; round += 1) {
      await user.pastes(OPEN);
      await user.sees("#notice", /pieces slide[^]*Tilt with/);
      await user.sees("#title", /^Open$/);
      await user.presses("ArrowDown", "ArrowRight");
      await user.sees("#notice", /perfect game/);
    }
    await user.seesList(/^1 Open[^\n]*$/);
  }));

test("a limit that makes a level unsolvable shows everywhere, and can be lifted", () =>
  visit(async (user) => {
    await user.pastes(`limit: 1\n${OPEN}`);
    await user.sees("#verdict", /^Unsolvable in 1 move$/);
    await user.sees("#legend", /^wins only past the limit$/);
    await user.sees("#graph-chosen", /past the limit/);
    await user.seesList(/^1 Open none/);
    await user.page.click("#lift-limit");
    await user.sees("#verdict", /2 shortest/);
    await user.sees("#legend", /^on a shortest way\s+won$/);
    assert.doesNotMatch(await user.page.inputValue("#text"), /limit/);
  }));

test("Stop keeps the bound so far", () =>
  visit(async (user) => {
    await user.pastes(HARD);
    await user.sees("#progress", /Depth \d+/);
    const depth = Number(/\d+/.exec(await user.page.innerText("#progress")));
    await user.clicks("Stop");
    await user.sees("#verdict", /Unknown/);
    const par = await user.page.innerText("#par");
    assert(depth > 1 && Number(/^≥ (\d+)$/.exec(par)?.[1]) >= depth, par);
  }));

test("a plain maze becomes a swarm, is inverted, and gives its plan and its bound", () =>
  visit(async (user) => {
    const rows = ["#.#.#.#.#.#.", "............", ".##.###.##..", "..#...#..#.."];
    await user.pastes([...rows, ...rows, ...rows].join("\n"));
    await user.sees("#board-cause", /^This maze has no pieces/);
    assert.doesNotMatch(await user.page.innerText("body"), /--[a-z]/);
    await user.clicks("Fill it with a swarm");
    await user.sees("#notice", /^96 particles/);
    await user.clicks("Invert");
    await user.sees("#notice", /^48 particles/);
    await user.clicks("Invert");
    await user.sees("#notice", /^96 particles/);
    await user.clicks("Gather");
    await user.sees("#par", /^(≥ )?\d+$/);
    await user.page.locator("#scrub").press("End");
    await user.sees(
      "#notice",
      /^Solved in \d+ moves(, the fewest|\. No solution has fewer than \d+)/,
    );
    const length = /\d+/.exec(await user.page.innerText("#notice"));
    await user.clicks("Copy the moves");
    await user.sees("#toast", /Copied/);
    const plan = await user.page.evaluate(() => navigator.clipboard.readText());
    assert.match(plan, new RegExp(`^[UDLR]{${length}}$`));
    await user.clicks("Share");
    assert.equal(String(await user.downloads("Text")), `${plan}\n`);
  }));

test("a replay of 39,000 moves draws few of them", () =>
  visit(async (user) => {
    const { page } = user;
    const level = deflateRawSync(`rules: gather\n${"o".repeat(21)}\n`).toString("base64url");
    const moves = "RL".repeat(19_490) + "R".repeat(20);
    await user.pastes(`#v=1&level=${level}&moves=${moves}`);
    await user.sees("#notice", /Solved in 39,?000 moves/);
    await page.locator("#position").evaluate((position) => {
      let drawn = 0;
      const count = () => (document.body.dataset.drawn = String((drawn += 1)));
      new MutationObserver(count).observe(position, { childList: true });
    });
    await user.presses("Space");
    await user.sees("#tally", /^2\d,\d{3} of 39,000/);
    await user.sees("#notice", /Solved in 39,?000 moves/);
    assert(Number(await page.getAttribute("body", "data-drawn")) < 300);
  }));

test("a swarm keeps its holes, and its plan loses no particle", () =>
  visit(async (user) => {
    await user.pastes(`rules: gather\n......${"o".repeat(14)}O\n`);
    await user.sees("#par", /^13$/);
    await user.sees("#remarks", /plan loses none/);
    await user.clicks("Gather");
    await user.sees("#tally", /of 19/);
    await user.clicks("Edit");
    await user.clicks("Swarm");
    await user.sees("#par", /^19$/);
    assert.match(await user.page.inputValue("#text"), /keep plain[^]*\no{20}O\n/);
  }));

test("a doubt about how a maze was read stays beside it until it is settled", () =>
  visit(async (user) => {
    await user.pastes("1 1 1 1\n1 0 0 1\n1 1 1 1");
    await user.sees("#remarks", /whole rim is free/);
    await user.clicks("Edit");
    await user.clicks("Mirror");
    await user.reloads(/tiltwise warns/);
    await user.sees("#remarks", /whole rim is free/);
    await user.page.click("#invert");
    await user.sees("#par", /^1$/);
    assert.doesNotMatch(await user.page.innerText("#remarks"), /whole rim/);
  }));
