// The controls of play: keys, buttons, swipes and the slider.

/** @import { Move } from "./api.js" */
/** @import { Game } from "./game.js" */
/** @import { Report } from "./report.js" */
/** @import { Workbench } from "./workbench.js" */
import { copy, counted, enable, find, icon, isAbort, onClick, part, progress } from "./dom.js";
import { grouped, say, sentence, toast } from "./dom.js";
import { focusBoard } from "./keys.js";
import { Notice } from "./notice.js";
import { step } from "./packs.js";

/** @type {Record<string, Move>} */
export const ARROWS = { ArrowUp: "U", ArrowDown: "D", ArrowLeft: "L", ArrowRight: "R" };
/** @type {Record<string, Move>} */
const TILT_KEYS = { ...ARROWS, w: "U", s: "D", a: "L", d: "R" };
const SWIPE_PIXELS = 24;
const TRAIL = 21;

export class Player {
  #bench;
  #game;
  #report;
  #notice;

  /**
   * @param {Workbench} bench
   * @param {Game} game
   * @param {Report} report
   */
  constructor(bench, game, report) {
    this.#bench = bench;
    this.#game = game;
    this.#report = report;
    this.#notice = new Notice(bench, game, report);
    game.onChange(() => this.#refresh());
    bench.on("mode", () => this.#refresh());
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
    onClick("copy-moves", () => game.moves && this.#copyMoves());
    for (const button of part("pad").querySelectorAll("button")) {
      button.addEventListener("click", () => game.tilt(/** @type {Move} */ (button.dataset.move)));
    }
    this.#followScrubbing();
    this.#followSwipes();
  }

  /** Returns whether the key means anything. @param {string} key */
  press(key) {
    const game = this.#game;
    if (this.#bench.isStale) return false;
    if (key in TILT_KEYS) game.tilt(TILT_KEYS[key]);
    else if (["u", "z", "Backspace"].includes(key)) this.#go((at) => at - 1);
    else if (key === "y") this.#go((at) => at + 1);
    else if (key === "r") this.#go(() => 0);
    else if (key === "h") this.#settle().then(() => this.#notice.advise(true));
    else if (key === "v") this.#solve();
    else if (key === " " && game.isRunning) game.pause();
    else if (key === " ") game.run();
    else if (key === "Enter" && game.frame?.ending?.isWon) this.#bench.change(step(1));
    else return false;
    return true;
  }

  /** @param {(at: number) => number} choose */
  #go(choose) {
    this.#game.pause();
    return this.#game.seek(choose);
  }

  #followScrubbing() {
    const slider = find("scrub", HTMLInputElement);
    let wanted = 0;
    slider.addEventListener("input", () => {
      wanted = slider.valueAsNumber;
      this.#go(() => wanted);
    });
  }

  #followSwipes() {
    const board = find("board", SVGSVGElement);
    /** @type {PointerEvent | null} */
    let start = null;
    board.addEventListener("pointerdown", (event) => {
      if (this.#bench.mode !== "play") return;
      start = event;
      board.setPointerCapture(event.pointerId);
    });
    board.addEventListener("lostpointercapture", () => (start = null));
    board.addEventListener("pointermove", (event) => {
      if (event.pointerId !== start?.pointerId) return;
      const [right, down] = [event.clientX - start.clientX, event.clientY - start.clientY];
      if (Math.hypot(right, down) < SWIPE_PIXELS) return;
      start = null;
      if (Math.abs(right) > Math.abs(down)) this.#game.tilt(right > 0 ? "R" : "L");
      else this.#game.tilt(down > 0 ? "D" : "U");
    });
  }

  #refresh() {
    const { moves, at, isRunning } = this.#game;
    const slider = find("scrub", HTMLInputElement);
    [slider.max, slider.value] = [String(moves.length), String(at)];
    say(
      "tally",
      at < moves.length
        ? `${grouped(at)} of ${counted(moves.length, "move")}`
        : counted(at, "move"),
      "muted",
    );
    for (const id of ["restart", "undo"]) enable(id, at > 0);
    enable("redo", at < moves.length);
    for (const id of ["run", "copy-moves"]) enable(id, moves.length > 0);
    part("run").setAttribute("aria-label", isRunning ? "Pause" : "Replay");
    part("run")
      .querySelector("use")
      ?.setAttribute("href", isRunning ? "#icon-pause" : "#icon-run");
    say("solve", this.#bench.scene?.isSwarm ? "Gather" : "Solve");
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

  async #copyMoves() {
    const { moves } = this.#game;
    const refusal = "The browser refused. Share saves the moves as text.";
    toast((await copy(moves)) ? `Copied ${counted(moves.length, "move")}.` : refusal);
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
      await this.#game.show(moves, 0);
      await this.#game.run();
    } catch (error) {
      if (!isAbort(error)) say("notice", sentence(error), "warn");
    }
  }
}
