// The controls of play: keys, buttons, swipes and the slider.

/** @import { Move } from "./api.js" */
/** @import { Board } from "./board.js" */
/** @import { Game } from "./game.js" */
/** @import { Report } from "./report.js" */
/** @import { Workbench } from "./workbench.js" */
import { TILT_KEYS, onPad } from "./board.js";
import { copy, enable, find, icon, isAbort, onClick, part, say, sentence } from "./dom.js";
import { focusBoard } from "./keys.js";
import { progress, words } from "./messages.js";
import { Notice } from "./notice.js";
import { step } from "./packs.js";
import { Ungathered } from "./report.js";
import { isHomework } from "./saved.js";
import { toast } from "./toast.js";

const TRAIL = 21;

export class Player {
  #bench;
  #game;
  #report;
  #notice;
  /** Whether a pack has been changed since the last move. */
  #isEditLast = false;
  /** The moves of the slider that are not made yet. Until they are, it stays where the user put it. */
  #scrubs = 0;

  /**
   * @param {Workbench} bench
   * @param {Board} board
   * @param {Game} game
   * @param {Report} report
   */
  constructor(bench, board, game, report) {
    this.#bench = bench;
    this.#game = game;
    this.#report = report;
    this.#notice = new Notice(bench, board, game, report);
    game.onChange(() => this.#refresh());
    bench.on("mode", () => this.#refresh());
    bench.on("state", (isChanged) => (this.#isEditLast ||= isChanged));
    for (const [id, key] of Object.entries({
      restart: "r",
      undo: "u",
      redo: "y",
      hint: "h",
      run: " ",
    })) {
      onClick(id, () => this.press(key));
    }
    onClick("solve", () => {
      // So that Space pauses the replay, and does not press the button again.
      focusBoard();
      this.#solve();
    });
    onClick("copy-moves", () => this.#copyable && this.#copyMoves());
    onPad((move) => this.#tilt(move));
    this.#followScrubbing();
    board.onSwipe((move) => bench.mode === "play" && this.#tilt(move));
  }

  /** Returns whether the key means anything. @param {string} key */
  press(key) {
    const game = this.#game;
    if (this.#bench.isStale) return false;
    if (key in TILT_KEYS) this.#tilt(TILT_KEYS[key]);
    else if (["u", "z", "Backspace"].includes(key)) this.#go((at) => at - 1);
    else if (key === "y") this.#go((at) => at + 1);
    else if (key === "r") this.#restart();
    else if (key === "h") this.#settle().then(() => this.#notice.advise(true));
    else if (key === "v") this.#solve();
    else if (key === " " && game.isRunning) game.pause();
    else if (key === " ") game.run();
    else if (key === "Enter" && game.frame?.ending?.isWon) this.#bench.change(step(1));
    else return false;
    return true;
  }

  /** Whether Ctrl-Z is for a move, and not for a change to a pack. */
  get isMoveLast() {
    return isHomework || (this.#game.moves !== "" && !this.#isEditLast);
  }

  /** @param {Move} move */
  #tilt(move) {
    this.#isEditLast = false;
    return this.#game.tilt(move);
  }

  #restart() {
    this.#isEditLast = false;
    return this.#game.restart();
  }

  /** @param {(at: number) => number} choose */
  #go(choose) {
    this.#isEditLast = false;
    this.#game.pause();
    return this.#game.seek(choose);
  }

  #followScrubbing() {
    const slider = find("scrub", HTMLInputElement);
    let wanted = 0;
    slider.addEventListener("input", async () => {
      [wanted, this.#scrubs] = [slider.valueAsNumber, this.#scrubs + 1];
      await this.#go(() => wanted).finally(() => (this.#scrubs -= 1));
      this.#refresh();
    });
  }

  #refresh() {
    const { moves, at, isRunning, frame, origin } = this.#game;
    const slider = find("scrub", HTMLInputElement);
    slider.max = String(moves.length);
    if (this.#scrubs === 0) slider.value = String(at);
    const tally = at < moves.length ? "play.tally-of" : "play.tally";
    say("tally", words(tally, { at, moves: moves.length }), "muted");
    enable("restart", at > 0 || origin !== undefined);
    enable("undo", at > 0);
    enable("redo", at < moves.length && !frame?.ending);
    enable("run", moves.length > 0);
    enable("copy-moves", this.#copyable !== "");
    part("run").setAttribute("aria-label", words(isRunning ? "play.pause" : "play.replay"));
    part("run")
      .querySelector("use")
      ?.setAttribute("href", isRunning ? "#icon-pause" : "#icon-run");
    say("solve", words(this.#bench.scene?.isSwarm ? "play.gather" : "play.solve"));
    this.#drawTrail();
  }

  #drawTrail() {
    const { moves, at } = this.#game;
    // Measuring the room lays the page out, which would slow down every edit.
    if (!moves) return part("trail").replaceChildren();
    const room = Math.min(TRAIL, Math.floor(part("trail").clientWidth / 27) || TRAIL);
    const first = Math.max(0, Math.min(at - Math.ceil(room / 2), moves.length - room));
    const chips = [...moves.slice(first, first + room)].map((move, index) => {
      const chip = icon(move);
      chip.classList.toggle("is-played", first + index < at);
      chip.addEventListener("click", () => this.#go(() => first + index + 1));
      return chip;
    });
    part("trail").replaceChildren(...chips);
  }

  /** All of a solution, but of a game only the moves that were not taken back. */
  get #copyable() {
    return this.#game.origin === "solution" ? this.#game.moves : this.#game.played;
  }

  async #copyMoves() {
    const moves = this.#copyable;
    toast(words((await copy(moves)) ? "play.copied" : "play.not-copied", { moves: moves.length }));
  }

  /** Waits until the moves asked for are made, and the pieces rest. */
  async #settle() {
    await this.#go((at) => at);
    while (this.#game.isMoving) await new Promise(requestAnimationFrame);
  }

  async #solve() {
    if (this.#bench.isStale) return;
    await this.#settle();
    try {
      const signal = this.#notice.searches.renew();
      const moves = await this.#report.solve(signal, (line) =>
        say("notice", progress(line), "muted"),
      );
      await this.#game.show(moves, 0, "solution");
      await this.#game.run();
    } catch (error) {
      if (error instanceof Ungathered) this.#notice.blame(error.obstacle);
      else if (!isAbort(error)) say("notice", sentence(error), "warn");
    }
  }
}
