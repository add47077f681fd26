// The judge's texts as elements. What a program or its author wrote goes in as text, never as markup.

/** @import { Key } from "../page/messages.js" */
/** @import { Block, Verdict } from "./engine.js" */
import { button, html, icon } from "../page/dom.js";
import { language, words } from "../page/messages.js";

/** So many lines are laid out together, and only once they are scrolled to. */
const CHUNK = /(?:[^\n]{0,400}\n|[^\n]{1,400}){1,100}/gu;

/** Backticks enclose what a program reads or prints. @param {string} text */
export const paragraph = (text) =>
  html(
    "p",
    {},
    ...text.split(/`([^`]*)`/).map((part, at) => (at % 2 ? html("code", {}, part) : part)),
  );

/** Lines of any length and number. A character that would be invisible shows as its code. @param {string} text */
export function verbatim(text) {
  const visible = text.replace(
    /(?![\n\t]|\r\n)[\p{Cc}\p{Bidi_Control}]/gu,
    (character) => `\\u{${character.charCodeAt(0).toString(16)}}`,
  );
  const chunks = (visible.match(CHUNK) ?? []).map((chunk) => html("span", {}, chunk));
  return html("pre", { tabindex: 0, class: chunks.length > 1 ? "is-long" : "" }, ...chunks);
}

/** @param {Verdict} verdict */
export const toneOf = ({ kind }) => (kind === "accepted" ? "good" : "bad");

/**
 * @param {Verdict} verdict
 * @param {(moves: string) => unknown} watch Plays moves on the failing board.
 */
export function sectionsOf(verdict, watch) {
  const { name, sections } = verdict[language];
  /** @param {Block} block */
  const element = (block) => {
    if ("words" in block) return paragraph(block.words);
    if ("verbatim" in block) return verbatim(block.verbatim);
    if ("steps" in block) return button(words("practice.watch"), {}, () => watch(block.steps));
    const items = block.firstMoves.map(([move, text]) => {
      const play = button("", { "aria-label": directionName(move) }, () => watch(move));
      play.append(icon(move));
      return html("li", {}, play, text);
    });
    return html("ul", { class: "first-moves" }, ...items);
  };
  let isNamed = false;
  const parts = sections.map(({ title, blocks }) => {
    const children = blocks.map((block) => {
      if (isNamed || title || !("words" in block)) return element(block);
      const at = block.words.indexOf(name);
      if (at < 0) return element(block);
      isNamed = true;
      const [before, after] = [block.words.slice(0, at), block.words.slice(at + name.length)];
      return html("p", {}, before, html("strong", { class: toneOf(verdict) }, name), after);
    });
    const isShort = blocks.every((it) => "verbatim" in it && !/.{25}/.test(it.verbatim));
    const heading = title ? [html("h3", {}, title)] : [];
    return html("div", { class: isShort ? "part is-narrow" : "part" }, ...heading, ...children);
  });
  /** @param {Key} key */
  const note = (key) =>
    parts.splice(sections.length > 3 ? 2 : 1, 0, html("p", { class: "part warn" }, words(key)));
  if (verdict.isOtherLanguage) note("practice.other-language");
  if (verdict.clues?.includes("error.recursion")) note("practice.small-stack");
  const isStuck = verdict.clues?.some((kind) => kind.startsWith("error.stuck"));
  if (verdict.kind === "time-limit" && !isStuck) note("practice.slow-here");
  return parts;
}

/** @type {Record<string, Key>} */
const DIRECTIONS = { U: "move.up", D: "move.down", L: "move.left", R: "move.right" };

/** @param {string} move */
export const directionName = (move) => words(DIRECTIONS[move]);
