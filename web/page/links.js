// Links to levels and packs. People keep them, so every version must open for good.
//
// Version 1: #v=1&level=TEXT[&pack=NAME][&open=N][&moves=LDR][&mode=edit], where TEXT is UTF-8,
// compressed with raw deflate (RFC 1951), in base64url without padding. N counts levels from 1.

import { fromBase64 } from "./dom.js";
import { words } from "./messages.js";

/**
 * @typedef {object} Link
 * @property {string} text One level, or a pack.
 * @property {string} [name] The pack's.
 * @property {number} [level] The index of the open one.
 * @property {string} [moves]
 * @property {"play" | "edit"} [mode] Only links of earlier releases have one.
 */

const VERSION = "1";
const MOST_BYTES = 1 << 20;

/**
 * A text, compressed and in base64url.
 * @param {string} text
 * @param {CompressionFormat} format
 */
export async function compress(text, format) {
  const stream = new Blob([text]).stream().pipeThrough(new CompressionStream(format));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * @param {string} packed
 * @param {CompressionFormat} format
 * @param {number} most The longest text to accept.
 */
export async function decompress(packed, format, most) {
  const bytes = fromBase64(packed.replaceAll("-", "+").replaceAll("_", "/"));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream(format));
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let piece; (piece = (await reader.read()).value);) {
    text += piece;
    if (text.length > most) throw new RangeError();
  }
  return text;
}

/**
 * The part after `#` of each link in a text, such as a message, wherever its page is. A link in a
 * level's comment or header is part of that level.
 * @param {string} text
 */
export function fragmentsIn(text) {
  // An indent stops at the line's end, or a run of empty lines would be scanned from each of them.
  const prose = text.replace(/^[^\S\r\n]*(;|(title|author)\s*:).*/gim, "");
  const found = prose.matchAll(/#(v=\d+&level=[\w%&=+*.-]*)/g);
  return Array.from(found, ([, fragment]) => fragment.replace(/\.+$/, ""));
}

/**
 * @param {string} fragment
 * @returns {Promise<Link>}
 */
export async function decode(fragment) {
  const fields = new URLSearchParams(fragment);
  const [version, moves] = [fields.get("v") ?? "", fields.get("moves") ?? ""];
  if (version !== VERSION)
    throw new Error(words(/^\d+$/.test(version) ? "link.newer" : "link.damaged"));
  const packed = fields.get("level") ?? "";
  const text = await decompress(packed, "deflate-raw", MOST_BYTES).catch(() => null);
  const [name, open] = [fields.get("pack") || undefined, fields.get("open") ?? "1"];
  if (text === null || /[^UDLR]/.test(moves) || !/^[1-9]\d*$/.test(open)) {
    throw new Error(words("link.damaged"));
  }
  const mode = fields.get("mode") === "edit" ? "edit" : "play";
  return { text, name, level: Number(open) - 1, moves, mode };
}

/** @param {string} text */
export const fitsInLink = (text) => new TextEncoder().encode(text).length <= MOST_BYTES;

/** @param {Link} link */
export async function encode({ text, name, level, moves }) {
  const fields = new URLSearchParams({ v: VERSION, level: await compress(text, "deflate-raw") });
  if (name) fields.set("pack", name);
  if (level) fields.set("open", String(level + 1));
  if (moves) fields.set("moves", moves);
  return `#${fields}`;
}
