// The programming languages that run in the page.

import { javascript } from "@codemirror/lang-javascript";
import { python } from "@codemirror/lang-python";

/**
 * @typedef {object} Language
 * @property {string} name
 * @property {string[]} endings Those of its files. The first is the usual one.
 * @property {() => import("@codemirror/state").Extension} syntax
 * @property {string} indent
 * @property {string} starter A program that reads a board, and does no more.
 * @property {string} worker The block of the page that holds its worker. `bundle.js` makes the blocks.
 * @property {string[]} files The blocks that the worker needs.
 */

/** The keys are stored with the learner's programs. @type {Record<string, Language>} */
export const LANGUAGES = {
  python: {
    name: "Python",
    endings: [".py"],
    syntax: python,
    indent: "    ",
    starter: "n, m = map(int, input().split())\nboard = [input() for _ in range(n)]\n\n",
    worker: "python.js",
    files: ["pyodide.asm.wasm", "python_stdlib.zip", "harness.py"],
  },
  javascript: {
    name: "JavaScript",
    endings: [".js", ".cjs", ".mjs"],
    syntax: javascript,
    indent: "  ",
    starter: `const input = require("fs").readFileSync("/dev/stdin", "utf8");
const [size, ...board] = input.trim().split("\\n");
const [n, m] = size.split(" ").map(Number);\n\n`,
    worker: "javascript.js",
    files: ["quickjs.wasm", "encoding.so", "structured-clone.so", "node.js", "inspect.js"],
  },
};

/** The name by which a program's errors know it. @param {Language} language */
export const fileOf = (language) => `main${language.endings[0]}`;
