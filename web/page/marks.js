// The teacher's side of homework: a table of pupils by levels for each homework that has come in.

/** @import { HandIn } from "./handin.js" */
/** @import { Homework, Mark, Row, Sheet } from "./marking.js" */
/** @import { Workbench } from "./workbench.js" */
import { choose } from "./choice.js";
import { attempt, button, download, find, html, onClick, part, say } from "./dom.js";
import { handInsIn } from "./handin.js";
import { findGame } from "./lookup.js";
import { byHomework, csvOf, dateOf, isSamePupil, mark, overPar, totalsOf } from "./marking.js";
import { grouped, words } from "./messages.js";
import { LINKED } from "./packs.js";
import { parText } from "./ratings.js";
import { isHomework } from "./saved.js";
import { onServerBack } from "./server.js";
import { Table, newId } from "./store.js";
import { titleOf } from "./texts.js";

/** A pupil's page keeps none, and so shows none of the teacher's. @type {Table<HandIn>} */
const stored = new Table(isHomework ? null : "hand-ins");

export class Marks {
  /** Is given the level and the moves of a cell that is clicked. @type {(text: string, moves: string) => void} */
  onPick = () => {};
  #bench;
  #dialog = find("marks", HTMLDialogElement);
  #drawings = 0;

  /** @param {Workbench} bench */
  constructor(bench) {
    this.#bench = bench;
    for (const id of ["open-marks", "back-to-marks"]) onClick(id, () => this.#open());
    const follow = () => {
      part("back-to-marks").hidden = stored.entries.length === 0;
      return this.isOpen && this.#draw();
    };
    stored.onChange(follow);
    onServerBack(follow);
    follow();
  }

  get isOpen() {
    return this.#dialog.open;
  }

  #open() {
    find("downloads", HTMLDialogElement).close();
    if (!this.isOpen) {
      part("unread").replaceChildren();
      say("marking", "");
      this.#dialog.showModal();
    }
    return this.#draw();
  }

  /** Adds what was handed in within files or messages, and lists what cannot be read. @param {{ name?: string, text: string }[]} sources */
  async take(sources) {
    const known = new Set(stored.entries.map(([, handIn]) => JSON.stringify(handIn)));
    const unread = [];
    const arrived = [];
    for (const { name = words("marks.pasted"), text } of sources) {
      const found = await handInsIn(text);
      if (found.length === 0) unread.push(`${name}: ${words("marks.nothing")}`);
      for (const [index, one] of found.entries()) {
        const source = found.length > 1 ? `${name} (${index + 1}/${found.length})` : name;
        if (typeof one === "string") unread.push(`${source}: ${one}`);
        else if (known.size < known.add(JSON.stringify(one)).size) arrived.push(one);
      }
    }
    for (const handIn of arrived) stored.set(newId(), handIn);
    this.#open();
    part("unread").replaceChildren(...unread.map((text) => html("li", {}, text)));
    say("marking", words("marks.added", { count: arrived.length }), "muted");
  }

  async #draw() {
    const [drawing, box] = [(this.#drawings += 1), part("sheets")];
    const sections = [];
    box.setAttribute("aria-busy", "true");
    // Many records may change at once.
    await Promise.resolve();
    for (const homework of byHomework(stored.entries)) {
      if (drawing !== this.#drawings) return;
      sections.push(this.#section(await mark(homework), await this.#doubt(homework)));
    }
    if (drawing !== this.#drawings) return;
    box.replaceChildren(...sections);
    box.setAttribute("aria-busy", "false");
  }

  /** The levels come from the pupils, so the teacher is told of any that are not their own. @param {Homework} homework */
  async #doubt({ levels }) {
    if (isHomework) return words("marks.in-homework");
    const packs = this.#bench.state.packs.filter(({ id }) => id !== LINKED);
    const strange = [];
    for (const [index, text] of levels.entries()) {
      if (!(await findGame(packs, text))) strange.push(index + 1);
    }
    return strange.length > 0 ? words("marks.strange", { numbers: strange.join(", ") }) : "";
  }

  /**
   * @param {Sheet} sheet
   * @param {string} doubt
   */
  #section(sheet, doubt) {
    const [{ homework, ratings, rows }, scope] = [sheet, "col"];
    const levels = homework.levels.map((text, index) => {
      const par = html("small", {}, words("par.value", { par: parText(ratings[index]) }));
      return html("th", { scope }, `${index + 1}. ${titleOf(text)}`, par);
    });
    const [pupil, solved, atPar, time] = /** @type {const} */ ([
      "marks.pupil",
      "marks.solved",
      "marks.at-par",
      "marks.time",
    ]).map((key) => html("th", { scope }, words(key)));
    const head = html("tr", {}, pupil, solved, atPar, ...levels, time, html("td", {}));
    const body = html("tbody", {}, ...rows.map((row) => this.#row(row, sheet)));
    const title = words("marks.title", { name: homework.name, pupils: rows.length });
    const save = async () =>
      words("share.downloaded", { file: download(await csvOf(sheet), `${homework.name}.csv`) });
    const tools = [
      button(words("marks.csv"), { class: "primary" }, () => attempt("marking", save)),
      button(words("marks.remove-all"), {}, () => this.#remove(homework.ids, title)),
    ];
    const table = html("table", {}, html("thead", {}, head), body);
    return html(
      "section",
      {},
      html("div", { class: "row" }, html("h3", {}, title), ...tools),
      html("p", { class: "warn small" }, doubt),
      html("div", { class: "sheet", tabindex: 0, role: "group", "aria-label": title }, table),
    );
  }

  /**
   * @param {Row} row
   * @param {Sheet} sheet
   */
  #row(row, sheet) {
    const { handIn, marks } = row;
    const ids = sheet.homework.ids.filter((id) => isSamePupil(stored.get(id) ?? handIn, handIn));
    const label = words("marks.remove-pupil", { name: handIn.pupil });
    const remove = button("✕", { class: "quiet", "aria-label": label, title: label }, () =>
      this.#remove(ids, handIn.pupil),
    );
    const cells = [
      ...totalsOf(row, sheet).map(String),
      ...marks.map((one, level) => this.#cell(one, level, sheet)),
      ...[dateOf(handIn.time), remove],
    ];
    const name = html("th", { scope: "row" }, handIn.pupil);
    return html("tr", {}, name, ...cells.map((contents) => html("td", {}, contents)));
  }

  /**
   * @param {Mark} one
   * @param {number} level
   * @param {Sheet} sheet
   */
  #cell(one, level, { homework, ratings }) {
    if (!one) return "–";
    if (!one.isWon) return html("span", { class: "bad" }, words("marks.no-win"));
    const over = overPar(one, ratings[level]);
    const label = grouped(one.moves.length) + (over ? ` (+${over})` : over === 0 ? " ✓" : "");
    const attributes = { class: over === 0 ? "link good" : "link", title: words("marks.watch") };
    return button(label, attributes, () => {
      this.#dialog.close();
      return this.onPick(homework.levels[level], one.moves);
    });
  }

  /**
   * @param {string[]} ids
   * @param {string} name
   */
  async #remove(ids, name) {
    if (!(await choose(words("marks.remove-question", { name }), ["marks.remove"]))) return;
    for (const id of ids) stored.set(id, undefined);
  }
}
