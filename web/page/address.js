// Which level this tab has open. Its address is a link to that puzzle, and its entry in the browser's
// history names the place in the store. Neither holds any work.

/** @import { Loader } from "./loading.js" */
/** @import { Change, Pack, Place } from "./packs.js" */
/** @import { Workbench } from "./workbench.js" */
import { Queue, sleep } from "./dom.js";
import { decode, encode, fitsInLink } from "./links.js";
import { create, goTo, goToPlace, load, placeOf } from "./packs.js";
import { prefer, preference } from "./preferences.js";
import { isWon } from "./progress.js";
import { saved } from "./saved.js";
import { Unreachable, onServerBack } from "./server.js";
import { isKeeping } from "./store.js";
import { complain } from "./toast.js";

/** @typedef {{ place?: Place, mode?: "play" | "edit", packs?: Pack[] }} Entry */

/**
 * Where a tab opens that has no link: at the level that the page was made or started for, or else
 * where the user last was.
 * @type {(first: number) => Change}
 */
const start = (first) => (state) => {
  const [{ id, source, levels }] = state.given;
  /** @type {Place | null} */
  const last = JSON.parse(preference("place") ?? "null");
  const isKnown = state.packs.some((pack) => pack.id === last?.pack);
  const isFree = !saved && first === 0 && (source === "built-in" || last?.pack === id);
  const level = saved ? levels.findIndex((text) => !isWon(text)) : first;
  return goToPlace(last && isKnown && isFree ? last : { pack: id, level })(state);
};

/** Shows a level if some pack has it. @type {(text: string) => Change} */
const show = (text) => (state) => {
  const pack = state.packs.findIndex(({ levels }) => levels.includes(text));
  return pack < 0 ? state : goTo(pack, state.packs[pack].levels.indexOf(text))(state);
};

/** Moves to the store the packs that the release before it kept in a tab's history. @type {(packs: Pack[]) => Change} */
const migrate = (packs) => (state) =>
  packs.reduceRight(
    (last, { name, levels }) =>
      load({ name, heading: "", levels }, (it) => create({ levels: it }))(last),
    state,
  );

/**
 * Chromium drops the state of a history entry whose address changes just as a reload begins, so the
 * tab keeps a copy of it.
 * @returns {Entry | null}
 */
function reloadedEntry() {
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  const copy = arrival?.type === "reload" && preference("entry", "sessionStorage");
  return copy ? JSON.parse(copy) : null;
}

export class Address {
  #bench;
  #loader;
  #queue = new Queue();
  #isDue = false;
  #recentWrites = 0;
  /** The address is left alone until what it links to is open. @type {object | null} */
  #unread = {};

  /**
   * @param {Workbench} bench
   * @param {Loader} loader
   */
  constructor(bench, loader) {
    this.#bench = bench;
    this.#loader = loader;
    bench.on("state", () => this.#write());
    bench.on("mode", () => this.#write());
    addEventListener("popstate", () => this.#follow());
    onServerBack(() => this.#unread && this.#follow());
  }

  /** @param {number} first The index of the level to show in the first pack that came with the page. */
  open(first) {
    // Nothing is drawn yet, so the level that a link replaces is never seen.
    this.#bench.state = start(first)(this.#bench.state);
    return this.#follow(reloadedEntry());
  }

  /** @param {Entry | null} [copy] */
  async #follow(copy) {
    const [bench, visit, fragment] = [this.#bench, (this.#unread = {}), location.hash];
    /** @type {Entry} */
    const { place, mode, packs } = history.state ?? copy ?? {};
    // Until this address is read, a reload must read it again.
    prefer("entry", "", "sessionStorage");
    try {
      if (packs) await bench.change(migrate(packs));
      if (place && bench.state.packs.some(({ id }) => id === place.pack)) {
        bench.setMode(mode ?? "play");
        await bench.change(goToPlace(place));
      } else if (place && fragment && isKeeping()) {
        // Its pack was closed, or its file has changed.
        await bench.change(show((await decode(fragment.slice(1))).text));
      } else if (fragment) {
        await this.#loader.openAddress(fragment);
      }
    } catch (error) {
      if (error instanceof Unreachable) return;
      complain(error);
      // A link that cannot be read stays in the browser's history, so that it is not lost.
      history.pushState(null, "");
    }
    await bench.change((state) => state);
    if (this.#unread === visit) this.#unread = null;
    this.#write();
  }

  #write() {
    if (this.#isDue || this.#unread) return;
    this.#isDue = true;
    this.#queue.run(async () => {
      // Browsers refuse more than about 100 changes in ten seconds.
      if (this.#recentWrites > 40) await sleep(250);
      this.#isDue = false;
      const [{ state, text, mode }, { href }] = [this.#bench, location];
      const fragment = fitsInLink(text) ? await encode({ text }) : "#";
      if (this.#unread || location.href !== href) return;
      const entry = { place: placeOf(state), mode };
      history.replaceState(entry, "", fragment);
      prefer("entry", JSON.stringify(entry), "sessionStorage");
      if (!saved) prefer("place", JSON.stringify(entry.place));
      this.#recentWrites += 1;
      setTimeout(() => (this.#recentWrites -= 1), 10_000);
    });
  }
}
