// The level or the pack in the page's address. People keep these links, so every version must open for good.
//
// Version 1: #v=1&level=TEXT[&pack=NAME][&open=N][&moves=LDR][&mode=edit], where TEXT is UTF-8,
// compressed with raw deflate (RFC 1951), in base64url without padding. N counts levels from 1.

import { Queue, fromBase64, sleep } from "./dom.js";

/**
 * @typedef {object} Place
 * @property {string} text One level, or a pack.
 * @property {string} [name] The pack's.
 * @property {number} [level] The index of the open one.
 * @property {string} moves
 * @property {"play" | "edit"} mode
 */

const VERSION = "1";
const MOST_BYTES = 1 << 20;
const DAMAGED = "this link is damaged or cut short";

/** @param {string} text */
async function pack(text) {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream("deflate-raw"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @param {string} packed */
async function unpack(packed) {
  const bytes = fromBase64(packed.replaceAll("-", "+").replaceAll("_", "/"));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate-raw"));
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let piece; (piece = (await reader.read()).value);) {
    text += piece;
    if (text.length > MOST_BYTES) throw new RangeError();
  }
  return text;
}

/** The part after `#`, if the text is a link to a level, wherever its page is. @param {string} text */
export const fragmentOf = (text) => /^\s*(?:[a-z-]+:\/\/[^#\n]*)?#(v=\S+)\s*$/.exec(text)?.[1];

/**
 * @param {string} fragment
 * @returns {Promise<Place>}
 */
export async function decode(fragment) {
  const fields = new URLSearchParams(fragment);
  const [version, moves] = [fields.get("v") ?? "", fields.get("moves") ?? ""];
  if (version !== VERSION) {
    throw new Error(/^\d+$/.test(version) ? "this link needs a newer tiltwise" : DAMAGED);
  }
  const text = await unpack(fields.get("level") ?? "").catch(() => null);
  if (text === null || /[^UDLR]/.test(moves)) throw new Error(DAMAGED);
  const [name, open] = [fields.get("pack") || undefined, fields.get("open") ?? "1"];
  if (!/^[1-9]\d*$/.test(open)) throw new Error(DAMAGED);
  const mode = fields.get("mode") === "edit" ? "edit" : "play";
  return { text, name, level: Number(open) - 1, moves, mode };
}

/** @param {Place} place */
export const fitsInLink = ({ text }) => new TextEncoder().encode(text).length <= MOST_BYTES;

/** @param {Place} place */
export async function encode({ text, name, level, moves, mode }) {
  const fields = new URLSearchParams({ v: VERSION, level: await pack(text) });
  if (name) fields.set("pack", name);
  if (level) fields.set("open", String(level + 1));
  if (moves) fields.set("moves", moves);
  if (mode === "edit") fields.set("mode", mode);
  return `#${fields}`;
}

export class Address {
  #queue = new Queue();
  /** The newest write that has not begun. @type {{ place: Place, state: object } | null} */
  #waiting = null;
  #recentWrites = 0;
  #visit = 0;

  /**
   * @param {Place} place
   * @param {object} state The browser keeps it beside the address.
   * @param {boolean} isStep Whether Back should lead to what is there now.
   */
  write(place, state, isStep) {
    if (this.#waiting && !isStep) {
      Object.assign(this.#waiting, { place, state });
      return;
    }
    const [write, visit] = [{ place, state }, this.#visit];
    this.#waiting = write;
    this.#queue.run(async () => {
      // Browsers refuse more than about 100 changes in ten seconds.
      if (this.#recentWrites > 40) await sleep(250);
      if (this.#waiting === write) this.#waiting = null;
      const fragment = await encode(write.place);
      if (visit !== this.#visit) return;
      const method = isStep && fragment !== location.hash ? "pushState" : "replaceState";
      history[method](write.state, "", fragment);
      this.#recentWrites += 1;
      setTimeout(() => (this.#recentWrites -= 1), 10_000);
    });
  }

  /** Drops the writes that are under way, since the user has gone to another address. */
  abandon() {
    this.#visit += 1;
    this.#waiting = null;
  }
}
