// Small helpers for the document. Users' text goes in as text, never as markup.

const SVG = "http://www.w3.org/2000/svg";

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page lacks #${id}`);
  return element;
}

/** @param {string} id */
export const part = (id) => find(id, HTMLElement);

/**
 * @template {Element} T
 * @param {T} element
 * @param {Record<string, string | number | boolean>} attributes
 * @param {(Node | string)[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number | boolean>} attributes
 * @param {(Node | string)[]} children
 */
export const html = (tag, attributes, ...children) =>
  filled(document.createElement(tag), attributes, children);

/**
 * @param {string} tag
 * @param {Record<string, string | number | boolean>} attributes
 * @param {(Node | string)[]} children
 */
export const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS(SVG, tag), attributes, children);

/** @param {string} name */
export const icon = (name) => svg("svg", { class: "icon" }, svg("use", { href: `#icon-${name}` }));

/** A tile or a piece, as the engine has drawn it. @param {string} markup */
export function sprite(markup) {
  const element = svg("svg", { viewBox: "-20 -20 40 40", "aria-hidden": true });
  element.innerHTML = markup;
  return element;
}

/**
 * @param {string} label
 * @param {Record<string, string>} attributes
 * @param {() => unknown} action
 */
export function button(label, attributes, action) {
  const element = html("button", attributes, label);
  element.addEventListener("click", action);
  return element;
}

/**
 * @param {string} id
 * @param {() => unknown} action
 */
export function onClick(id, action) {
  part(id).addEventListener("click", () => action());
}

/**
 * @param {string} id
 * @param {boolean} isEnabled
 */
export function enable(id, isEnabled) {
  part(id).setAttribute("aria-disabled", String(!isEnabled));
}

/**
 * @param {string} id
 * @param {string} text
 * @param {"muted" | "good" | "warn" | "bad" | ""} [tone]
 */
export function say(id, text, tone = "") {
  const element = part(id);
  // Setting the same text again would make a screen reader repeat it.
  if (element.textContent !== text) element.textContent = text;
  for (const name of ["muted", "good", "warn", "bad"])
    element.classList.toggle(name, name === tone);
}

/**
 * @param {string} id The element that tells how it went.
 * @param {() => Promise<string>} work It gives the words for its result.
 */
export async function attempt(id, work) {
  try {
    say(id, await work(), "muted");
  } catch (error) {
    if (!isAbort(error)) say(id, sentence(error), "bad");
  }
}

/** @param {unknown} error */
export const isAbort = (error) => error instanceof Error && error.name === "AbortError";

/** Returns whether the browser allowed it. @param {string} text */
export async function copy(text) {
  try {
    // A page that comes by plain HTTP has no `clipboard`.
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {Blob} contents
 * @param {string} wanted
 * @returns {string} The file's name, which has no character that a system forbids.
 */
export function download(contents, wanted) {
  const name = wanted.replace(/[\\/:*?"<>|\p{Cc}]/gu, "_");
  const href = URL.createObjectURL(contents);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return name;
}

/** A phrase or an error as a sentence. @param {unknown} what */
export function sentence(what) {
  const text = what instanceof Error ? what.message : String(what);
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
}

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

/** @param {string} text */
export function fromBase64(text) {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index += 1) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

/** Runs tasks one after another, in the order in which they were asked for. */
export class Queue {
  /** How many tasks have not ended, in all queues together. */
  static #pending = 0;

  /** Shows on the body whether any has not, for a script that drives the page. @param {1 | -1} change */
  static #count(change) {
    document.body.toggleAttribute("data-busy", (Queue.#pending += change) > 0);
  }

  /** @type {Promise<unknown>} */
  #last = Promise.resolve();

  /**
   * @template T
   * @param {() => T | Promise<T>} task
   */
  run(task) {
    Queue.#count(1);
    const result = this.#last.then(task).finally(() => Queue.#count(-1));
    // A failure goes to the caller, and does not stop the queue.
    this.#last = result.catch(() => {});
    return result.then();
  }
}
