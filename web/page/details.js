// The open pack as a file: its name and heading, whether it is saved, and saving and closing it.

/** @import { Change } from "./packs.js" */
/** @import { Workbench } from "./workbench.js" */
import { choose } from "./choice.js";
import { find, onClick, part, say } from "./dom.js";
import { Field } from "./fields.js";
import { savePack } from "./files.js";
import { words } from "./messages.js";
import { close, isEdited, isUnsaved, labelsOf, nameOf, originalOf, set } from "./packs.js";
import { complain, toast } from "./toast.js";

/** Any line that is no comment is made one, so that the heading can never spoil a level. @param {string} typed */
function asHeading(typed) {
  const lines = typed.trimEnd().split("\n");
  const comments = lines.map((line) => (/^\s*(;|$|---\s*$)/.test(line) ? line : `; ${line}`));
  return typed.trim() ? `${comments.join("\n")}\n\n` : "";
}

/** Closes or reverts the open pack, but asks first if that drops unsaved work. @param {Workbench} bench */
export async function closePack(bench) {
  const { state, pack } = await bench.inTurn(() => ({ state: bench.state, pack: bench.pack }));
  if (isUnsaved(pack)) {
    const question = words("pack.unsaved-question", { name: labelsOf(state)[state.pack] });
    const drop = originalOf(state) ? "pack.revert-anyway" : "pack.close-anyway";
    const answer = await choose(question, [drop, "pack.save-first"]);
    if (!answer) return;
    if (answer !== drop) toast(await savePack(bench));
  }
  // Another tab may have closed it meanwhile.
  await bench.change((now) => (now.packs[now.pack].id === pack.id ? close(now) : now));
}

/** @param {Workbench} bench */
export function connectDetails(bench) {
  /** @type {(id: string, change: (typed: string) => Change) => Field} */
  const field = (id, change) => {
    const element = id === "heading" ? find(id, HTMLTextAreaElement) : find(id, HTMLInputElement);
    return new Field(element, (typed) => bench.change(change(typed)), complain);
  };
  const name = field("pack-name", (typed) => set({ name: typed.trim() }));
  const heading = field("heading", (typed) => set({ heading: asHeading(typed) }));
  part("pack-details").addEventListener("submit", (event) => event.preventDefault());
  onClick("save-pack", async () => toast(await savePack(bench)));
  onClick("close-pack", () => closePack(bench));
  bench.on("state", () => {
    const { state, pack } = bench;
    say("pack-heading", labelsOf(state)[state.pack]);
    say("close-pack", words(originalOf(state) ? "pack.revert" : "pack.close"));
    part("close-pack").hidden = originalOf(state) !== undefined && !isEdited(state);
    part("unsaved").hidden = !isUnsaved(pack);
    name.show(nameOf(pack));
    heading.show(pack.heading.trimEnd());
    say("details-summary", words(pack.heading ? "pack.details-with-heading" : "pack.details"));
  });
}
