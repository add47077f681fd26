// Every pack that the user has: those in the store, and those that came with the page.

/** @import { Pack } from "./packs.js" */
/** @import { Patch } from "./patches.js" */
import { changesNothing, fits, patchBetween, patched } from "./patches.js";
import { isHomework } from "./saved.js";
import { Table } from "./store.js";
import { fileOf } from "./texts.js";

/**
 * A pack that came with the page is here only while it is changed. Homework shows no other pack,
 * since all pages on a disk may share one store.
 * @type {Table<Pack>}
 */
const stored = new Table(isHomework ? null : "packs");

export class Library {
  /** The packs that came with the page, as they came. @type {Pack[]} */
  given = [];

  /** @param {Pack[]} given */
  open(given) {
    this.given = given.map((pack) => ({ ...pack, saved: fileOf(pack) }));
    // Edits that were saved over the server's file now come with the page, so their copy can go.
    for (const [id, pack] of stored.entries) {
      const isFile = (/** @type {Pack} */ file) =>
        file.source === "file" && file.name === pack.name && file.saved === fileOf(pack);
      if (pack.source === "file" && !this.#original(id) && this.given.some(isFile)) {
        stored.set(id, undefined);
      }
    }
  }

  /** @param {string} id */
  #original(id) {
    return this.given.find((pack) => pack.id === id);
  }

  /** The user's own packs, the newest first, and then the given ones. */
  get packs() {
    const own = stored.entries.filter(([id]) => !this.#original(id)).map(([, pack]) => pack);
    return [...own.reverse(), ...this.given.map((pack) => stored.get(pack.id) ?? pack)];
  }

  /** @param {() => unknown} listener Is called when another tab has changed a pack. */
  onChange(listener) {
    stored.onChange((_, isOwn) => isOwn || listener());
  }

  /** Whether each patch finds what it changes, once those before it are made. @param {Patch[]} patches */
  accepts(patches) {
    /** @type {Map<string, Pack | undefined>} */
    const packs = new Map(this.packs.map((pack) => [pack.id, pack]));
    return patches.every((patch) => {
      const pack = packs.get(patch.id);
      packs.set(patch.id, patched(pack, patch));
      return fits(pack, patch);
    });
  }

  /** @param {Patch[]} patches */
  apply(patches) {
    for (const patch of patches) {
      const original = this.#original(patch.id);
      // Asks the browser not to clear the store when the disk is full or the page long unused.
      if (!patch.before && !isHomework) navigator.storage?.persist?.().catch(() => {});
      stored.update(patch.id, (old) => {
        const pack = patched(old ?? original, patch);
        return original && changesNothing(patchBetween(patch.id, original, pack))
          ? undefined
          : pack;
      });
    }
  }
}
