// What comes in, whether chosen, dropped, pasted or linked to: levels, and homework that is handed in.

/** @import { Game } from "./game.js" */
/** @import { Link } from "./links.js" */
/** @import { Marks } from "./marks.js" */
/** @import { Origin } from "./progress.js" */
/** @import { Workbench } from "./workbench.js" */
import { contentsOf } from "./api.js";
import { find, onClick, part } from "./dom.js";
import { hasHandIn } from "./handin.js";
import { isTextField } from "./keys.js";
import { decode, fragmentsIn } from "./links.js";
import { findGame } from "./lookup.js";
import { add, addLinked, goToPlace, isBuiltIn, load } from "./packs.js";
import { fileOf } from "./texts.js";
import { complain } from "./toast.js";

/** Only so much of a file is searched for homework. */
const MOST_SEARCHED_BYTES = 16 << 20;

export class Loader {
  #bench;
  #game;
  #marks;

  /**
   * @param {Workbench} bench
   * @param {Game} game
   * @param {Marks} marks
   */
  constructor(bench, game, marks) {
    this.#bench = bench;
    this.#game = game;
    this.#marks = marks;
    marks.onPick = (text, moves) => this.#openLink({ text, moves }, "pupil");
    const chooser = find("file", HTMLInputElement);
    for (const id of ["open", "open-hand-ins"]) onClick(id, () => chooser.click());
    chooser.addEventListener("change", () =>
      this.#openFiles([...(chooser.files ?? [])]).finally(() => (chooser.value = "")),
    );
    /** @param {DragEvent} event */
    const isWanted = ({ dataTransfer, target }) =>
      dataTransfer?.types.includes("Files") || !isTextField(/** @type {Element} */ (target));
    addEventListener("dragover", (event) => isWanted(event) && event.preventDefault());
    for (const type of /** @type {const} */ (["drop", "paste"])) {
      addEventListener(type, (event) => this.#receive(event));
    }
  }

  /** @param {DragEvent | ClipboardEvent} event */
  #receive(event) {
    const isDrop = event instanceof DragEvent;
    const data = isDrop ? event.dataTransfer : event.clipboardData;
    const [files, text] = [[...(data?.files ?? [])], data?.getData("text") ?? ""];
    // In a message that was copied, a link may stand only behind its words.
    const message = hasHandIn(text) ? text : (data?.getData("text/html") ?? "");
    const dialog = document.querySelector("dialog[open]");
    let work;
    if (files.length > 0 && (isDrop || !text)) work = this.#openFiles(files);
    else if (hasHandIn(message) || dialog?.id === "marks") {
      work = this.#marks.take([{ text: message }]);
    } else if (dialog || !text.trim()) return;
    else if (fragmentsIn(text).length > 0) work = this.#openFragments(fragmentsIn(text));
    else if (!isDrop && this.#isLevel(text)) work = this.#open(new Blob([text]));
    else if (isTextField(/** @type {Element} */ (event.target)) || !isDrop) return;
    event.preventDefault();
    return work;
  }

  /** Whether a paste is a level to open, and not text for the field that has the focus. @param {string} text */
  #isLevel(text) {
    const [focused, source] = [document.activeElement, find("text", HTMLTextAreaElement)];
    if (focused?.id === "heading") return false;
    if (focused !== source) return !isTextField(focused) || text.trim().includes("\n");
    // A level that is pasted over the whole of a built-in one is the user's own, and no edit of that.
    const isWhole = source.selectionEnd - source.selectionStart === source.value.length;
    return isWhole && isBuiltIn(this.#bench.state);
  }

  /** Among homework, a file that is neither that nor a pack is reported, and not opened. @param {File[]} files */
  async #openFiles(files) {
    const read = async (/** @type {File} */ file) => {
      // A folder cannot be read.
      const text = await file
        .slice(0, MOST_SEARCHED_BYTES)
        .text()
        .catch(() => "");
      return { file, name: file.name, text };
    };
    const all = await Promise.all(files.map(read));
    const isMarking = this.#marks.isOpen || all.some(({ text }) => hasHandIn(text));
    const homework = all.filter(
      ({ name, text }) => isMarking && (hasHandIn(text) || !/\.tilt$/i.test(name)),
    );
    for (const { file } of all.filter((one) => !homework.includes(one))) {
      await this.#open(file, file.name).catch(complain);
    }
    if (isMarking) await this.#marks.take(homework);
  }

  /**
   * @param {Blob} blob
   * @param {string} [name] A file's.
   */
  async #open(blob, name = "") {
    const opened = contentsOf(blob).then((contents) =>
      load({ ...contents, name, ...(name && { saved: fileOf(contents) }) }, add),
    );
    await this.#bench.change(opened);
    if (this.#bench.isStale) part("board-fault").scrollIntoView({ block: "nearest" });
    await this.#offerAnew();
  }

  /** A puzzle that is opened on purpose is shown ready to play, not solved. */
  async #offerAnew() {
    await this.#game.seek((at) => at);
    if (this.#game.origin) await this.#game.backToOwn();
    if (this.#game.frame?.ending) await this.#game.restart();
  }

  /** @param {string} address The part of the page's address from `#` on. */
  openAddress(address) {
    if (hasHandIn(address)) return this.#marks.take([{ text: address }]);
    return this.#openFragments([address.slice(1)]);
  }

  /** @param {string[]} fragments */
  async #openFragments(fragments) {
    for (const fragment of fragments) await this.#openLink(await decode(fragment), "link");
  }

  /**
   * @param {Link} link
   * @param {Origin} origin
   */
  async #openLink({ text, name = "", level, moves, mode = "play" }, origin) {
    const [bench, contents] = [this.#bench, await contentsOf(new Blob([text]))];
    // Moves are an answer to a level that the user most likely has, with its par and its comments.
    const isAnswer = moves !== undefined && (moves || origin === "pupil") && !name;
    const packs = [bench.pack, ...bench.state.packs];
    const own = isAnswer && contents.levels.length === 1 && (await findGame(packs, text));
    bench.setMode(mode);
    await bench.change(own ? goToPlace(own) : load({ ...contents, name }, addLinked, level));
    await (moves ? this.#game.show(moves, moves.length, origin) : this.#offerAnew());
  }
}
