import assert from "node:assert/strict";
import { after, test } from "node:test";
import axe from "axe-core";
import { HARD, OPEN, PHONE, start } from "./harness.js";

/** As the contest gives it. LDRDL wins, and without the wall above the hole, LD. */
const MARBLES = "7 7\n#######\n#...RB#\n#.#####\n#.....#\n#####.#\n#O....#\n#######\n";

const { visit, stop } = await start();
after(stop);

test("paste a board, win it by keys, edit a wall, see the par change, reload, undo", () =>
  visit(async (user) => {
    const { page } = user;
    await user.pastes(MARBLES);
    await user.sees("#par", /^5$/);
    await user.sees("#verdict", /Unique/);
    await user.presses("ArrowUp", "ArrowLeft", "s", "ArrowRight", "ArrowDown", "a");
    await user.sees("#notice", /Solved in 5 moves: a perfect game/);
    await user.reloads();
    await user.sees("#notice", /Solved in 5 moves/);
    await user.clicks("Edit");
    await user.drags([4, 1]);
    await user.sees("#par", /^2$/);
    await user.sees("#text", /^par: 2$/m);
    await user.reloads();
    await user.sees("#par", /^2$/);
    await user.sees("#text", /#\.###\.#/);
    await user.clicks("Undo edit");
    await user.sees("#par", /^5$/);
    assert.equal(await page.inputValue("#text"), MARBLES);
  }));

test("a link of version 1 opens for good, and a bad link says so", () =>
  visit(async (user) => {
    const home = user.page.url().split("#")[0];
    await user.page.goto(`${home}#v=1&level=K8ksyUm1UvBOLSjhSs9PzLFSSM4vSy3iCtIr4gIA&moves=R`);
    await user.sees("#title", /^Kept$/);
    await user.sees("#notice", /Solved in 1 move/);
    await user.page.goto(`${home}#v=2&level=AAAA`);
    await user.sees("#toast", /newer tiltwise/);
    await user.page.goto(`${home}#v=1&level=K8ksyU`);
    await user.sees("#toast", /damaged/);
    await user.sees("#title", /^Kept$/);
  }));

test("hints, dead ends, undo, and a solution that can be scrubbed", () =>
  visit(async (user) => {
    await user.pastes("goal: cover\nR..\nO#r\n");
    await user.sees("#dead", /^1 /);
    await user.presses("ArrowDown");
    await user.sees("#notice", /can no longer be won/);
    await user.presses("u", "h");
    await user.sees("#notice", /Hint: Right/);
    await user.clicks("Solve");
    await user.sees("#notice", /Solved in 2 moves/);
    await user.page.locator("#scrub").press("ArrowLeft");
    await user.sees("#spoken", /red at row 1, column 3/);
    await user.page.locator("#graph rect.dead").click();
    await user.sees("#notice", /can no longer be won/);
    assert.equal(await user.page.locator("#graph rect").count(), 4);
    assert.equal(await user.page.locator("#spread .bar").count(), 3);
  }));

test("the board, the form and the text follow each other", () =>
  visit(async (user) => {
    const { page } = user;
    await user.pastes(`par: 2\n${OPEN}`);
    await user.sees("#verdict", /2 shortest/);
    await user.clicks("Edit");
    await user.drags([1, 0], [1, 2]);
    await user.sees("#text", /R\.\.\.\n###\.\n/);
    await user.sees("#idle-walls", /^2$/);
    await page.selectOption("[name=motion]", "step");
    await user.sees("#text", /par: 5[^]*motion: step/);
    await user.clicks("Thin wall");
    await user.drags([0, 0.5]);
    await user.sees("#verdict", /Unsolvable/);
    await user.clicks("Undo edit");
    await user.sees("#par", /^5$/);
    await page.locator("#width").fill("5");
    await user.presses("Enter");
    await user.sees("#text", /R\.\.\.\.\n/);
    await page.fill("#text", "goal: cover\nR.?r");
    await user.sees("#fault", /Line 2, column 3/);
    assert.equal(await page.locator("#underlay mark").textContent(), "?");
    await page.fill("#text", "goal: cover\nedge: fall\nR._r");
    await user.sees("#verdict", /Unsolvable/);
    assert.equal(await page.inputValue("[name=edge]"), "fall");
  }));

test("a level is edited by keyboard alone", () =>
  visit(async (user) => {
    await user.pastes(OPEN);
    await user.sees("#title", /Open/);
    await user.presses(
      "e",
      "ArrowRight",
      "Space",
      "ArrowDown",
      "3",
      "c",
      "Space",
      "Shift+ArrowRight",
    );
    await user.sees("#text", /R # \. \.\n.*\n \. G\|\. \./);
    await user.sees("#spoken", /Row 2, column 2: green piece on floor, thin wall right/);
    await user.presses("u", "u");
    await user.sees("#text", /R#\.\.\n\.\.\.\.\n/);
  }));

test("a hard level shows progress, and gives way to the next edit", () =>
  visit(async (user) => {
    await user.pastes(HARD);
    await user.sees("#progress", /Depth \d+/);
    await user.presses("ArrowDown");
    await user.sees("#tally", /1 move/);
    await user.pastes(MARBLES);
    await user.sees("#par", /^5$/);
    await user.page.locator("#searching").waitFor({ state: "hidden" });
  }));

test("a level of a million positions is counted, and then analyzed", () =>
  visit(async (user) => {
    await user.page.setInputFiles("#file", "../benches/levels/slide-1m.tilt");
    await user.sees("#positions", /^1,\d{3},\d{3}$/);
    await user.sees("#dead", /^1,\d{3},\d{3} \(100%\)$/);
  }));

test("a link from any other place opens when it is pasted", () =>
  visit(async (user) => {
    const level = "#v=1&level=K8ksyUm1UvBOLSjhSs9PzLFSSM4vSy3iCtIr4gIA";
    for (const home of ["file:///C:/My%20Files/tiltwise.html", "http://127.0.0.1:1/"]) {
      await user.pastes(OPEN);
      await user.sees("#title", /^Open$/);
      await user.pastes(home + level);
      await user.sees("#title", /^Kept$/);
    }
  }));

test("a title stays text, and the level downloads in each form", () =>
  visit(async (user) => {
    const title = "<script>alert(1)</script><img src=x onerror=alert(2)>";
    await user.pastes(`title: ${title}\ngoal: cover\nR.r\n---\n${OPEN}`);
    await user.sees("#title", /^<script>alert\(1\)<\/script><img/);
    await user.clicks("Share");
    /** @type {[string, RegExp][]} */
    const forms = [
      ["Download level", /^title: <script>[^]*R\.r\n$/],
      ["SVG", /<title>&lt;script&gt;/],
      ["Animated SVG", /animateTransform/],
      ["PNG", /^.PNG/],
      ["GIF", /^GIF89a/],
    ];
    for (const [name, contents] of forms) {
      assert.match((await user.downloads(name)).toString("latin1"), contents);
    }
    await user.presses("Escape", "n");
    await user.sees("#title", /^Open$/);
  }));

test("a level is generated, and a swarm gathers", () =>
  visit(
    async (user) => {
      await user.clicks("Generate");
      await user.page.fill("#shortest", "13");
      await user.clicks("Generate");
      await user.sees("#par", /^13$/);
      await user.sees("#verdict", /Unique/);
      const maze = `rules: gather\n${`${"o".repeat(14)}\n`.repeat(6)}${"#".repeat(13)}o\n`;
      await user.page.setInputFiles("#file", {
        name: "maze.tilt",
        mimeType: "text/plain",
        buffer: Buffer.from(maze),
      });
      await user.sees("#notice", /85 particles/);
      await user.clicks("Gather");
      await user.sees("#notice", /Solved in \d+ moves/);
    },
    { reducedMotion: "reduce" },
  ));

test("a phone plays by swipes and paints by touch", () =>
  visit(async (user) => {
    const { page } = user;
    await user.pastes(OPEN);
    await user.sees("#title", /Open/);
    const touch = await page.context().newCDPSession(page);
    const [x, y] = await user.finds(1, 1);
    for (const end of [
      { x: x + 60, y },
      { x, y: y + 60 },
    ]) {
      await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x, y }] });
      await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [end] });
      await touch.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    }
    await user.sees("#notice", /Solved in 2 moves/);
    await user.clicks("Edit");
    await page.touchscreen.tap(...(await user.finds(1, 1)));
    await user.sees("#text", /\.#\.\./);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  }, PHONE));

test("light and dark pass an audit of accessibility", () =>
  visit(
    async (user) => {
      const floor = () =>
        user.page.locator("#ground > rect").first().getAttribute("fill").then(String);
      await user.page.evaluate(axe.source);
      for (const colour of [/#2/, /#f/]) {
        await user.waitsFor(floor, colour);
        /** @type {axe.AxeResults} */
        const { violations } = await user.page.evaluate("axe.run()");
        assert.deepEqual(
          violations.map(({ id, nodes }) => `${id} at ${nodes[0].target}`),
          [],
        );
        await user.clicks("Dark colours");
        await user.clicks("Edit");
      }
    },
    { colorScheme: "dark" },
  ));
