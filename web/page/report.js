// The analysis beside the board. It follows every edit, and a newer edit cancels the older search.

/** @import { Analysis, Progress, Par, Study } from "./api.js" */
/** @import { Board } from "./board.js" */
/** @import { Game } from "./game.js" */
/** @import { Workbench } from "./workbench.js" */
import { Latest, search } from "./api.js";
import { counted, grouped, html, isAbort, onClick, part, progress, say, sentence } from "./dom.js";
import { Graph } from "./graph.js";
import { drawSpread } from "./spread.js";

const IDLE_KINDS = ["wall", "piece"];
const MOST_LETTERS = 60;
export const UNPAIRED = "Each portal needs exactly one partner before the level can be played.";

/** @param {number} share */
function percent(share) {
  if (share > 0 && share < 0.001) return "under 0.1%";
  if (share < 1 && share > 0.99) return "over 99%";
  return `${(100 * share).toFixed(share > 0 && share < 0.1 ? 1 : 0)}%`;
}

/**
 * @param {string} label
 * @param {() => unknown} action
 */
function link(label, action) {
  const button = html("button", { class: "link" }, label);
  button.addEventListener("click", action);
  return button;
}

export class Report {
  #bench;
  #board;
  #graph;
  #searches = new Latest();
  /** @type {Study} */
  #study = { par: null };
  /** The text of the analysed level, without the lines that change no answer. */
  #subject = "";
  /** A plan for the swarm, which need not be shortest. @type {string | undefined} */
  #plan;
  /** @type {(() => void)[]} */
  #listeners = [];

  /**
   * @param {Workbench} bench
   * @param {Board} board
   * @param {Game} game
   */
  constructor(bench, board, game) {
    /** @param {string} moves */
    const visit = (moves) => {
      bench.setMode("play");
      game.load(moves, moves.length);
    };
    this.#bench = bench;
    this.#board = board;
    this.#graph = new Graph(game, visit);
    bench.on("scene", (isNew) => isNew && this.#follow());
    onClick("show-dead-end", () => visit(this.#study.analysis?.deadEnd ?? ""));
    for (const kind of IDLE_KINDS) onClick(`show-idle-${kind}s`, () => bench.setMode("edit"));
    onClick("stop", () => {
      this.#searches.renew();
      this.#finish({ ...this.#study, unfinished: "the search was stopped" });
    });
  }

  /** @param {() => void} listener */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /** A shortest solution, whatever the limit, if one is known. */
  get solution() {
    const { par } = this.#study;
    return par?.status === "solved" ? par.moves : undefined;
  }

  /**
   * Moves that win within the limit.
   * @param {AbortSignal} signal
   * @param {(line: Progress) => void} onProgress
   * @returns {Promise<string>}
   */
  async solve(signal, onProgress) {
    const [known, subject] = [this.solution ?? this.#plan, this.#subject];
    if (known !== undefined && known.length <= this.#limit) return known;
    const { moves } = await search("solve", { text: this.#bench.level }, signal, onProgress);
    if (subject === this.#subject && this.#bench.scene?.isSwarm) this.#plan = moves;
    return moves;
  }

  get #limit() {
    return Number(this.#bench.scene?.settings.limit || Infinity);
  }

  async #follow() {
    const subject = this.#bench.level.replace(/^(title|author|par|limit): .*\n/gm, "");
    if (subject === this.#subject) return this.#remark();
    [this.#subject, this.#study, this.#plan] = [subject, { par: null }, undefined];
    part("report").setAttribute("aria-busy", "true");
    this.#board.outline("marks", []);
    this.#graph.forget();
    if (this.#bench.scene?.sketch) {
      this.#searches.renew();
      return this.#finish({ par: null, unfinished: UNPAIRED });
    }
    try {
      const request = { text: this.#bench.level };
      this.#finish(
        await search("study", request, this.#searches.renew(), (line) => this.#onProgress(line)),
      );
    } catch (error) {
      if (!isAbort(error)) this.#finish({ ...this.#study, unfinished: sentence(error) });
    }
  }

  /** @param {Progress} line */
  #onProgress(line) {
    part("searching").hidden = false;
    say("progress", progress(line), "muted");
    if (!line.positions) {
      this.#study = { par: line.par ?? null, count: line.count };
      this.#draw();
    }
  }

  /** @param {Study} study */
  #finish(study) {
    this.#study = study;
    part("searching").hidden = true;
    this.#draw();
    part("report").setAttribute("aria-busy", "false");
  }

  #draw() {
    const { par, analysis } = this.#study;
    this.#drawHeadline(par, analysis);
    part("glance").className = part("verdict").className;
    const [length, verdict] = [part("par").textContent, part("verdict").textContent];
    part("glance").textContent = [`Par ${length}`, verdict].filter(Boolean).join(" · ");
    this.#drawFigures(analysis);
    this.#remark();
    const unpaired = this.#bench.scene?.sketch?.unpaired;
    this.#board.outline(
      "marks",
      unpaired?.map((cell) => ({ kind: "fault", cell })) ?? analysis?.idle ?? [],
    );
    drawSpread(analysis, this.solution?.length);
    // The graph takes the longest to draw, so the figures are shown a frame earlier.
    const drawGraph = () => analysis === this.#study.analysis && this.#graph.show(analysis);
    requestAnimationFrame(() => setTimeout(drawGraph));
    for (const listener of this.#listeners) listener();
  }

  /**
   * @param {Par | null} par
   * @param {Analysis} [analysis]
   */
  #drawHeadline(par, analysis) {
    if (par?.status === "solved") {
      say("par", grouped(par.moves.length));
      const count = analysis?.solutions ?? "";
      const many = count.length > 9 ? `Over 10^${count.length - 1}` : grouped(Number(count));
      if (count === "1") say("verdict", "Unique solution", "good");
      else say("verdict", count && `${many} shortest solutions`, "warn");
    } else if (par?.status === "unsolvable") {
      say("par", "none");
      say("verdict", "Unsolvable", "bad");
    } else {
      const isOver = this.#study.unfinished !== undefined;
      say("par", par?.atLeast ? `≥ ${grouped(par.atLeast)}` : isOver ? "?" : "…");
      say("verdict", isOver ? "Unknown" : "", "muted");
    }
  }

  /** @param {Analysis} [analysis] */
  #drawFigures(analysis) {
    const isSolved = this.solution !== undefined;
    /** @type {(id: string, text: (known: Analysis) => string | false | undefined) => void} */
    const figure = (id, text) => say(id, (analysis && text(analysis)) || "–");
    /** @type {(kind: string) => (known: Analysis) => string | false} */
    const idleOf =
      (kind) =>
      ({ idle, untested }) =>
        isSolved &&
        grouped(idle.filter((one) => one.kind === kind).length) + (untested ? " or more" : "");
    const count = analysis?.positions ?? this.#study.count;
    say("positions", count ? grouped(count) : "–");
    figure("dead", ({ dead, positions }) =>
      dead ? `${grouped(dead)} (${percent(dead / positions)})` : "0",
    );
    for (const kind of IDLE_KINDS) {
      figure(`idle-${kind}s`, idleOf(kind));
      part(`show-idle-${kind}s`).hidden = !analysis?.idle.some((one) => one.kind === kind);
    }
    figure("difficulty", ({ difficulty }) => difficulty?.toFixed(1));
    figure("luck", ({ luck }) => isSolved && percent(luck));
    part("show-dead-end").hidden = !analysis?.deadEnd;
    part("idle-note").hidden = !analysis?.idle.length;
    const moves = this.solution || "–";
    say("solution", moves.length > MOST_LETTERS ? `${moves.slice(0, MOST_LETTERS)}…` : moves);
  }

  #remark() {
    const [bench, { par, unfinished }, length] = [this.#bench, this.#study, this.solution?.length];
    /** @type {(Node | string)[][]} */
    const remarks = (bench.scene?.warnings ?? []).map((warning) => [sentence(warning)]);
    const claim = bench.scene?.settings.par;
    if (bench.scene?.sketch) {
      remarks.unshift([UNPAIRED]);
    } else if (unfinished && bench.scene?.isSwarm) {
      remarks.push(["A swarm has too many positions to visit. Gather finds a short plan."]);
    } else if (unfinished) {
      const again = () => {
        this.#subject = "";
        this.#follow();
      };
      remarks.push([sentence(unfinished), link("Try again", again)]);
    }
    if (length !== undefined && length > this.#limit) {
      remarks.push([`The limit of ${counted(this.#limit, "move")} makes it unsolvable.`]);
    }
    if (claim && par && par.status !== "unknown" && Number(claim) !== length) {
      const edit = { set: { key: "par", value: String(length ?? "") } };
      // After a tool's edit, the `par` line is updated. Text that was typed or loaded is left alone.
      if (bench.isFromTool && length !== undefined) bench.stroke(false)(edit);
      else
        remarks.push([`The text says par ${claim}.`, link("Correct it", () => bench.edit(edit))]);
    }
    part("remarks").replaceChildren(...remarks.map((remark) => html("li", {}, ...remark)));
  }
}
