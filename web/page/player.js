// The controls of play: keys, buttons, swipes, hints, and the game's messages.

/** @import { Advice, Move } from "./api.js" */
/** @import { Game } from "./game.js" */
/** @import { Library } from "./library.js" */
/** @import { Report } from "./report.js" */
/** @import { Workbench } from "./workbench.js" */
import { Latest, search } from "./api.js";
import {
  counted,
  enable,
  find,
  icon,
  isAbort,
  onClick,
  part,
  progress,
  say,
  sentence,
} from "./dom.js";
import { UNPAIRED } from "./report.js";

/** @type {Record<string, Move>} */
export const ARROWS = { ArrowUp: "U", ArrowDown: "D", ArrowLeft: "L", ArrowRight: "R" };
/** @type {Record<string, Move>} */
const TILT_KEYS = { ...ARROWS, w: "U", s: "D", a: "L", d: "R" };
const SWIPE_PIXELS = 24;
const TRAIL = 21;
/** How long the page looks for a dead end when nobody has asked for a hint. */
const GLANCE_MILLISECONDS = 3000;

export class Player {
  #bench;
  #game;
  #report;
  #library;
  #searches = new Latest();
  /** The level and the moves that the notice refers to. */
  #subject = "";

  /**
   * @param {Workbench} bench
   * @param {Game} game
   * @param {Report} report
   * @param {Library} library
   */
  constructor(bench, game, report, library) {
    this.#bench = bench;
    this.#game = game;
    this.#report = report;
    this.#library = library;
    game.onChange(() => this.#refresh());
    game.onWin(() => library.noteSolved());
    bench.on("mode", () => this.#refresh());
    report.onChange(() => game.frame?.ending && !game.isMoving && this.#announce());
    for (const [id, key] of Object.entries({
      restart: "r",
      undo: "u",
      redo: "y",
      hint: "h",
      solve: "v",
      run: " ",
    })) {
      onClick(id, () => this.press(key));
    }
    onClick("onward", () => {
      part("board-area").focus();
      library.step(1);
    });
    for (const button of part("pad").querySelectorAll("button")) {
      button.addEventListener("click", () => game.tilt(/** @type {Move} */ (button.dataset.move)));
    }
    this.#followScrubbing();
    this.#followSwipes();
  }

  /** Returns whether the key means anything. @param {string} key */
  press(key) {
    const game = this.#game;
    if (key in TILT_KEYS) game.tilt(TILT_KEYS[key]);
    else if (["u", "z", "Backspace"].includes(key)) this.#go((at) => at - 1);
    else if (key === "y") this.#go((at) => at + 1);
    else if (key === "r") this.#go(() => 0);
    else if (key === "h") this.#advise(true);
    else if (key === "v") this.#solve();
    else if (key === " " && game.isRunning) game.pause();
    else if (key === " ") game.run();
    else if (key === "Enter" && game.frame?.ending?.isWon) this.#library.step(1);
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
    const { moves, at, isRunning, isMoving, played } = this.#game;
    const slider = find("scrub", HTMLInputElement);
    [slider.max, slider.value] = [String(moves.length), String(at)];
    say(
      "tally",
      at < moves.length ? `${at} of ${counted(moves.length, "move")}` : counted(at, "move"),
      "muted",
    );
    for (const id of ["restart", "undo"]) enable(id, at > 0);
    enable("redo", at < moves.length);
    enable("run", moves.length > 0);
    part("run").setAttribute("aria-label", isRunning ? "Pause" : "Replay");
    part("run")
      .querySelector("use")
      ?.setAttribute("href", isRunning ? "#icon-pause" : "#icon-run");
    say("solve", this.#bench.scene?.isSwarm ? "Gather" : "Solve");
    this.#drawTrail();
    const subject = [this.#bench.mode, isMoving, isRunning, played, this.#bench.level].join();
    if (subject !== this.#subject) {
      this.#subject = subject;
      this.#announce();
    }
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

  #announce() {
    const [{ frame, at, isMoving, isRunning }, { scene, mode }] = [this.#game, this.#bench];
    this.#searches.renew();
    this.#pointAt(null);
    const ending = isMoving ? null : frame?.ending;
    part("onward").hidden = !ending?.isWon || !this.#library.hasNext;
    if (!frame || !scene || mode !== "play") return;
    if (!isMoving && !isRunning) say("spoken", frame.spoken);
    if (scene.sketch) {
      say("notice", UNPAIRED, "bad");
    } else if (ending?.isWon) {
      const over = at - (this.#report.solution?.length ?? NaN);
      const praise =
        over > 0 ? `, ${over} over par.` : over === 0 && at > 0 ? ": a perfect game!" : ".";
      say("notice", ending.text + praise, "good");
    } else if (ending) {
      say("notice", `${ending.text}.${at > 0 ? " Undo or restart." : ""}`, "bad");
    } else if (scene.isSwarm) {
      say("notice", `${counted(frame.pieces, "particle")} to gather.`, "muted");
    } else {
      say(
        "notice",
        `${scene.rules}${at === 0 ? " Tilt with the arrow keys, or swipe." : ""}`,
        "muted",
      );
      if (!isMoving && !isRunning) this.#advise(false);
    }
  }

  /** @param {Move | null} move */
  #pointAt(move) {
    for (const button of part("pad").querySelectorAll("button")) {
      button.classList.toggle("is-hinted", button.dataset.move === move);
    }
  }

  /** @param {boolean} isAsked Otherwise it speaks only of a dead end. */
  async #advise(isAsked) {
    if (isAsked) await this.#settle();
    if (this.#game.frame?.ending) return;
    const request = { text: this.#bench.level, moves: this.#game.played };
    const signal = this.#searches.renew();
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

  /** Waits until the moves asked for are made, and the pieces rest. */
  async #settle() {
    await this.#go((at) => at);
    while (this.#game.isMoving) await new Promise(requestAnimationFrame);
  }

  async #solve() {
    await this.#settle();
    try {
      const signal = this.#searches.renew();
      const moves = await this.#report.solve(signal, (line) =>
        say("notice", progress(line), "muted"),
      );
      await this.#game.load(moves, 0);
      await this.#game.run();
    } catch (error) {
      if (!isAbort(error)) say("notice", sentence(error), "warn");
    }
  }
}
