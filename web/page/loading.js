// Levels that come in: chosen, dropped or pasted. The browser reads a file; the engine sees only
// its contents.

/** @import { Session } from "./session.js" */
/** @import { Workbench } from "./workbench.js" */
import { fragmentOf } from "./address.js";
import { levelsIn } from "./api.js";
import { find, onClick, part } from "./dom.js";
import { isTextField } from "./keys.js";
import { add, load } from "./packs.js";

/**
 * Whether a paste is a level to open, and not text for the field that has the focus.
 * @param {string} text
 * @param {Workbench} bench
 */
function isLevel(text, bench) {
  const [focused, source] = [document.activeElement, find("text", HTMLTextAreaElement)];
  if (focused !== source) return !isTextField(focused) || text.trim().includes("\n");
  // A level that is pasted over the whole of a built-in one is the user's own, and no edit of that.
  const isWhole = source.selectionEnd - source.selectionStart === source.value.length;
  return isWhole && bench.pack.source === "built-in";
}

/**
 * @param {Workbench} bench
 * @param {Session} session
 */
export function connectLoading(bench, session) {
  /**
   * @param {Blob} contents
   * @param {string} [name]
   */
  async function open(contents, name) {
    await bench.change(levelsIn(contents).then((levels) => load(levels, add, name)));
    if (bench.isStale) part("board-fault").scrollIntoView({ block: "nearest" });
  }

  const chooser = find("file", HTMLInputElement);
  onClick("open", () => chooser.click());
  chooser.addEventListener("change", async () => {
    const file = chooser.files?.[0];
    if (file) await open(file, file.name).finally(() => (chooser.value = ""));
  });
  /** @param {DragEvent} event */
  const hasFile = (event) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => hasFile(event) && event.preventDefault());
  addEventListener("drop", (event) => {
    if (!hasFile(event)) return;
    event.preventDefault();
    for (const file of event.dataTransfer?.files ?? []) open(file, file.name);
  });
  addEventListener("paste", async (event) => {
    const text = event.clipboardData?.getData("text") ?? "";
    const fragment = fragmentOf(text);
    if (!text.trim() || document.querySelector("dialog[open]")) return;
    if (!fragment && !isLevel(text, bench)) return;
    event.preventDefault();
    await (fragment ? session.openLink(fragment) : open(new Blob([text])));
  });
}
