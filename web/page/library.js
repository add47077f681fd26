// The levels to choose from: the opened file, the built-in packs, and a pack that was pasted.

/** @import { Opening, Pack } from "./api.js" */
/** @import { Workbench } from "./workbench.js" */
import { enable, find, html, onClick, toast } from "./dom.js";

const BLANK =
  "title: Untitled\nrules: marble-escape\n\n#######\n#R...B#\n#.....#\n#..O..#\n#.....#\n#.....#\n#######\n";
const PASTED = "Your pack";

export class Library {
  #bench;
  /** @type {Pack[]} */
  #packs;
  #menu = find("levels", HTMLSelectElement);
  /** Among the levels of all packs: the last that was open, even if it has been edited since. */
  #index;

  /**
   * @param {Workbench} bench
   * @param {Opening} opening
   */
  constructor(bench, { shelves, first }) {
    this.#bench = bench;
    this.#packs = shelves;
    this.#index = first;
    this.#fill();
    this.#menu.addEventListener("change", () => this.#open(Number(this.#menu.value)));
    onClick("previous-level", () => this.step(-1));
    onClick("next-level", () => this.step(1));
    onClick("new", () => {
      bench.setText(BLANK);
      bench.setMode("edit");
    });
    bench.on("scene", () => this.#follow());
  }

  get #levels() {
    return this.#packs.flatMap((pack) => pack.levels);
  }

  get text() {
    return this.#levels[this.#index].text;
  }

  get hasNext() {
    return this.#index + 1 < this.#levels.length;
  }

  /** @param {number} by */
  step(by) {
    if (this.#levels[this.#index + by]) this.#open(this.#index + by);
  }

  /** @param {number} index */
  #open(index) {
    this.#index = index;
    this.#bench.setText(this.text);
  }

  #fill() {
    let index = 0;
    const groups = this.#packs.map(({ name, levels }) => {
      const options = levels.map(
        ({ title }, place) => new Option(`${place + 1}. ${title ?? "Untitled"}`, String(index++)),
      );
      return html("optgroup", { label: name }, ...options);
    });
    this.#menu.replaceChildren(
      html("option", { value: "", disabled: "" }, "Your level"),
      ...groups,
    );
  }

  #follow() {
    const { pack, text, level, isPackCut } = this.#bench;
    if (pack.length > 1) {
      this.#packs = [
        { name: PASTED, levels: pack },
        ...this.#packs.filter(({ name }) => name !== PASTED),
      ];
      this.#index = 0;
      this.#fill();
      if (isPackCut) toast(`The menu lists only the first ${pack.length} levels of this pack.`);
    }
    const levels = this.#levels;
    /** @param {{ text: string }} listed */
    const isOpen = (listed) => listed.text === text || listed.text === level;
    const index = isOpen(levels[this.#index]) ? this.#index : levels.findIndex(isOpen);
    if (index >= 0) this.#index = index;
    this.#menu.value = index >= 0 ? String(index) : "";
    enable("previous-level", this.#index > 0);
    enable("next-level", this.hasNext);
  }
}
