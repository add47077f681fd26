// Solutions, limits, bounds and swarms.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { HARD, OPEN, linkTo, start } from "./harness.js";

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
    await user.reloads();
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
    await user.sees("#par", /^none$/);
    await user.sees("#remarks", /Without it, the par is 2/);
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
    const moves = "RL".repeat(19_490) + "R".repeat(20);
    await user.pastes(linkTo(`rules: gather\n${"o".repeat(21)}\n`, `&moves=${moves}`));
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
    await user.reloads();
    await user.sees("#remarks", /whole rim is free/);
    await user.page.click("#invert");
    await user.sees("#par", /^1$/);
    assert.doesNotMatch(await user.page.innerText("#remarks"), /whole rim/);
  }));

test("a bound never falls, in the analysis or the list", () =>
  visit(async (user) => {
    const bound = async () => Number(/\d+/.exec(await user.page.innerText("#par")));
    await user.pastes(`${HARD}---\n${OPEN}`);
    await user.sees("#par", /^≥ ([6-9]|\d\d)$/);
    await user.clicks("Stop");
    let proved = await bound();
    await user.slowsEngine(300);
    for (const again of [() => user.clicks("Try again"), () => user.presses("n", "p")]) {
      await again();
      await user.clicks("Stop");
      assert((await bound()) >= proved);
      proved = await bound();
      await user.seesList(new RegExp(`^1 Untitled ≥ ${proved}\n`));
    }
  }));

test("the player's game stays through other levels, a reload, a lifted limit and the editor", () =>
  visit(async (user) => {
    const seesGame = () => user.sees("#tally", /^4 of 6 moves$/);
    await user.pastes(`limit: 7\nmotion: step\ngoal: cover\n\nR.......r\n#........\n---\n${OPEN}`);
    await user.sees("#verdict", /Unsolvable in 7/);
    await user.presses(..."dddddduu");
    await seesGame();
    await user.presses("n");
    await user.sees("#tally", /^0 moves$/);
    await user.presses("p");
    await seesGame();
    await user.page.click("#lift-limit");
    await user.sees("#par", /^8$/);
    await seesGame();
    await user.page.click("#show-idle-walls");
    await user.clicks("Play");
    await seesGame();
    const later = await user.reopens();
    await later.sees("#tally", /^4 of 6 moves$/);
    await later.presses(..."yydd");
    await later.sees("#notice", /a perfect game/);
  }));

test("nothing that is shown changes the player's moves", () =>
  visit(async (user) => {
    await user.pastes(OPEN);
    await user.sees("#par", /^2$/);
    await user.presses(..."dad");
    await user.sees("#tally", /^3 moves$/);
    for (const [dot, key] of /** @type {const} */ ([
      [1, "w"],
      [0, "s"],
      [1, "d"],
    ])) {
      await user.page.locator("#graph rect").nth(dot).click();
      await user.sees("#notice", /from the analysis/);
      await user.presses(key);
      await user.sees("#notice", /earns no tick/);
    }
    await user.sees("#notice", /Solved in 2 moves, the fewest possible/);
    await user.seesTitles("Open");
    await user.clicks("Back to your moves");
    await user.sees("#tally", /^3 moves$/);
    await user.sees("#spoken", /row 1, column 4/);
  }));

test("a link is to the puzzle unless the moves are asked for, and those earn no praise", () =>
  visit(async (user) => {
    await user.pastes(OPEN);
    await user.sees("#par", /^2$/);
    await user.clicks("Solve");
    await user.sees("#notice", /^Solved/);
    assert.doesNotMatch(user.page.url(), /moves/);
    await user.clicks("Share");
    assert.doesNotMatch(await user.copiesLink("Copy link"), /moves/);
    await user.sees("#downloading", /without any moves/);
    const first = await user.copiesLink("Copy link with the moves");
    await user.sees("#downloading", /with 2 moves/);
    await visit(
      async (friend) => {
        await friend.sees("#notice", /^These moves came with the link.*the fewest possible/);
        await friend.seesTitles("Open");
        await friend.clicks("Play it yourself");
        await friend.presses("d", "s");
        await friend.sees("#notice", /a perfect game/);
      },
      { first },
    );
  }));

test("Text saves the moves that it names, and never abandoned ones", () =>
  visit(async (user) => {
    await user.pastes(OPEN);
    await user.sees("#par", /^2$/);
    await user.presses(..."daduu");
    await user.clicks("Share");
    await user.sees("#film-moves option:checked", /^Your 1 move$/);
    assert.equal(String(await user.downloads("Text")), "R\n");
    await user.presses("Escape", "u");
    await user.clicks("Share");
    await user.sees("#film-moves option:checked", /^A solution$/);
    assert.equal(String(await user.downloads("Text")), "DR\n");
  }));

test("a swarm in two parts shows two cells, and offers the largest part", () =>
  visit(async (user) => {
    for (const [rows, solve] of [
      ["oo#oooooooo\n", "Solve"],
      ["oo#oooooooo\n".repeat(3), "Gather"],
    ]) {
      await user.pastes(`rules: gather\n\n${rows}`);
      await user.sees("#solve", new RegExp(solve));
      await user.sees("#text", new RegExp(`\n${rows}$`));
      await user.clicks(solve);
      await user.sees("#notice", /no path joins .* row 1, column 1 and at row 1, column 4/);
      await user.sees("#verdict", /^Unsolvable$/);
      assert.equal(await user.page.locator("#blame circle").count(), 2);
      await user.clicks("Keep the largest part");
      await user.sees("#text", /\n(###o{8}\n)+$/);
      assert.equal(await user.page.locator("#blame circle").count(), 0);
    }
  }));
