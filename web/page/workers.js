// The transport to the engine inside the one-file page, which runs as WebAssembly in workers.
//
// As in the server, quick calls, first tries and long searches run apart. A page from disk cannot
// share memory with a worker, so a search is cancelled by ending its worker. Only long ones are.

/** @import { Progress, Transport } from "./api.js" */
import { Queue, fromBase64, sleep } from "./dom.js";
import { words } from "./messages.js";

/**
 * @typedef {"quick" | "first try" | "long"} QueueName
 * @typedef {{ module: WebAssembly.Module, script: string }} Engine
 * @typedef {Uint8Array<ArrayBuffer>} Bytes
 */

/** Each may take a fifth of the page's memory. */
const MOST_LONG_WORKERS = 4;
/** Chromium lets a busy worker run on for this long after it is told to end. */
const ENDING_MILLISECONDS = 2000;

export const hasEngine = document.getElementById("engine") !== null;

/** A quarter of the device's memory, up to 2 GiB. A touch screen that does not tell has little. */
function memoryBudget() {
  const guess = matchMedia("(pointer: coarse)").matches ? 2 : 8;
  const gibibytes = "deviceMemory" in navigator ? Number(navigator.deviceMemory) : guess;
  return Math.min(gibibytes, 8) * 2 ** 28;
}

/** What `cargo xtask page` has put into an element. @param {string} id */
export function unpack(id) {
  const packed = new Blob([fromBase64(document.getElementById(id)?.textContent ?? "")]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip")));
}

/** @returns {Promise<Engine>} */
export async function loadEngine() {
  try {
    const module = await WebAssembly.compile(await unpack("engine").arrayBuffer());
    const source = new Blob([await unpack("worker").text()], { type: "text/javascript" });
    return { module, script: URL.createObjectURL(source) };
  } catch (cause) {
    throw new Error(words("engine.cannot-start"), { cause });
  }
}

/** @param {Bytes | undefined} bytes */
export const parse = (bytes) => JSON.parse(new TextDecoder().decode(bytes));

/** Does one call at a time, in a worker that it starts when it has none. */
export class Runner {
  #engine;
  #queueName;
  #calls = new Queue();
  /** @type {Worker | null} */
  #worker = null;

  /**
   * @param {Promise<Engine>} engine
   * @param {QueueName} queueName
   */
  constructor(engine, queueName) {
    this.#engine = engine;
    this.#queueName = queueName;
  }

  /**
   * @param {string} name
   * @param {Blob} request
   * @param {AbortSignal} [signal]
   * @param {(line: Progress) => void} [onProgress]
   * @returns {Promise<Bytes | undefined>} Nothing, if a first try did not suffice.
   */
  call(name, request, signal, onProgress) {
    return this.#calls.run(async () => {
      const [{ module, script }, bytes] = await Promise.all([this.#engine, request.arrayBuffer()]);
      signal?.throwIfAborted();
      const worker = (this.#worker ??= new Worker(script));
      worker.postMessage({ module, name, bytes, queue: this.#queueName, memory: memoryBudget() });
      return new Promise((resolve, reject) => {
        worker.onmessage = ({ data }) => {
          if ("line" in data) onProgress?.(parse(data.line));
          else if ("refusal" in data) reject(new Error(data.refusal));
          else resolve(data.reply);
        };
        worker.onerror = (event) => {
          event.preventDefault();
          this.end();
          reject(new Error(words("engine.stopped")));
        };
      });
    });
  }

  end() {
    this.#worker?.terminate();
    this.#worker = null;
  }
}

/** Runs each long call in a worker of its own, since only a worker's end gives its memory back. */
class LongCalls {
  #engine;
  /** One for each worker, settled once its memory is free. @type {Set<Promise<unknown>>} */
  #lives = new Set();

  /** @param {Promise<Engine>} engine */
  constructor(engine) {
    this.#engine = engine;
  }

  /**
   * @param {string} name
   * @param {Blob} request
   * @param {AbortSignal} signal
   * @param {(line: Progress) => void} [onProgress]
   */
  async call(name, request, signal, onProgress) {
    while (this.#lives.size >= MOST_LONG_WORKERS) await Promise.race(this.#lives);
    signal.throwIfAborted();
    const runner = new Runner(this.#engine, "long");
    /** @type {Promise<never>} */
    const aborted = new Promise((_, reject) => (signal.onabort = () => reject(signal.reason)));
    const reply = Promise.race([runner.call(name, request, signal, onProgress), aborted]).finally(
      () => runner.end(),
    );
    /** @type {Promise<unknown>} */
    const life = reply
      .catch(() => signal.aborted && sleep(ENDING_MILLISECONDS))
      .then(() => this.#lives.delete(life));
    this.#lives.add(life);
    return reply;
  }
}

/** @returns {Transport} */
export function startWorkers() {
  const engine = loadEngine();
  const [quick, firstTry] = [new Runner(engine, "quick"), new Runner(engine, "first try")];
  const long = new LongCalls(engine);
  return {
    ask: async (call, request) => parse(await quick.call(call, request)),
    draw: async (call, request, signal) =>
      new Blob([(await long.call(call, request, signal)) ?? ""]),

    async search(call, request, signal, onProgress) {
      let reply = await firstTry.call(call, request, signal);
      signal.throwIfAborted();
      if (!reply) {
        onProgress({ waiting: true });
        reply = await long.call(call, request, signal, onProgress);
      }
      return parse(reply).answer;
    },
  };
}
