// The level being worked on: its text, what the engine makes of it, and the edits to undo.

/** @import { Fault, Listed, Reading, Scene } from "./api.js" */
import { ask } from "./api.js";
import { Queue } from "./dom.js";
import { isHomework } from "./saved.js";

const MOST_UNDOS = 500;

/**
 * @typedef {object} Events
 * @property {boolean} text The text has changed; true if that began a new step.
 * @property {boolean} scene The text has been read; true if it gave another level.
 * @property {null} mode
 */

export class Workbench {
  text = "";
  theme = "light";
  /** @type {"play" | "edit"} */
  mode = "play";
  /** The last level that could be read. It stays while the text has a fault. @type {Scene | null} */
  scene = null;
  /** That level as the engine writes it. */
  level = "";
  /** Whether the text no longer gives that level. */
  isStale = false;
  /** Whether the last change came from a tool, and not from typing or loading. */
  isFromTool = false;
  /** Whether the level has been painted or typed in since it was loaded. */
  isEdited = false;
  /** @type {Fault | null} */
  fault = null;
  /** @type {Listed[]} */
  pack = [];
  isPackCut = false;

  /** @type {string[]} */
  #undos = [];
  /** @type {string[]} */
  #redos = [];
  #queue = new Queue();
  /** Grows at each change, so that replies to earlier requests can be ignored. */
  #version = 0;
  #events = new EventTarget();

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
  async setTheme(theme) {
    this.theme = theme;
    if (this.scene) await this.#queue.run(() => this.#redraw());
  }

  async #redraw() {
    this.scene = (await ask("read", { text: this.level, theme: this.theme })).scene;
    this.#tell("scene", false);
  }

  /**
   * Loads a level or a pack.
   * @param {string} text
   * @param {boolean} [isStep] Whether it can be undone apart from the change before.
   */
  setText(text, isStep = true) {
    this.isEdited = false;
    this.#record(text, isStep);
    return this.#read();
  }

  /**
   * @param {string} text
   * @param {boolean} isStep
   */
  type(text, isStep) {
    this.isEdited = true;
    this.#record(text, isStep);
    return this.#read();
  }

  get canUndo() {
    return this.#undos.length > 0;
  }

  get canRedo() {
    return this.#redos.length > 0;
  }

  undo() {
    return this.#travel(this.#undos, this.#redos);
  }

  redo() {
    return this.#travel(this.#redos, this.#undos);
  }

  /**
   * @param {string[]} from
   * @param {string[]} to
   */
  async #travel(from, to) {
    await this.#queue.run(() => {});
    const text = from.pop();
    if (text === undefined) return;
    to.push(this.text);
    this.text = text;
    this.#tell("text", true);
    await this.#read();
  }

  /**
   * Begins a step made of edits, such as the stroke of a brush as it grows. Each edit replaces the
   * one before, so those that the engine has no time for are skipped.
   * @param {boolean} [isStep]
   * @returns {(edit: object | string) => Promise<void>}
   */
  stroke(isStep = true) {
    const version = this.#version;
    /** @type {string | undefined} */
    let base;
    let newest = 0;
    return (edit) => {
      const number = (newest += 1);
      return this.#queue.run(async () => {
        if (number !== newest || version !== this.#version) return;
        base ??= this.text;
        /** @type {Reading} */
        const reading = await ask("read", { text: base, theme: this.theme, edit });
        if (version !== this.#version) return;
        this.isEdited = true;
        if (this.#record(reading.text, isStep)) isStep = false;
        this.#take(reading, true);
      });
    };
  }

  /** @param {object | string} edit */
  edit(edit) {
    return this.stroke()(edit);
  }

  /**
   * @param {string} text
   * @param {boolean} isStep
   */
  #record(text, isStep) {
    if (text === this.text) return false;
    if (isStep) this.#undos.push(this.text);
    if (this.#undos.length > MOST_UNDOS) this.#undos.shift();
    this.#redos.length = 0;
    this.text = text;
    this.#tell("text", isStep);
    return true;
  }

  #read() {
    const version = (this.#version += 1);
    return this.#queue.run(async () => {
      if (version !== this.#version) return;
      const { text, theme } = this;
      /** @type {Reading} */
      const reading = await ask("read", { text, theme }).catch((error) => {
        const fault = { line: 1, column: 1, cause: error.message };
        return { text, fault, scene: null, pack: [], isCut: false };
      });
      if (version === this.#version) this.#take(reading, false);
    });
  }

  /**
   * @param {Reading} reading
   * @param {boolean} isFromTool
   */
  #take({ scene, fault, pack, isCut }, isFromTool) {
    const level = scene ? (scene.sketch ?? pack[0]).text : this.level;
    const isNew = level !== this.level;
    this.scene = scene ?? this.scene;
    Object.assign(this, { level, fault, pack, isFromTool, isPackCut: isCut, isStale: !scene });
    this.#tell("scene", isNew);
  }
}
