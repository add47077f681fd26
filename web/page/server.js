// The transport to `tiltwise serve`.

/** @import { Transport } from "./api.js" */

const GONE = "the server does not answer: is `tiltwise serve` still running?";

/**
 * @param {string} call
 * @param {Blob} body
 * @param {AbortSignal} [signal]
 */
async function post(call, body, signal) {
  const response = await fetch(`api/${call}`, { method: "POST", body, signal }).catch(() => {
    signal?.throwIfAborted();
    throw new Error(GONE);
  });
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
    for (let piece; (piece = (await reader?.read())?.value);) {
      signal.throwIfAborted();
      const lines = (rest + piece).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines.map((text) => JSON.parse(text))) {
        if ("answer" in line || "error" in line) last = line;
        else onProgress(line);
      }
    }
    signal.throwIfAborted();
    if (!last.answer) throw new Error(last.error ?? GONE);
    return last.answer;
  },
};
