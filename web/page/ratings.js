// The par and the difficulty of the listed levels, found one after another in the background.

/** @import { Rating } from "./api.js" */
import { search } from "./api.js";
import { Unreachable, onServerBack } from "./server.js";

const MOST_KEPT = 5000;

export class Ratings {
  /** By the level's text, so that an edit needs a new one and an undo does not. @type {Map<string, Rating>} */
  #known = new Map();
  /** @type {string[]} */
  #wanted = [];
  /** The level that is being rated. @type {{ text: string, search: AbortController } | null} */
  #current = null;
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    onServerBack(() => this.#rateNext());
  }

  /** @param {string} text */
  of(text) {
    return this.#known.get(text);
  }

  /**
   * @param {string} text
   * @param {Rating} rating
   */
  note(text, rating) {
    this.#known.set(text, rating);
    if (this.#known.size > MOST_KEPT) this.#known.delete([...this.#known.keys()][0]);
    this.#onChange();
  }

  /** Rates these levels, and no others. @param {string[]} texts */
  want(texts) {
    this.#wanted = texts;
    if (this.#current && !texts.includes(this.#current.text)) this.#current.search.abort();
    this.#rateNext();
  }

  async #rateNext() {
    const text = this.#wanted.find((wanted) => !this.#known.has(wanted));
    if (this.#current || text === undefined) return;
    const { signal } = (this.#current = { text, search: new AbortController() }).search;
    try {
      this.note(text, await search("rate", { text }, signal));
    } catch (error) {
      if (error instanceof Unreachable) return;
      if (!signal.aborted) this.note(text, { par: null });
    } finally {
      this.#current = null;
    }
    this.#rateNext();
  }
}
