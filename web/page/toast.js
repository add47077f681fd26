// A message that shows for a few seconds, in a place where it covers no control.

import { isAbort, part, say, sentence } from "./dom.js";

const LEAST_MILLISECONDS = 6000;
const MILLISECONDS_PER_LETTER = 70;
/** The page may scroll or change under the message, so its place is checked this often. */
const CHECK_MILLISECONDS = 150;
const [MARGIN, STEP] = [6, 8];

let [timer, checker] = [0, 0];

/** Moves the message to the highest place where it covers the least, unless it covers nothing. */
function place() {
  const element = part("toast");
  const { left, right, top, height } = element.getBoundingClientRect();
  const controls = document.querySelectorAll("button, select, input, textarea, summary, #list");
  const boxes = Array.from(controls, (control) => control.getBoundingClientRect()).filter(
    (box) => box.right > left && box.left < right,
  );
  /** @param {number} y */
  const covered = (y) =>
    boxes.reduce((sum, box) => {
      const overlap = Math.min(box.bottom, y + height) - Math.max(box.top, y);
      // A corner of a large field matters less than the whole of a button.
      return sum + Math.max(0, overlap) / box.height;
    }, 0);
  if (covered(top) === 0 && top + height <= innerHeight) return;
  let best = MARGIN;
  for (let y = MARGIN; y + height + MARGIN <= innerHeight; y += STEP) {
    if (covered(y) < covered(best)) best = y;
  }
  element.style.top = `${best}px`;
}

/** @param {string} text */
export function toast(text) {
  say("toast", text);
  clearTimeout(timer);
  clearInterval(checker);
  if (!text) return;
  place();
  checker = window.setInterval(place, CHECK_MILLISECONDS);
  const milliseconds = Math.max(LEAST_MILLISECONDS, text.length * MILLISECONDS_PER_LETTER);
  timer = window.setTimeout(() => toast(""), milliseconds);
}

/** @param {unknown} error */
export const complain = (error) => isAbort(error) || toast(sentence(error));

/** Shows the errors that no other part of the page has handled. */
export function watchErrors() {
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    complain(event.reason);
  });
}
