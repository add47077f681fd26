// The page's words, from one catalogue for each language. The engine reads the same catalogues.
// In a text, `{name}` stands for a value, and `{name|move|moves}` for a number with its noun.

import { CATALOGUES } from "./catalogues.js";
import { html, onClick, part } from "./dom.js";
import { preference, prefer } from "./preferences.js";

/** @typedef {keyof typeof CATALOGUES.en} Key */
/** @typedef {keyof typeof CATALOGUES} Language */

/** Each attribute of the document that names a key, and the one that gets its text. */
const ATTRIBUTES = {
  "data-title": "title",
  "data-label": "aria-label",
  "data-placeholder": "placeholder",
};
/** Each language in its own words, for the button that leads to it. */
const NAMES = { en: "English", ko: "한국어" };

const asked = [preference("language"), ...navigator.languages].map((tag) => tag?.split("-")[0]);
export let language = /** @type {Language} */ (asked.find((tag) => tag && tag in NAMES) ?? "en");

export const grouped = new Intl.NumberFormat("en").format;

/**
 * A value is never searched for names, so a user's text stays as it is.
 * @param {Key} key
 * @param {Record<string, string | number>} [values]
 */
export const words = (key, values = {}) =>
  (CATALOGUES[language][key] ?? key).replace(/\{(.*?)\}/g, (_, field) => {
    const [name, one, many] = field.split("|");
    const value = values[name];
    const text = typeof value === "number" ? grouped(value) : value;
    return many ? `${text} ${value === 1 ? one : many}` : text;
  });

/** @param {import("./api.js").Progress} line */
export const progress = ({ waiting, depth = 0, positions }) =>
  waiting || !positions ? words("search.waiting") : words("search.progress", { depth, positions });

const otherLanguage = () => (language === "en" ? "ko" : "en");

/** Gives the document its words. In those of `data-say`, a term between two stars is bold. */
function translate() {
  /** @type {(element: Element, attribute: string) => string} */
  const textOf = (element, attribute) =>
    words(/** @type {Key} */ (element.getAttribute(attribute)));
  document.documentElement.lang = language;
  for (const element of document.querySelectorAll("[data-say]")) {
    const parts = textOf(element, "data-say").split("*");
    element.replaceChildren(...parts.map((text, at) => (at % 2 ? html("b", {}, text) : text)));
  }
  for (const [source, target] of Object.entries(ATTRIBUTES)) {
    for (const element of document.querySelectorAll(`[${source}]`)) {
      element.setAttribute(target, textOf(element, source));
    }
  }
  const other = otherLanguage();
  Object.assign(part("language"), { textContent: NAMES[other], lang: other });
}

/** Translates the document now, and again at each change. @param {() => unknown} onChange */
export function watchLanguage(onChange) {
  onClick("language", () => {
    language = otherLanguage();
    prefer("language", language);
    translate();
    return onChange();
  });
  translate();
}
