// An edit changes what was edited, and no more.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { LEVELS, OPEN, PACK, start } from "./harness.js";

const { visit, stop } = await start();
after(stop);

test("a file's heading stays at its top, whatever happens to level 1", () =>
  visit(async (user) => {
    const [two, three] = [LEVELS[1].replace(/;.*\n/, ""), LEVELS[2]];
    for (const heading of ["; Licence: CC0\n\n", "; By the club\n---\n", "; Touching\n"]) {
      const file = heading + [OPEN, two, three].join("---\n");
      await user.drops({ "club.tilt": file });
      await user.seesTitles("Open,Two,Three");
      assert.equal(await user.saves(), file);
      await user.clicks("Move later");
      await user.clicks("Delete");
      await user.seesTitles("Two,Three");
      assert.equal(await user.saves(), `${heading}${two}---\n${three}`);
    }
    await user.page.click("#details-summary");
    await user.page.fill("#heading", "Licence: MIT\n; Second line");
    assert.match(await user.saves(), /^; Licence: MIT\n; Second line\n\ntitle: Two/);
  }));

test("a field or a tool changes its own line alone", () =>
  visit(async (user) => {
    const text =
      "; Top\nGoal:  cover\n\n; Above the title\ntitle: Old\nmotion: slide\npar: 2\n\n; Row 1\nR..\n; Row 2\n..r\n; End\n";
    await user.pastes(text);
    await user.sees("#title", /^Old$/);
    await user.types("[name=title]", "New\n");
    await user.sees("#title", /^New$/);
    const retitled = text.replace("Old", "New");
    assert.equal(await user.page.inputValue("#text"), retitled);
    await user.clicks("Edit");
    await user.drags([0, 1]);
    await user.sees("#text", /par: 2[^]*R#/);
    assert.equal(await user.page.inputValue("#text"), retitled.replace("R..", "R#."));
  }));

test("after a click on the list, no key changes a cell of the board", () =>
  visit(async (user) => {
    await user.pastes(PACK);
    await user.seesTitles("One,Two,Three");
    await user.clicks("Edit");
    for (const key of ["Backspace", "Space", "Delete"]) {
      await user.page.click("#list li >> nth=1");
      await user.sees("#title", /^Two$/);
      await user.presses(key);
    }
    await user.seesTitles("One,Three");
    await user.presses("ControlOrMeta+z");
    assert.equal(await user.saves(), PACK);
  }));

test("a size that goes down and up again destroys nothing, and Ctrl-Z works in its field", () =>
  visit(async (user) => {
    await user.pastes(OPEN);
    await user.sees("#title", /^Open$/);
    await user.clicks("Edit");
    await user.page.locator("#width").press("ArrowDown");
    await user.sees("#text", /\nR\.\.\n/);
    await user.presses("ArrowDown", "Tab", "ArrowDown");
    await user.sees("#text", /\n\nR\.\n\.\.\n$/);
    await user.presses("ArrowUp", "Shift+Tab", "ArrowUp", "ArrowUp", "ArrowUp");
    await user.sees("#text", /\n\.\.\.r\.\n$/);
    await user.presses("ControlOrMeta+z");
    await user.sees("#text", new RegExp(`^${OPEN}$`));
    await user.waitsFor(() => user.page.inputValue("#width"), /^4$/);
  }));

test("Generate replaces a new pack's starter, spares a built-in pack, and is undone in play", () =>
  visit(async (user) => {
    const generates = async () => {
      await user.clicks("Generate");
      await user.types("#count", "2");
      await user.clicks("Generate");
    };
    await user.types("[name=title]", "Mine\n");
    await user.seesPacks(/^Graded pack \(edited\)/);
    await generates();
    await user.seesPacks(/^Your pack.*\nGraded pack \(edited\)/);
    await user.seesTitles("Level 1,Level 2");
    await user.presses("ControlOrMeta+z");
    await user.seesPacks(/^Graded pack \(edited\)/);
    await user.sees("#pack-size", /^90 levels$/);
    await user.clicks("New");
    await user.seesTitles("Untitled");
    await generates();
    await user.seesTitles("Level 1,Level 2");
  }));

test("Generate adds no level that the pack has, even mirrored", () =>
  visit(async (user) => {
    // The piece has four places, of which two mirror the others.
    await user.pastes("title: Row\ngoal: clear red\n\nR.O..\n");
    await user.sees("#title", /^Row$/);
    const generates = async () => {
      await user.clicks("Generate");
      await user.page.selectOption("#template", "");
      await user.types("#shortest", "1");
      await user.types("#count", "1");
      await user.page.setChecked("#tight", false);
      await user.clicks("Generate");
    };
    await generates();
    await user.sees("#text", /\n(\.RO\.\.|\.\.OR\.)\n/);
    await generates();
    await user.sees("#generating", /already has every such level/);
    await user.sees("#pack-size", /^2 levels$/);
  }));

test("Save keeps the file's name, and tells of faulty levels", () =>
  visit(async (user) => {
    const text = PACK.replace("R.r", "R?r");
    await user.drops({ "My_Pack v1.final.tilt": text });
    await user.seesList(/Two fault/);
    assert.equal(await user.saves(), text);
    assert.equal(user.fileName, "My_Pack v1.final.tilt");
    await user.sees("#toast", /1 level has a fault.*number 2\./);
  }));
