// Makes the runs that the judge asks for. `crates/practice/src/replay.rs` says why it asks in passes.

/** @import { Verdict } from "./engine.js" */
/** @import { Sandbox } from "./sandbox.js" */
/** @import { Outcome, Task } from "./sandbox/run.js" */
import { askJudge } from "./engine.js";

/** The least time that is spent on runs before the judge is asked again. */
const BATCH_MILLISECONDS = 100;

/**
 * @typedef {object} Job A program that compiles, and where to run it.
 * @property {number} problem
 * @property {string} source
 * @property {Sandbox} sandbox
 * @property {AbortSignal} signal
 */

/**
 * The judge needs the first task, and the others are its guesses. So those get no more time than the
 * batch has, and one that needs more is dropped.
 * @param {Job} job
 * @param {Task[]} tasks
 * @param {number} time
 */
async function runBatch({ source, sandbox, signal }, tasks, time) {
  /** @type {[Task, Outcome][]} */
  const runs = [];
  const end = performance.now() + time;
  for (const task of tasks) {
    const milliseconds = Math.min(task.milliseconds, runs.length > 0 ? time : Infinity);
    const outcome = await sandbox.run(source, { ...task, milliseconds }, signal);
    if (outcome.ending !== "time" || milliseconds === task.milliseconds) runs.push([task, outcome]);
    if (typeof outcome.ending === "string" || performance.now() > end) break;
  }
  return runs;
}

/**
 * @param {Job} job
 * @param {boolean} isThorough
 * @param {(stage: string) => void} onStage
 * @returns {Promise<Verdict>}
 */
export async function judge(job, isThorough, onStage) {
  /** @type {{ source?: string, runs: [Task, Outcome][] }} */
  let update = { source: job.source, runs: [] };
  for (;;) {
    const started = performance.now();
    const reply = await askJudge("judge", { problem: job.problem, isThorough, ...update });
    job.signal.throwIfAborted();
    if (reply.verdict) return reply.verdict;
    onStage(reply.stage);
    // Where a pass is slow, fewer are made.
    const time = Math.max(BATCH_MILLISECONDS, 2 * (performance.now() - started));
    update = { runs: await runBatch(job, reply.wanted, time) };
  }
}
