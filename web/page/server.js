// The transport to `tiltwise serve`.

/** @import { Transport } from "./api.js" */
import { part, sleep } from "./dom.js";
import { words } from "./messages.js";

const RETRY_MILLISECONDS = 1000;
/** @type {(() => unknown)[]} */
const listeners = [];

/** A call has failed for no fault of its own. */
export class Unreachable extends Error {
  message = words("engine.unreachable");
}

/** @param {() => unknown} listener Is called when a server that had gone answers again. */
export function onServerBack(listener) {
  listeners.push(listener);
}

/** Says on the page that the server has gone, until it is back. */
async function waitForServer() {
  const banner = part("server-gone");
  if (!banner.hidden) return;
  banner.hidden = false;
  do await sleep(RETRY_MILLISECONDS);
  while (!(await fetch("server.js", { method: "HEAD" }).catch(() => null))?.ok);
  banner.hidden = true;
  for (const listener of listeners) listener();
}

/**
 * @param {AbortSignal} [signal]
 * @returns {never}
 */
function brokenOff(signal) {
  signal?.throwIfAborted();
  waitForServer();
  throw new Unreachable();
}

/**
 * @param {string} call
 * @param {Blob} body
 * @param {AbortSignal} [signal]
 */
async function post(call, body, signal) {
  const response = await fetch(`api/${call}`, { method: "POST", body, signal }).catch(() =>
    brokenOff(signal),
  );
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

/** @type {Transport} */
export const server = {
  ask: async (call, request) => (await post(call, request)).json(),
  draw: async (call, request, signal) => (await post(call, request, signal)).blob(),

  async search(call, request, signal, onProgress) {
    const { body } = await post(call, request, signal);
    const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
    let [rest, last] = ["", /** @type {{ answer?: unknown, error?: string }} */ ({})];
    for (let piece; (piece = (await reader?.read().catch(() => brokenOff(signal)))?.value);) {
      signal.throwIfAborted();
      const lines = (rest + piece).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines.map((text) => JSON.parse(text))) {
        if ("answer" in line || "error" in line) last = line;
        else onProgress(line);
      }
    }
    signal.throwIfAborted();
    if (last.error) throw new Error(last.error);
    return last.answer ?? brokenOff(signal);
  },
};
