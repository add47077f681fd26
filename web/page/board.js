// The board on the page: shows and animates what the engine has drawn.

/** @import { Frame, Motion, Move, Pair, Part, Pose, Scene } from "./api.js" */
import { find, part, svg } from "./dom.js";

/** The curve of y = x²: pieces accelerate. */
const ACCELERATING = "cubic-bezier(.33, 0, .67, .33)";
const LARGEST_CELL_PIXELS = 104;
const NUDGES = { U: "0 -7px", D: "0 7px", L: "-7px 0", R: "7px 0" };
const NUDGE_MILLISECONDS = 200;

/** @type {Record<string, Move>} */
export const ARROWS = { ArrowUp: "U", ArrowDown: "D", ArrowLeft: "L", ArrowRight: "R" };
/** @type {Record<string, Move>} */
export const TILT_KEYS = { ...ARROWS, w: "U", s: "D", a: "L", d: "R" };
const SWIPE_PIXELS = 24;

export const isCalm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** Follows the four arrow buttons. @param {(move: Move) => unknown} listener */
export function onPad(listener) {
  for (const button of part("pad").querySelectorAll("button")) {
    button.addEventListener("click", () => listener(/** @type {Move} */ (button.dataset.move)));
  }
}

export class Board {
  element = find("board", SVGSVGElement);
  #position = find("position", SVGGElement);
  #shape = { width: 1, height: 1, cell: 1, margin: 0 };
  #showing = 0;

  /** @param {Scene} scene */
  setScene(scene) {
    const { width, height, cell, margin } = (this.#shape = scene);
    const size = [width * cell + 2 * margin, height * cell + 2 * margin];
    for (const view of document.querySelectorAll("#board, #inset")) {
      view.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
    }
    this.element.style.maxWidth = `${(size[0] * LARGEST_CELL_PIXELS) / cell}px`;
    part("board-area").style.setProperty("--shape", size.join(" / "));
    // The engine draws all markup, and puts no user's text in it.
    find("ground", SVGGElement).innerHTML = scene.definitions + scene.ground;
  }

  /** @param {Frame | null | undefined} frame With none, the board stays empty until one comes. */
  show(frame) {
    this.#showing += 1;
    this.#position.innerHTML = frame?.markup ?? "";
  }

  /** Shows that a tilt was made, though no piece moves. @param {Move} move */
  nudge(move) {
    if (isCalm()) return;
    const translate = ["0 0", NUDGES[move], "0 0"];
    this.element.animate({ translate }, { duration: NUDGE_MILLISECONDS, easing: "ease-out" });
  }

  /**
   * Plays the move between two frames, forwards or backwards. Anything newer cuts it short.
   * @param {Frame} earlier
   * @param {Frame} later
   * @param {boolean} isBackwards
   */
  async glide(earlier, later, isBackwards) {
    if (later.motion && !isCalm()) {
      this.show(earlier);
      const showing = this.#showing;
      await this.#animate(later.motion, isBackwards);
      if (showing !== this.#showing) return;
    }
    this.show(isBackwards ? earlier : later);
  }

  /**
   * @param {Motion} motion
   * @param {boolean} isBackwards
   */
  #animate({ seconds, isSteady, glides, changes }, isBackwards) {
    const [items, pieces] = this.#position.children;
    const total = Math.max(0.01, seconds);
    /** @type {KeyframeAnimationOptions} */
    const timing = {
      duration: total * (isBackwards ? 500 : 1000),
      direction: isBackwards ? "reverse" : "normal",
      fill: "both",
    };
    /** @param {number} time */
    const offsetOf = (time) => Math.min(1, time / total);
    /** @type {(pose: Pose) => Keyframe} */
    const keyframe = ({ seconds: time, place: [x, y], size }) => ({
      offset: offsetOf(time),
      transform: `translate(${x}px, ${y}px) scale(${size})`,
      easing: isSteady ? "linear" : ACCELERATING,
    });
    for (const { item, seconds: time } of changes) {
      const offset = offsetOf(time);
      const comes = typeof item === "string";
      if (comes) items.insertAdjacentHTML("beforeend", item);
      items.children[comes ? items.children.length - 1 : item].animate(
        { opacity: comes ? [0, 0, 1, 1] : [1, 1, 0, 0], offset: [0, offset, offset, 1] },
        timing,
      );
    }
    const animations = glides.map((poses, index) => {
      const rest = { ...poses[poses.length - 1], seconds: total };
      return pieces.children[index].animate([...poses, rest].map(keyframe), timing);
    });
    return Promise.allSettled(animations.map((animation) => animation.finished));
  }

  /** @param {(move: Move) => unknown} listener */
  onSwipe(listener) {
    const board = this.element;
    /** @type {PointerEvent | null} */
    let start = null;
    board.addEventListener("pointerdown", (event) => {
      start = event;
      board.setPointerCapture(event.pointerId);
    });
    board.addEventListener("lostpointercapture", () => (start = null));
    board.addEventListener("pointermove", (event) => {
      if (event.pointerId !== start?.pointerId) return;
      const [right, down] = [event.clientX - start.clientX, event.clientY - start.clientY];
      if (Math.hypot(right, down) < SWIPE_PIXELS) return;
      start = null;
      if (Math.abs(right) > Math.abs(down)) listener(right > 0 ? "R" : "L");
      else listener(down > 0 ? "D" : "U");
    });
  }

  /**
   * Where a pointer is, as a row and a column with their fractions.
   * @param {MouseEvent} event
   * @returns {Pair}
   */
  locate(event) {
    const inverse = this.element.getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(inverse);
    const { cell, margin } = this.#shape;
    return [(y - margin) / cell, (x - margin) / cell];
  }

  /**
   * Outlines cells and sides of cells.
   * @param {"idle-parts" | "blame" | "cursor"} layer
   * @param {Part[]} parts
   */
  outline(layer, parts) {
    const { cell: size, margin } = this.#shape;
    // In a large maze, a ring of one cell could not be found.
    const cells = layer === "blame" ? Math.max(this.#shape.width, this.#shape.height) / 30 : 0;
    const inset = layer === "idle-parts" ? 9 : 1;
    const shapes = parts.map(({ kind, cell: [row, column], side }) => {
      const [x, y] = [margin + column * size, margin + row * size];
      if (side !== undefined) {
        const start = `M${x + (side === 3 ? size : 0)} ${y + (side === 1 ? size : 0)}`;
        return svg("path", { d: `${start}${side < 2 ? "h" : "v"}${size}` });
      }
      if (kind === "piece" || kind === "fault")
        return svg("circle", {
          class: kind,
          cx: x + size / 2,
          cy: y + size / 2,
          r: size * Math.max(0.46, cells),
        });
      const [width, height] = [size - 2 * inset, size - 2 * inset];
      return svg("rect", { x: x + inset, y: y + inset, width, height, rx: 6 });
    });
    find(layer, SVGGElement).replaceChildren(...shapes);
  }
}
