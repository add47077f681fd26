// The menu of every level in every pack, with a tick for each that the player has won.

/** @import { Workbench } from "./workbench.js" */
import { enable, find, html, onClick, say } from "./dom.js";
import { focusBoard } from "./keys.js";
import { words } from "./messages.js";
import { goToPlace, isUnsaved, labelsOf, step } from "./packs.js";
import { isWon, wins } from "./progress.js";
import { saved } from "./saved.js";
import { titleOf } from "./texts.js";

export class Menu {
  #bench;
  #element = find("levels", HTMLSelectElement);
  /** The labels that the menu has, which most edits leave as they are. */
  #shown = "";
  /** The picks that have not been opened yet. Until they are, the menu stays where the user put it. */
  #picks = 0;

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
    menu.addEventListener("change", async () => {
      const [pack, level] = menu.value.split(".").map(Number);
      const place = { pack: menu.children[pack].getAttribute("data-id") ?? "", level };
      this.#picks += 1;
      if (!isBrowsing) focusBoard();
      await bench.change(goToPlace(place)).finally(() => (this.#picks -= 1));
      this.#draw();
    });
    onClick("previous-level", () => bench.change(step(-1)));
    onClick("next-level", () => bench.change(step(1)));
    bench.on("state", () => this.#draw());
    wins.onChange(() => this.#draw());
  }

  #draw() {
    if (this.#picks > 0) return;
    const [{ state }, labels] = [this.#bench, labelsOf(this.#bench.state)];
    const groups = state.packs.map((pack, index) => ({
      id: pack.id,
      label: isUnsaved(pack) ? `${labels[index]} · ${words("pack.unsaved")}` : labels[index],
      names: pack.levels.map(
        (text, level) => `${isWon(text) ? "✓ " : ""}${level + 1}. ${titleOf(text)}`,
      ),
    }));
    if (this.#shown !== (this.#shown = JSON.stringify(groups))) {
      const elements = groups.map(({ id, label, names }, pack) => {
        const group = html("optgroup", { label, "data-id": id });
        names.forEach((name, level) => group.append(new Option(name, `${pack}.${level}`)));
        return group;
      });
      this.#element.replaceChildren(...elements);
    }
    this.#element.value = `${state.pack}.${state.level}`;
    enable("previous-level", step(-1)(state) !== state);
    enable("next-level", step(1)(state) !== state);
    if (!saved) return;
    const [{ name, levels }, solved] = [saved, saved.levels.filter(isWon).length];
    say("solved", words("page.solved", { name, solved, levels: levels.length }));
  }
}
