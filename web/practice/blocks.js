// The large parts of the page, which follow its script in the file.

import { sleep } from "../page/dom.js";
import { unpack } from "../page/workers.js";

const CHECK_MILLISECONDS = 10;

/** Waits until the browser has read all of a block. @param {string} id */
export async function arrival(id) {
  while (document.readyState === "loading" && !document.getElementById(id)?.nextElementSibling) {
    await sleep(CHECK_MILLISECONDS);
  }
}

/** @param {string} id */
export const contentsOf = (id) => arrival(id).then(() => unpack(id).arrayBuffer());
