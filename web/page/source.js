// The level as text, with its fault marked in place.

/** @import { Fault } from "./api.js" */
/** @import { Workbench } from "./workbench.js" */
import { find, html, onClick, part } from "./dom.js";

/** Typing after a longer pause is a new step for Undo and Back. */
const PAUSE_MILLISECONDS = 1500;

/**
 * The lines above a fault, and its own line before it, at it and after it.
 * @param {string} text
 * @param {Fault} fault
 */
function split(text, { line, column }) {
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
  field.addEventListener("blur", () => (typedAt = -Infinity));
  field.addEventListener("input", (event) => {
    const isPaste = event instanceof InputEvent && event.inputType === "insertFromPaste";
    bench.type(field.value, isPaste || event.timeStamp - typedAt > PAUSE_MILLISECONDS);
    typedAt = event.timeStamp;
  });
  bench.on("text", () => {
    if (field.value !== bench.text) field.value = bench.text;
  });
  bench.on("scene", () => {
    const { fault } = bench;
    field.setAttribute("aria-invalid", String(fault !== null));
    message.hidden = !fault;
    message.textContent = fault && `Line ${fault.line}, column ${fault.column}: ${fault.cause}`;
    underlay.replaceChildren();
    if (!fault) return;
    const { above, before, at, below } = split(field.value, fault);
    underlay.append(above, html("span", {}, before, html("mark", {}, at)), below);
    align();
  });
  onClick("fault", () => {
    if (!bench.fault) return;
    const { above, before, at } = split(field.value, bench.fault);
    const start = above.length + before.length;
    field.setSelectionRange(start, start + at.length);
    field.focus();
    field.scrollTop = (underlay.querySelector("span")?.offsetTop ?? 0) - field.clientHeight / 2;
  });
}
