// Runs a learner's program in a worker of its own, and ends that worker if it does not answer.
//
// The worker comes from a `data:` address, so it has an origin of its own, which has no way to the
// page or its store. It inherits the page's content policy, which refuses every request and `eval`.
// It is told the program and the input, and never an answer.

/** @import { Language } from "./languages.js" */
/** @import { Limits, Outcome, Task } from "./sandbox/run.js" */
import { words } from "../page/messages.js";
import { contentsOf } from "./blocks.js";

/** An address is too short for an interpreter, so that is sent. Pyodide refuses `importScripts`. */
const LOADER = `onmessage = ({ data }) => {
  const load = importScripts.bind(self);
  self.importScripts = undefined;
  load(URL.createObjectURL(data));
}`;
/** An interpreter ends a late run itself, unless that is asleep or in one long operation. */
const GRACE_MILLISECONDS = 2000;
/** WebAssembly never gives memory back, so a worker that has held more is replaced. */
const MOST_IDLE_BYTES = 128 << 20;
/** How much of each end of standard error the judge reads. */
const JUDGED_CHARACTERS = 8 << 10;

export class Sandbox {
  #language;
  #limits;
  /** @type {Promise<Worker> | null} */
  #worker = null;
  /** The program that the worker has compiled. @type {string | null} */
  #source = null;
  #memory = 0;

  /**
   * @param {Language} language
   * @param {Limits} limits
   */
  constructor(language, limits) {
    this.#language = language;
    this.#limits = limits;
  }

  /** Starts the interpreter, unless it runs. */
  start() {
    return (this.#worker ??= this.#newWorker().catch((cause) => {
      this.#worker = null;
      throw new Error(words("practice.cannot-start", { name: this.#language.name }), { cause });
    }));
  }

  async #newWorker() {
    const contents = this.#language.files.map(async (name) => [name, await contentsOf(name)]);
    const files = Object.fromEntries(await Promise.all(contents));
    const script = new Blob([await contentsOf(this.#language.worker)], { type: "text/javascript" });
    const worker = new Worker(`data:text/javascript,${encodeURIComponent(LOADER)}`);
    worker.postMessage(script);
    await replyOf(worker, { files, limits: this.#limits }).catch((error) => {
      worker.terminate();
      throw error;
    });
    return worker;
  }

  #end() {
    this.#worker?.then(
      (worker) => worker.terminate(),
      () => {},
    );
    [this.#worker, this.#source, this.#memory] = [null, null, 0];
  }

  /** Makes it ready for the next program. */
  rest() {
    if (this.#memory > MOST_IDLE_BYTES) this.#end();
    this.start().catch(() => {});
  }

  /**
   * Gives what the interpreter says against the program, or nothing if that compiles.
   * @param {string} source
   * @param {AbortSignal} signal
   */
  async compile(source, signal) {
    if (source === this.#source) return null;
    const task = { input: "", milliseconds: this.#limits.milliseconds, isInspected: false };
    const { ending, stderr } = await this.#ask({ source, task, kept: JUDGED_CHARACTERS }, signal);
    const isCompiled = typeof ending === "object" && ending.exit === 0;
    this.#source = isCompiled ? source : null;
    return isCompiled ? null : stderr;
  }

  /**
   * @param {string} source It compiles.
   * @param {Task} task
   * @param {AbortSignal} signal
   * @param {number} [kept] How much of each end of a long standard error is wanted.
   */
  async run(source, task, signal, kept = JUDGED_CHARACTERS) {
    if ((await this.compile(source, signal)) !== null) throw new Error(words("engine.stopped"));
    return this.#ask({ task, kept }, signal);
  }

  /**
   * @param {{ source?: string, task: Task, kept: number }} message
   * @param {AbortSignal} signal
   * @returns {Promise<Outcome>}
   */
  async #ask(message, signal) {
    const worker = await unlessAborted(this.start(), signal);
    const { milliseconds } = message.task;
    const overdue = AbortSignal.timeout(milliseconds + GRACE_MILLISECONDS);
    try {
      const reply = replyOf(worker, { ...message, limits: this.#limits });
      const { outcome, memory } = await unlessAborted(reply, AbortSignal.any([signal, overdue]));
      this.#memory = memory;
      return outcome;
    } catch (error) {
      this.#end();
      signal.throwIfAborted();
      if (!overdue.aborted) throw new Error(words("engine.stopped"), { cause: error });
      // What it did is lost with it, so it is not blamed for ignoring its input.
      return { ending: "time", milliseconds, stdout: "", stderr: "", hasRead: true };
    }
  }
}

/** @type {(worker: Worker, message: object) => Promise<{ outcome: Outcome, memory: number }>} */
const replyOf = (worker, message) =>
  new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) =>
      data.failure ? reject(new Error(data.failure)) : resolve(data);
    worker.onerror = (event) => {
      event.preventDefault();
      reject(new Error(event.message));
    };
    worker.postMessage(message);
  });

/** @type {<T>(promise: Promise<T>, signal: AbortSignal) => Promise<T>} */
const unlessAborted = (promise, signal) =>
  new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const abort = () => reject(signal.reason);
    signal.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
