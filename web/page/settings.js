// The form of the title and the rules. Each field is a header line of the text.

/** @import { FieldElement } from "./fields.js" */
/** @import { Workbench } from "./workbench.js" */
import { find, say, sentence } from "./dom.js";
import { Field } from "./fields.js";

/**
 * @param {Workbench} bench
 * @param {string[]} presets
 */
export function connectSettings(bench, presets) {
  const form = find("settings", HTMLFormElement);
  form.querySelector("[name=rules]")?.append(...presets.map((name) => new Option(name)));
  form.addEventListener("submit", (event) => event.preventDefault());
  bench.on("scene", () => say("setting-fault", ""));
  for (const element of /** @type {NodeListOf<FieldElement>} */ (form.querySelectorAll("[name]"))) {
    const key = element.name;
    const field = new Field(
      element,
      (value) => bench.edit({ set: { key, value } }),
      (error) => say("setting-fault", sentence(error), "bad"),
    );
    bench.on("scene", () => {
      // With no preset shown, any can be chosen for a grid that lacks its rules.
      const isUnknown = bench.isStale && (key === "rules" || bench.isLeft);
      field.show(isUnknown ? "" : (bench.scene?.settings[key] ?? ""));
    });
  }
  const kinds = find("kinds-box", HTMLDetailsElement);
  bench.on("scene", () => {
    kinds.open ||= [...kinds.querySelectorAll("input")].some((input) => input.value !== "");
  });
}
