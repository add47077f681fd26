// The par and the other figures of the analysis.

/** @import { Analysis, Part, Study } from "./api.js" */
import { MOVES } from "./api.js";
import { counted, grouped, part, say } from "./dom.js";

export const IDLE_KINDS = ["wall", "piece", "tile"];
const MOST_LETTERS = 60;

/** @param {Study} study @returns {Part[]} */
export const idleParts = ({ analysis }) =>
  (analysis?.idle ?? []).map(({ part: name, row, column, side }) => ({
    kind: name === "piece" ? "piece" : name.endsWith("wall") ? "wall" : "tile",
    cell: [row, column],
    side: side && MOVES.indexOf(side),
  }));

/**
 * @param {number} share
 * @param {boolean} [isSampled] A sample shows neither that a thing is impossible nor that it is certain.
 */
function percent(share, isSampled) {
  if ((share > 0 || isSampled) && share < 0.001) return "under 0.1%";
  if ((share < 1 || isSampled) && share > 0.99) return "over 99%";
  return `${(100 * share).toFixed(share > 0 && share < 0.1 ? 1 : 0)}%`;
}

/**
 * @param {Study} study
 * @param {number} limit
 */
function drawHeadline({ par, analysis, unfinished, plan }, limit) {
  if (par?.status === "solved") {
    say("par", grouped(par.moves.length));
    const count = Math.min(analysis?.shortest_solutions ?? 0, Number.MAX_VALUE);
    const many = count > 1e9 ? `Over 10^${Math.ceil(Math.log10(count)) - 1}` : grouped(count);
    if (par.moves.length > limit) say("verdict", `Unsolvable in ${counted(limit, "move")}`, "bad");
    else if (count === 1) say("verdict", "Unique solution", "good");
    else say("verdict", count ? `${many} shortest solutions` : "", "warn");
  } else if (par?.status === "unsolvable") {
    say("par", "none");
    say("verdict", "Unsolvable", "bad");
  } else {
    const isOver = Boolean(unfinished);
    say("par", par?.lower_bound ? `≥ ${grouped(par.lower_bound)}` : isOver ? "?" : "…");
    if (plan !== undefined) say("verdict", `A plan of ${counted(plan.length, "move")}`, "good");
    else say("verdict", isOver ? "Unknown" : "", "muted");
  }
  part("glance").className = part("verdict").className;
  const [length, verdict] = [part("par").textContent, part("verdict").textContent];
  part("glance").textContent = [`Par ${length}`, verdict].filter(Boolean).join(" · ");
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
  const count = analysis?.positions ?? study.count;
  say("positions", count ? grouped(count) : "–");
  figure("dead", ({ dead_positions: dead, positions }) =>
    dead ? `${grouped(dead)} (${percent(dead / positions)})` : "0",
  );
  for (const kind of IDLE_KINDS) {
    const idle = idleParts(study).filter((one) => one.kind === kind).length;
    figure(
      `idle-${kind}s`,
      (it) => isSolved && grouped(idle) + (it.idle_untested ? " or more" : ""),
    );
    part(`show-idle-${kind}s`).hidden = idle === 0;
  }
  figure("difficulty", ({ difficulty }) => difficulty?.toFixed(1));
  figure("luck", ({ random_play: it }) => isSolved && percent(it.wins, it.games !== null));
  part("show-dead-end").hidden = !analysis?.first_dead_end;
  part("idle-note").hidden = !analysis?.idle.length;
  const moves = (isSolved ? par.moves : study.plan) || "–";
  say("solution", moves.length > MOST_LETTERS ? `${moves.slice(0, MOST_LETTERS)}…` : moves);
}
