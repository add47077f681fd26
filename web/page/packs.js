// The packs that are open, and each way to change them. A state is never altered.

/** @import { Key } from "./messages.js" */
import { words } from "./messages.js";
import { areEqual } from "./patches.js";
import { newId } from "./store.js";
import { fileOf, retitled, titleOf } from "./texts.js";

/**
 * @typedef {object} Pack
 * @property {string} id
 * @property {string} name Empty for one that the catalogue names.
 * @property {string} heading The comments above the first level, such as a licence.
 * @property {string[]} levels The text of each, with its comments, and with its fault if it has one.
 * @property {string} [saved] Its whole text, when it was last saved as a file or opened from one.
 * @property {"built-in" | "file"} [source] How it came with the page, if it did.
 */

/**
 * @typedef {object} State
 * @property {Pack[]} packs
 * @property {Pack[]} given Those that came with the page, as they came.
 * @property {number} pack The index of the open pack.
 * @property {number} level The index of the open level.
 */

/** @typedef {{ pack: string, level: number }} Place A pack's id and a level's index. */
/** @typedef {(state: State) => State} Change */

/** The id of the pack for levels that come by link, so that they change no other. */
export const LINKED = "pack.linked";
const STARTER =
  "rules: marble-escape\n\n#######\n#R...B#\n#.....#\n#..O..#\n#.....#\n#.....#\n#######\n";

/** The level that a new pack starts with. */
export const starter = () => `title: ${words("level.untitled")}\n${STARTER}`;

/** Whether nothing has been put into a new pack yet. @param {Pack} pack */
const isBlank = ({ heading, levels }) => !heading && areEqual(levels, [starter()]);

/** @type {WeakMap<Pack, boolean>} */
const unsaved = new WeakMap();

/** Whether the pack differs from its last saved file, or has work and no file yet. @param {Pack} pack */
export function isUnsaved(pack) {
  if (!unsaved.has(pack)) unsaved.set(pack, pack.saved !== fileOf(pack));
  return Boolean(unsaved.get(pack)) && (pack.saved !== undefined || !isBlank(pack));
}

/** The pack as it came with the page, if it did. @type {(state: State, pack?: Pack) => Pack | undefined} */
export const originalOf = (state, pack = state.packs[state.pack]) =>
  state.given.find(({ id }) => id === pack.id);

/** @param {State} state */
export const isBuiltIn = (state) => originalOf(state)?.source === "built-in";

/** Whether it came with the page, and has been changed. @type {(state: State, pack?: Pack) => boolean} */
export function isEdited(state, pack = state.packs[state.pack]) {
  const original = originalOf(state, pack);
  if (!original || original === pack) return false;
  const texts = (/** @type {Pack} */ it) => [it.name, it.heading, ...it.levels];
  return !areEqual(texts(original), texts(pack));
}

/** @param {Pack} pack */
export const nameOf = ({ id, name }) =>
  name || words(id.startsWith("pack.") ? /** @type {Key} */ (id) : "pack.own");

/** What each pack is called on the page. Of several with one name, the newer get numbers. @param {State} state */
export function labelsOf(state) {
  /** @type {string[]} */
  const labels = [];
  for (const pack of state.packs.toReversed()) {
    const isChangedCopy = pack.source === "built-in" && isEdited(state, pack);
    const name = isChangedCopy ? words("pack.edited", { name: nameOf(pack) }) : nameOf(pack);
    let label = name;
    for (let number = 2; labels.includes(label); number += 1) label = `${name} (${number})`;
    labels.unshift(label);
  }
  return labels;
}

/** @type {(state: State) => Place} */
export const placeOf = ({ packs, pack, level }) => ({ pack: packs[pack].id, level });

/** @type {(pack: number, level: number) => Change} */
export const goTo = (pack, level) => (state) => {
  const last = state.packs[pack].levels.length - 1;
  const next = { ...state, pack, level: Math.max(0, Math.min(last, level)) };
  return pack === state.pack && next.level === state.level ? state : next;
};

/** If the place's pack is gone, the one that now stands at the open index is shown. @type {(place: Place) => Change} */
export const goToPlace = (place) => (state) => {
  const pack = state.packs.findIndex(({ id }) => id === place.pack);
  if (pack >= 0) return goTo(pack, place.level)(state);
  return goTo(Math.min(state.pack, state.packs.length - 1), 0)(state);
};

/** To the level before or after, in the next pack if need be. @type {(by: 1 | -1) => Change} */
export const step = (by) => (state) => {
  const { packs, pack, level } = state;
  if (level + by in packs[pack].levels) return { ...state, level: level + by };
  return pack + by in packs ? goTo(pack + by, by > 0 ? 0 : Infinity)(state) : state;
};

/** Changes the open pack. @type {(fields: Partial<Pack>) => Change} */
export const set = (fields) => (state) => ({
  ...state,
  packs: state.packs.with(state.pack, { ...state.packs[state.pack], ...fields }),
});

/** Gives the open pack other levels, and opens one of them. @type {(state: State, levels: string[], level: number) => State} */
const withLevels = (state, levels, level) =>
  levels.length === 0 ? close(state) : goTo(state.pack, level)(set({ levels })(state));

/** Puts no level, one or several in the place of the open one. @type {(texts: string[]) => Change} */
export const replace = (texts) => (state) => {
  const { levels } = state.packs[state.pack];
  return withLevels(state, levels.toSpliced(state.level, 1, ...texts), state.level);
};

/**
 * The name itself if it is free, and otherwise with the next free number at its end.
 * @param {string} name
 * @param {string[]} taken
 */
function freeName(name, taken) {
  const [, stem, digits] = /^(.*?)(?: (\d{1,6}))?$/s.exec(name) ?? [];
  let [free, number] = [name, Number(digits ?? 1)];
  while (taken.includes(free)) free = `${stem} ${(number += 1)}`;
  return free;
}

/** Puts levels after the open one, with titles that the pack does not have yet. @type {(texts: string[]) => Change} */
export const insert = (texts) => (state) => {
  const [{ levels }, place] = [state.packs[state.pack], state.level + 1];
  const titles = levels.map(titleOf);
  const free = (/** @type {string} */ title) => titles[titles.push(freeName(title, titles)) - 1];
  const added = texts.map((text) => retitled(text, free));
  return withLevels(state, levels.toSpliced(place, 0, ...added), place);
};

/** Opens a new pack. @type {(contents: Partial<Pack> & { levels: string[] }, level?: number) => Change} */
export const create =
  (contents, level = 0) =>
  (state) => {
    const pack = { id: newId(), name: "", heading: "", ...contents };
    return goTo(0, level)({ ...state, packs: [pack, ...state.packs], pack: 0, level });
  };

/** The index of the pack that `add` fills: the open one unless that is built in, or -1 for a new one. @param {State} state */
export const targetOf = (state) =>
  isBuiltIn(state)
    ? state.packs.findIndex((pack) => !pack.name && !pack.source && pack.id !== LINKED)
    : state.pack;

/** Puts levels at the end of a pack, or in the place of a new pack's starter. @type {(texts: string[]) => Change} */
export const add = (texts) => (state) => {
  const pack = targetOf(state);
  if (pack < 0) return create({ levels: texts })(state);
  return (isBlank(state.packs[pack]) ? replace : insert)(texts)(goTo(pack, Infinity)(state));
};

/** Puts a level, as it is, with the others that came by link. @type {(texts: string[]) => Change} */
export const addLinked = (texts) => (state) => {
  const pack = state.packs.findIndex(({ id }) => id === LINKED);
  if (pack < 0) return create({ id: LINKED, levels: texts })(state);
  const { levels } = state.packs[pack];
  return withLevels(goTo(pack, 0)(state), [...levels, ...texts], levels.length);
};

/**
 * Opens what was pasted, chosen or linked to, and replaces nothing. What is there already is only
 * shown. A lone level without a pack's name is given to `adopt`, and anything else is a new pack.
 * @type {(contents: Omit<Pack, "id">, adopt: typeof add, level?: number) => Change}
 */
export const load = (contents, adopt, level) => (state) => {
  const [{ packs }, text] = [state, fileOf(contents)];
  const isLone = contents.levels.length === 1 && !contents.name;
  for (const pack of [state.pack, ...packs.keys()]) {
    const known = packs[pack];
    if (isLone && known.levels.includes(text)) return goTo(pack, known.levels.indexOf(text))(state);
    if (isLone || fileOf(known) !== text) continue;
    // If it comes as a file, it is saved there.
    return set(contents.saved ? { saved: text } : {})(goTo(pack, level ?? 0)(state));
  }
  return isLone ? adopt([text])(state) : create(contents, level)(state);
};

/** @type {Change} */
export const duplicate = (state) => insert([state.packs[state.pack].levels[state.level]])(state);

/** Swaps the open level with its neighbour. @type {(by: 1 | -1) => Change} */
export const move = (by) => (state) => {
  const [{ levels }, from, to] = [state.packs[state.pack], state.level, state.level + by];
  if (!(to in levels)) return state;
  return withLevels(state, levels.with(from, levels[to]).with(to, levels[from]), to);
};

/** Levels of equal rank keep their order. @type {(rank: (text: string) => number) => Change} */
export const sort = (rank) => (state) => {
  const { levels } = state.packs[state.pack];
  const order = [...levels.keys()].sort((a, b) => rank(levels[a]) - rank(levels[b]) || a - b);
  const sorted = order.map((index) => levels[index]);
  return withLevels(state, sorted, order.indexOf(state.level));
};

/** Removes the open pack. One that came with the page only loses its changes. @type {Change} */
export const close = (state) => {
  const [{ packs, pack, level }, original] = [state, originalOf(state)];
  if (original) return goTo(pack, level)({ ...state, packs: packs.with(pack, original) });
  return goTo(pack, 0)({ ...state, packs: packs.toSpliced(pack, 1) });
};
