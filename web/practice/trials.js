// Runs on boards that the learner chooses: all that the program printed, beside the textbook search.

/** @import { Verdict } from "./engine.js" */
/** @import { Job } from "./judging.js" */
/** @import { Limits, Outcome } from "./sandbox/run.js" */
import { button, find, html, part } from "../page/dom.js";
import { language, words } from "../page/messages.js";
import { prefer, preference } from "../page/preferences.js";
import { ask } from "./engine.js";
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
  #limits;

  /** @param {Limits} limits */
  constructor(limits) {
    this.#limits = limits;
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
    const { milliseconds, stdout } = this.#limits;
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
    [this.#trials, this.#shown] = [trials, first];
    await this.show();
    return first.verdict;
  }

  clear() {
    [this.#trials, this.#shown] = [[], undefined];
    part("trials").hidden = true;
  }

  async show() {
    const shown = this.#shown;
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
    if (hadFocus) buttons[this.#trials.indexOf(shown)].focus();
    part("trial-verdict").replaceChildren(...sectionsOf(verdict, () => {}));
    const nothing = html("p", { class: "muted" }, words("practice.nothing"));
    part("stdout").replaceChildren(outcome.stdout ? verbatim(outcome.stdout) : nothing);
    part("stderr").replaceChildren(verbatim(outcome.stderr));
    part("stderr-box").hidden = !outcome.stderr;
    part("trace").replaceChildren(verbatim(trace));
    part("trials").hidden = false;
  }
}
