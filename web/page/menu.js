// The menu of every level in every pack, and what the player of a saved page has won.

/** @import { Workbench } from "./workbench.js" */
import { enable, find, html, onClick, say, stored } from "./dom.js";
import { focusBoard } from "./keys.js";
import { goTo, labelOf, step, titleOf } from "./packs.js";
import { saved } from "./saved.js";

/** By the level itself, so that a win outlasts a new copy of the page. @param {string} text */
const solvedKey = (text) => `tiltwise-solved:${text}`;

/** The levels of the saved pack that have been won. */
export const solved = new Set(
  saved?.levels.filter((text) => stored((storage) => storage.getItem(solvedKey(text)))),
);

export class Menu {
  #bench;
  #element = find("levels", HTMLSelectElement);
  /** The labels that the menu has, which most edits leave as they are. */
  #shown = "";

  /** @param {Workbench} bench */
  constructor(bench) {
    this.#bench = bench;
    const menu = this.#element;
    // An arrow key on the closed menu changes it too, but is no pick: the user is still looking.
    let isBrowsing = false;
    menu.addEventListener("keydown", ({ key, altKey }) => {
      isBrowsing = !altKey && /^(Arrow|Page|Home|End)/.test(key);
      setTimeout(() => (isBrowsing = false));
    });
    menu.addEventListener("change", () => {
      const [pack, level] = menu.value.split(".").map(Number);
      bench.change(goTo(pack, level));
      if (!isBrowsing) focusBoard();
    });
    onClick("previous-level", () => bench.change(step(-1)));
    onClick("next-level", () => bench.change(step(1)));
    bench.on("state", () => this.#draw());
  }

  noteSolved() {
    const { text } = this.#bench;
    if (!saved?.levels.includes(text)) return;
    solved.add(text);
    stored((storage) => storage.setItem(solvedKey(text), "yes"));
    this.#draw();
  }

  #draw() {
    const { state } = this.#bench;
    const groups = state.packs.map((pack) => ({
      label: labelOf(pack),
      names: pack.levels.map(
        (text, index) => `${solved.has(text) ? "✓ " : ""}${index + 1}. ${titleOf(text)}`,
      ),
    }));
    if (this.#shown !== (this.#shown = JSON.stringify(groups))) {
      const elements = groups.map(({ label, names }, pack) => {
        const group = html("optgroup", { label });
        names.forEach((name, level) => group.append(new Option(name, `${pack}.${level}`)));
        return group;
      });
      this.#element.replaceChildren(...elements);
    }
    this.#element.value = `${state.pack}.${state.level}`;
    enable("previous-level", step(-1)(state) !== state);
    enable("next-level", step(1)(state) !== state);
    if (!saved) return;
    const count = saved.levels.filter((text) => solved.has(text)).length;
    say("solved", `${saved.name}: ${count} of ${saved.levels.length} solved`);
  }
}
