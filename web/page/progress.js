// What the player has done on each level. It is kept by the level's game, so it outlasts a new title,
// a new place in the pack and a new copy of the page. Homework has its own, which no hint has helped.

import { isHomework } from "./saved.js";
import { Table } from "./store.js";
import { gameOf } from "./texts.js";

/**
 * @typedef {{ moves: string, at: number }} Line Moves, and how many of them are played.
 * @typedef {"solution" | "graph" | "link" | "pupil" | "trial"} Origin In a trial, the player has gone on from shown moves.
 * @typedef {{ own: Line, shown: (Line & { origin: Origin }) | null }} Lines The player's game, and what is shown in its place.
 */

const prefix = isHomework ? "homework-" : "";

/** The game in progress. @type {Table<Lines>} */
export const games = new Table(`${prefix}games`);
/** The fewest moves with which the player has won. @type {Table<string>} */
export const wins = new Table(`${prefix}wins`);

/** @param {string} text A level's. */
export const winOn = (text) => wins.get(gameOf(text));

/** @param {string} text A level's. */
export const isWon = (text) => winOn(text) !== undefined;

/**
 * @param {string} game
 * @param {string} moves
 */
export function noteWin(game, moves) {
  /** @param {string | undefined} old */
  const shorter = (old) => (old !== undefined && old.length <= moves.length ? old : moves);
  if (shorter(wins.get(game)) !== wins.get(game)) wins.update(game, shorter);
}
