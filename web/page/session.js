// Keeps the work in the browser's history, so that a reload loses nothing and Back undoes a step.
// The address holds the open pack, which makes it a link. The entry's state holds all the others.

/** @import { Place } from "./address.js" */
/** @import { Game, Help } from "./game.js" */
/** @import { Change, Pack } from "./packs.js" */
/** @import { Workbench } from "./workbench.js" */
import { Address, decode, fitsInLink } from "./address.js";
import { levelsIn } from "./api.js";
import { complain } from "./dom.js";
import { goTo, joined, keep, labelOf, load } from "./packs.js";
import { Unreachable, onServerBack } from "./server.js";

/**
 * @typedef {object} Entry
 * @property {number} version An entry of another version is ignored, and its address is read.
 * @property {Pack[]} packs Those that the user has made or changed.
 * @property {string} pack The label of the open one, which may also have come with the page.
 * @property {number} level
 * @property {Help} help
 */

const VERSION = 1;

/** @param {Pack[]} packs */
const changed = (packs) => packs.filter((pack) => !pack.source);

/**
 * Brings an entry's packs back, beside those that came with the page.
 * @param {Entry} entry
 * @param {Pack[]} given
 * @param {string} text What the address holds, in case the open pack is no longer there.
 * @returns {Change}
 */
const revive = (entry, given, text) => (state) => {
  let { packs } = state;
  if (JSON.stringify(entry.packs) !== JSON.stringify(changed(packs))) {
    // A pack whose original has changed since, as a file on disk may, stands on its own.
    const copyOf = (/** @type {Pack} */ pack) =>
      entry.packs.find(({ original }) => JSON.stringify(original) === JSON.stringify(pack));
    const rest = given.map((pack) => copyOf(pack) ?? pack);
    const own = entry.packs.filter((pack) => !rest.includes(pack));
    packs = [...own.map((pack) => ({ name: labelOf(pack), levels: pack.levels })), ...rest];
  }
  const open = packs.findIndex((pack) => labelOf(pack) === entry.pack);
  const change = open < 0 ? load([text], keep) : goTo(open, entry.level);
  return change({ packs, pack: 0, level: 0 });
};

export class Session {
  #bench;
  #game;
  #given;
  #address = new Address();
  /** The address is not written while the page is being restored from it. */
  #restoring = 0;
  /** Nor while it waits for the server to come back and read it. */
  #isUnread = false;

  /**
   * @param {Workbench} bench
   * @param {Game} game
   */
  constructor(bench, game) {
    this.#bench = bench;
    this.#game = game;
    this.#given = bench.state.packs;
    bench.on("state", (isStep) => {
      this.#isUnread = false;
      this.#remember(isStep);
    });
    bench.on("mode", () => this.#remember(false));
    game.onChange(() => game.isRunning || this.#remember(false));
    addEventListener("popstate", () => this.followAddress());
    onServerBack(() => this.#isUnread && this.followAddress());
  }

  /**
   * The open level alone, or in its pack.
   * @param {boolean} withPack
   * @returns {Place}
   */
  place(withPack) {
    const { pack, state, text, mode, isLeft } = this.#bench;
    const moves = isLeft ? "" : this.#game.played;
    if (!withPack || pack.levels.length === 1) return { text, moves, mode };
    return { text: joined(pack.levels), name: pack.name, level: state.level, moves, mode };
  }

  /** @param {boolean} isStep */
  #remember(isStep) {
    if (this.#restoring || this.#isUnread) return;
    const { pack, state } = this.#bench;
    const [packs, { help }] = [changed(state.packs), this.#game];
    /** @type {Entry} */
    const entry = { version: VERSION, packs, pack: labelOf(pack), level: state.level, help };
    const whole = this.place(!pack.source);
    this.#address.write(fitsInLink(whole) ? whole : this.place(false), entry, isStep);
  }

  async followAddress() {
    this.#address.abandon();
    /** @type {Entry | undefined} */
    const entry = history.state?.version === VERSION ? history.state : undefined;
    const [fragment, isFirst] = [location.hash.slice(1), !this.#bench.reading];
    try {
      if (fragment) return await this.#restore(await decode(fragment), entry, !isFirst);
    } catch (error) {
      this.#isUnread = error instanceof Unreachable;
      if (this.#isUnread) return;
      complain(error);
    }
    await this.#restoringWith(() => this.#bench.change((state) => state, false));
    // A link that cannot be read stays in the browser's history, so that it is not lost.
    this.#remember(fragment !== "");
  }

  /** Opens a link that was pasted. @param {string} fragment */
  async openLink(fragment) {
    await this.#restore(await decode(fragment), undefined, true, true);
  }

  /**
   * @param {Place} place
   * @param {Entry | undefined} entry
   * @param {boolean} isStep Whether Undo takes it back.
   * @param {boolean} [isNewEntry] Whether Back does.
   */
  async #restore({ text, name, level, moves, mode }, entry, isStep, isNewEntry = false) {
    const bench = this.#bench;
    const change = entry
      ? revive(entry, this.#given, text)
      : load(await levelsIn(new Blob([text])), keep, name, level);
    await this.#restoringWith(async () => {
      bench.setMode(mode);
      await bench.change(change, isStep);
      const at = mode === "play" && !bench.isStale ? moves.length : 0;
      await this.#game.load(moves, at, entry?.help);
    });
    this.#remember(isNewEntry);
  }

  /** @param {() => Promise<void>} work */
  async #restoringWith(work) {
    this.#restoring += 1;
    await work().finally(() => (this.#restoring -= 1));
  }
}
