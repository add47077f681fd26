// The packs that are open, and each way to change them. A state is never altered, so that an
// earlier one can be brought back.

/**
 * @typedef {object} Pack
 * @property {string} name
 * @property {string[]} levels The text of each, with its comments, and with its fault if it has one.
 * @property {"built-in" | "file"} [source] It came with the page, and is unchanged.
 * @property {Pack} [original] The pack that came with the page, of which this is a changed copy.
 */

/** @typedef {{ packs: Pack[], pack: number, level: number }} State With the open level's indices. */
/** @typedef {(state: State) => State} Change */

const OWN_NAME = "Your pack";
const TITLE = /^([ \t]*title[ \t]*:[ \t]*)(.*\S)/im;

/** The levels as one file. @param {string[]} levels */
export const joined = (levels) =>
  levels.map((text) => (text.endsWith("\n") ? text : `${text}\n`)).join("---\n");

/** Even a text that has a fault has its title. @param {string} text */
export const titleOf = (text) => TITLE.exec(text)?.[2] ?? "Untitled";

/** @param {Pack} pack */
export const labelOf = ({ name, original }) => (original ? `${name} (edited)` : name);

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

/** @type {(pack: number, level: number) => Change} */
export const goTo = (pack, level) => (state) => {
  const last = state.packs[pack].levels.length - 1;
  const next = { ...state, pack, level: Math.max(0, Math.min(last, level)) };
  return pack === state.pack && next.level === state.level ? state : next;
};

/** To the level before or after, in the next pack if need be. @type {(by: 1 | -1) => Change} */
export const step = (by) => (state) => {
  const { packs, pack, level } = state;
  if (level + by in packs[pack].levels) return { ...state, level: level + by };
  return pack + by in packs ? goTo(pack + by, by > 0 ? 0 : Infinity)(state) : state;
};

/**
 * Gives the open pack other levels, and opens one of them.
 * @param {State} state
 * @param {string[]} levels
 * @param {number} level
 * @returns {State}
 */
export function withLevels(state, levels, level) {
  const old = state.packs[state.pack];
  if (levels.length === 0) return close(state);
  const isSame = (/** @type {Pack | undefined} */ pack) =>
    pack?.levels.length === levels.length && levels.every((it, index) => it === pack.levels[index]);
  if (isSame(old)) return goTo(state.pack, level)(state);
  const original = old.source ? old : old.original;
  const pack = original && isSame(original) ? original : { name: old.name, levels, original };
  return goTo(state.pack, level)({ ...state, packs: state.packs.with(state.pack, pack) });
}

/** Puts no level, one or several in the place of the open one. @type {(texts: string[]) => Change} */
export const replace = (texts) => (state) => {
  const { levels } = state.packs[state.pack];
  return withLevels(state, levels.toSpliced(state.level, 1, ...texts), state.level);
};

/**
 * Puts levels after the open one, with titles that the pack does not have yet.
 * @type {(texts: string[]) => Change}
 */
export const insert = (texts) => (state) => {
  const [{ levels }, place] = [state.packs[state.pack], state.level + 1];
  const titles = levels.map(titleOf);
  const retitled = texts.map((text) =>
    text.replace(TITLE, (_, key, title) => {
      titles.push(freeName(title, titles));
      return key + titles.at(-1);
    }),
  );
  return withLevels(state, levels.toSpliced(place, 0, ...retitled), place);
};

/** @type {(pack: number, texts: string[], state: State) => State} */
const append = (pack, texts, state) => insert(texts)(goTo(pack, Infinity)(state));

/** Puts levels at the end of the pack for those that have no other. @type {(texts: string[]) => Change} */
export const keep = (texts) => (state) => {
  const own = state.packs.findIndex(({ name, source }) => name === OWN_NAME && !source);
  return own < 0 ? create(texts)(state) : append(own, texts, state);
};

/** Puts levels at the end of the open pack, unless that is built in. @type {(texts: string[]) => Change} */
export const add = (texts) => (state) =>
  state.packs[state.pack].source === "built-in"
    ? keep(texts)(state)
    : append(state.pack, texts, state);

/** @type {(levels: string[], name?: string, level?: number) => Change} */
export const create =
  (levels, name = OWN_NAME, level = 0) =>
  ({ packs }) => {
    const names = packs.map((pack) => pack.name);
    const state = { packs: [{ name: freeName(name, names), levels }, ...packs], pack: 0, level };
    return goTo(0, level)(state);
  };

/**
 * Opens what was pasted, chosen or linked to, and replaces nothing. What is there already is only
 * shown. A lone level without a pack's name is given to `adopt`, and anything else is a new pack.
 * @type {(levels: string[], adopt: typeof add, name?: string, level?: number) => Change}
 */
export const load = (levels, adopt, name, level) => (state) => {
  const [{ packs }, isLone] = [state, levels.length === 1 && !name];
  // A new state, so that the level starts again even if it is the open one.
  const fresh = { ...state };
  for (const pack of [state.pack, ...packs.keys()]) {
    const known = packs[pack].levels;
    if (isLone && known.includes(levels[0])) return goTo(pack, known.indexOf(levels[0]))(fresh);
    if (!isLone && joined(known) === joined(levels)) return goTo(pack, level ?? 0)(fresh);
  }
  return isLone ? adopt(levels)(state) : create(levels, name, level)(state);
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
  const [{ packs, pack, level }, { source, original }] = [state, state.packs[state.pack]];
  if (source) return state;
  if (original) return goTo(pack, level)({ ...state, packs: packs.with(pack, original) });
  return goTo(pack, 0)({ ...state, packs: packs.toSpliced(pack, 1) });
};
