// A user of the practice page, which TILTWISE_PRACTICE names, and the programs that the tests give it.

import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { User, browse, scratch } from "./harness.js";

export const PAGE = process.env.TILTWISE_PRACTICE ?? "practice.html";
/** A run that never ends takes 16 seconds, and a submission may have two. */
const JOB_MILLISECONDS = 120_000;

/** @param {string} path */
const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
/** Right programs: two for 15653, and one for 16197. */
export const PYTHON = read("../../docs/examples/entries/pupil1.py");
export const JAVASCRIPT = read("entries/marbles.cjs");
export const COINS = read("entries/coins.py");

/** A program with one piece changed. @type {(source: string, old: string | RegExp, other: string) => string} */
export function changed(source, old, other) {
  const result = source.replace(old, () => other);
  if (result === source) throw new Error(`the program lacks ${old}`);
  return result;
}

/**
 * What `tiltwise judge --json` says.
 * @param {number} problem
 * @param {string} name
 * @param {string} source
 * @returns {Promise<any>}
 */
export function commandSays(problem, name, source) {
  writeFileSync(join(scratch, name), source);
  const words = ["judge", String(problem), name, "--json", "--lang=en"];
  return json(spawn(process.env.TILTWISE ?? "tiltwise", words, { cwd: scratch }).stdout);
}

export const startPractice = (address = pathToFileURL(PAGE).href) =>
  browse(address, Learner, false);

export class Learner extends User {
  isReady() {
    return this.sees("#board-name", /./);
  }

  async hasSettled() {
    const ready = this.page.locator("#program[data-state=ready]");
    await ready.waitFor({ timeout: JOB_MILLISECONDS });
  }

  async isKept() {
    await this.page.locator("body[data-store=kept]:not([data-busy])").waitFor();
  }

  /** @param {number} problem */
  async picks(problem) {
    await this.page.selectOption("#problems", String(problem));
    await this.sees("#origin", new RegExp(String(problem)));
  }

  /**
   * Drops a file on the page.
   * @param {string} name
   * @param {string} source
   */
  async opens(name, source) {
    await this.page.evaluate(() => document.getElementById("toast")?.replaceChildren());
    await this.drops({ [name]: source });
    await this.sees("#toast", /./);
  }

  /** Clicks a button that runs the program, and waits for the end. @param {string} id */
  async runs(id) {
    await this.page.click(`#${id}`);
    await this.hasSettled();
  }

  /**
   * Gives all that the program prints on its own board.
   * @param {string} name
   * @param {string} source
   */
  async tries(name, source) {
    await this.opens(name, source);
    await this.page.evaluate(() => document.getElementById("trials")?.setAttribute("hidden", ""));
    await this.page.click("#run-own");
    await this.page.locator("#trials").waitFor({ timeout: JOB_MILLISECONDS });
    await this.hasSettled();
    return String(await this.page.textContent("#stdout"));
  }

  /**
   * Gives the kind of the verdict.
   * @param {string} name
   * @param {string} source
   */
  async submits(name, source) {
    await this.opens(name, source);
    await this.runs("submit");
    return this.page.getAttribute("#verdict", "data-kind");
  }
}
