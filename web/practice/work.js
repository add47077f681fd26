// The learner's work, as tables of the store that the workbench has too.

/** @import { Verdict } from "./engine.js" */
import { Table, newId } from "../page/store.js";

/**
 * @typedef {object} Attempt A program that was submitted, or that another replaced in the editor.
 * @property {number} time In milliseconds since 1970.
 * @property {string} language A key of `LANGUAGES`.
 * @property {string} source
 * @property {Verdict} [verdict]
 */

/** What is in the editor, by `programId`. @type {Table<string>} */
export const programs = new Table("programs");
/** By the problem's number, a slash and a new id. @type {Table<Attempt>} */
export const attempts = new Table("attempts");
/** The learner's own board, by the problem's number. @type {Table<string>} */
export const ownBoards = new Table("own-boards");

/** @type {(problem: number, language: string) => string} */
export const programId = (problem, language) => `${problem}/${language}`;

/** The newest first, each with its id. @param {number} problem */
export const attemptsAt = (problem) =>
  attempts.entries.filter(([id]) => id.startsWith(`${problem}/`)).reverse();

/**
 * Returns its id.
 * @param {number} problem
 * @param {Omit<Attempt, "time">} attempt
 */
export function addAttempt(problem, attempt) {
  const id = `${problem}/${newId()}`;
  attempts.set(id, { ...attempt, time: Date.now() });
  return id;
}
