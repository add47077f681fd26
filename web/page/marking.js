// The marks of a class for one homework. The engine replays every pupil's moves and finds each par.

/** @import { Rating } from "./api.js" */
/** @import { HandIn } from "./handin.js" */
import { ask, search } from "./api.js";
import { words } from "./messages.js";
import { parOf, parText, prove } from "./ratings.js";
import { isHomework } from "./saved.js";
import { Unreachable } from "./server.js";
import { gameOf, titleOf } from "./texts.js";

/**
 * @typedef {{ name: string, levels: string[], ids: string[], handIns: HandIn[] }} Homework With the ids of all its records, and each pupil's last hand-in.
 * @typedef {{ moves: string, isWon: boolean } | null} Mark
 * @typedef {{ handIn: HandIn, marks: Mark[] }} Row
 * @typedef {{ homework: Homework, ratings: Rating[], rows: Row[] }} Sheet
 */

/**
 * Sorts hand-ins by their homework, that which came in last first. A pupil who has changed a level
 * thus never stands among those who have not.
 * @param {[string, HandIn][]} records In the order in which they came in.
 */
export function byHomework(records) {
  /** @type {Map<string, Homework>} */
  const all = new Map();
  for (const [id, handIn] of records.toReversed()) {
    const { homework: name, levels } = handIn;
    const key = JSON.stringify([name, levels.map(gameOf)]);
    const homework = all.get(key) ?? { name, levels, ids: [], handIns: [] };
    all.set(key, homework);
    homework.ids.push(id);
    const same = homework.handIns.findIndex((it) => isSamePupil(it, handIn));
    if (same < 0) homework.handIns.push(handIn);
    else if (handIn.time > homework.handIns[same].time) homework.handIns[same] = handIn;
  }
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  for (const { handIns } of all.values()) {
    handIns.sort((one, other) => compare(one.pupil, other.pupil) || one.time - other.time);
  }
  return [...all.values()];
}

/** Pupils may share a name or a computer, but hardly both. @type {(one: HandIn, other: HandIn) => boolean} */
export const isSamePupil = (one, other) => one.id === other.id && one.pupil === other.pupil;

/** @type {Map<string, Promise<any>>} */
const answers = new Map();

/**
 * Asks the engine once for each request, since many pupils find the same moves.
 * @template T
 * @param {object} request
 * @param {(request: object) => Promise<T>} call
 * @param {T} refused The answer if the engine refuses what was handed in.
 * @returns {Promise<T>}
 */
function once(request, call, refused) {
  const key = JSON.stringify(request);
  const answer =
    answers.get(key) ??
    call(request).catch((error) => {
      answers.delete(key);
      if (error instanceof Unreachable) throw error;
      return refused;
    });
  answers.set(key, answer);
  return answer;
}

/** @param {Homework} homework @returns {Promise<Sheet>} */
export async function mark(homework) {
  /** @type {Sheet} */
  const sheet = { homework, ratings: [], rows: [] };
  const rate = (/** @type {object} */ request) =>
    search("rate", request, new AbortController().signal);
  for (const text of homework.levels) {
    /** @type {Rating} */
    const rating = isHomework ? { par: null } : await once({ text }, rate, { par: null });
    sheet.ratings.push({ ...rating, par: prove(text, rating.par) });
  }
  for (const handIn of homework.handIns) {
    const marks = [];
    for (const [level, moves] of handIn.wins.entries()) {
      const request = { text: homework.levels[level], moves };
      const isWon = moves !== null && (await once(request, (it) => ask("verify", it), false));
      marks.push(moves === null ? null : { moves, isWon });
    }
    sheet.rows.push({ handIn, marks });
  }
  return sheet;
}

/** By how many moves a win is longer than par, if that is known. @type {(mark: Mark, rating: Rating) => number | null} */
export function overPar(one, rating) {
  const par = parOf(rating);
  return one?.isWon && par !== null ? one.moves.length - par : null;
}

/** How many levels a pupil has won, and how many of them at par. @type {(row: Row, sheet: Sheet) => number[]} */
export const totalsOf = ({ marks }, { ratings }) => [
  marks.filter((one) => one?.isWon).length,
  marks.filter((one, level) => overPar(one, ratings[level]) === 0).length,
];

/** As `2027-01-03 14:05`, in the reader's time zone. @param {number} time */
export const dateOf = (time) =>
  new Date(time).toLocaleString("sv", { dateStyle: "short", timeStyle: "short" });

/** One line for each pupil, with the moves, the par and their difference for each level. @param {Sheet} sheet */
export async function csvOf(sheet) {
  const { homework, ratings, rows } = sheet;
  const heads = homework.levels.flatMap((text, index) => {
    const level = `${index + 1}. ${titleOf(text)}`;
    const keys = /** @type {const} */ (["marks.csv-moves", "marks.csv-par", "marks.csv-over"]);
    return keys.map((key) => words(key, { level }));
  });
  const lines = rows.map((row) => [
    ...[row.handIn.pupil, dateOf(row.handIn.time), ...totalsOf(row, sheet)],
    ...row.marks.flatMap((one, level) => [
      one && (one.isWon ? one.moves.length : words("marks.no-win")),
      parOf(ratings[level]) ?? parText(ratings[level]),
      overPar(one, ratings[level]),
    ]),
  ]);
  const keys = /** @type {const} */ (["marks.pupil", "marks.time", "marks.solved", "marks.at-par"]);
  const table = [[...keys.map((key) => words(key)), ...heads], ...lines];
  return new Blob([await ask("csv", { rows: table })], { type: "text/csv" });
}
