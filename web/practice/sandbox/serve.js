// A sandbox's side of the messages of `../sandbox.js`.

/** @import { Limits } from "./run.js" */
import { Run } from "./run.js";

/**
 * @typedef {Record<string, ArrayBuffer>} Files
 * @typedef {object} Interpreter
 * @property {(source: string, run: Run) => unknown} load Takes a program, or crashes the run with the reason.
 * @property {(run: Run) => unknown} run Runs that program from a fresh start.
 * @property {() => number} memory The most bytes that it has held.
 */

/** @param {(files: Files, limits: Limits) => Promise<Interpreter>} start */
export function serve(start) {
  /** @type {Promise<Interpreter>} */
  let started;
  onmessage = async ({ data: { files, limits, source, task, kept } }) => {
    try {
      const interpreter = await (started ??= start(files, limits));
      if (!task) return postMessage({});
      const run = new Run(task, limits, kept);
      await (source === undefined ? interpreter.run(run) : interpreter.load(source, run));
      postMessage({ outcome: run.outcome, memory: interpreter.memory() });
    } catch (error) {
      postMessage({ failure: String(error) });
    }
  };
}
