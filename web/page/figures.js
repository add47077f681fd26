// The par and the other figures of the analysis.

/** @import { Analysis, Part, Study } from "./api.js" */
/** @import { Key } from "./messages.js" */
import { MOVES } from "./api.js";
import { CATALOGUES } from "./catalogues.js";
import { part, say } from "./dom.js";
import { grouped, words } from "./messages.js";
import { isUnsolvable, parText } from "./ratings.js";

export const IDLE_KINDS = ["wall", "piece", "tile"];
const MOST_LETTERS = 60;

/** @param {Study} study @returns {Part[]} */
export const idleParts = ({ analysis }) =>
  (analysis?.idle ?? []).map(({ part: name, row, column, side }) => ({
    kind: name === "piece" ? "piece" : name.endsWith("wall") ? "wall" : "tile",
    cell: [row, column],
    side: side && MOVES.indexOf(side),
  }));

/** @param {string} word Of a tile, or else of a kind of piece. */
function mechanicName(word) {
  const key = `tile.${word}` in CATALOGUES.en ? `tile.${word}` : `setting.${word}`;
  return words(/** @type {Key} */ (key)).toLowerCase();
}

/**
 * @param {number} share
 * @param {boolean} [isSampled] A sample shows neither that a thing is impossible nor that it is certain.
 */
function percent(share, isSampled) {
  if ((share > 0 || isSampled) && share < 0.001) return words("figure.tiny");
  if ((share < 1 || isSampled) && share > 0.99) return words("figure.nearly-all");
  return `${(100 * share).toFixed(share > 0 && share < 0.1 ? 1 : 0)}%`;
}

/**
 * @param {Study} study
 * @param {number} limit
 */
function drawHeadline({ par, solutions, unfinished, plan }, limit) {
  const text = parText({ par, limit });
  say("par", text === "?" && !unfinished ? "…" : text);
  if (par?.status === "unsolvable") {
    say("verdict", words("verdict.unsolvable"), "bad");
  } else if (isUnsolvable({ par, limit })) {
    say("verdict", words("verdict.unsolvable-in", { moves: limit }), "bad");
  } else if (par?.status === "solved") {
    const count = solutions ?? 0;
    const power = Math.ceil(Math.log10(count)) - 1;
    const many = words(count > 1e9 ? "verdict.countless" : "verdict.several", { count, power });
    if (count === 1) say("verdict", words("verdict.unique"), "good");
    else say("verdict", count ? many : "", "warn");
  } else if (plan !== undefined) {
    say("verdict", words("verdict.plan", { moves: plan.length }), "good");
  } else {
    say("verdict", unfinished ? words("verdict.unknown") : "", "muted");
  }
  part("glance").className = part("verdict").className;
  const [length, verdict] = [part("par").textContent, part("verdict").textContent];
  part("glance").textContent = [`${words("par.name")} ${length}`, verdict]
    .filter(Boolean)
    .join(" · ");
}

/**
 * @param {Study} study
 * @param {number} limit
 */
export function drawFigures(study, limit) {
  drawHeadline(study, limit);
  const { par, analysis } = study;
  const isSolved = par?.status === "solved";
  /** @type {(id: string, text: (known: Analysis) => string | false | undefined) => void} */
  const figure = (id, text) => say(id, (analysis && text(analysis)) || "–");
  say("positions", study.count ? grouped(study.count) : "–");
  figure("dead", ({ dead_positions: dead, positions }) =>
    dead ? `${grouped(dead)} (${percent(dead / positions)})` : "0",
  );
  for (const kind of IDLE_KINDS) {
    const idle = idleParts(study).filter((one) => one.kind === kind).length;
    figure(
      `idle-${kind}s`,
      (it) =>
        isSolved && (it.idle_untested ? words("figure.or-more", { count: idle }) : grouped(idle)),
    );
    part(`show-idle-${kind}s`).hidden = idle === 0;
  }
  figure("used", ({ uses }) => uses.map(mechanicName).join(", "));
  figure("difficulty", ({ difficulty }) => difficulty?.toFixed(1));
  figure("luck", ({ random_play: it }) => isSolved && percent(it.wins, it.games !== null));
  part("show-dead-end").hidden = !analysis?.first_dead_end;
  part("idle-note").hidden = !analysis?.idle.length;
  const moves = (isSolved ? par.moves : study.plan) || "–";
  say("solution", moves.length > MOST_LETTERS ? `${moves.slice(0, MOST_LETTERS)}…` : moves);
}
