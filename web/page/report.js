// The analysis beside the board. It follows every edit, and a newer edit cancels the older search.

/** @import { Obstacle, Par, Progress, Rating, Study } from "./api.js" */
/** @import { Board } from "./board.js" */
/** @import { Game } from "./game.js" */
/** @import { Key } from "./messages.js" */
/** @import { Workbench } from "./workbench.js" */
import { Latest, search } from "./api.js";
import { button, html, isAbort, onClick, part, say, sentence } from "./dom.js";
import { IDLE_KINDS, drawFigures, idleParts } from "./figures.js";
import { Graph } from "./graph.js";
import { progress, words } from "./messages.js";
import { isBuiltIn } from "./packs.js";
import { isUnsolvable, parOf, prove } from "./ratings.js";
import { Unreachable } from "./server.js";
import { drawSpread } from "./spread.js";
import { puzzleOf } from "./texts.js";

/** @type {(key: Key, action: () => unknown) => HTMLElement} */
const link = (key, action) => button(words(key), { class: "link" }, action);

/** It is proved that no plan gathers a swarm. */
export class Ungathered extends Error {
  /** @param {Obstacle} obstacle */
  constructor(obstacle) {
    super(obstacle.text);
    this.obstacle = obstacle;
  }
}

export class Report {
  #bench;
  #board;
  #graph;
  #searches = new Latest();
  /** @type {Study} */
  #study = { par: null };
  /** The analysed level, without the lines that change no answer. Empty, if it must be done again. */
  #subject = "";
  /** That level, as the user has it. */
  #text = "";
  #isBusy = false;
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
      game.show(moves, moves.length, "graph");
    };
    this.#bench = bench;
    this.#board = board;
    this.#graph = new Graph(game, visit);
    bench.on("language", () => (this.#subject = ""));
    bench.on("scene", () => bench.isStale || this.#follow());
    onClick("show-dead-end", () => visit(this.#study.analysis?.first_dead_end ?? ""));
    for (const kind of IDLE_KINDS) onClick(`show-idle-${kind}s`, () => bench.setMode("edit"));
    onClick("stop", () => {
      this.#searches.renew();
      this.#finish({ ...this.#study, unfinished: words("report.stopped") });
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

  /** While no shortest solution is known: it is proved that none has fewer moves than this. */
  get atLeast() {
    const { par } = this.#study;
    return par?.status === "unknown" ? par.lower_bound : 0;
  }

  /** Whether it is proved that the limit leaves too few moves. */
  get isLimitTooLow() {
    const { par } = this.#study;
    return par?.status !== "unsolvable" && isUnsolvable({ par, limit: this.#limit });
  }

  liftLimit() {
    return this.#bench.edit({ set: { key: "limit", value: "" } });
  }

  /** What the list is to show of the text that was last read, if that is settled. @returns {Rating | null} */
  get rating() {
    const [{ par, analysis }, { reading, isStale }] = [this.#study, this.#bench];
    if (reading?.fault) return { par: null, isFaulty: true };
    if (isStale || this.#isBusy || !this.#subject) return null;
    return { par, difficulty: analysis?.difficulty, limit: this.#limit };
  }

  /**
   * Moves that win within the limit. For a swarm, they lose no particle.
   * @param {AbortSignal} signal
   * @param {(line: Progress) => void} onProgress
   * @returns {Promise<string>}
   */
  async solve(signal, onProgress) {
    const [subject, mayLose] = [this.#subject, this.#bench.scene?.mayLoseParticles];
    const known = (mayLose ? undefined : this.solution) ?? this.#study.plan;
    if (known !== undefined && known.length <= this.#limit) return known;
    const request = { text: this.#bench.level };
    const { moves, lower_bound, obstacle } = await search("solve", request, signal, onProgress);
    if (obstacle) {
      // Two cells prove it whatever the limit.
      const isProof = subject === this.#subject && obstacle.cells.length > 0 && !mayLose;
      if (isProof) this.#draw({ ...this.#study, par: prove(this.#text, { status: "unsolvable" }) });
      throw new Ungathered(obstacle);
    }
    if (subject === this.#subject) {
      /** @type {Par} */
      const par =
        lower_bound < moves.length
          ? { status: "unknown", lower_bound }
          : { status: "solved", moves };
      this.#draw({ ...this.#study, par: prove(this.#text, mayLose ? null : par), plan: moves });
    }
    return moves;
  }

  get #limit() {
    return Number(this.#bench.scene?.settings.limit || Infinity);
  }

  async #follow() {
    const [subject, text] = [puzzleOf(this.#bench.level), this.#bench.reading?.text ?? ""];
    this.#text = text;
    if (subject === this.#subject) {
      const par = prove(text, this.#study.par);
      return (this.#isBusy && !par) || this.#draw({ ...this.#study, par });
    }
    [this.#subject, this.#study, this.#isBusy] = [subject, { par: prove(text) }, true];
    part("report").setAttribute("aria-busy", "true");
    this.#board.outline("idle-parts", []);
    this.#graph.forget();
    const [request, signal] = [{ text: this.#bench.level }, this.#searches.renew()];
    if (this.#bench.scene?.sketch)
      return this.#finish({ par: null, unfinished: words("level.unpaired") });
    try {
      /** @type {Study} */
      const study = await search("study", request, signal, (line) => this.#onProgress(line));
      this.#finish({ ...this.#study, ...study, par: prove(this.#text, study.par) });
    } catch (error) {
      if (isAbort(error)) return;
      // The level is read again when the server is back, and is then analysed again.
      if (error instanceof Unreachable) this.#subject = "";
      this.#finish({ ...this.#study, unfinished: sentence(error) });
    }
  }

  /** @param {Progress} line */
  #onProgress(line) {
    part("searching").hidden = false;
    say("progress", progress(line), "muted");
    // A search that is at some depth has ruled out every shorter solution.
    const par = prove(
      this.#text,
      line.depth ? { status: "unknown", lower_bound: line.depth } : line.par,
    );
    if (line.waiting || par !== this.#study.par) this.#draw({ ...this.#study, par });
  }

  /** @param {Study} study */
  #finish(study) {
    this.#isBusy = false;
    part("searching").hidden = true;
    this.#draw(study);
    part("report").setAttribute("aria-busy", "false");
  }

  /** @param {Study} study */
  #draw(study) {
    const limit = this.#limit;
    this.#study = study;
    drawFigures(study, limit);
    this.#remark();
    const unpaired = this.#bench.scene?.sketch?.unpaired;
    this.#board.outline(
      "idle-parts",
      unpaired?.map((cell) => ({ kind: "fault", cell })) ?? idleParts(study),
    );
    drawSpread(study, this.solution?.length);
    // The graph takes the longest to draw, so the figures are shown a frame earlier.
    const drawGraph = () => study === this.#study && this.#graph.show(study, limit);
    requestAnimationFrame(() => setTimeout(drawGraph));
    for (const listener of this.#listeners) listener();
  }

  #remark() {
    const [bench, { unfinished, par }] = [this.#bench, this.#study];
    /** @type {(Node | string)[][]} */
    const remarks = (bench.scene?.warnings ?? []).map((warning) => [sentence(warning)]);
    if (bench.scene?.sketch) {
      remarks.unshift([words("level.unpaired")]);
    } else if (unfinished && bench.scene?.isSwarm) {
      if (par?.status !== "unsolvable") remarks.push([words("report.swarm")]);
    } else if (unfinished) {
      const again = () => {
        this.#subject = "";
        this.#follow();
      };
      remarks.push([sentence(unfinished), link("report.again", again)]);
    }
    if (bench.scene?.mayLoseParticles) {
      remarks.push([words("report.may-lose")]);
    }
    if (bench.scene?.settings.rules === "gather" && !isBuiltIn(bench.state)) {
      const invert = link("edit.invert", () => bench.edit("invert"));
      remarks.push([html("span", { class: "muted" }, words("report.swapped")), invert]);
    }
    if (this.isLimitTooLow) {
      const lift = link("play.lift", () => this.liftLimit());
      const values = { limit: this.#limit, moves: this.solution?.length ?? this.atLeast };
      remarks.push([words(this.solution ? "report.limit" : "report.limit-bound", values), lift]);
    }
    remarks.push(...this.#checkPar());
    part("remarks").replaceChildren(...remarks.map((remark) => html("li", {}, ...remark)));
  }

  /** After a tool's edit, it writes the true par. Text that was typed or loaded gets a remark. */
  #checkPar() {
    const [bench, { par }] = [this.#bench, this.#study];
    const rating = { par, limit: this.#limit };
    const [claim, length] = [bench.scene?.settings.par ?? "", String(parOf(rating) ?? "")];
    const isWrong =
      par?.status === "unknown" && !isUnsolvable(rating)
        ? claim !== "" && Number(claim) < par.lower_bound
        : claim !== length;
    if (!par || !isWrong || bench.isStale) return [];
    const edit = { set: { key: "par", value: length } };
    if (bench.reading?.isFromTool) bench.amend(edit);
    if (bench.reading?.isFromTool || !claim) return [];
    return [
      [words("report.claim", { par: claim }), link("report.correct", () => bench.edit(edit))],
    ];
  }
}
