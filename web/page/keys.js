// Who gets a key: the control that has the focus, or the board.
//
// A text field keeps every key. Any other control keeps only the keys that work it, and only if it
// was reached by keyboard: after a click, the player's hands go back to the game.

import { part } from "./dom.js";

const PRESSING = [" ", "Enter"];
const SLIDING = /^(Arrow|Page|Home$|End$)/;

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
  if (CSS.supports("selector(:open)") && control.matches("select:open")) return true;
  if (isClicked(control)) return false;
  if (control.matches("select, [type=range]") && SLIDING.test(key)) return true;
  return control.matches("select, button, summary") && PRESSING.includes(key);
}

/**
 * Gives keys to a control of the page's own making.
 * @param {HTMLElement} control
 * @param {Record<string, () => unknown>} actions By the key's name, perhaps after "Alt+". A click
 * gives the keys that tilt back to the game, but no others.
 */
export function onKeys(control, actions) {
  control.addEventListener("keydown", (event) => {
    const action = actions[(event.altKey ? "Alt+" : "") + event.key];
    const isForGame = !event.altKey && /^(Arrow|Enter$| $)/.test(event.key) && isClicked(control);
    if (!action || event.ctrlKey || event.metaKey || isForGame) return;
    event.preventDefault();
    action();
  });
}

/**
 * The key's name, with a letter in lower case. Where a layout or an input method gives no Latin
 * letter, as the Korean one does not, it is the letter at that place on an American keyboard.
 * @param {KeyboardEvent} event
 */
export function keyOf({ key = "", code = "" }) {
  const isForeign =
    /^(Process|Unidentified|\p{Letter}|\p{Mark})$/u.test(key) && !/^[a-z]$/i.test(key);
  const name = isForeign ? code.replace(/^(Key|Digit)/, "") : key;
  return name.length === 1 ? name.toLowerCase() : name;
}

/**
 * What Ctrl-Z, Ctrl-Y and their relatives ask for.
 * @param {KeyboardEvent} event
 * @returns {"undo" | "redo" | null}
 */
export function undoOrRedo(event) {
  const [{ ctrlKey, metaKey, shiftKey, altKey }, key] = [event, keyOf(event)];
  if (altKey || !(ctrlKey || metaKey) || !/^[yz]$/.test(key)) return null;
  return shiftKey || key === "y" ? "redo" : "undo";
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
    const key = keyOf(event);
    const [control, way] = [document.activeElement ?? document.body, undoOrRedo(event)];
    if (key === "Tab") clicked = new WeakSet();
    if (event.defaultPrevented || event.altKey || document.querySelector("dialog[open]")) return;
    if (event.ctrlKey || event.metaKey) {
      if (isTextField(control) && !(way && control.matches("[data-typed=false]"))) return;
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
