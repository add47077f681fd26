// Standard input, in each of the ways in which Node offers it.

/** @import { Listener } from "./events.js" */
import { EventEmitter, setTimeout } from "./events.js";
import { host } from "./host.js";

/** It holds ASCII, as boards and answers do. */
export class Buffer extends Uint8Array {
  /** @param {any} source */
  static from(source) {
    return new Buffer(
      typeof source === "string" ? [...source].map((it) => it.charCodeAt(0)) : source,
    );
  }

  /** @param {number} size */
  static alloc = (size) => new Buffer(size);
  static allocUnsafe = Buffer.alloc;
  /** @param {Buffer[]} parts */
  static concat = (parts) => new Buffer(parts.flatMap((part) => [...part]));

  /** @param {any[]} how An encoding, a start and an end. */
  toString(...how) {
    const [, start, end] = how;
    return Array.from(this.subarray(start, end), (code) => String.fromCharCode(code)).join("");
  }
}

/** How much of standard input has been read. */
let offset = 0;

function take(most = Infinity) {
  const text = host.read().slice(offset, offset + most);
  offset += text.length;
  return text;
}

/** @typedef {string | { encoding?: string } | undefined} Encoding */

/** @type {(text: string, options: Encoding) => string | Buffer} */
const encoded = (text, options) =>
  (typeof options === "string" ? options : options?.encoding) ? text : Buffer.from(text);

/** @param {unknown} path */
export const isStdin = (path) => path === 0 || /^(\.?\/)?dev\/stdin$/.test(String(path));

/** There is no other file. @param {unknown} path */
export function openSync(path) {
  if (isStdin(path)) return 0;
  const error = new Error(`ENOENT: no such file or directory, open '${path}'`);
  throw Object.assign(error, { code: "ENOENT" });
}

/** @type {(path: unknown, options?: Encoding) => string | Buffer} */
export function readFileSync(path, options) {
  openSync(path);
  return encoded(take(), options);
}

/** @type {(file: number, buffer: Uint8Array, start?: number, length?: number) => number} */
export function readSync(file, buffer, start = 0, length = buffer.length - start) {
  const bytes = Buffer.from(take(length));
  buffer.set(bytes, start + openSync(file));
  return bytes.length;
}

export class Stream extends EventEmitter {
  fd = 0;
  /** @type {Encoding} */
  #encoding;
  #isFlowing = false;

  /** @param {Encoding} encoding */
  setEncoding(encoding) {
    this.#encoding = encoding;
    return this;
  }

  /** @type {(name: string, listener: Listener) => this} */
  on(name, listener) {
    if (name === "data") this.resume();
    if (name === "readable") setTimeout(() => (this.emit(name), this.resume()));
    return super.on(name, listener);
  }

  read() {
    const text = take();
    return text ? encoded(text, this.#encoding) : null;
  }

  resume() {
    if (!this.#isFlowing) setTimeout(() => this.#flow());
    this.#isFlowing = true;
    return this;
  }

  #flow() {
    const chunk = this.read();
    if (chunk) this.emit("data", chunk);
    setTimeout(() => (this.emit("end"), this.emit("close")));
  }

  pause = () => this;
  destroy = () => this;

  async *[Symbol.asyncIterator]() {
    const chunk = this.read();
    if (chunk) yield chunk;
  }
}

/** That of `readline`. */
export class Interface extends EventEmitter {
  #output;
  #isClosed = false;
  /** Who gets the next line in place of the listeners. @type {Listener | null} */
  #asker = null;

  /**
   * @param {Stream} input
   * @param {{ write(text: string): unknown }} [output]
   */
  constructor(input, output) {
    super();
    this.#output = output;
    // As in Node, all the lines of a file come at once, even after `close`.
    input.on("data", (chunk) => {
      for (const line of String(chunk).replace(/\n$/, "").split("\n")) {
        const asker = this.#asker;
        this.#asker = null;
        if (asker) asker(line);
        else this.emit("line", line);
      }
    });
    input.on("end", () => this.close());
  }

  /** @type {(prompt: string, listener?: Listener) => Promise<string>} */
  question(prompt, listener) {
    this.#output?.write(prompt);
    return new Promise((resolve) => (this.#asker = listener ?? resolve));
  }

  close() {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.emit("close");
  }

  pause = () => this;
  resume = () => this;

  [Symbol.asyncIterator]() {
    /** @type {string[]} */
    const lines = [];
    this.on("line", (line) => lines.push(line));
    const closed = this.#isClosed || EventEmitter.once(this, "close");
    return (async function* () {
      await closed;
      yield* lines;
    })();
  }
}
