// Editing on the board, by pointer or by keyboard.

/** @import { Pair } from "./api.js" */
/** @import { Board } from "./board.js" */
/** @import { Workbench } from "./workbench.js" */
import { ARROWS } from "./board.js";
import { MOVES, ask } from "./api.js";
import { Brushes } from "./brushes.js";
import { enable, find, onClick, part, say } from "./dom.js";
import { Field } from "./fields.js";
import { words } from "./messages.js";
import { complain } from "./toast.js";

/** The change of row and column for each of MOVES. */
const OFFSETS = [
  [-1, 0],
  [1, 0],
  [0, -1],
  [0, 1],
];

/** @type {(value: number, count: number) => number} */
const clamped = (value, count) => Math.max(0, Math.min(count - 1, Math.floor(value)));

export class Painter {
  #bench;
  #board;
  #brushes;
  /** @type {Pair} */
  #cursor = [0, 0];
  /** The cell whose contents the keyboard has picked up. @type {Pair | null} */
  #carried = null;
  /** Takes the pointer's next place, while a button is down. @type {((place: Pair) => void) | null} */
  #drag = null;
  /** @type {{ send: (edit: object) => Promise<void>, size: object } | null} */
  #resizing = null;

  /**
   * @param {Workbench} bench
   * @param {Board} board
   */
  constructor(bench, board) {
    this.#bench = bench;
    this.#board = board;
    this.#brushes = new Brushes(bench);
    this.#followPointer();
    for (const edit of ["turn", "mirror", "swarm", "invert"]) onClick(edit, () => bench.edit(edit));
    onClick("undo-edit", () => bench.travel("undo"));
    onClick("redo-edit", () => bench.travel("redo"));
    for (const side of /** @type {const} */ (["width", "height"])) {
      const input = find(side, HTMLInputElement);
      const resize = async () =>
        input.value && input.reportValidity() && this.#resize({ [side]: input.valueAsNumber });
      const field = new Field(input, resize, complain);
      bench.on("scene", () => field.show(String(bench.scene?.[side] ?? "")));
    }
    bench.on("mode", () => (part("notes").style.height = ""));
    bench.on("state", () => {
      enable("undo-edit", bench.can("undo"));
      enable("redo-edit", bench.can("redo"));
    });
    bench.on("scene", () => (this.#cursor = this.#cellAt(this.#cursor)));
    part("board-area").addEventListener(
      "focus",
      () => part("board-area").matches(":focus-visible") && this.#showCursor(),
    );
  }

  /**
   * Changes of size in a row are one stroke. Each starts from the board as it was before the first,
   * so what a smaller size has cut off comes back with a larger one.
   * @param {{ width?: number, height?: number }} size
   */
  #resize(size) {
    const last = this.#resizing?.send === this.#bench.lastStroke ? this.#resizing : null;
    const send = last?.send ?? this.#bench.stroke();
    const asked = { ...last?.size, ...size };
    this.#resizing = { send, size: asked };
    return send({ resize: asked }).catch((error) => {
      // A size that was refused must not be asked for again with the other side.
      this.#resizing = { send, size: last?.size ?? {} };
      throw error;
    });
  }

  /** The rows and the columns. */
  get #size() {
    return [this.#bench.scene?.height ?? 1, this.#bench.scene?.width ?? 1];
  }

  /**
   * @param {Pair} place
   * @returns {Pair}
   */
  #cellAt([row, column]) {
    return [clamped(row, this.#size[0]), clamped(column, this.#size[1])];
  }

  /**
   * The side of a cell that is nearest to a place.
   * @param {Pair} place
   * @returns {[Pair, number]}
   */
  #sideAt(place) {
    const cell = this.#cellAt(place);
    const [down, right] = [place[0] - cell[0], place[1] - cell[1]];
    const gaps = [down, 1 - down, right, 1 - right];
    return [cell, gaps.indexOf(Math.min(...gaps))];
  }

  /** @param {Pair} place */
  #isOnBoard(place) {
    return place.every((value, axis) => value > -0.4 && value < this.#size[axis] + 0.4);
  }

  #followPointer() {
    const board = this.#board;
    board.element.addEventListener("pointerdown", (event) => {
      const place = board.locate(event);
      if (this.#bench.mode !== "edit" || !event.isPrimary || !this.#isOnBoard(place)) return;
      board.element.setPointerCapture(event.pointerId);
      // A new tile gets a note, which must not push the board from under the pointer.
      part("notes").style.height = getComputedStyle(part("notes")).height;
      this.#drag = this.#beginStroke(place, event.button === 2);
      this.#drag(place);
    });
    board.element.addEventListener("pointermove", (event) => {
      if (this.#bench.mode !== "edit" || !event.isPrimary) return;
      const place = board.locate(event);
      this.#drag?.(place);
      const [cell, side] = this.#sideAt(place);
      const outline = { cell, side: this.#brushes.kind === "fence" ? side : undefined };
      board.outline("cursor", this.#isOnBoard(place) ? [{ kind: "wall", ...outline }] : []);
    });
    board.element.addEventListener("lostpointercapture", () => (this.#drag = null));
    board.element.addEventListener("pointerleave", () => {
      board.outline("cursor", []);
      part("notes").style.height = "";
    });
    board.element.addEventListener("contextmenu", (event) => {
      if (this.#bench.mode === "edit") event.preventDefault();
    });
  }

  /**
   * @param {Pair} start
   * @param {boolean} erase
   * @returns {(place: Pair) => void}
   */
  #beginStroke(start, erase) {
    const [send, { kind, variant }, first] = [
      this.#bench.stroke(),
      this.#brushes,
      this.#cellAt(start),
    ];
    const paint = erase ? { brush: "floor" } : { brush: kind, variant };
    /** @type {Map<string, Pair>} */
    const cells = new Map();
    let [last, sent] = [start, ""];
    this.#cursor = first;
    /** @param {Pair} place */
    const editAt = (place) => {
      if (kind === "fence") return { fence: { sides: this.#fence(start, place), erase } };
      if (kind === "carry" && !erase) return { carry: { from: first, to: this.#cellAt(place) } };
      if (kind === "portal" && !erase) {
        return { paint: { ...paint, cells: [first, this.#cellAt(place)] } };
      }
      // A fast pointer skips cells, so those in between are filled in.
      const steps = Math.ceil(2 * Math.hypot(place[0] - last[0], place[1] - last[1])) + 1;
      for (let step = 1; step <= steps; step += 1) {
        const [row, column] = last.map(
          (from, axis) => from + ((place[axis] - from) * step) / steps,
        );
        const cell = this.#cellAt([row, column]);
        if (this.#isOnBoard([row, column])) cells.set(String(cell), cell);
      }
      last = place;
      return { paint: { ...paint, cells: [...cells.values()] } };
    };
    return (place) => {
      const edit = editAt(place);
      if (sent !== (sent = JSON.stringify(edit))) send(edit);
    };
  }

  /**
   * A straight run of thin walls, from the side nearest to `start` as far along as `end`.
   * @param {Pair} start
   * @param {Pair} end
   */
  #fence(start, end) {
    const [cell, side] = this.#sideAt(start);
    const axis = side < 2 ? 1 : 0;
    const length = this.#cellAt(end)[axis] - cell[axis];
    return Array.from({ length: Math.abs(length) + 1 }, (_, step) => [
      cell.with(axis, cell[axis] + step * Math.sign(length)),
      side,
    ]);
  }

  /**
   * Returns whether the key was handled.
   * @param {string} key
   * @param {boolean} isShifted
   */
  press(key, isShifted) {
    const [bench, cell, side] = [this.#bench, this.#cursor, MOVES.indexOf(ARROWS[key])];
    const paints = (side >= 0 && isShifted) || [" ", "Enter", "Delete", "Backspace"].includes(key);
    if (paints && document.activeElement?.closest("header, .card:not(#stage)")) {
      // The user is at another part of the page, and does not see which cell would change.
      part("board-area").focus();
      this.#showCursor();
    } else if (side >= 0 && isShifted) {
      this.#apply({ fence: { sides: [[cell, side]], erase: false } });
    } else if (side >= 0) {
      part("board-area").focus({ preventScroll: true });
      this.#cursor = this.#cellAt([cell[0] + OFFSETS[side][0], cell[1] + OFFSETS[side][1]]);
      this.#showCursor();
    } else if (key === " " || key === "Enter") {
      this.#useTool();
    } else if (key === "Delete" || key === "Backspace") {
      this.#apply({ paint: { brush: "floor", cells: [cell] } });
    } else if (key === "u" || key === "z") {
      bench.travel("undo");
    } else if (key === "y") {
      bench.travel("redo");
    } else {
      return this.#brushes.press(key);
    }
    return true;
  }

  #useTool() {
    const [{ kind, variant }, cell, from] = [this.#brushes, this.#cursor, this.#carried];
    this.#carried = kind === "carry" && !from ? cell : null;
    if (kind === "fence") say("tool-help", words("use.fence-by-keys"), "muted");
    else if (kind !== "carry") this.#apply({ paint: { brush: kind, variant, cells: [cell] } });
    else if (from) this.#apply({ carry: { from, to: cell } });
    else say("tool-help", words("use.carry-by-keys"), "muted");
  }

  /** @param {object} edit */
  async #apply(edit) {
    await this.#bench.edit(edit);
    this.#showCursor();
  }

  async #showCursor() {
    if (this.#bench.mode !== "edit" || !this.#bench.scene) return;
    const [row, column] = this.#cursor;
    const cells = this.#carried ? [this.#carried, this.#cursor] : [this.#cursor];
    this.#board.outline(
      "cursor",
      cells.map((one) => ({ kind: "wall", cell: one })),
    );
    const cell = this.#cursor;
    const { name } = await ask("cell", { text: this.#bench.level, cell });
    if (String(cell) !== String(this.#cursor)) return;
    say("spoken", words("spoken.cursor", { row: row + 1, column: column + 1, name }));
  }
}
