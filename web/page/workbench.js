// What is being worked on: the packs, what the engine makes of the open level, and the steps to undo.

/** @import { Reading, Scene } from "./api.js" */
/** @import { Change, State } from "./packs.js" */
import { ask, levelsIn } from "./api.js";
import { Queue } from "./dom.js";
import { replace } from "./packs.js";
import { isHomework } from "./saved.js";
import { Unreachable, onServerBack } from "./server.js";

const MOST_UNDOS = 500;

/**
 * @typedef {object} Events
 * @property {boolean} state The packs or the open level have changed; true if that began a new step.
 * @property {boolean} scene The open level has been read; true if it is another game.
 * @property {null} mode
 */

/** A level without the lines that change nothing in its game. @param {string} level */
const gameOf = (level) => level.replace(/^(title|author|par): .*\n/gm, "");

export class Workbench {
  /** @type {State} */
  state = { packs: [], pack: 0, level: 0 };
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

  /** @type {{ before: State, after: State }[]} */
  #steps = [];
  /** How many of the steps are not undone. */
  #done = 0;
  /** Every change but typing waits its turn here, so that none overtakes an edit. */
  #queue = new Queue();
  /** Grows at each change but a tool's, so that replies to earlier requests can be ignored. */
  #version = 0;
  #events = new EventTarget();

  constructor() {
    onServerBack(() => this.pack && this.#queue.run(() => this.#read()));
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
  async setTheme(theme) {
    this.theme = theme;
    await this.#queue.run(async () => {
      if (!this.scene) return;
      this.scene = (await ask("read", { text: this.level, theme: this.theme })).scene;
      this.#tell("scene", false);
    });
  }

  /** Waits until every change that was asked for is made and read. */
  settled() {
    return this.#queue.run(() => {});
  }

  /**
   * Changes the packs, or opens another level.
   * @param {Change | Promise<Change>} change
   * @param {boolean} [isStep] Whether it can be undone apart from the change before.
   */
  change(change, isStep = true) {
    return this.#queue.run(async () => {
      const next = (await change)(this.state);
      if (next === this.state && this.reading) return;
      this.#record(next, isStep);
      await this.#open(next, isStep);
    });
  }

  /**
   * Takes the open level's new text at once, so that it is kept even if the engine never answers.
   * @param {string} text
   * @param {boolean} isStep
   */
  type(text, isStep) {
    const version = (this.#version += 1);
    this.#write([text], isStep);
    return this.#queue.run(async () => version === this.#version && this.#read());
  }

  /** If the open text holds several levels, gives each its own place in the pack. */
  divide() {
    return this.#queue.run(() => this.#divide());
  }

  async #divide() {
    if (!this.reading?.isSeveral) return;
    const version = this.#version;
    const levels = await levelsIn(new Blob([this.text]));
    if (version !== this.#version) return;
    this.#write(levels, false);
    await this.#read();
  }

  get canUndo() {
    return this.#done > 0;
  }

  get canRedo() {
    return this.#done < this.#steps.length;
  }

  undo() {
    return this.#queue.run(async () => {
      if (this.canUndo) await this.#open(this.#steps[(this.#done -= 1)].before, true);
    });
  }

  redo() {
    return this.#queue.run(async () => {
      if (this.canRedo) await this.#open(this.#steps[(this.#done += 1) - 1].after, true);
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
    return (edit) => {
      const number = (newest += 1);
      return this.#queue.run(async () => {
        if (number !== newest) return;
        await this.#divide();
        base ??= { text: this.text, version: this.#version };
        if (await this.#apply(edit, base, isStep)) isStep = false;
      });
    };
  }

  /** @param {object | string} edit */
  edit(edit) {
    return this.stroke()(edit);
  }

  /** Adds an edit to the last step, unless the text is no longer the one last read. @param {object} edit */
  amend(edit) {
    const base = { text: this.reading?.text ?? "", version: this.#version };
    return this.#queue.run(() => base.text === this.text && this.#apply(edit, base, false));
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
    const reading = await ask("read", { text, theme: this.theme, edit });
    if (version !== this.#version) return false;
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
    this.#record(next, isStep);
    this.state = next;
    this.#tell("state", isStep);
  }

  /**
   * Going to another level is no step to undo.
   * @param {State} after
   * @param {boolean} isStep
   */
  #record(after, isStep) {
    if (after.packs === this.state.packs) return;
    this.#steps.length = this.#done;
    const before = isStep ? this.state : this.#steps.pop()?.before;
    if (before) this.#steps.push({ before, after });
    if (this.#steps.length > MOST_UNDOS) this.#steps.shift();
    this.#done = this.#steps.length;
  }

  /**
   * @param {State} state
   * @param {boolean} isStep
   */
  #open(state, isStep) {
    this.#version += 1;
    [this.state, this.isLeft] = [state, true];
    this.#tell("state", isStep);
    return this.#read();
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
    const isNew = scene !== null && (this.isLeft || gameOf(scene.level) !== gameOf(this.level));
    if (scene) [this.scene, this.isLeft] = [scene, false];
    this.reading = { ...reading, isFromTool };
    this.#tell("scene", isNew);
  }
}
