// Finds the user's own copy of a level that has come back from someone else.

/** @import { Pack, Place } from "./packs.js" */
import { rewritten } from "./api.js";
import { gameOf, titleOf } from "./texts.js";

/**
 * The first level with the same game, whatever its par and its comments. One of the same title is
 * preferred, and is found however its author has spelled it.
 * @param {Pack[]} packs
 * @param {string} text
 * @returns {Promise<Place | undefined>}
 */
export async function findGame(packs, text) {
  const all = packs.flatMap(({ id, levels }) =>
    levels.map((own, level) => ({ own, place: { pack: id, level } })),
  );
  const namesakes = all.filter(({ own }) => titleOf(own) === titleOf(text));
  const [wanted, ...others] = await rewritten([text, ...namesakes.map(({ own }) => own)]);
  const game = gameOf(wanted ?? text);
  const namesake = namesakes[others.findIndex((other) => other !== null && gameOf(other) === game)];
  return (namesake ?? all.find(({ own }) => gameOf(own) === game))?.place;
}
