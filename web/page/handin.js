// Homework as a pupil hands it in. Teachers keep these, so every version must open for good.
//
// Version 1: homework-v1.DATA.end, where DATA is a `HandIn` as JSON, compressed with zlib (RFC 1950),
// in base64url without padding. It has no character that a mail program rewrites, its end is marked,
// and zlib has a checksum. So it is found inside any message, and damage never passes for fewer wins.

import { compress, decompress } from "./links.js";
import { words } from "./messages.js";

/**
 * @typedef {object} HandIn
 * @property {string} homework Its name.
 * @property {string} pupil The name that the pupil typed.
 * @property {string} id Made by the pupil's browser, to tell two pupils of one name apart.
 * @property {number} time In milliseconds since 1970, by the pupil's clock.
 * @property {string[]} levels The text of each.
 * @property {(string | null)[]} wins For each level, the moves that won it.
 */

const VERSION = "1";
const MOST_CHARACTERS = 8 << 20;

/**
 * A message without what may break a long word in it: wrapped and quoted lines, the `=` that ends a
 * line in a saved mail, invisible hyphens, and the zeros of a file that was saved as UTF-16.
 * @param {string} text
 */
const unbroken = (text) => text.replace(/[\s>=\0\u00ad\u200b]+/g, "");

/** @param {string} text */
export const hasHandIn = (text) => /homework-v\d+\./.test(unbroken(text));

/** @param {HandIn} handIn */
export const encode = async (handIn) =>
  `homework-v${VERSION}.${await compress(JSON.stringify(handIn), "deflate")}.end`;

/** @type {(data: any) => data is HandIn} */
function isHandIn(data) {
  const { homework, pupil, id, time, levels, wins } = data ?? {};
  const isText = (/** @type {unknown} */ it) => typeof it === "string";
  return (
    [homework, pupil, id].every(isText) &&
    typeof time === "number" &&
    !Number.isNaN(new Date(time).getTime()) &&
    Array.isArray(levels) &&
    Array.isArray(wins) &&
    levels.length === wins.length &&
    levels.every(isText) &&
    wins.every((moves) => moves === null || isText(moves))
  );
}

/**
 * Everything that was handed in within a text, or for each why it cannot be read.
 * @param {string} text
 * @returns {Promise<(HandIn | string)[]>}
 */
export function handInsIn(text) {
  const found = unbroken(text).matchAll(/homework-v(\d+)\.(?:([\w-]*)\.end)?/g);
  const read = async (/** @type {string[]} */ [, version, packed = ""]) => {
    if (version !== VERSION) return words("marks.newer");
    const json = decompress(packed, "deflate", MOST_CHARACTERS);
    const data = await json.then(JSON.parse).catch(() => null);
    return isHandIn(data) ? data : words("marks.damaged");
  };
  return Promise.all(Array.from(found, read));
}
