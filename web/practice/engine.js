// The calls of `crates/practice`, and the types of their replies. The page holds no rules and makes
// no verdict.

/** @import { Move } from "../page/api.js" */
/** @import { Limits } from "./sandbox/run.js" */
import { language } from "../page/messages.js";
import { Runner, loadEngine, parse } from "../page/workers.js";
import { arrival } from "./blocks.js";

/**
 * @typedef {{ titles: string[], input: string, output: string }} Sample
 * @typedef {{ number: number, limit: number | null, title: string, rules: string, sections: string[][], samples: Sample[] }} Problem
 * @typedef {{ problems: Problem[], endings: string[], limits: Limits }} Opening
 * @typedef {{ words: string } | { verbatim: string } | { steps: string } | { firstMoves: [Move, string][] }} Block
 * @typedef {{ name: string, sections: { title: string | null, blocks: Block[] }[] }} Wording
 */

/**
 * @typedef {object} Failure The smallest board on which a program fails.
 * @property {string} input
 * @property {string} wrongMoves Each is a move from the start that the program gets wrong.
 * @property {{ moves: string, at: number } | null} losing The moves that it printed, and the number of the one that loses.
 */

/**
 * @typedef {object} Verdict A submission's is stored, so its shape is a part of the store's version.
 * @property {string} kind Such as `accepted` or `wrong-answer`.
 * @property {Wording} en
 * @property {Wording} ko
 * @property {[number, number] | null} [lines] The first and last line of the program that it names.
 * @property {string[]} [clues] Their kinds, as in `judge --json`.
 * @property {Failure} [failure]
 * @property {boolean} [hasLeftOut] Whether some tests were skipped to save time.
 * @property {boolean} [isOtherLanguage] Whether what does not compile looks like C++ or the like.
 */

/* global OPENINGS */
export const opening = () => OPENINGS[language];

const engine = arrival("engine").then(loadEngine);

/** @param {Runner} runner */
const caller =
  (runner) =>
  /** @type {(call: string, request: object) => Promise<any>} */
  async (call, request) => {
    const { theme } = document.documentElement.dataset;
    // A cut or a paste may leave half of a character, which the engine would refuse.
    const json = JSON.stringify({ language, theme, ...request }, (_, value) =>
      typeof value === "string" ? value.toWellFormed() : value,
    );
    return parse(await runner.call(call, new Blob([json])));
  };

export const ask = caller(new Runner(engine, "quick"));
/** The judge has a worker of its own, so that a board can be played meanwhile. */
export const askJudge = caller(new Runner(engine, "long"));
