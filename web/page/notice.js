// The line under the board: how the game stands, hints, and what the player may do about it.

/** @import { Advice, Move, Obstacle } from "./api.js" */
/** @import { Board } from "./board.js" */
/** @import { Game } from "./game.js" */
/** @import { Key } from "./messages.js" */
/** @import { Origin } from "./progress.js" */
/** @import { Report } from "./report.js" */
/** @import { Workbench } from "./workbench.js" */
import { Latest, search } from "./api.js";
import { isAbort, onClick, part, say, sentence } from "./dom.js";
import { focusBoard } from "./keys.js";
import { progress, words } from "./messages.js";
import { step } from "./packs.js";
import { isWon } from "./progress.js";
import { isHomework, saved } from "./saved.js";

/** How long the page looks for a dead end when nobody has asked for a hint. */
const GLANCE_MILLISECONDS = 3000;

/** @type {Record<Move, Key>} */
const IDLE = { U: "idle.up", D: "idle.down", L: "idle.left", R: "idle.right" };
/** What is said of moves that are not the player's own. @type {Record<Origin, Key>} */
const ORIGINS = {
  solution: "shown.solution",
  graph: "shown.graph",
  link: "shown.link",
  pupil: "shown.pupil",
  trial: "shown.trial",
};

export class Notice {
  /** Whatever the notice waits for ends when the game goes on. */
  searches = new Latest();
  #bench;
  #board;
  #game;
  #report;
  /** The level and the moves that the notice refers to. */
  #subject = "";

  /**
   * @param {Workbench} bench
   * @param {Board} board
   * @param {Game} game
   * @param {Report} report
   */
  constructor(bench, board, game, report) {
    this.#bench = bench;
    this.#board = board;
    this.#game = game;
    this.#report = report;
    game.onChange(() => this.#follow());
    game.onIdleTilt((move) => say("notice", words(IDLE[move]), "warn"));
    bench.on("mode", () => this.#follow());
    bench.on("state", () => this.#offer());
    bench.on("scene", (isNew) => (isNew ? this.#announce() : this.#follow()));
    report.onChange(() =>
      game.frame?.ending && !game.isMoving ? this.#announce() : this.#offer(),
    );
    for (const [id, action] of Object.entries({
      onward: () => bench.change(step(1)),
      "lift-limit": () => report.liftLimit(),
      "own-moves": () => game.backToOwn(),
      largest: () => bench.edit("largest"),
    })) {
      onClick(id, () => {
        // The button is about to go.
        focusBoard();
        return action();
      });
    }
  }

  #follow() {
    const { isMoving, isRunning, played, origin, frame } = this.#game;
    const { mode, isStale, scene } = this.#bench;
    const subject = [
      mode,
      isStale,
      scene?.goal,
      isMoving,
      isRunning,
      origin,
      !frame,
      played,
    ].join();
    if (subject !== this.#subject) this.#announce();
    else this.#offer();
    this.#subject = subject;
  }

  #offer() {
    const [{ frame, isMoving, lines }, { state, isStale }] = [this.#game, this.#bench];
    const isOver = !isStale && !isMoving && frame?.ending?.isWon;
    const isLast = step(1)(state) === state;
    part("onward").hidden = !isOver || isLast;
    part("finish").hidden = !isOver || !isHomework || !(isLast || saved?.levels.every(isWon));
    part("lift-limit").hidden = isStale || isHomework || !this.#report.isLimitTooLow;
    part("own-moves").hidden = isStale || !lines.shown;
    say("own-moves", words(lines.own.moves ? "shown.back" : "shown.play"));
  }

  #announce() {
    const { frame, at, isMoving, isRunning, origin } = this.#game;
    const { scene, mode, isStale } = this.#bench;
    this.searches.renew();
    this.#pointAt(null);
    this.#offer();
    this.#board.outline("blame", []);
    part("largest").hidden = true;
    const ending = isMoving ? null : frame?.ending;
    if (!frame || !scene || mode !== "play" || isStale) return say("notice", "");
    if (!isMoving && !isRunning) say("spoken", frame.spoken);
    const whose = origin ? `${words(ORIGINS[origin])} ` : "";
    if (scene.sketch) {
      say("notice", words("level.unpaired"), "bad");
    } else if (ending?.isWon) {
      const verdict = this.#verdict(ending.text);
      say("notice", (origin === "solution" ? "" : whose) + verdict, origin ? "" : "good");
    } else if (ending) {
      say(
        "notice",
        at > 0 ? words("notice.lost", { ending: ending.text }) : `${ending.text}.`,
        "bad",
      );
    } else if (scene.isSwarm) {
      say("notice", whose + words("notice.particles", { count: frame.pieces }), "muted");
    } else {
      const how = at === 0 ? ` ${words("notice.how")}` : "";
      say("notice", whose || scene.rules + how, "muted");
      if (!isMoving && !isRunning) this.advise(false);
    }
  }

  /** How a win compares with the best. Only the player's own earns praise. @param {string} ending */
  #verdict(ending) {
    const [{ at, origin }, { solution, atLeast }] = [this.#game, this.#report];
    if (solution === undefined || at === 0) {
      return atLeast && at ? words("notice.bound", { ending, moves: atLeast }) : `${ending}.`;
    }
    if (at > solution.length)
      return words("notice.over-par", { ending, over: at - solution.length });
    return words(origin ? "notice.fewest" : "notice.perfect", { ending });
  }

  /** Shows why a swarm cannot be gathered. @param {Obstacle} obstacle */
  blame({ text, cells, isUnconnected }) {
    say("notice", text, "bad");
    this.#board.outline(
      "blame",
      cells.map((cell) => ({ kind: "fault", cell })),
    );
    part("largest").hidden = !isUnconnected;
  }

  /** @param {Move | null} move */
  #pointAt(move) {
    for (const button of part("pad").querySelectorAll("button")) {
      button.classList.toggle("is-hinted", button.dataset.move === move);
    }
  }

  /** @param {boolean} isAsked Otherwise it speaks only of a dead end. */
  async advise(isAsked) {
    if (this.#game.frame?.ending) return;
    const request = { text: this.#bench.level, moves: this.#game.played };
    const signal = this.searches.renew();
    try {
      /** @type {Advice} */
      const advice = await (isAsked
        ? search("advice", request, signal, (line) => say("notice", progress(line), "muted"))
        : search(
            "advice",
            request,
            AbortSignal.any([signal, AbortSignal.timeout(GLANCE_MILLISECONDS)]),
          ));
      if (isAsked || advice.isStuck) say("notice", advice.text, advice.move ? "" : "warn");
      if (isAsked) this.#pointAt(advice.move);
    } catch (error) {
      if (isAsked && !isAbort(error)) say("notice", sentence(error), "warn");
    }
  }
}
