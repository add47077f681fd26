// The changes to packs that can be undone. They are stored, so they outlast a reload. A tab begins
// with all that are stored, and from then on has only its own, so it never undoes another tab's.

/** @import { Place } from "./packs.js" */
/** @import { Patch } from "./patches.js" */
import { changesNothing, joined } from "./patches.js";
import { isHomework } from "./saved.js";
import { Table, newId } from "./store.js";

/**
 * @typedef {object} Step
 * @property {string} id
 * @property {Patch[]} patches
 * @property {Place} before The level that was open.
 * @property {Place} after
 * @property {boolean} isUndone
 * @property {number} size In characters.
 */

const MOST_STEPS = 500;
const MOST_CHARACTERS = 16_000_000;

/** @type {Table<Step>} */
const stored = new Table(isHomework ? null : "steps");

export class Steps {
  /** @type {string[]} */
  #ids = [];
  /** The step that a further change may join. */
  #lastId = "";

  open() {
    this.#ids = stored.entries.map(([id]) => id);
  }

  get #steps() {
    return this.#ids.flatMap((id) => stored.get(id) ?? []);
  }

  /** The step that Undo or Redo would take. @param {"undo" | "redo"} way */
  next(way) {
    const steps = this.#steps.filter((step) => !step.patches.every(changesNothing));
    const last = steps.findLastIndex((step) => !step.isUndone);
    return /** @type {Step | undefined} */ (steps[way === "undo" ? last : last + 1]);
  }

  /** Marks a step as undone, or as done again. @param {Step} step */
  toggle(step) {
    this.#lastId = "";
    stored.set(step.id, { ...step, isUndone: !step.isUndone });
  }

  /** For a step that does not apply here. Another page may still have its pack. @param {Step} step */
  skip(step) {
    this.#ids = this.#ids.filter((id) => id !== step.id);
  }

  /**
   * @param {Patch[]} patches
   * @param {Place} before
   * @param {Place} after
   * @param {boolean} isNew Otherwise the change joins the last step.
   */
  record(patches, before, after, isNew) {
    for (const step of this.#steps) if (step.isUndone) stored.set(step.id, undefined);
    const last = isNew ? undefined : stored.get(this.#lastId);
    const all = [...(last?.patches ?? [])];
    for (const patch of patches) {
      const both = all.length > 0 && joined(all[all.length - 1], patch);
      all.splice(both ? -1 : all.length, 1, both || patch);
    }
    const id = (this.#lastId = last?.id ?? newId());
    const size = JSON.stringify(all).length;
    stored.set(id, {
      id,
      patches: all,
      before: last?.before ?? before,
      after,
      isUndone: false,
      size,
    });
    if (last) return;
    this.#ids = [...this.#steps.map((step) => step.id), id];
    let total = 0;
    stored.entries.reverse().forEach(([other, step], newer) => {
      total += step.size;
      if (other !== id && (newer >= MOST_STEPS || total > MOST_CHARACTERS)) {
        stored.set(other, undefined);
      }
    });
  }
}
