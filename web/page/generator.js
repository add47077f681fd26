// The dialog that asks for new levels of a chosen length.

/** @import { Workbench } from "./workbench.js" */
import { Latest, batchesOf, search } from "./api.js";
import { find, isAbort, onClick, part, say, sentence } from "./dom.js";
import { words } from "./messages.js";
import { add, targetOf } from "./packs.js";
import { toast } from "./toast.js";

/**
 * @param {Workbench} bench
 * @param {string[]} templates
 */
export function connectGenerator(bench, templates) {
  const [dialog, menu] = [
    find("generator", HTMLDialogElement),
    find("template", HTMLSelectElement),
  ];
  const searches = new Latest();
  /** @param {string} id */
  const field = (id) => find(id, HTMLInputElement);
  menu.prepend(...templates.map((name) => new Option(name)));
  menu.selectedIndex = Math.max(0, templates.indexOf("thinkfun"));

  onClick("open-generator", () => {
    say("generating", "");
    dialog.showModal();
  });
  dialog.addEventListener("close", () => searches.renew());
  field("shortest").addEventListener("input", () => {
    if (field("shortest").valueAsNumber > field("longest").valueAsNumber) {
      field("longest").value = field("shortest").value;
    }
  });
  part("wish").addEventListener("submit", async (event) => {
    event.preventDefault();
    say("generating", words("search.waiting"), "muted");
    const pack = bench.state.packs[targetOf(bench.state)];
    const wish = {
      // Of a pack that is too large to send, the newest levels.
      known: batchesOf(pack?.levels.toReversed() ?? [])[0],
      ...(menu.value ? { template: menu.value } : { text: bench.level }),
      kit: field("kit").value,
      uses: field("uses").value,
      shortest: field("shortest").valueAsNumber,
      longest: field("longest").valueAsNumber,
      count: field("count").valueAsNumber,
      unique: field("unique").checked,
      tight: field("tight").checked,
      curve: field("curve").checked,
      seed: crypto.getRandomValues(new Uint32Array(1))[0],
    };
    try {
      const { levels, stop, warnings } = await search("generate", wish, searches.renew());
      dialog.close();
      await bench.change(add(levels));
      const remarks = [];
      if (levels.length < wish.count) {
        const cause = stop ?? words("generate.no-more");
        remarks.push(words("generate.too-few", { found: levels.length, count: wish.count, cause }));
      }
      remarks.push(...warnings.map(sentence));
      toast(remarks.join(" "));
    } catch (error) {
      if (!isAbort(error)) say("generating", sentence(error), "bad");
    }
  });
}
