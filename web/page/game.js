// The game on the open level. It has two lines of moves: the player's own, which only the player's
// tilts change, and one that the page may show in its place, such as a solution.

/** @import { Frame, Move } from "./api.js" */
/** @import { Board } from "./board.js" */
/** @import { Lines, Origin } from "./progress.js" */
/** @import { Workbench } from "./workbench.js" */
import { ask } from "./api.js";
import { sleep } from "./dom.js";
import { games, noteWin } from "./progress.js";
import { gameOf } from "./texts.js";

const REST_MILLISECONDS = 220;
/** A replay that has no glides takes about so long. */
const TIME_LAPSE_MILLISECONDS = 12_000;
/** A time lapse of more moves than this skips some. */
const TIME_LAPSE_FRAMES = 120;
/** A replay of more moves than this is a time lapse, as a swarm's always is. */
const MOST_GLIDING_MOVES = 500;
const MOST_KEPT_FRAMES = 3000;

/** @type {Lines} */
const UNPLAYED = { own: { moves: "", at: 0 }, shown: null };

/** @type {(one: Lines, other: Lines) => boolean} */
const areSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

export class Game {
  lines = UNPLAYED;
  /** The board after the moves that are played, once the engine has drawn it. @type {Frame | null} */
  frame = null;
  isRunning = false;
  /** Whether the pieces are under way. */
  isMoving = false;

  #bench;
  #board;
  /** The id of the level's game in the store. */
  #id = "";
  /** What the frames depend on, besides the moves. */
  #look = "";
  /** Those of the line on the board, by the number of moves played. @type {Map<number, Frame>} */
  #frames = new Map();
  #arrivals = 0;
  #runs = 0;
  /** @type {(() => void)[]} */
  #listeners = [];
  /** @type {((move: Move) => void)[]} */
  #idleListeners = [];

  /**
   * @param {Workbench} bench
   * @param {Board} board
   */
  constructor(bench, board) {
    this.#bench = bench;
    this.#board = board;
    bench.on("scene", (isNew) => this.#followScene(isNew));
    bench.on("mode", () => {
      this.pause();
      this.#redraw();
    });
    games.onChange((id = this.#id, isOwn) => {
      if (isOwn || id !== this.#id) return;
      bench.inTurn(() => {
        const lines = games.get(this.#id) ?? UNPLAYED;
        if (!this.isRunning && !areSame(lines, this.lines)) this.#load(lines);
      });
    });
  }

  /** @param {boolean} isNew */
  #followScene(isNew) {
    const { scene, reading, isStale } = this.#bench;
    if (isStale || isNew) this.pause();
    if (!scene || !reading) return;
    if (!isStale) this.#id = gameOf(reading.text);
    // A new title or par must not interrupt the game. New colours, words or limits need new frames.
    const look = scene.definitions + scene.ground + scene.goal;
    if (!isNew && look === this.#look && this.frame) return this.#store();
    this.#look = look;
    this.#board.setScene(scene);
    this.#load(isNew ? (games.get(this.#id) ?? UNPLAYED) : this.lines);
  }

  /** @param {() => void} listener */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /** @param {(move: Move) => void} listener Is called for a tilt that changes nothing. */
  onIdleTilt(listener) {
    this.#idleListeners.push(listener);
  }

  #tell() {
    for (const listener of this.#listeners) listener();
  }

  /** Those of the line that is on the board. */
  get moves() {
    return (this.lines.shown ?? this.lines.own).moves;
  }

  /** How many of the moves are played. */
  get at() {
    return (this.lines.shown ?? this.lines.own).at;
  }

  get played() {
    return this.moves.slice(0, this.at);
  }

  /** The moves that lead to what the board shows. The editor shows the start. */
  get onBoard() {
    return this.#bench.mode === "edit" ? "" : this.played;
  }

  /** Where the moves are from, unless they are the player's own. */
  get origin() {
    return this.lines.shown?.origin;
  }

  /**
   * Shows moves in the place of the player's own.
   * @param {string} moves
   * @param {number} at
   * @param {Origin} origin
   */
  show(moves, at, origin) {
    return this.#switch(({ own }) => ({ own, shown: { moves, at, origin } }));
  }

  backToOwn() {
    return this.#switch(({ own }) => ({ own, shown: null }));
  }

  /** Goes to the start of the player's own game, whose moves can then be redone. */
  restart() {
    return this.#switch(({ own }) => ({ own: { ...own, at: 0 }, shown: null }));
  }

  /** Drops both lines. */
  forget() {
    return this.#switch(() => UNPLAYED);
  }

  /** @param {(lines: Lines) => Lines} change */
  #switch(change) {
    this.pause();
    return this.#bench.inTurn(async () => {
      if (this.#bench.reading?.scene) this.#load(change(this.lines));
      await this.#catchUp();
    });
  }

  /** @param {Lines} lines */
  #load(lines) {
    this.lines = lines;
    this.#frames.clear();
    this.frame = this.at === 0 ? (this.#bench.scene?.start ?? null) : null;
    this.#store();
    this.#redraw();
  }

  #redraw() {
    const { mode, scene } = this.#bench;
    [this.isMoving, this.#arrivals] = [false, this.#arrivals + 1];
    const frame = mode === "edit" ? scene?.start : this.frame;
    this.#board.show(frame);
    if (!frame) this.#bench.inTurn(() => this.#catchUp());
    this.#tell();
  }

  /** Has the engine draw the moves that are played, if it has not yet. */
  async #catchUp() {
    if (!this.frame) await this.#goTo(this.at, 1, false);
  }

  #store() {
    const [id, { lines }] = [this.#id, this];
    if (!lines.shown && this.frame?.ending?.isWon) noteWin(id, this.played);
    if (this.isRunning || areSame(lines, games.get(id) ?? UNPLAYED)) return;
    games.set(id, areSame(lines, UNPLAYED) ? undefined : lines);
  }

  /** @param {Move} move */
  tilt(move) {
    this.pause();
    return this.#bench.inTurn(async () => {
      await this.#catchUp();
      const { reading, isStale } = this.#bench;
      if (!this.frame || this.frame.ending || reading?.fault || isStale) return;
      const [at, isRedo] = [this.at + 1, this.moves[this.at] === move];
      const [frame] = (await this.#fetch(this.played + move, at)).frames;
      if (frame.isIdle) {
        this.#board.nudge(move);
        return this.#idleListeners.forEach((listener) => listener(move));
      }
      const { own, shown } = this.lines;
      // A player who has no game yet starts one, even at the start of what was shown.
      const isOwn = !shown || (at === 1 && own.moves === "");
      const line = { moves: isRedo && isOwn === !shown ? this.moves : this.played + move, at };
      for (const later of this.#frames.keys()) if (later > at) this.#frames.delete(later);
      this.#frames.set(at, frame);
      const lines = isOwn
        ? { own: line, shown: null }
        : { own, shown: { ...line, origin: "trial" } };
      this.#arrive(/** @type {Lines} */ (lines), frame, true);
    });
  }

  /**
   * Goes to another point in the line that is on the board.
   * @param {(at: number) => number} choose Is called once all earlier tasks are done.
   * @param {number} [every] The frames that will be wanted next are so many moves apart.
   */
  seek(choose, every = 1) {
    return this.#bench.inTurn(async () => {
      await this.#catchUp();
      return this.#goTo(choose(this.at), every, true);
    });
  }

  /**
   * @param {number} wanted
   * @param {number} every
   * @param {boolean} mayGlide
   * @returns {Promise<{ rest: Promise<void> } | undefined>}
   */
  async #goTo(wanted, every, mayGlide) {
    if (!this.#bench.reading?.scene) return;
    let at = Math.max(0, Math.min(wanted, this.moves.length));
    while (at > 0 && !this.#frames.has(at)) {
      const { frames, played } = await this.#fetch(this.moves, at, every);
      if (this.#frames.size > MOST_KEPT_FRAMES) this.#frames.clear();
      for (const frame of frames) this.#frames.set(frame.at ?? 0, frame);
      // The game may end sooner than its moves, as when its limit has been lowered.
      at = Math.min(at, played);
    }
    const [frame, { own, shown }] = [this.#frames.get(at) ?? this.#bench.scene?.start, this.lines];
    if (!frame || (this.frame && at === this.at)) return;
    const lines = shown ? { own, shown: { ...shown, at } } : { own: { ...own, at }, shown };
    return { rest: this.#arrive(lines, frame, mayGlide) };
  }

  /** Replays the remaining moves, or all of them if none remain. */
  async run() {
    const run = (this.#runs += 1);
    const isOn = () => this.isRunning && run === this.#runs;
    const isOver = () => this.at === this.moves.length || Boolean(this.frame?.ending);
    this.isRunning = true;
    this.#tell();
    try {
      await this.seek((at) => (isOn() && isOver() ? 0 : at));
      const { length } = this.moves;
      const isLapse = this.#bench.scene?.isSwarm || length > MOST_GLIDING_MOVES;
      const every = isLapse ? Math.ceil(length / TIME_LAPSE_FRAMES) : 1;
      const pace = Math.min((TIME_LAPSE_MILLISECONDS * every) / length, 300);
      const next = (/** @type {number} */ at) => (isOn() ? at - (at % every) + every : at);
      while (isOn() && !isOver()) {
        const isGliding = every === 1 && this.frame?.motion;
        await sleep(isGliding || this.at === 0 ? REST_MILLISECONDS : pace);
        if (isOn()) await (await this.seek(next, every))?.rest;
      }
    } finally {
      if (isOn()) this.pause();
    }
  }

  pause() {
    if (!this.isRunning) return;
    this.isRunning = false;
    this.#store();
    this.#tell();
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
   * @param {Lines} lines
   * @param {Frame} frame
   * @param {boolean} mayGlide
   */
  async #arrive(lines, frame, mayGlide) {
    const [before, from] = [this.frame, this.at];
    [this.lines, this.frame] = [lines, frame];
    this.#store();
    const step = this.at - from;
    if (!before || !mayGlide || Math.abs(step) !== 1 || this.#bench.mode === "edit") {
      return this.#redraw();
    }
    const arrival = (this.#arrivals += 1);
    this.isMoving = true;
    this.#tell();
    await (step > 0
      ? this.#board.glide(before, frame, false)
      : this.#board.glide(frame, before, true));
    if (arrival !== this.#arrivals) return;
    this.isMoving = false;
    this.#tell();
  }
}
