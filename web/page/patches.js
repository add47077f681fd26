// A change to one pack, as data. A patch finds its levels by their text, so it can be made or taken
// back even after another tab has changed other levels of the pack.

/** @import { Pack } from "./packs.js" */

/**
 * @typedef {Partial<Pick<Pack, "name" | "heading" | "saved">>} Fields
 * @typedef {object} Patch
 * @property {string} id The pack's.
 * @property {Fields | null} before The fields that change. Null if there was no such pack.
 * @property {Fields | null} after Null if the pack goes.
 * @property {number} at The index of the first level that changes.
 * @property {string[]} removed
 * @property {string[]} added
 */

const FIELDS = /** @type {const} */ (["name", "heading", "saved"]);

/** @type {(one: string[], other: string[]) => boolean} */
export const areEqual = (one, other) =>
  one.length === other.length && one.every((text, index) => text === other[index]);

/** @type {(id: string, old: Pack | undefined, now: Pack | undefined) => Patch} */
export function patchBetween(id, old, now) {
  const [from, to] = [old?.levels ?? [], now?.levels ?? []];
  const most = Math.min(from.length, to.length);
  let [at, tail] = [0, 0];
  while (at < most && from[at] === to[at]) at += 1;
  while (at + tail < most && from.at(-1 - tail) === to.at(-1 - tail)) tail += 1;
  const changed = FIELDS.filter((field) => old?.[field] !== now?.[field]);
  const [before, after] = [old, now].map((pack) =>
    pack ? Object.fromEntries(changed.map((field) => [field, pack[field]])) : null,
  );
  const [removed, added] = [from, to].map((levels) => levels.slice(at, levels.length - tail));
  return { id, before, after, at, removed, added };
}

/** @param {Patch} patch */
export const changesNothing = ({ before, after, removed, added }) =>
  areEqual(removed, added) && JSON.stringify(before) === JSON.stringify(after);

/** @type {(old: Pack[], now: Pack[]) => Patch[]} */
export function patchesBetween(old, now) {
  const [from, to] = [old, now].map((packs) => new Map(packs.map((pack) => [pack.id, pack])));
  return [...new Set([...from.keys(), ...to.keys()])]
    .filter((id) => from.get(id) !== to.get(id))
    .map((id) => patchBetween(id, from.get(id), to.get(id)))
    .filter((patch) => !changesNothing(patch));
}

/** @type {(patch: Patch) => Patch} */
export const inverse = ({ id, before, after, at, removed, added }) => ({
  ...{ id, at, before: after, after: before },
  ...{ removed: added, added: removed },
});

/** One patch for both, if the second only changes the levels that the first added. @type {(first: Patch, second: Patch) => Patch | null} */
export function joined(first, second) {
  const isSequel = first.id === second.id && first.at === second.at && first.after !== null;
  const keepsFields = JSON.stringify([second.before, second.after]) === "[{},{}]";
  const fitsOn = isSequel && keepsFields && areEqual(first.added, second.removed);
  return fitsOn ? { ...first, added: second.added } : null;
}

/** Where the levels to remove stand now, as near as may be to where they stood. @type {(levels: string[], patch: Patch) => number | undefined} */
function placeOf(levels, { at, removed }) {
  const isAt = (/** @type {number} */ start) =>
    removed.every((text, index) => text === levels[start + index]);
  if (isAt(at)) return Math.min(at, levels.length);
  const places = [...levels.keys()].filter(isAt);
  return places.sort((one, other) => Math.abs(one - at) - Math.abs(other - at))[0];
}

/** Whether what the patch changes is still as it was. @type {(pack: Pack | undefined, patch: Patch) => boolean} */
export function fits(pack, patch) {
  const { before, after, removed } = patch;
  if (!pack || !before) return !pack && !before;
  const isKept = (/** @type {"name" | "heading"} */ field) =>
    !(field in before) || before[field] === pack[field];
  if (!isKept("name") || !isKept("heading")) return false;
  return after ? placeOf(pack.levels, patch) !== undefined : areEqual(pack.levels, removed);
}

/**
 * If two tabs have changed a level at the same moment, the pack gets both of their versions.
 * @type {(pack: Pack | undefined, patch: Patch) => Pack | undefined}
 */
export function patched(pack, patch) {
  const { id, after, at, removed, added } = patch;
  if (!after) return fits(pack, patch) ? undefined : pack;
  const old = pack ?? { id, name: "", heading: "", levels: [] };
  const place = pack && !patch.before ? undefined : placeOf(old.levels, patch);
  const [start, end] = place === undefined ? [at, at] : [place, place + removed.length];
  const coming = place === undefined ? added.filter((text) => !old.levels.includes(text)) : added;
  const levels = [old.levels.slice(0, start), coming, old.levels.slice(end)].flat();
  return levels.length > 0 ? { ...old, ...after, levels } : undefined;
}
