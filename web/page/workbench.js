// What is being worked on: the packs, the open level, and what the engine makes of it.

/** @import { Reading, Scene } from "./api.js" */
/** @import { Change, Pack, Place, State } from "./packs.js" */
import { ask, contentsOf } from "./api.js";
import { Queue } from "./dom.js";
import { Library } from "./library.js";
import { words } from "./messages.js";
import { goToPlace, placeOf, replace } from "./packs.js";
import { inverse, patchBetween, patchesBetween } from "./patches.js";
import { isHomework } from "./saved.js";
import { Unreachable, onServerBack } from "./server.js";
import { Steps } from "./steps.js";
import { fileOf, hasPar, puzzleOf } from "./texts.js";
import { toast } from "./toast.js";

/**
 * @typedef {object} Events
 * @property {boolean} state The packs or the open level have changed; true if this tab changed a pack.
 * @property {boolean} scene The open level has been read; true if it is another puzzle.
 * @property {null} mode
 * @property {null} language
 */

export class Workbench {
  /** @type {State} */
  state = { packs: [], given: [], pack: 0, level: 0 };
  theme = "light";
  /** @type {"play" | "edit"} */
  mode = "play";
  /** The last level that could be read. It stays while the text has a fault. @type {Scene | null} */
  scene = null;
  /**
   * The engine's last answer about an open level's text, and whether a tool made that text.
   * @type {(Reading & { isFromTool: boolean }) | null}
   */
  reading = null;
  /** Whether the scene is that of a level that is no longer open. */
  isLeft = true;
  /** The stroke that was begun last, unless a change of another kind has been asked for since. @type {unknown} */
  lastStroke = null;

  #library = new Library();
  #steps = new Steps();
  /** Every change but typing, and every move, waits its turn here, so that none overtakes another. */
  #queue = new Queue();
  /** Grows when a level is opened or typed in, so that replies to earlier requests can be ignored. */
  #version = 0;
  /** The open level's text before a tool took its par out. The new par goes where that one stood. */
  #withPar = "";
  #events = new EventTarget();

  /** @param {Pack[]} given The packs that came with the page. */
  open(given) {
    this.#library.open(given);
    this.#steps.open();
    this.state = { ...this.state, given: this.#library.given };
    this.state = this.#stateAt({ pack: given[0].id, level: 0 });
    this.#library.onChange(() =>
      this.inTurn(() => this.#open(this.#stateAt(placeOf(this.state), this.text), false)),
    );
    onServerBack(() => this.inTurn(() => this.#read()));
  }

  /** Whether the text no longer gives the scene. */
  get isStale() {
    return this.reading?.scene === null;
  }

  get pack() {
    return this.state.packs[this.state.pack];
  }

  /** The open level, as the user has it. */
  get text() {
    return this.pack.levels[this.state.level];
  }

  /** The scene's level, as the engine writes it. */
  get level() {
    return this.scene?.level ?? "";
  }

  /**
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {(detail: Events[Name]) => unknown} listener
   */
  on(name, listener) {
    this.#events.addEventListener(name, (event) =>
      listener(/** @type {CustomEvent} */ (event).detail),
    );
  }

  /**
   * @template {keyof Events} Name
   * @param {Name} name
   * @param {Events[Name]} detail
   */
  #tell(name, detail) {
    this.#events.dispatchEvent(new CustomEvent(name, { detail }));
  }

  /** @param {"play" | "edit"} mode */
  setMode(mode) {
    if (mode === this.mode || isHomework) return;
    this.mode = mode;
    this.#tell("mode", null);
  }

  /** @param {string} theme */
  setTheme(theme) {
    this.theme = theme;
    return this.inTurn(async () => {
      if (!this.scene) return;
      this.scene = (await ask("read", { text: this.level, theme: this.theme })).scene;
      this.#tell("scene", false);
    });
  }

  /** Has everything said again, in the language that is now chosen. */
  translate() {
    return this.inTurn(async () => {
      if (!this.reading) return;
      this.#tell("language", null);
      this.#tell("state", false);
      await this.#read();
    });
  }

  /**
   * Runs a task once every change that was asked for is made and read.
   * @template T
   * @param {() => T | Promise<T>} task
   */
  inTurn(task) {
    return this.#queue.run(task);
  }

  /**
   * Changes the packs, or opens another level.
   * @param {Change | Promise<Change>} change
   */
  change(change) {
    this.lastStroke = null;
    return this.inTurn(async () => {
      const next = (await change)(this.state);
      const isChanged = this.#keep(next, true);
      await this.#open(this.#stateAt(placeOf(next)), isChanged);
    });
  }

  /** Notes that a pack, as it then was, is in a file. That is no step to undo. @param {Pack} pack */
  noteSaved(pack) {
    return this.inTurn(async () => {
      const now = this.state.packs.find(({ id }) => id === pack.id);
      if (!now) return;
      this.#library.apply([patchBetween(pack.id, now, { ...now, saved: fileOf(pack) })]);
      await this.#open(this.#stateAt(placeOf(this.state)), false);
    });
  }

  /**
   * Takes the open level's new text at once, so that it is kept even if the engine never answers.
   * @param {string} text
   * @param {boolean} isStep Whether it can be undone apart from the change before.
   */
  type(text, isStep) {
    const version = (this.#version += 1);
    [this.lastStroke, this.#withPar] = [null, ""];
    this.#write([text], isStep);
    return this.inTurn(async () => version === this.#version && this.#read());
  }

  /** If the open text holds several levels, gives each its own place in the pack. */
  divide() {
    return this.inTurn(() => this.#divide());
  }

  async #divide() {
    if (!this.reading?.isSeveral) return;
    const version = this.#version;
    const { heading, levels } = await contentsOf(new Blob([this.text]));
    if (version !== this.#version) return;
    this.#write(levels.with(0, heading + levels[0]), false);
    await this.#read();
  }

  /** @param {"undo" | "redo"} way */
  can(way) {
    return this.#steps.next(way) !== undefined;
  }

  /** Undoes the last step, or does the last undone one again. @param {"undo" | "redo"} way */
  travel(way) {
    this.lastStroke = null;
    return this.inTurn(async () => {
      const step = this.#steps.next(way);
      if (!step) return;
      const patches = way === "redo" ? step.patches : step.patches.map(inverse).reverse();
      if (!this.#library.accepts(patches)) {
        this.#steps.skip(step);
        this.#tell("state", false);
        return toast(words("pack.step-skipped"));
      }
      this.#library.apply(patches);
      this.#steps.toggle(step);
      const place = way === "redo" ? step.after : step.before;
      const { at, added } = patches[patches.length - 1];
      await this.#open(this.#stateAt(place, added[place.level - at]), true);
    });
  }

  /**
   * Begins a step made of edits, such as the stroke of a brush as it grows. Each edit replaces the
   * one before, so those that the engine has no time for are skipped.
   * @returns {(edit: object | string) => Promise<void>}
   */
  stroke() {
    /** @type {{ text: string, version: number } | undefined} */
    let base;
    let [newest, isStep] = [0, true];
    const send = (/** @type {object | string} */ edit) => {
      const number = (newest += 1);
      return this.inTurn(async () => {
        if (number !== newest) return;
        await this.#divide();
        base ??= { text: this.text, version: this.#version };
        if (await this.#apply(edit, base, isStep)) isStep = false;
      });
    };
    return (this.lastStroke = send);
  }

  /** @param {object | string} edit */
  edit(edit) {
    return this.stroke()(edit);
  }

  /** Adds an edit to the last step, unless the text is no longer the one last read. @param {object} edit */
  amend(edit) {
    const base = { text: this.reading?.text ?? "", version: this.#version };
    return this.inTurn(() => base.text === this.text && this.#apply(edit, base, false));
  }

  /**
   * Returns whether the text has changed.
   * @param {object | string} edit
   * @param {{ text: string, version: number }} base
   * @param {boolean} isStep
   */
  async #apply(edit, { text, version }, isStep) {
    if (version !== this.#version) return false;
    /** @type {Reading} */
    const reading = await ask("read", { text, theme: this.theme, edit, layout: this.#withPar });
    if (version !== this.#version) return false;
    if (reading.scene?.settings.par) this.#withPar = "";
    else if (hasPar(text)) this.#withPar = text;
    const isChanged = reading.text !== this.text;
    if (isChanged) this.#write([reading.text], isStep);
    // After a tool that changed nothing, the par that was typed is still left alone.
    this.#take(reading, isChanged || Boolean(this.reading?.isFromTool));
    return isChanged;
  }

  /**
   * @param {string[]} texts They take the open level's place.
   * @param {boolean} isStep
   */
  #write(texts, isStep) {
    const next = replace(texts)(this.state);
    const isChanged = this.#keep(next, isStep);
    // Not the library's packs: what another tab has changed is taken up in its turn.
    this.state = next;
    this.#tell("state", isChanged && isStep);
  }

  /**
   * Stores how the packs differ in the next state, and returns whether they do.
   * @param {State} next
   * @param {boolean} isStep
   */
  #keep(next, isStep) {
    const patches = patchesBetween(this.state.packs, next.packs);
    if (patches.length === 0) return false;
    this.#library.apply(patches);
    this.#steps.record(patches, placeOf(this.state), placeOf(next), isStep);
    return true;
  }

  /**
   * The library's packs, with one level open.
   * @param {Place} place
   * @param {string} [text] The level that stood there. If another tab has moved it, it is followed.
   */
  #stateAt(place, text) {
    const state = goToPlace(place)({ ...this.state, packs: this.#library.packs });
    const { id, levels } = state.packs[state.pack];
    const isAway = text !== undefined && id === place.pack && levels[state.level] !== text;
    const moved = isAway ? levels.indexOf(text) : -1;
    return moved < 0 ? state : { ...state, level: moved };
  }

  /**
   * @param {State} state
   * @param {boolean} isChanged Whether this tab has changed a pack.
   */
  async #open(state, isChanged) {
    const isSame = this.reading && state.packs[state.pack].levels[state.level] === this.text;
    this.state = state;
    if (!isSame) {
      this.#version += 1;
      [this.isLeft, this.lastStroke, this.#withPar] = [true, null, ""];
    }
    this.#tell("state", isChanged);
    if (!isSame) await this.#read();
  }

  async #read() {
    const [{ text, theme }, version] = [this, this.#version];
    /** @type {Reading} */
    const reading = await ask("read", { text, theme }).catch((error) => {
      // A server that has gone says nothing about the text.
      const fault = error instanceof Unreachable ? null : { cause: error.message };
      return { text, fault, scene: null, isSeveral: false };
    });
    if (version === this.#version) this.#take(reading, false);
  }

  /**
   * @param {Reading} reading
   * @param {boolean} isFromTool
   */
  #take(reading, isFromTool) {
    const { scene } = reading;
    const isNew = scene !== null && (this.isLeft || puzzleOf(scene.level) !== puzzleOf(this.level));
    if (scene) [this.scene, this.isLeft] = [scene, false];
    this.reading = { ...reading, isFromTool };
    this.#tell("scene", isNew);
  }
}
