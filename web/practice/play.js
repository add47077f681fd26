// The board that is played: a sample, the learner's own, or the smallest on which a program fails.

/** @import { Frame, Move } from "../page/api.js" */
/** @import { Failure, Problem } from "./engine.js" */
import { Board, TILT_KEYS, isCalm, onPad } from "../page/board.js";
import { Queue, button, enable, find, icon, onClick, part, say, sleep, svg } from "../page/dom.js";
import { keyOf } from "../page/keys.js";
import { words } from "../page/messages.js";
import { ask } from "./engine.js";
import { directionName } from "./prose.js";

const REST_MILLISECONDS = 260;
const LOOK_MILLISECONDS = 900;

/**
 * @typedef {object} Subject
 * @property {Problem} problem
 * @property {() => string} name
 * @property {string} input
 * @property {Failure} [failure]
 */

export class Play {
  #board = new Board();
  #turns = new Queue();
  /** @type {Subject | null} */
  #subject = null;
  /** A shortest one, however long. @type {string | null} */
  #solution = null;
  /** The line of moves on the board, and how many of them are played. */
  #moves = "";
  #at = 0;
  /** Those of that line so far, by the number of moves played. @type {Frame[]} */
  #frames = [];
  /** Counts what the learner does, so that each act ends a replay. */
  #acts = 0;

  constructor() {
    /** @type {Record<string, () => unknown>} */
    const actions = {
      r: () => this.#act(() => this.#goTo(0)),
      u: () => this.#act(() => this.#goTo(this.#at - 1)),
      y: () => this.#act(() => this.#goTo(this.#at + 1)),
      v: () =>
        this.#solution
          ? this.watch(this.#solution)
          : say("notice", words("practice.unsolvable"), "warn"),
    };
    for (const [id, key] of Object.entries({ restart: "r", undo: "u", redo: "y", solve: "v" })) {
      onClick(id, actions[key]);
    }
    onPad((move) => this.#tilt(move));
    this.#board.onSwipe((move) => this.#tilt(move));
    part("play").addEventListener("keydown", (event) => {
      const key = keyOf(event);
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (key in TILT_KEYS) this.#tilt(TILT_KEYS[key]);
      else if (key in actions) actions[key]();
      else return;
      event.preventDefault();
    });
  }

  /** @type {<T>(task: () => T | Promise<T>) => Promise<T>} */
  #act(task) {
    this.#acts += 1;
    return this.#turns.run(task);
  }

  /** A failing board has its solution ready to be stepped through. @param {Subject} subject */
  open(subject) {
    return this.#act(async () => {
      this.#subject = subject;
      await this.#draw();
      this.#moves = (subject.failure && this.#solution) ?? "";
      document.body.classList.toggle("shows-failure", Boolean(subject.failure));
      await this.#goTo(0);
    });
  }

  /** Follows a change of the language or the colours. */
  redraw() {
    return this.#act(async () => {
      if (!this.#subject) return;
      await this.#draw();
      await this.#goTo(this.#at);
    });
  }

  get #request() {
    return { problem: this.#subject?.problem.number, input: this.#subject?.input };
  }

  async #draw() {
    const { drawing, solution } = await ask("board", this.#request);
    [this.#solution, this.#frames] = [solution, [drawing.start]];
    this.#board.setScene(drawing);
    const { width, height } = this.#board.element.viewBox.baseVal;
    // An arrow beyond each side towards which the program moves wrongly.
    const size = Math.max(width, height) / 9;
    /** @type {(move: string, sides: string, length: number) => number} */
    const along = (move, [before, after], length) =>
      move === before ? -size : move === after ? length : (length - size) / 2;
    const arrows = [...(this.#subject?.failure?.wrongMoves ?? "")].map((move) => {
      const [x, y] = [along(move, "LR", width), along(move, "UD", height)];
      const disc = svg("circle", { cx: 12, cy: 12, r: 12 });
      const place = { x, y, width: size, height: size, viewBox: "0 0 24 24" };
      return svg("svg", place, disc, svg("use", { href: `#icon-${move}` }));
    });
    find("wrong-moves", SVGGElement).replaceChildren(...arrows);
  }

  /** Plays moves from the start. Returns whether it got to their end. @param {string} moves */
  async watch(moves) {
    const started = this.#act(() => {
      [this.#moves, this.#frames] = [moves, this.#frames.slice(0, 1)];
      return this.#goTo(0);
    });
    const acts = this.#acts;
    await started;
    for (let at = 1; at <= moves.length; at += 1) {
      await sleep(REST_MILLISECONDS);
      if (acts !== this.#acts) return false;
      const { rest } = await this.#turns.run(() => this.#goTo(at));
      await rest;
    }
    return acts === this.#acts;
  }

  /** Plays the solution once, and goes back to the start, of which the verdict speaks. */
  async demonstrate() {
    const isLeftAlone = async () => {
      const acts = this.#acts;
      await sleep(LOOK_MILLISECONDS);
      return acts === this.#acts;
    };
    if (isCalm() || !(await isLeftAlone()) || !this.#solution) return;
    if ((await this.watch(this.#solution)) && (await isLeftAlone())) this.#act(() => this.#goTo(0));
  }

  /** @param {Move} move */
  #tilt(move) {
    return this.#act(async () => {
      const at = this.#at;
      if (!this.#frames[at] || this.#frames[at].ending) return;
      if (this.#moves[at] !== move) {
        const moves = this.#moves.slice(0, at) + move;
        const [frame] = await this.#fetch(moves, at + 1);
        if (frame.isIdle) return this.#board.nudge(move);
        [this.#moves, this.#frames] = [moves, [...this.#frames.slice(0, at + 1), frame]];
      }
      await this.#goTo(at + 1);
    });
  }

  /** @type {(moves: string, from: number) => Promise<Frame[]>} */
  async #fetch(moves, from) {
    return (await ask("frames", { ...this.#request, moves, from })).frames;
  }

  /** `rest` settles once the pieces do. @param {number} wanted */
  async #goTo(wanted) {
    const frames = this.#frames;
    while (frames.length <= Math.min(wanted, this.#moves.length) && !frames.at(-1)?.ending) {
      frames.push(...(await this.#fetch(this.#moves, frames.length)));
    }
    const [from, at] = [this.#at, Math.max(0, Math.min(wanted, frames.length - 1))];
    this.#at = at;
    this.#describe();
    if (at === from + 1 && frames[at].isIdle)
      this.#board.nudge(/** @type {Move} */ (this.#moves[from]));
    if (at === from + 1) return { rest: this.#board.glide(frames[from], frames[at], false) };
    return { rest: this.#board.show(frames[at]) };
  }

  #describe() {
    if (!this.#subject) return;
    const [{ name, problem, failure }, moves, at] = [this.#subject, this.#moves, this.#at];
    const { ending, spoken } = this.#frames[at];
    const [wrongMoves, losing] = [failure?.wrongMoves ?? "", failure?.losing];
    say("board-name", name());
    say("spoken", spoken);
    const tally = words(at < moves.length ? "play.tally-of" : "play.tally", {
      at,
      moves: moves.length,
    });
    if (ending?.isWon && problem.limit !== null && at > problem.limit) {
      say("notice", words("practice.past-limit", { moves: at, limit: problem.limit }), "warn");
    } else {
      say("notice", ending?.text ?? tally, ending ? (ending.isWon ? "good" : "bad") : "muted");
    }
    enable("restart", at > 0);
    enable("undo", at > 0);
    enable("redo", at < moves.length && !ending);

    part("play").classList.toggle("is-at-start", at === 0);
    for (const element of part("pad").querySelectorAll("button")) {
      element.classList.toggle(
        "is-wrong",
        at === 0 && wrongMoves.includes(element.dataset.move ?? "?"),
      );
    }
    const chips = [...moves].map((move, index) => {
      const chip = icon(move);
      const isLosing = moves === losing?.moves && index + 1 === losing.at;
      chip.classList.toggle("is-played", index < at);
      chip.classList.toggle("is-wrong", isLosing || (index === 0 && wrongMoves.includes(move)));
      chip.onclick = () => this.#act(() => this.#goTo(index + 1));
      return chip;
    });
    part("trail").replaceChildren(...chips);

    const offer = (/** @type {string} */ label, /** @type {string} */ line) =>
      button(label, { class: "link" }, () => this.watch(line));
    const marks = [...wrongMoves].map((move) => offer(directionName(move), move));
    const said = marks.length > 0 ? [words("practice.wrong-moves"), ...marks] : [];
    if (losing) said.push(words("practice.losing", losing), offer(losing.moves, losing.moves));
    // Replacing a button would take the focus from it.
    const text = said.map((it) => (typeof it === "string" ? it : it.textContent)).join("");
    if (part("marked").textContent !== text) part("marked").replaceChildren(...said);
  }
}
