// The line under the board: how the game stands, hints, and what the player may do about it.

/** @import { Advice, Move } from "./api.js" */
/** @import { Game } from "./game.js" */
/** @import { Report } from "./report.js" */
/** @import { Workbench } from "./workbench.js" */
import { Latest, search } from "./api.js";
import { counted, isAbort, onClick, part, progress, say, sentence } from "./dom.js";
import { focusBoard } from "./keys.js";
import { step } from "./packs.js";
import { UNPAIRED } from "./report.js";
import { isHomework } from "./saved.js";

/** How long the page looks for a dead end when nobody has asked for a hint. */
const GLANCE_MILLISECONDS = 3000;

export class Notice {
  /** Whatever the notice waits for ends when the game goes on. */
  searches = new Latest();
  #bench;
  #game;
  #report;
  /** The level and the moves that the notice refers to. */
  #subject = "";

  /**
   * @param {Workbench} bench
   * @param {Game} game
   * @param {Report} report
   */
  constructor(bench, game, report) {
    this.#bench = bench;
    this.#game = game;
    this.#report = report;
    game.onChange(() => this.#follow());
    bench.on("mode", () => this.#follow());
    bench.on("scene", (isNew) => (isNew ? this.#announce() : this.#follow()));
    report.onChange(() =>
      game.frame?.ending && !game.isMoving ? this.#announce() : this.#offer(),
    );
    for (const [id, action] of Object.entries({
      onward: () => bench.change(step(1)),
      "lift-limit": () => report.liftLimit(),
      "own-moves": () => game.backToOwn(),
    })) {
      onClick(id, () => {
        // The button is about to go.
        focusBoard();
        return action();
      });
    }
  }

  #follow() {
    const [{ isMoving, isRunning, played }, { mode, isStale }] = [this.#game, this.#bench];
    const subject = [mode, isStale, isMoving, isRunning, played].join();
    if (subject !== this.#subject) this.#announce();
    else this.#offer();
    this.#subject = subject;
  }

  #offer() {
    const [{ frame, isMoving, help }, { state, isStale }] = [this.#game, this.#bench];
    const isWon = !isStale && !isMoving && frame?.ending?.isWon;
    part("onward").hidden = !isWon || step(1)(state) === state;
    part("lift-limit").hidden = isStale || isHomework || !this.#report.isLimitTooLow;
    part("own-moves").hidden = isStale || !help.own;
  }

  #announce() {
    const [{ frame, at, isMoving, isRunning }, { scene, mode, isStale }] = [
      this.#game,
      this.#bench,
    ];
    this.searches.renew();
    this.#pointAt(null);
    this.#offer();
    const ending = isMoving ? null : frame?.ending;
    if (!frame || !scene || mode !== "play" || isStale) return say("notice", "");
    if (!isMoving && !isRunning) say("spoken", frame.spoken);
    if (scene.sketch) {
      say("notice", UNPAIRED, "bad");
    } else if (ending?.isWon) {
      say("notice", ending.text + this.#verdict(), this.#game.help.isHelped ? "" : "good");
    } else if (ending) {
      say("notice", `${ending.text}.${at > 0 ? " Undo or restart." : ""}`, "bad");
    } else if (scene.isSwarm) {
      say("notice", `${counted(frame.pieces, "particle")} to gather.`, "muted");
    } else {
      const how = at === 0 ? " Tilt with the arrow keys, or swipe." : "";
      say("notice", scene.rules + how, "muted");
      if (!isMoving && !isRunning) this.advise(false);
    }
  }

  /** How a win compares with the best. Only the player's own earns praise. */
  #verdict() {
    const [{ at, help }, { solution, atLeast }] = [this.#game, this.#report];
    if (solution === undefined) {
      return atLeast ? `. No solution has fewer than ${counted(atLeast, "move")}.` : ".";
    }
    if (at > solution.length) return `, ${at - solution.length} over par.`;
    if (at === 0) return ".";
    return help.isHelped ? ", the fewest possible." : ": a perfect game!";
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
