// A list of moves, and how many of them are played. Undo, redo and replay only change that number.

/** @import { Frame, Move } from "./api.js" */
/** @import { Board } from "./board.js" */
/** @import { Workbench } from "./workbench.js" */
import { ask } from "./api.js";
import { Queue, sleep } from "./dom.js";

/**
 * @typedef {object} Help What the page has done in the player's place.
 * @property {boolean} [isHelped] Some of the moves are the page's, so a win is not the player's.
 * @property {boolean} [isShown] All of them are.
 * @property {{ moves: string, at: number, isHelped?: boolean }} [own] The game that they replaced.
 */

const REST_MILLISECONDS = 220;
/** A replay that has no glides takes about so long. */
const TIME_LAPSE_MILLISECONDS = 12_000;
/** A time lapse of more moves than this skips some. */
const TIME_LAPSE_FRAMES = 120;
/** A replay of more moves than this is a time lapse, as a swarm's always is. */
const MOST_GLIDING_MOVES = 500;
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
  /** @type {Help} */
  help = {};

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
    let drawn = "";
    bench.on("scene", (isNew) => {
      const { scene, isStale } = bench;
      if (isStale) this.pause();
      // A new title or par must not interrupt the game, but new colours need new frames.
      const look = scene ? scene.definitions + scene.ground : "";
      if (!scene || (!isNew && look === drawn)) return;
      drawn = look;
      board.setScene(scene);
      if (isNew) this.load("", 0);
      else this.load(this.moves, this.at, this.help);
    });
    bench.on("mode", () => bench.mode === "edit" && this.load(this.moves, 0, this.help));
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
   * @param {Help} [help]
   */
  async load(moves, at, help = {}) {
    const start = this.#bench.scene?.start;
    if (!start) return;
    this.#epoch += 1;
    this.#frames.clear();
    [this.moves, this.help] = [moves, help];
    this.isRunning = false;
    this.#arrive(0, start, false);
    if (at > 0) await this.seek(() => at);
  }

  /**
   * Loads moves that the page has found, and keeps the player's own aside.
   * @param {string} moves
   * @param {number} at
   */
  show(moves, at) {
    const { isShown, isHelped } = this.help;
    const isOwn = !isShown && this.moves !== "";
    const own = isOwn ? { moves: this.moves, at: this.at, isHelped } : this.help.own;
    return this.load(moves, at, { isHelped: true, isShown: true, own });
  }

  backToOwn() {
    const { own } = this.help;
    return own && this.load(own.moves, own.at, { isHelped: own.isHelped });
  }

  /** @param {Move} move */
  tilt(move) {
    this.pause();
    return this.#enqueue(async (isCurrent) => {
      if (!this.frame || this.frame.ending || this.#bench.reading?.fault) return;
      const [at, isRedo] = [this.at + 1, this.moves[this.at] === move];
      const moves = this.played + move;
      const [frame] = (await this.#fetch(moves, at)).frames;
      if (!isCurrent() || frame.isIdle) return;
      if (!isRedo) {
        this.moves = moves;
        for (const later of this.#frames.keys()) if (later > at) this.#frames.delete(later);
      }
      const isHelped = this.help.isHelped && at > 1;
      this.help = { isHelped, own: this.help.own };
      this.#frames.set(at, frame);
      this.#arrive(at, frame, true);
      if (frame.ending?.isWon && !isHelped) for (const listener of this.#winListeners) listener();
    });
  }

  /**
   * Goes to another point in the list of moves.
   * @param {(at: number) => number} choose Is called once all earlier tasks are done.
   * @param {number} [every] The frames that will be wanted next are so many moves apart.
   * @returns {Promise<{ rest: Promise<void> } | undefined>}
   */
  seek(choose, every = 1) {
    return this.#enqueue(async (isCurrent) => {
      let at = Math.max(0, Math.min(choose(this.at), this.moves.length));
      while (at > 0 && !this.#frames.has(at)) {
        const { frames, played } = await this.#fetch(this.moves, at, every);
        if (!isCurrent()) return;
        if (this.#frames.size > MOST_KEPT_FRAMES) this.#frames.clear();
        for (const frame of frames) this.#frames.set(frame.at ?? 0, frame);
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
    this.#tell();
    try {
      if (this.at === this.moves.length) await this.seek(() => 0);
      const { length } = this.moves;
      const isLapse = this.#bench.scene?.isSwarm || length > MOST_GLIDING_MOVES;
      const every = isLapse ? Math.ceil(length / TIME_LAPSE_FRAMES) : 1;
      const pace = Math.min((TIME_LAPSE_MILLISECONDS * every) / length, 300);
      while (isOn() && this.at < this.moves.length) {
        const isGliding = every === 1 && this.frame?.motion;
        await sleep(isGliding || this.at === 0 ? REST_MILLISECONDS : pace);
        if (isOn()) await (await this.seek((at) => at - (at % every) + every, every))?.rest;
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
   * @param {number} [every]
   * @returns {Promise<{ frames: Frame[], played: number }>}
   */
  #fetch(moves, from, every) {
    const { level: text, theme } = this.#bench;
    return ask("frames", { text, theme, moves, from, every });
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
