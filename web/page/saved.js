// A saved page: a copy of the one-file workbench with a pack inside.

import { html } from "./dom.js";

/** @typedef {{ id: string, name: string, heading: string, levels: string[], isHomework: boolean }} Saved */

/** The page as it was loaded. Every module that changes it runs after this one. */
const pristine = /** @type {HTMLElement} */ (document.documentElement.cloneNode(true));

/** @type {Saved | null} */
export const saved = JSON.parse(document.getElementById("saved")?.textContent ?? "null");
/** Whether the page leaves out par, hints and solutions. */
export const isHomework = saved?.isHomework ?? false;

/** @param {Saved} pack Its levels are as the engine writes them. */
export function pageWith(pack) {
  // A comment may give the answer away.
  const levels = pack.levels.map((text) =>
    pack.isHomework ? text.replace(/^(par: \d+|;.*)\n/gm, "") : text,
  );
  const heading = pack.isHomework ? "" : pack.heading;
  // Without a `<`, nothing in the pack can end the element or start a comment.
  const json = JSON.stringify({ ...pack, heading, levels }).replaceAll("<", "\\u003c");
  const page = /** @type {HTMLElement} */ (pristine.cloneNode(true));
  page.querySelector("#saved")?.remove();
  page
    .querySelector("body")
    ?.append(html("script", { id: "saved", type: "application/json" }, json));
  return new Blob(["<!doctype html>\n", page.outerHTML], { type: "text/html" });
}
