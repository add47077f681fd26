// One run of a program, as its interpreter sees it: the input, the outputs and the limits.

/**
 * @typedef {{ milliseconds: number, memory: number, stdout: number, stderr: number }} Limits
 * @typedef {{ input: string, milliseconds: number, isInspected: boolean }} Task
 * @typedef {{ exit: number } | "time" | "memory" | "output"} Ending
 * @typedef {{ ending: Ending, milliseconds: number, stdout: string, stderr: string, hasRead: boolean }} Outcome
 */

/** Whether the browser's own stack has overflowed, in its words. @param {unknown} error */
export const isOverflow = (error) => /call stack size|too much recursion/.test(String(error));

/** Text of which the start and the end are kept. */
class Output {
  /** How many bytes were written. */
  size = 0;
  #head = "";
  #tail = "";
  #isCut = false;
  #kept;
  #decoder = new TextDecoder("utf-8", { ignoreBOM: true });

  /** @param {number} kept How many characters, at each end. */
  constructor(kept) {
    this.#kept = kept;
  }

  /** @param {Uint8Array} bytes */
  add(bytes) {
    this.size += bytes.length;
    const text = this.#decoder.decode(bytes, { stream: true });
    const room = this.#kept - this.#head.length;
    this.#head += text.slice(0, room);
    this.#tail += text.slice(room);
    if (this.#tail.length > 2 * this.#kept) {
      [this.#tail, this.#isCut] = [this.#tail.slice(-this.#kept), true];
    }
  }

  get text() {
    const parts = [this.#head, this.#isCut ? "\n...\n" : "", this.#tail, this.#decoder.decode()];
    return parts.join("");
  }
}

export class Run {
  /** The first that happens counts, and nothing is written after it. @type {Ending | null} */
  ending = null;
  hasRead = false;
  #started = performance.now();
  #outputs;

  /**
   * @param {Task} task
   * @param {Limits} limits
   * @param {number} kept How much of each end of a long standard error is wanted.
   */
  constructor(task, limits, kept) {
    this.task = task;
    this.limits = limits;
    this.#outputs = { stdout: new Output(limits.stdout), stderr: new Output(kept) };
  }

  /** @param {Ending} ending */
  end(ending) {
    this.ending ??= ending;
  }

  get isLate() {
    return performance.now() - this.#started > this.task.milliseconds;
  }

  /**
   * @param {"stdout" | "stderr"} stream
   * @param {Uint8Array} bytes
   */
  write(stream, bytes) {
    if (this.ending) return;
    const room = this.limits[stream] - this.#outputs[stream].size;
    this.#outputs[stream].add(bytes.subarray(0, room));
    if (bytes.length > room) this.end("output");
  }

  /** Ends it with an error of the interpreter's. @param {string} text */
  crash(text) {
    this.write("stderr", new TextEncoder().encode(`${text}\n`));
    this.end({ exit: 1 });
  }

  /** @returns {Outcome} */
  get outcome() {
    const ending = this.ending ?? { exit: 0 };
    return {
      ending: typeof ending === "object" && this.isLate ? "time" : ending,
      milliseconds: performance.now() - this.#started,
      stdout: this.#outputs.stdout.text,
      stderr: this.#outputs.stderr.text,
      hasRead: this.hasRead,
    };
  }
}
