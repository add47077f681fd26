// The level as text, with its fault marked in place.

/** @import { Fault } from "./api.js" */
/** @import { Workbench } from "./workbench.js" */
import { find, html, onClick, part, say, sentence } from "./dom.js";
import { undoOrRedo } from "./keys.js";
import { words } from "./messages.js";

/** Typing after a longer pause is a new step to undo. */
const PAUSE_MILLISECONDS = 1500;

/**
 * The lines above a fault, and its own line before it, at it and after it.
 * @param {string} text
 * @param {Fault} fault
 */
function split(text, { line = 1, column = 1 }) {
  const lines = text.split("\n");
  const index = Math.min(line, lines.length) - 1;
  const characters = [...lines[index]];
  return {
    above: lines
      .slice(0, index)
      .map((above) => `${above}\n`)
      .join(""),
    before: characters.slice(0, column - 1).join(""),
    at: characters[column - 1] ?? " ",
    below: lines
      .slice(index + 1)
      .map((below) => `\n${below}`)
      .join(""),
  };
}

/**
 * Gives the field another text, and keeps the caret or the selection at the characters that it was
 * at. The par is written whenever its search ends, so the user may be about to type.
 * @param {HTMLTextAreaElement} field
 * @param {string} text
 */
function rewrite(field, text) {
  const { value: old, selectionStart, selectionEnd, selectionDirection } = field;
  field.value = text;
  if (field !== document.activeElement) return;
  // How many characters stay as they were, at the start and at the end.
  let [head, tail] = [0, 0];
  const most = Math.min(old.length, text.length);
  while (head < most && old[head] === text[head]) head += 1;
  while (head + tail < most && old.at(-1 - tail) === text.at(-1 - tail)) tail += 1;
  const moved = (/** @type {number} */ index) =>
    index > 0 && index >= old.length - tail
      ? index + text.length - old.length
      : Math.min(index, head);
  field.setSelectionRange(moved(selectionStart), moved(selectionEnd), selectionDirection);
}

/** @param {Workbench} bench */
export function connectSource(bench) {
  const [field, underlay, message] = [
    find("text", HTMLTextAreaElement),
    part("underlay"),
    part("fault"),
  ];
  const align = () => underlay.scrollTo(field.scrollLeft, field.scrollTop);
  let typedAt = -Infinity;

  field.addEventListener("scroll", align);
  field.addEventListener("blur", () => {
    typedAt = -Infinity;
    bench.divide();
  });
  field.addEventListener("input", (event) => {
    const { inputType = "", data } = event instanceof InputEvent ? event : {};
    const isPaste = inputType.startsWith("insertFrom") || (data?.includes("\n") ?? false);
    bench.type(field.value, isPaste || event.timeStamp - typedAt > PAUSE_MILLISECONDS);
    typedAt = isPaste ? -Infinity : event.timeStamp;
    // A level that is being typed stays under the caret until the field is left.
    if (isPaste) bench.divide();
  });
  // The browser's own undo knows nothing of the tools' edits, so the field shares theirs.
  field.addEventListener("keydown", (event) => {
    const way = undoOrRedo(event);
    if (!way) return;
    event.preventDefault();
    bench.travel(way);
  });
  field.addEventListener("beforeinput", (event) => {
    if (!event.inputType.startsWith("history")) return;
    event.preventDefault();
    bench.travel(event.inputType === "historyUndo" ? "undo" : "redo");
  });
  bench.on("state", () => {
    if (field.value === bench.text) return;
    rewrite(field, bench.text);
    typedAt = -Infinity;
  });
  bench.on("scene", () => {
    const [fault, isStale] = [bench.reading?.fault ?? null, bench.isStale];
    const { line, column = 1, cause = "" } = fault ?? {};
    const placed = line && words("level.fault", { line: `${line}`, column: `${column}`, cause });
    field.setAttribute("aria-invalid", String(fault !== null));
    message.hidden = !fault;
    message.textContent = fault && (placed || sentence(cause));
    // On a small screen the text is far from the board, so the board tells of the fault too.
    part("board-fault").hidden = !fault || !isStale;
    say("board-cause", fault?.isMaze ? sentence(fault.cause) : (message.textContent ?? ""));
    part("gather-maze").hidden = !fault?.isMaze;
    underlay.replaceChildren();
    if (!fault?.line) return;
    const { above, before, at, below } = split(field.value, fault);
    underlay.append(above, html("span", {}, before, html("mark", {}, at)), below);
    align();
  });
  const goToFault = () => {
    if (!bench.reading?.fault) return;
    const { above, before, at } = split(field.value, bench.reading.fault);
    const start = above.length + before.length;
    field.setSelectionRange(start, start + at.length);
    field.focus();
    field.scrollTop = (underlay.querySelector("span")?.offsetTop ?? 0) - field.clientHeight / 2;
  };
  for (const id of ["fault", "show-fault"]) onClick(id, goToFault);
  onClick("gather-maze", () => bench.edit({ set: { key: "rules", value: "gather" } }));
}
