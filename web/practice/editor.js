// The editor, which is CodeMirror. Each problem and language has its own text and steps to undo.

/** @import { DecorationSet } from "@codemirror/view" */
/** @import { Key } from "../page/messages.js" */
import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, StateEffect, StateField, Transaction } from "@codemirror/state";
import {
  Decoration,
  EditorView,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { part } from "../page/dom.js";
import { words } from "../page/messages.js";
import { LANGUAGES } from "./languages.js";
import { addAttempt, attemptsAt, programId, programs } from "./work.js";

/** CodeMirror's own phrases. @type {Record<string, Key>} */
const PHRASES = {
  Find: "find.find",
  Replace: "find.replace",
  next: "find.next",
  previous: "find.previous",
  all: "find.all",
  "match case": "find.case",
  regexp: "find.pattern",
  "by word": "find.word",
  replace: "find.replace",
  "replace all": "find.replace-all",
  close: "dialog.close",
};
/** Code from a web page often has these in place of spaces, and Python refuses them. */
const ODD_SPACES = /[\u00a0\u2000-\u200a\u3000]/g;

/** @type {import("@codemirror/state").StateEffectType<DecorationSet>} */
const setFault = StateEffect.define();
/** The lines that a verdict names. An edit takes the mark away. */
const fault = StateField.define({
  create: () => Decoration.none,
  update: (marks, { effects, docChanged }) =>
    effects.find((effect) => effect.is(setFault))?.value ?? (docChanged ? Decoration.none : marks),
  provide: (field) => EditorView.decorations.from(field),
});

const wording = new Compartment();
const inThisLanguage = () => [
  EditorState.phrases.of(
    Object.fromEntries(Object.entries(PHRASES).map(([phrase, key]) => [phrase, words(key)])),
  ),
  EditorView.contentAttributes.of({ "aria-label": words("practice.program"), tabindex: "0" }),
];

export class Editor {
  problem = 0;
  /** A key of `LANGUAGES`. */
  language = "";

  #view = new EditorView({ parent: part("editor") });
  /** Those that are not shown, by `programId`. @type {Map<string, EditorState>} */
  #states = new Map();
  #onEdit;

  /** @param {() => void} onEdit */
  constructor(onEdit) {
    this.#onEdit = onEdit;
    programs.onChange((_, isOwn) => isOwn || (this.problem && this.#followStore()));
  }

  get source() {
    return this.#view.state.doc.toString();
  }

  get #id() {
    return programId(this.problem, this.language);
  }

  get #stored() {
    return programs.get(this.#id) ?? LANGUAGES[this.language].starter;
  }

  /**
   * @param {number} problem
   * @param {string} language
   */
  open(problem, language) {
    this.#states.set(this.#id, this.#view.state);
    [this.problem, this.language] = [problem, language];
    this.#view.setState(this.#states.get(this.#id) ?? this.#newState());
    this.#view.dispatch({ effects: wording.reconfigure(inThisLanguage()) });
    this.#followStore();
  }

  #newState() {
    const { syntax, indent } = LANGUAGES[this.language];
    // The page has its own use for Ctrl-Enter.
    const usualKeys = defaultKeymap.filter(({ key }) => key !== "Mod-Enter");
    const keys = [closeBracketsKeymap, usualKeys, searchKeymap, historyKeymap, [indentWithTab]];
    const onUpdate = EditorView.updateListener.of(({ docChanged }) => {
      if (!docChanged) return;
      if (this.source !== this.#stored) programs.set(this.#id, this.source);
      this.#onEdit();
    });
    const extensions = [
      [syntax(), indentUnit.of(indent), indentOnInput(), syntaxHighlighting(classHighlighter)],
      [lineNumbers(), history(), bracketMatching(), closeBrackets(), search({ top: true })],
      highlightSpecialChars({ addSpecialChars: ODD_SPACES }),
      [keymap.of(keys.flat()), fault, wording.of([]), onUpdate],
    ];
    return EditorState.create({ doc: this.#stored, extensions });
  }

  /** Takes over what another tab has typed. */
  #followStore() {
    if (this.source === this.#stored) return;
    const changes = { from: 0, to: this.source.length, insert: this.#stored };
    this.#view.dispatch({ changes, annotations: Transaction.remote.of(true) });
  }

  /** Replaces the whole program. The old one is kept among the attempts. @param {string} source */
  replace(source) {
    const { problem, language, source: old } = this;
    const known = attemptsAt(problem).map(([, attempt]) => attempt.source);
    if (old.trim() && ![source, LANGUAGES[language].starter, ...known].includes(old)) {
      addAttempt(problem, { language, source: old });
    }
    this.#view.dispatch({ changes: { from: 0, to: old.length, insert: source } });
  }

  /**
   * Marks lines and scrolls to them, or with none takes the mark away.
   * @param {[number, number] | null | undefined} lines The first and the last.
   * @param {boolean} [takesFocus]
   */
  pointAt(lines, takesFocus = false) {
    const { doc } = this.#view.state;
    // An error at the end of the text may name the line after the last.
    const [first, last] = (lines ?? [1, 0]).map((line) => Math.min(line, doc.lines));
    const starts = [];
    for (let line = Math.max(first, 1); line <= last; line += 1) starts.push(doc.line(line).from);
    const mark = Decoration.line({ class: "is-faulty" });
    this.#view.dispatch({
      effects: setFault.of(Decoration.set(starts.map((at) => mark.range(at)))),
    });
    if (starts.length === 0) return;
    const scroller = this.#view.scrollDOM;
    scroller.scrollTop = this.#view.lineBlockAt(starts[0]).top - scroller.clientHeight / 2;
    if (!takesFocus) return;
    this.#view.dispatch({ selection: { anchor: starts[0] }, scrollIntoView: true });
    this.#view.focus();
  }
}
