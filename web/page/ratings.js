// The par and the difficulty of the listed levels, found one after another in the background.

/** @import { Par, Rating } from "./api.js" */
import { search } from "./api.js";
import { grouped, words } from "./messages.js";
import { Unreachable, onServerBack } from "./server.js";
import { puzzleOf } from "./texts.js";

const MOST_KEPT = 5000;

/** The most that any search has proved of each puzzle, without its limit. @type {Map<string, Par>} */
const proved = new Map();

/**
 * Adds what a search has proved of a level, and gives all that is proved of it now. So a search
 * that is cut short never lowers a bound.
 * @param {string} text
 * @param {Par | null} [par]
 */
export function prove(text, par) {
  const [puzzle, known] = [puzzleOf(text), proved.get(puzzleOf(text))];
  const rank = (/** @type {Par} */ it) => (it.status === "unknown" ? it.lower_bound : Infinity);
  if (!par || (known && rank(known) >= rank(par))) return known ?? null;
  proved.set(puzzle, par);
  if (proved.size > MOST_KEPT) proved.delete([...proved.keys()][0]);
  return par;
}

/** Whether it is proved that no moves win within the limit. @param {Rating} rating */
export function isUnsolvable({ par, limit }) {
  if (!par || par.status === "unsolvable") return Boolean(par);
  return (par.status === "solved" ? par.moves.length : par.lower_bound) > (limit ?? Infinity);
}

/** The par, if the level is proved to have one. @param {Rating} rating */
export const parOf = (rating) =>
  rating.par?.status === "solved" && !isUnsolvable(rating) ? rating.par.moves.length : null;

/** The par as every part of the page shows it. @param {Rating} rating */
export function parText(rating) {
  const { par, isFaulty } = rating;
  if (isFaulty) return words("par.fault");
  if (isUnsolvable(rating)) return words("par.none");
  if (par?.status === "solved") return grouped(par.moves.length);
  return par?.status === "unknown" && par.lower_bound ? `≥ ${grouped(par.lower_bound)}` : "?";
}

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
    const rating = this.#known.get(text);
    return rating && { ...rating, par: prove(text) };
  }

  /**
   * @param {string} text
   * @param {Rating} rating
   */
  note(text, rating) {
    prove(text, rating.par);
    // A search that was stopped has no difficulty, but an earlier one may have.
    const difficulty = rating.difficulty ?? this.#known.get(text)?.difficulty;
    this.#known.set(text, { ...rating, difficulty });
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
