// A list of moves, and how many of them are played. Undo, redo and replay only change that number.

/** @import { Frame, Move } from "./api.js" */
/** @import { Board } from "./board.js" */
/** @import { Workbench } from "./workbench.js" */
import { ask } from "./api.js";
import { Queue } from "./dom.js";

const REST_MILLISECONDS = 220;
/** A replay that has no glides takes about so long. */
const TIME_LAPSE_MILLISECONDS = 12_000;
const MOST_KEPT_FRAMES = 3000;

export class Game {
  moves = "";
  /** How many of the moves are played. */
  at = 0;
  /** @type {Frame | null} */
  frame = null;
  isRunning = false;
  /** Whether the pieces are under way. */
  isMoving = false;

  #bench;
  #board;
  /** By the number of moves played, from 1. @type {Map<number, Frame>} */
  #frames = new Map();
  #queue = new Queue();
  /** Grows at each restart, so that replies to earlier requests can be ignored. */
  #epoch = 0;
  #arrivals = 0;
  #runs = 0;
  /** @type {(() => void)[]} */
  #listeners = [];
  /** @type {(() => void)[]} */
  #winListeners = [];

  /**
   * @param {Workbench} bench
   * @param {Board} board
   */
  constructor(bench, board) {
    this.#bench = bench;
    this.#board = board;
    bench.on("scene", (isNew) => {
      if (!bench.scene) return;
      board.setScene(bench.scene);
      this.load(isNew ? "" : this.moves, isNew ? 0 : this.at);
    });
    bench.on("mode", () => bench.mode === "edit" && this.load(this.moves, 0));
  }

  /** @param {() => void} listener */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /** @param {() => void} listener Is called when the player's own tilt wins, and not in a replay. */
  onWin(listener) {
    this.#winListeners.push(listener);
  }

  #tell() {
    for (const listener of this.#listeners) listener();
  }

  get played() {
    return this.moves.slice(0, this.at);
  }

  /**
   * @param {string} moves
   * @param {number} at
   */
  async load(moves, at) {
    const start = this.#bench.scene?.start;
    if (!start) return;
    this.#epoch += 1;
    this.#frames.clear();
    this.moves = moves;
    this.isRunning = false;
    this.#arrive(0, start, false);
    if (at > 0) await this.seek(() => at);
  }

  /** @param {Move} move */
  tilt(move) {
    this.pause();
    return this.#enqueue(async (isCurrent) => {
      if (!this.frame || this.frame.ending || this.#bench.scene?.sketch) return;
      const [at, isRedo] = [this.at + 1, this.moves[this.at] === move];
      const moves = this.played + move;
      const [frame] = (await this.#fetch(moves, at)).frames;
      if (!isCurrent() || frame.isIdle) return;
      if (!isRedo) {
        this.moves = moves;
        for (const later of this.#frames.keys()) if (later > at) this.#frames.delete(later);
      }
      this.#frames.set(at, frame);
      this.#arrive(at, frame, true);
      if (frame.ending?.isWon) for (const listener of this.#winListeners) listener();
    });
  }

  /**
   * Goes to another point in the list of moves.
   * @param {(at: number) => number} choose Is called once all earlier tasks are done.
   * @returns {Promise<{ rest: Promise<void> } | undefined>}
   */
  seek(choose) {
    return this.#enqueue(async (isCurrent) => {
      let at = Math.max(0, Math.min(choose(this.at), this.moves.length));
      while (at > 0 && !this.#frames.has(at)) {
        const { frames, played } = await this.#fetch(this.moves, at);
        if (!isCurrent()) return;
        if (this.#frames.size > MOST_KEPT_FRAMES) this.#frames.clear();
        frames.forEach((frame, index) => this.#frames.set(at + index, frame));
        // A link may have moves beyond the end of its game.
        if (played < at) [at, this.moves] = [played, this.moves.slice(0, played)];
      }
      const frame = this.#frames.get(at) ?? this.#bench.scene?.start;
      return { rest: frame && at !== this.at ? this.#arrive(at, frame, true) : Promise.resolve() };
    });
  }

  /** Replays the remaining moves, or all of them if none remain. */
  async run() {
    const run = (this.#runs += 1);
    const isOn = () => this.isRunning && run === this.#runs;
    this.isRunning = true;
    try {
      if (this.at === this.moves.length) await this.seek(() => 0);
      const pace = TIME_LAPSE_MILLISECONDS / this.moves.length;
      while (isOn() && this.at < this.moves.length) {
        const wait = this.frame?.motion || this.at === 0 ? REST_MILLISECONDS : Math.min(pace, 300);
        await new Promise((wake) => setTimeout(wake, wait));
        if (isOn()) await (await this.seek((at) => at + 1))?.rest;
      }
    } finally {
      if (isOn()) this.pause();
    }
  }

  pause() {
    if (!this.isRunning) return;
    this.isRunning = false;
    this.#tell();
  }

  /**
   * @template T
   * @param {(isCurrent: () => boolean) => Promise<T | undefined>} task
   */
  #enqueue(task) {
    const epoch = this.#epoch;
    const isCurrent = () => epoch === this.#epoch;
    return this.#queue.run(async () => (isCurrent() ? task(isCurrent) : undefined));
  }

  /**
   * @param {string} moves
   * @param {number} from
   * @returns {Promise<{ frames: Frame[], played: number }>}
   */
  #fetch(moves, from) {
    return ask("frames", { text: this.#bench.level, theme: this.#bench.theme, moves, from });
  }

  /**
   * @param {number} at
   * @param {Frame} frame
   * @param {boolean} mayGlide
   */
  async #arrive(at, frame, mayGlide) {
    const [before, step, arrival] = [this.frame, at - this.at, (this.#arrivals += 1)];
    [this.at, this.frame] = [at, frame];
    this.isMoving = mayGlide && Math.abs(step) === 1;
    if (before && this.isMoving) {
      this.#tell();
      await (step > 0
        ? this.#board.glide(before, frame, false)
        : this.#board.glide(frame, before, true));
      if (arrival !== this.#arrivals) return;
      this.isMoving = false;
    } else {
      this.#board.show(frame);
    }
    this.#tell();
  }
}
