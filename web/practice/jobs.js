// One job at a time on the learner's program, with the line that says how far it is.

/** @import { Verdict } from "./engine.js" */
/** @import { Job } from "./judging.js" */
import { enable, isAbort, part, say, sentence } from "../page/dom.js";
import { words } from "../page/messages.js";
import { ask, opening } from "./engine.js";
import { LANGUAGES, fileOf } from "./languages.js";
import { Sandbox } from "./sandbox.js";

const STARTERS = ["submit", "run-samples", "run-own", "run-failure", "run-every-test"];

export class Jobs {
  /** By the keys of `LANGUAGES`. @type {Record<string, Sandbox>} */
  #sandboxes;
  /** Those that have started once. @type {Set<string>} */
  #ready = new Set();
  #language = "";
  /** What the judge is doing, and since when. */
  #stage = { text: "", since: 0 };
  /** That of the job that runs. @type {AbortController | null} */
  #controller = null;

  constructor() {
    const { limits } = opening();
    const sandboxes = Object.entries(LANGUAGES).map(([key, it]) => [key, new Sandbox(it, limits)]);
    this.#sandboxes = Object.fromEntries(sandboxes);
  }

  /** Starts a language's interpreter before it is needed. @param {string} language */
  async prepare(language) {
    this.#language = language;
    if (!this.#controller) this.#describe();
    try {
      await this.#sandboxes[language].start();
      this.#ready.add(language);
      if (!this.#controller) this.#describe();
    } catch (error) {
      say("status", sentence(error), "bad");
    }
  }

  /** @param {string} text What the judge is doing now. */
  tell(text = "") {
    this.#stage = { text, since: Date.now() };
    this.#describe();
  }

  #describe() {
    if (!this.#language) return;
    const [isBusy, { name }] = [this.#controller !== null, LANGUAGES[this.#language]];
    const state = this.#ready.has(this.#language) ? "ready" : "loading";
    const seconds = Math.floor((Date.now() - this.#stage.since) / 1000);
    const doing = sentence(this.#stage.text || words("practice.running")).replace(/\.$/, "…");
    let text = words(state === "ready" ? "practice.ready" : "practice.loading", { name });
    // A run may go on until its limit, and the page is not to seem stuck meanwhile.
    if (isBusy && state === "ready")
      text = seconds > 1 ? words("practice.lasts", { doing, seconds }) : doing;
    say("status", text, "muted");
    part("program").dataset.state = isBusy ? "running" : state;
    part("stop").hidden = !isBusy;
    for (const id of STARTERS) enable(id, !isBusy);
  }

  /**
   * Does nothing while another job runs.
   * @param {{ problem: number, language: string, source: string }} program
   * @param {(job: Job, refusal: Verdict | null) => Promise<unknown>} work With a verdict, if it does not compile.
   */
  async start({ problem, language, source }, work) {
    if (this.#controller) return;
    const [sandbox, { signal }] = [
      this.#sandboxes[language],
      (this.#controller = new AbortController()),
    ];
    this.prepare(language);
    this.tell();
    const ticker = setInterval(() => this.#describe(), 500);
    let trouble;
    try {
      const output = await sandbox.compile(source, signal);
      const file = fileOf(LANGUAGES[language]);
      const refusal = output === null ? null : await ask("compile-error", { file, source, output });
      await work({ problem, source, sandbox, signal }, refusal);
    } catch (error) {
      trouble = isAbort(error) ? words("practice.stopped") : sentence(error);
    }
    clearInterval(ticker);
    this.#controller = null;
    sandbox.rest();
    this.#describe();
    if (trouble) say("status", trouble, "warn");
  }

  stop() {
    this.#controller?.abort();
  }
}
