// Who gets a key: the control that has the focus, or the board.
//
// A text field keeps every key. Any other control keeps only the keys that work it, and only if it
// was reached by keyboard: after a click, the player's hands go back to the game.

import { part } from "./dom.js";

const PRESSING = [" ", "Enter"];
const SLIDING = ["ArrowLeft", "ArrowRight", "Home", "End", "PageUp", "PageDown"];
const PICKING = [...PRESSING, ...SLIDING, "ArrowUp", "ArrowDown"];

/** The controls, and the groups of them, that were clicked since Tab was last pressed. */
let clicked = new WeakSet();

/** @param {Element} control */
const isClicked = (control) => clicked.has(control.closest("[role=group]") ?? control);

/** @param {Element | null} element */
export const isTextField = (element) =>
  element?.matches("textarea, input:not([type=range], [type=checkbox], [type=file])") ?? false;

export const focusBoard = () => part("board-area").focus({ preventScroll: true });

/**
 * @param {Element} control
 * @param {string} key
 */
function keeps(control, key) {
  if (isTextField(control)) return key !== "Escape";
  if (control.matches("[type=range]")) return SLIDING.includes(key);
  if (CSS.supports("selector(:open)") && control.matches("select:open")) return true;
  if (isClicked(control)) return false;
  if (control.matches("select")) return PICKING.includes(key);
  return control.matches("button, summary") && PRESSING.includes(key);
}

/**
 * Gives keys to a control of the page's own making.
 * @param {HTMLElement} control
 * @param {Record<string, () => unknown>} actions By the key's name, perhaps after "Alt+".
 */
export function onKeys(control, actions) {
  control.addEventListener("keydown", (event) => {
    const action = actions[(event.altKey ? "Alt+" : "") + event.key];
    if (!action || event.ctrlKey || event.metaKey || (isClicked(control) && !event.altKey)) return;
    event.preventDefault();
    action();
  });
}

/**
 * What Ctrl-Z, Ctrl-Y and their relatives ask for.
 * @param {KeyboardEvent} event
 * @returns {"undo" | "redo" | null}
 */
export function undoOrRedo({ key, ctrlKey, metaKey, shiftKey, altKey }) {
  if (altKey || !(ctrlKey || metaKey) || !/^[yz]$/i.test(key)) return null;
  return shiftKey || /y/i.test(key) ? "redo" : "undo";
}

/**
 * @param {(key: string, isShifted: boolean) => boolean} press Returns whether the key means anything.
 * @param {(way: "undo" | "redo") => unknown} travel
 */
export function connectKeys(press, travel) {
  addEventListener("pointerdown", ({ target }) => {
    if (!(target instanceof Element)) return;
    const control =
      target.closest("[role=group]") ??
      target.closest("label")?.control ??
      target.closest("button, select, input, summary, [tabindex]");
    if (control) clicked.add(control);
  });
  addEventListener("keydown", (event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const [control, way] = [document.activeElement ?? document.body, undoOrRedo(event)];
    if (key === "Tab") clicked = new WeakSet();
    if (event.defaultPrevented || event.altKey || document.querySelector("dialog[open]")) return;
    if (event.ctrlKey || event.metaKey) {
      if (isTextField(control)) return;
      // Browsers send no paste while some controls have the focus.
      if (key === "v") focusBoard();
      if (!way) return;
      travel(way);
    } else if (keeps(control, key)) {
      return;
    } else if (key === "Escape") {
      part("board-area").focus();
    } else {
      if (!press(key, event.shiftKey)) return;
      if (isClicked(control)) focusBoard();
    }
    event.preventDefault();
  });
}
