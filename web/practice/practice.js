// The open problem: joins its statement, program, board and verdicts.

/** @import { Problem, Verdict } from "./engine.js" */
/** @import { NamedBoard } from "./trials.js" */
import { find, part, say } from "../page/dom.js";
import { words } from "../page/messages.js";
import { prefer, preference } from "../page/preferences.js";
import { Editor } from "./editor.js";
import { ask, askJudge, opening } from "./engine.js";
import { Jobs } from "./jobs.js";
import { judge } from "./judging.js";
import { LANGUAGES } from "./languages.js";
import { Play } from "./play.js";
import { showStatement } from "./statement.js";
import { Trials } from "./trials.js";
import { listAttempts, showVerdict } from "./verdicts.js";
import { addAttempt, attempts, attemptsAt, ownBoards } from "./work.js";

const FIRST_PROBLEM = 15653;

/** Scrolls no further than is needed to see it. @param {string} id */
const reveal = (id) => part(id).scrollIntoView({ block: "nearest" });

export class Practice {
  editor = new Editor(() => this.#compareWithVerdict());
  play = new Play();
  jobs = new Jobs();

  #trials = new Trials();
  /** The id of the attempt whose verdict is shown. @type {string | undefined} */
  #shown;

  constructor() {
    attempts.onChange(() => this.editor.problem && this.#list());
  }

  get problem() {
    return /** @type {Problem} */ (
      opening().problems.find((it) => it.number === this.editor.problem)
    );
  }

  get attempt() {
    return attempts.get(this.#shown ?? "");
  }

  /** Opens the problem of the page's address, or else the one that was last open. */
  async open() {
    const wanted = [location.hash.slice(1), preference("problem"), FIRST_PROBLEM].map(Number);
    const number = Number(
      wanted.find((it) => opening().problems.some((known) => known.number === it)),
    );
    prefer("problem", String(number));
    const language = this.editor.language || (preference("programs") ?? "");
    this.editor.open(number, Object.hasOwn(LANGUAGES, language) ? language : "python");
    this.#shown = attemptsAt(number).find(([, attempt]) => attempt.verdict)?.[0];
    this.#trials.clear();
    say("own-fault", "");
    find("own", HTMLTextAreaElement).value =
      ownBoards.get(String(number)) ?? this.problem.samples[0].input;
    this.#show();
    this.showLanguage(part("program").dataset.language ?? this.editor.language);
    // The board comes first: starting Python takes both cores of a small machine.
    await this.#playFirstBoard();
    this.jobs.prepare(this.editor.language);
    // The tests are made while the learner reads.
    await askJudge("prepare", { problem: number });
  }

  async translate() {
    if (!this.editor.problem) return;
    this.editor.open(this.editor.problem, this.editor.language);
    this.#show();
    this.jobs.tell();
    await Promise.all([this.play.redraw(), this.#trials.show()]);
  }

  /** @param {string} language A key of `LANGUAGES`. */
  useLanguage(language) {
    prefer("programs", language);
    if (language !== this.editor.language) this.editor.open(this.editor.problem, language);
    this.showLanguage(language);
    this.jobs.prepare(language);
    this.#compareWithVerdict();
  }

  /** @param {string} name A key of `LANGUAGES`, or `other`. */
  showLanguage(name) {
    part("program").dataset.language = name;
    for (const element of part("languages").querySelectorAll("button")) {
      element.setAttribute("aria-pressed", String(element.value === name));
    }
  }

  #show() {
    showStatement(this.problem, (index) => this.playBoard(this.#samples[index]));
    this.#showVerdict();
  }

  #showVerdict() {
    showVerdict(this.attempt, async (moves) => {
      await this.playFailure();
      this.play.watch(moves);
    });
    this.#list();
    this.#compareWithVerdict();
    this.pointAtLine(false);
  }

  #list() {
    listAttempts(this.editor.problem, this.#shown, (id) => this.#choose(id));
    const options = opening().problems.map(({ number, title }) => {
      const isSolved = attemptsAt(number).some(([, it]) => it.verdict?.kind === "accepted");
      const label = `${number} ${title}${isSolved ? " ✓" : ""}`;
      return new Option(label, String(number), false, number === this.editor.problem);
    });
    part("problems").replaceChildren(...options);
  }

  /** @param {string} id */
  #choose(id) {
    this.#shown = id;
    this.#showVerdict();
    return this.#playFirstBoard();
  }

  /** @param {{ language: string, source: string } | undefined} program */
  #isInEditor(program) {
    return program?.language === this.editor.language && program.source === this.editor.source;
  }

  #compareWithVerdict() {
    const { attempt } = this;
    const lines = this.#isInEditor(attempt) && attempt?.verdict?.lines;
    part("earlier").hidden = !attempt || this.#isInEditor(attempt);
    part("go-to-line").hidden = !lines;
    if (lines) say("go-to-line", words("practice.go-to-line", { line: lines[0] }));
  }

  /** Marks the line that the verdict names. @param {boolean} takesFocus */
  pointAtLine(takesFocus) {
    this.editor.pointAt(
      this.#isInEditor(this.attempt) ? this.attempt?.verdict?.lines : null,
      takesFocus,
    );
  }

  restore() {
    const { attempt } = this;
    if (!attempt) return;
    this.useLanguage(attempt.language);
    this.editor.replace(attempt.source);
    this.pointAtLine(false);
  }

  /** @returns {NamedBoard[]} */
  get #samples() {
    return this.problem.samples.map(({ input }, index) => ({
      name: () => words("practice.sample", { number: index + 1 }),
      input,
    }));
  }

  get #failing() {
    const failure = this.attempt?.verdict?.failure;
    return failure && { name: () => words("practice.failing"), input: failure.input, failure };
  }

  #playFirstBoard() {
    return this.play.open({ ...(this.#failing ?? this.#samples[0]), problem: this.problem });
  }

  /** @param {NamedBoard} board */
  async playBoard(board) {
    await this.play.open({ ...board, problem: this.problem });
    part("board-area").focus({ preventScroll: true });
    reveal("play");
  }

  playFailure() {
    return this.#failing && this.playBoard(this.#failing);
  }

  /** The learner's own board as a judge would give it. If it has a fault, the page says which. */
  async ownBoard() {
    const request = { problem: this.editor.problem, input: find("own", HTMLTextAreaElement).value };
    try {
      const { input } = await ask("board", request);
      say("own-fault", "");
      return { name: () => words("practice.own"), input };
    } catch (error) {
      say(
        "own-fault",
        words("practice.bad-board", { cause: /** @type {Error} */ (error).message }),
        "bad",
      );
      return null;
    }
  }

  /**
   * @param {number} problem The learner may have opened another meanwhile.
   * @param {{ language: string, source: string, verdict: Verdict }} attempt
   */
  async #record(problem, attempt) {
    const id = addAttempt(problem, attempt);
    if (problem !== this.editor.problem) return;
    this.#trials.clear();
    await this.#choose(id);
    if (attempt.verdict.failure) reveal("play");
    reveal("headline");
    if (attempt.verdict.failure) this.play.demonstrate();
  }

  /** @param {boolean} isThorough */
  submit(isThorough) {
    const { problem, language, source } = this.editor;
    return this.jobs.start({ problem, language, source }, async (job, refusal) => {
      const verdict = refusal ?? (await judge(job, isThorough, (stage) => this.jobs.tell(stage)));
      await this.#record(problem, { language, source, verdict });
    });
  }

  /** @param {NamedBoard[]} boards */
  run(boards = this.#samples) {
    const { problem, language, source } = this.editor;
    return this.jobs.start({ problem, language, source }, async (job, refusal) => {
      const { lines } = await (refusal
        ? this.#trials.refuse(refusal)
        : this.#trials.run(job, boards));
      if (problem !== this.editor.problem) return this.#trials.clear();
      if (this.#isInEditor({ language, source })) this.editor.pointAt(lines);
      reveal(refusal ? "trial-verdict" : "trials");
    });
  }

  runOnFailure() {
    return this.#failing && this.run([this.#failing]);
  }
}
