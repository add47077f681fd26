// What the page can tell from a level's text without the engine.

import { words } from "./messages.js";

const TITLE = /^([ \t]*title[ \t]*:[ \t]*)(.*\S)/im;
const MOST_REMEMBERED = 50_000;
/** The menu asks for every level's game at each edit. @type {Map<string, string>} */
const games = new Map();

/** Whether it is `.tilt`, and no other format. @param {string} text */
export const isTilt = (text) => /^[ \t]*((rules|goal|title)[ \t]*:|---[ \t]*$)/im.test(text);

/** @param {string} text */
export const hasPar = (text) => /^[ \t]*par[ \t]*:/im.test(text);

/** Even a text that has a fault has its title. @param {string} text */
export const titleOf = (text) => TITLE.exec(text)?.[2] ?? words("level.untitled");

/** @type {(text: string, rename: (title: string) => string) => string} */
export const retitled = (text, rename) => text.replace(TITLE, (_, key, old) => key + rename(old));

/** The text without the lines that change nothing in its game. @param {string} text */
export function gameOf(text) {
  let game = games.get(text);
  if (game === undefined) {
    const isIdle = (/** @type {string} */ line) => /^\s*($|;|(title|author|par)\s*:)/i.test(line);
    const lines = text.split("\n").filter((line) => !isIdle(line));
    game = isTilt(text) ? lines.map((line) => line.trimEnd()).join("\n") : text;
    if (games.size > MOST_REMEMBERED) games.clear();
    games.set(text, game);
  }
  return game;
}

/** The game without its limit, which changes neither a move nor a search. @param {string} text */
export const puzzleOf = (text) => gameOf(text).replace(/^[ \t]*limit[ \t]*:.*\n/im, "");

/** The levels as one file. @param {{ heading: string, levels: string[] }} pack */
export function fileOf({ heading, levels }) {
  // Without an empty line, the heading and the first level's comments would be read as one.
  const gap = /(^|\n)[^\S\n]*;.*\n$/.test(heading) && /^\s*;/.test(levels[0]) ? "\n" : "";
  const ended = levels.map((text) => (text.endsWith("\n") ? text : `${text}\n`));
  return heading + gap + ended.join("---\n");
}
