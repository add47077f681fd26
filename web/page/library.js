// The levels to choose from: a file or a saved pack, the built-in packs, and a pack that was pasted.

/** @import { Opening, Pack } from "./api.js" */
/** @import { Workbench } from "./workbench.js" */
import { enable, find, html, onClick, say, stored, toast } from "./dom.js";
import { isHomework, saved } from "./saved.js";

const BLANK =
  "title: Untitled\nrules: marble-escape\n\n#######\n#R...B#\n#.....#\n#..O..#\n#.....#\n#.....#\n#######\n";
const PASTED = "Your pack";

/** By the level itself, so that a win outlasts a new copy of the page. @param {string} text */
const solvedKey = (text) => `tiltwise-solved:${text}`;

export class Library {
  #bench;
  /** @type {Pack[]} */
  #packs;
  #menu = find("levels", HTMLSelectElement);
  /** Among the levels of all packs: the last that was open, even if it has been edited since. */
  #index;
  /** Whether the open level is that one, edited or not. */
  #isListed = false;
  /** @type {Pack | undefined} */
  #pasted;
  /** The levels of the saved pack that have been won. */
  #solved = new Set(
    saved?.levels.filter(({ text }) => stored((storage) => storage.getItem(solvedKey(text)))),
  );

  /**
   * @param {Workbench} bench
   * @param {Opening} opening
   */
  constructor(bench, { shelves, first }) {
    this.#bench = bench;
    this.#packs = [...(saved ? [saved] : []), ...(isHomework ? [] : shelves)];
    this.#index = saved
      ? Math.max(
          0,
          saved.levels.findIndex((it) => !this.#solved.has(it)),
        )
      : first;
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

  /** The user's own pack, if the open level is one of it, with that level as it is now. */
  get ownPack() {
    const listed = this.#levels[this.#index];
    const pack = [this.#pasted, saved].find((own) => own?.levels.includes(listed));
    if (!pack || !this.#isListed) return undefined;
    const levels = pack.levels.map((level) => (level === listed ? this.#bench.pack[0] : level));
    return { name: pack === saved ? pack.name : "", levels };
  }

  noteSolved() {
    for (const level of saved?.levels.filter(({ text }) => text === this.#bench.level) ?? []) {
      this.#solved.add(level);
      stored((storage) => storage.setItem(solvedKey(level.text), "yes"));
      const { value } = this.#menu;
      this.#fill();
      this.#menu.value = value;
    }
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
      const options = levels.map((level, place) => {
        const mark = this.#solved.has(level) ? "✓ " : "";
        return new Option(`${mark}${place + 1}. ${level.title ?? "Untitled"}`, String(index++));
      });
      return html("optgroup", { label: name }, ...options);
    });
    this.#menu.replaceChildren(
      html("option", { value: "", disabled: "" }, "Your level"),
      ...groups,
    );
    if (saved)
      say("solved", `${saved.name}: ${this.#solved.size} of ${saved.levels.length} solved`);
  }

  #follow() {
    const { pack, text, level, isPackCut } = this.#bench;
    if (pack.length > 1) {
      const others = this.#packs.filter((other) => other !== this.#pasted);
      this.#pasted = { name: PASTED, levels: pack };
      this.#packs = [this.#pasted, ...others];
      this.#index = 0;
      this.#fill();
      if (isPackCut) toast(`The menu lists only the first ${pack.length} levels of this pack.`);
    }
    const levels = this.#levels;
    /** @param {{ text: string }} listed */
    const isOpen = (listed) => listed.text === text || listed.text === level;
    const index = isOpen(levels[this.#index]) ? this.#index : levels.findIndex(isOpen);
    if (index >= 0) this.#index = index;
    this.#isListed = index >= 0 || (this.#isListed && this.#bench.isEdited);
    this.#menu.value = index >= 0 ? String(index) : "";
    enable("previous-level", this.#index > 0);
    enable("next-level", this.hasNext);
  }
}
