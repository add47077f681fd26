// Runs on boards that the learner chooses: all that the program printed, beside the textbook search.

/** @import { Verdict } from "./engine.js" */
/** @import { Job } from "./judging.js" */
/** @import { Outcome } from "./sandbox/run.js" */
import { button, find, html, part } from "../page/dom.js";
import { language, words } from "../page/messages.js";
import { prefer, preference } from "../page/preferences.js";
import { ask, opening } from "./engine.js";
import { sectionsOf, toneOf, verbatim } from "./prose.js";

/**
 * @typedef {{ name: () => string, input: string }} NamedBoard
 * @typedef {NamedBoard & { problem: number, outcome: Outcome, verdict: Verdict }} Trial
 */

/** @type {(letters: string) => string[]} */
const orders = (letters) =>
  letters
    ? [...letters].flatMap((first) =>
        orders(letters.replace(first, "")).map((rest) => first + rest),
      )
    : [""];

export class Trials {
  /** @type {Trial[]} */
  #trials = [];
  /** @type {Trial | undefined} */
  #shown;
  #order = find("order", HTMLSelectElement);
  /** Why the program did not compile, in place of runs. @type {Verdict | undefined} */
  #refusal;

  constructor() {
    const chosen = preference("order");
    this.#order.append(...orders("UDLR").map((it) => new Option(it, it, false, it === chosen)));
    this.#order.onchange = () => {
      prefer("order", this.#order.value);
      this.show();
    };
  }

  /**
   * Shows the first run that fails, and gives its verdict. A run that passes a limit is the last.
   * @param {Job} job
   * @param {NamedBoard[]} boards
   */
  async run({ problem, source, sandbox, signal }, boards) {
    const { milliseconds, stdout } = opening().limits;
    const trials = [];
    for (const board of boards) {
      const { input } = board;
      const task = { input, milliseconds, isInspected: true };
      const outcome = await sandbox.run(source, task, signal, stdout);
      const verdict = await ask("trial", { problem, input, run: outcome });
      trials.push({ ...board, problem, outcome, verdict });
      if (typeof outcome.ending === "string") break;
    }
    signal.throwIfAborted();
    const first = trials.find((trial) => trial.verdict.kind !== "accepted") ?? trials[0];
    [this.#trials, this.#shown, this.#refusal] = [trials, first, undefined];
    await this.show();
    return first.verdict;
  }

  /** Shows that the program does not compile, and gives that verdict. @param {Verdict} verdict */
  async refuse(verdict) {
    [this.#trials, this.#shown, this.#refusal] = [[], undefined, verdict];
    await this.show();
    return verdict;
  }

  clear() {
    [this.#trials, this.#shown, this.#refusal] = [[], undefined, undefined];
    part("trials").hidden = true;
  }

  async show() {
    const shown = this.#shown;
    if (this.#refusal) this.#showVerdict(this.#refusal);
    if (!shown) return;
    const { problem, input, outcome, verdict } = shown;
    const trace = await ask("trace", { problem, input, order: this.#order.value });
    if (shown !== this.#shown) return;
    const hadFocus = part("trial-list").contains(document.activeElement);
    const buttons = this.#trials.map((trial) => {
      const element = button(
        `${trial.name()}: `,
        { "aria-pressed": String(trial === shown) },
        () => {
          this.#shown = trial;
          this.show();
        },
      );
      element.append(html("span", { class: toneOf(trial.verdict) }, trial.verdict[language].name));
      return element;
    });
    part("trial-list").replaceChildren(...buttons);
    const nothing = html("p", { class: "muted" }, words("practice.nothing"));
    part("stdout").replaceChildren(outcome.stdout ? verbatim(outcome.stdout) : nothing);
    part("stderr").replaceChildren(verbatim(outcome.stderr));
    part("stderr-box").hidden = !outcome.stderr;
    part("trace").replaceChildren(verbatim(trace));
    this.#showVerdict(verdict);
    if (hadFocus) buttons[this.#trials.indexOf(shown)].focus();
  }

  /** @param {Verdict} verdict */
  #showVerdict(verdict) {
    part("trial-verdict").replaceChildren(...sectionsOf(verdict, () => {}));
    part("trial-list").hidden = part("printed").hidden = !this.#shown;
    part("trials").hidden = false;
  }
}
