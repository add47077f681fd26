// Explains the board: the goal, a sentence for each kind of tile, and the cell that is pointed at.

/** @import { Pair } from "./api.js" */
/** @import { Board } from "./board.js" */
/** @import { Game } from "./game.js" */
/** @import { Workbench } from "./workbench.js" */
import { ask } from "./api.js";
import { html, part, say, sentence, sleep, sprite } from "./dom.js";

/** A pointer that only passes over a cell is told nothing. */
const HOVER_MILLISECONDS = 300;
const TAP_PIXELS = 10;

export class Legend {
  #bench;
  #board;
  #game;
  #tip = part("tip");
  /** The cell that is explained, or is about to be. @type {Pair | null} */
  #cell = null;

  /**
   * @param {Workbench} bench
   * @param {Board} board
   * @param {Game} game
   */
  constructor(bench, board, game) {
    this.#bench = bench;
    this.#board = board;
    this.#game = game;
    bench.on("scene", () => this.#draw());
    game.onChange(() => this.#hide());
    let [x, y] = [0, 0];
    const { element } = board;
    element.addEventListener("pointerdown", (event) => ([x, y] = [event.clientX, event.clientY]));
    element.addEventListener("pointerup", (event) => {
      if (Math.hypot(event.clientX - x, event.clientY - y) < TAP_PIXELS) this.#explain(event, true);
    });
    element.addEventListener("pointermove", (event) => {
      if (event.pointerType === "mouse" && !event.buttons) this.#explain(event, false);
    });
    element.addEventListener("pointerleave", (event) => {
      if (event.pointerType === "mouse") this.#hide();
    });
    addEventListener("pointerdown", () => this.#hide());
    addEventListener("keydown", () => this.#hide());
  }

  #draw() {
    const { scene, isLeft } = this.#bench;
    const shown = isLeft ? null : scene;
    say("goal", shown?.goal ?? "");
    // A span keeps each picture on one line with the start of its sentence.
    const notes = shown?.notes.map(({ icon, text }) => {
      const [first, rest] = [text.split(" ")[0], text.slice(text.indexOf(" "))];
      return [html("span", {}, ...(icon ? [sprite(icon)] : []), first), `${rest} `];
    });
    part("notes").replaceChildren(...(notes ?? []).flat());
  }

  #hide() {
    [this.#cell, this.#tip.hidden] = [null, true];
  }

  /**
   * @param {PointerEvent} event
   * @param {boolean} isTap Otherwise the pointer hovers, and bare floor is not worth a word.
   */
  async #explain(event, isTap) {
    const { scene, mode, isStale, level: text } = this.#bench;
    const cell = /** @type {Pair} */ (this.#board.locate(event).map(Math.floor));
    if (String(cell) === String(this.#cell)) return;
    this.#hide();
    const isInside = scene && cell[0] < scene.height && cell[1] < scene.width;
    if (!isInside || Math.min(...cell) < 0 || mode !== "play" || isStale) return;
    this.#cell = cell;
    if (!isTap) await sleep(HOVER_MILLISECONDS);
    if (this.#cell !== cell) return;
    const { name, meaning } = await ask("cell", { text, cell, moves: this.#game.onBoard });
    if (this.#cell !== cell || !(meaning || isTap)) return;
    const [tip, area] = [this.#tip, part("board-area").getBoundingClientRect()];
    tip.replaceChildren(html("b", {}, sentence(name)), meaning ? ` ${meaning}` : "");
    [tip.hidden, tip.style.left] = [false, "0"];
    // It stands above the pointer, where no finger covers it.
    const left = event.clientX - area.left - tip.offsetWidth / 2;
    tip.style.left = `${Math.max(0, Math.min(left, area.width - tip.offsetWidth))}px`;
    tip.style.top = `${event.clientY - area.top - tip.offsetHeight - 24}px`;
  }
}
