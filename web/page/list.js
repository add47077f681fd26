// The open pack as a list, with each level's par and difficulty, and the buttons that rearrange it.

/** @import { Rating } from "./api.js" */
/** @import { Change } from "./packs.js" */
/** @import { Report } from "./report.js" */
/** @import { Workbench } from "./workbench.js" */
import { counted, enable, grouped, html, onClick, part, say, toast } from "./dom.js";
import { onKeys } from "./keys.js";
import * as packs from "./packs.js";
import { Ratings } from "./ratings.js";

const BLANK =
  "title: Untitled\nrules: marble-escape\n\n#######\n#R...B#\n#.....#\n#..O..#\n#.....#\n#.....#\n#######\n";
/** A larger pack is listed in parts of this size. */
const MOST_ROWS = 500;
/** The bars are full at this difficulty, unless a level has a greater one. */
const FULL_BAR = 10;

/** @param {Rating | undefined} rating */
function parOf(rating) {
  if (!rating) return "…";
  const { par, limit, isFaulty } = rating;
  if (isFaulty) return "fault";
  if (par?.status === "unknown" && par.lower_bound) return `≥ ${grouped(par.lower_bound)}`;
  if (!par || par.status === "unknown") return "?";
  const isWon = par.status === "solved" && par.moves.length <= (limit ?? Infinity);
  return isWon ? grouped(par.moves.length) : "none";
}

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
    bench.on("state", () => this.#drawSoon());
    bench.on("scene", follow);
    report.onChange(follow);
  }

  #connectButtons() {
    const bench = this.#bench;
    /** @param {Change} change */
    const run = (change) => () => bench.change(change);
    /** @param {Change} change */
    const edit = (change) => () => bench.change(change).then(() => bench.setMode("edit"));
    /** @param {(level: number) => number} choose */
    const go = (choose) => run((state) => packs.goTo(state.pack, choose(state.level))(state));
    const [earlier, later, remove] = [packs.move(-1), packs.move(1), packs.replace([])].map(run);
    onClick("new", edit(packs.create([BLANK])));
    onClick("add-level", edit(packs.insert([BLANK])));
    onClick("copy-level", run(packs.duplicate));
    onClick("move-earlier", earlier);
    onClick("move-later", later);
    onClick("delete-level", remove);
    onClick("sort-levels", () => this.#sort());
    onClick("close-pack", run(packs.close));
    onClick("undo-pack", () => bench.undo());
    onClick("redo-pack", () => bench.redo());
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
    if (levels.length > MOST_ROWS) return toast(`Only ${MOST_ROWS} levels can be sorted here.`);
    if (!levels.every((text) => this.#ratings.of(text))) {
      return toast("Some levels are still being rated. Try again in a moment.");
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
    const { pack, state, canUndo, canRedo } = this.#bench;
    say("pack-heading", packs.labelOf(pack));
    say("pack-size", counted(pack.levels.length, "level"), "muted");
    say("close-pack", pack.original ? "Revert" : "Close");
    part("close-pack").hidden = pack.source !== undefined;
    enable("move-earlier", state.level > 0);
    enable("move-later", state.level + 1 < pack.levels.length);
    enable("undo-pack", canUndo);
    enable("redo-pack", canRedo);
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
    listed.forEach((text, index) => {
      const [par, difficulty] = [parOf(ratings[index]), ratings[index]?.difficulty];
      const cells = [String(first + index + 1), packs.titleOf(text), par, difficulty?.toFixed(1)];
      const shown = JSON.stringify([cells, full, index === open]);
      if (this.#shown[index] === shown) return;
      this.#shown[index] = shown;
      const row = /** @type {HTMLElement} */ (list.children[index]);
      cells.forEach((cell, place) => (row.children[place].textContent = cell ?? ""));
      row.setAttribute("aria-selected", String(index === open));
      row.classList.toggle("bad", par === "fault" || par === "none");
      row.style.setProperty("--share", String((difficulty ?? 0) / full));
    });
    const place = `${this.#bench.pack.name} ${first} ${open}`;
    if (this.#followed === place) return;
    this.#followed = place;
    // Not `scrollIntoView`, which would scroll the page away from the board too.
    const { id, offsetTop, offsetHeight } = /** @type {HTMLElement} */ (list.children[open]);
    const least = offsetTop + offsetHeight - list.clientHeight;
    list.scrollTop = Math.max(least, Math.min(offsetTop, list.scrollTop));
    list.setAttribute("aria-activedescendant", id);
  }
}
