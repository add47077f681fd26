// The open pack as a list, with each level's par and difficulty, and the buttons that rearrange it.

/** @import { Change } from "./packs.js" */
/** @import { Report } from "./report.js" */
/** @import { Workbench } from "./workbench.js" */
import { closePack } from "./details.js";
import { enable, html, onClick, part, say } from "./dom.js";
import { onKeys } from "./keys.js";
import { words } from "./messages.js";
import * as packs from "./packs.js";
import { isWon, wins } from "./progress.js";
import { Ratings, isUnsolvable, parText } from "./ratings.js";
import { titleOf } from "./texts.js";
import { toast } from "./toast.js";

/** A larger pack is listed in parts of this size. */
const MOST_ROWS = 500;
/** The bars are full at this difficulty, unless a level has a greater one. */
const FULL_BAR = 10;

/** @param {number} index */
function newRow(index) {
  const cells = ["number", "title", "par", "difficulty"].map((name) =>
    html("span", { class: name }),
  );
  return html("li", { id: `listed-${index}`, role: "option" }, ...cells);
}

export class List {
  #bench;
  #element = part("list");
  #ratings = new Ratings(() => this.#drawSoon());
  #isDue = false;
  /** What each row shows, so that only those that change are drawn. @type {string[]} */
  #shown = [];
  /** The level that was last scrolled into view. */
  #followed = "";

  /**
   * @param {Workbench} bench
   * @param {Report} report
   */
  constructor(bench, report) {
    this.#bench = bench;
    this.#connectButtons();
    const follow = () => {
      // The open level is rated by its own analysis, which goes further.
      const { rating } = report;
      if (rating && bench.reading) this.#ratings.note(bench.reading.text, rating);
      this.#ratings.want(this.#listed.filter((text) => text !== bench.text));
      this.#drawSoon();
    };
    bench.on("state", () =>
      bench.isLeft || bench.reading?.text !== bench.text ? this.#drawSoon() : follow(),
    );
    wins.onChange(() => this.#drawSoon());
    bench.on("scene", follow);
    report.onChange(follow);
  }

  #connectButtons() {
    const bench = this.#bench;
    /** @param {Change} change */
    const run = (change) => () => bench.change(change);
    /** @param {(levels: string[]) => Change} add */
    const begin = (add) => () =>
      bench.change(add([packs.starter()])).then(() => bench.setMode("edit"));
    /** @param {(level: number) => number} choose */
    const go = (choose) => run((state) => packs.goTo(state.pack, choose(state.level))(state));
    const [earlier, later] = [packs.move(-1), packs.move(1)].map(run);
    const remove = async () => {
      const isLast = await bench.inTurn(() => bench.pack.levels.length === 1);
      await (isLast ? closePack(bench) : bench.change(packs.replace([])));
    };
    onClick(
      "new",
      begin((levels) => packs.create({ levels })),
    );
    onClick("add-level", begin(packs.insert));
    onClick("copy-level", run(packs.duplicate));
    onClick("move-earlier", earlier);
    onClick("move-later", later);
    onClick("delete-level", remove);
    onClick("sort-levels", () => this.#sort());
    onClick("undo-pack", () => bench.travel("undo"));
    onClick("redo-pack", () => bench.travel("redo"));
    this.#element.addEventListener("click", ({ target }) => {
      const row = target instanceof Element ? target.closest("li") : null;
      if (row) go(() => this.#first + [...this.#element.children].indexOf(row))();
    });
    onKeys(this.#element, {
      ArrowUp: go((level) => level - 1),
      ArrowDown: go((level) => level + 1),
      Home: go(() => 0),
      End: go(() => Infinity),
      "Alt+ArrowUp": earlier,
      "Alt+ArrowDown": later,
      Delete: remove,
    });
  }

  /** The index of the first level that is listed. */
  get #first() {
    return this.#bench.state.level - (this.#bench.state.level % MOST_ROWS);
  }

  get #listed() {
    return this.#bench.pack.levels.slice(this.#first, this.#first + MOST_ROWS);
  }

  #sort() {
    const { levels } = this.#bench.pack;
    if (levels.length > MOST_ROWS) return toast(words("list.too-many", { levels: MOST_ROWS }));
    if (!levels.every((text) => this.#ratings.of(text))) {
      return toast(words("list.unrated"));
    }
    const rank = (/** @type {string} */ text) => this.#ratings.of(text)?.difficulty ?? Infinity;
    this.#bench.change(packs.sort(rank));
  }

  #drawSoon() {
    if (this.#isDue) return;
    this.#isDue = true;
    requestAnimationFrame(() => {
      this.#isDue = false;
      this.#drawHead();
      this.#drawRows();
    });
  }

  #drawHead() {
    const { pack, state } = this.#bench;
    say("pack-size", words("list.size", { levels: pack.levels.length }), "muted");
    enable("move-earlier", state.level > 0);
    enable("move-later", state.level + 1 < pack.levels.length);
    enable("undo-pack", this.#bench.can("undo"));
    enable("redo-pack", this.#bench.can("redo"));
  }

  #drawRows() {
    const [list, first, listed] = [this.#element, this.#first, this.#listed];
    const [open, ratings] = [
      this.#bench.state.level - first,
      listed.map((it) => this.#ratings.of(it)),
    ];
    const full = Math.max(FULL_BAR, ...ratings.map((rating) => rating?.difficulty ?? 0));
    while (list.children.length < listed.length) list.append(newRow(list.children.length));
    while (list.children.length > listed.length) list.lastChild?.remove();
    this.#shown.length = listed.length;
    const columns = ["", "", words("par.name"), words("figure.difficulty")];
    listed.forEach((text, index) => {
      const rating = ratings[index];
      const [par, difficulty] = [rating ? parText(rating) : "…", rating?.difficulty];
      const title = titleOf(text) + (isWon(text) ? " ✓" : "");
      const cells = [String(first + index + 1), title, par, difficulty?.toFixed(1)];
      const shown = JSON.stringify([cells, full, index === open, columns]);
      if (this.#shown[index] === shown) return;
      this.#shown[index] = shown;
      const row = /** @type {HTMLElement} */ (list.children[index]);
      cells.forEach((cell, place) => {
        row.children[place].textContent = cell ?? "";
        row.children[place].setAttribute("data-column", columns[place]);
      });
      row.setAttribute("aria-selected", String(index === open));
      row.classList.toggle("bad", Boolean(rating && (rating.isFaulty || isUnsolvable(rating))));
      row.style.setProperty("--share", String((difficulty ?? 0) / full));
    });
    const place = `${this.#bench.pack.id} ${first} ${open}`;
    if (this.#followed === place) return;
    this.#followed = place;
    // Not `scrollIntoView`, which would scroll the page away from the board too.
    const { id, offsetTop, offsetHeight } = /** @type {HTMLElement} */ (list.children[open]);
    const least = offsetTop + offsetHeight - list.clientHeight;
    list.scrollTop = Math.max(least, Math.min(offsetTop, list.scrollTop));
    list.setAttribute("aria-activedescendant", id);
  }
}
