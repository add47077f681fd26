// Files that the page saves.

/** @import { Pack } from "./packs.js" */
/** @import { Workbench } from "./workbench.js" */
import { rewritten } from "./api.js";
import { download } from "./dom.js";
import { words } from "./messages.js";
import { nameOf } from "./packs.js";
import { fileOf, isTilt } from "./texts.js";

const MOST_LISTED = 10;

/** A level's title as the start of a file's name. @param {string} title */
export const slugOf = (title) =>
  (title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["level"]).join("-").slice(0, 60);

/** A pack's name, without the ending of the file that it came from. @param {Pack} pack */
export const stemOf = (pack) => nameOf(pack).replace(/\.[a-z]{2,4}$/i, "");

/** The numbers of the levels that have a fault, for a sentence. @param {(string | null)[]} levels As `rewritten` gives them. */
export function faultsIn(levels) {
  const numbers = [...levels.keys()].filter((index) => levels[index] === null).map((it) => it + 1);
  const listed = numbers.slice(0, MOST_LISTED).join(", ");
  return { count: numbers.length, numbers: numbers.length > MOST_LISTED ? `${listed}, …` : listed };
}

/**
 * Saves levels as the user wrote them, even if the engine does not answer. Only a level of another
 * format is rewritten. Returns the words for what was done.
 * @param {{ heading: string, levels: string[] }} contents
 * @param {string} name
 */
export async function saveLevels({ heading, levels }, name) {
  const checked = await rewritten(levels).catch(() => null);
  const texts = levels.map((text, index) => (isTilt(text) ? text : (checked?.[index] ?? text)));
  const file = download(new Blob([fileOf({ heading, levels: texts })]), name);
  const [done, faults] = [
    words("share.saved", { file, levels: levels.length }),
    faultsIn(checked ?? []),
  ];
  if (!checked) return `${done} ${words("share.unchecked")}`;
  return faults.count > 0 ? `${done} ${words("share.saved-faults", faults)}` : done;
}

/** Saves the open pack. One from a `.tilt` file keeps that name. @param {Workbench} bench */
export async function savePack(bench) {
  const pack = await bench.inTurn(() => bench.pack);
  const name = /\.tilt$/i.test(pack.name) ? pack.name : `${stemOf(pack)}.tilt`;
  const result = await saveLevels(pack, name);
  await bench.noteSaved(pack);
  return result;
}
