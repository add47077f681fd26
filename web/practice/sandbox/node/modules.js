// The parts of Node's `process`, `console` and modules that contest programs use.

/** @import { Listener } from "./events.js" */
import { EventEmitter, setTimeout } from "./events.js";
import { host, util } from "./host.js";
import { Buffer, Interface, Stream, isStdin, openSync, readFileSync, readSync } from "./input.js";

/** @type {(name: "stdout" | "stderr", fd: number) => { fd: number, write: Listener, end: Listener }} */
function output(name, fd) {
  /** @type {Listener} */
  const write = (text = "", ...rest) => {
    host.write(name, String(text));
    rest.filter((it) => typeof it === "function").forEach((done) => setTimeout(done));
    return true;
  };
  return { fd, write, end: write };
}

const nanoseconds = () => Math.round(performance.now() * 1e6);

export const process = Object.assign(new EventEmitter(), {
  stdin: new Stream(),
  stdout: output("stdout", 1),
  stderr: output("stderr", 2),
  platform: "linux",
  argv: ["node", "main.js"],
  env: {},
  exitCode: 0,
  cwd: () => "/",
  openStdin: () => process.stdin,
  hrtime: Object.assign(() => [Math.floor(nanoseconds() / 1e9), nanoseconds() % 1e9], {
    bigint: () => BigInt(nanoseconds()),
  }),
  /** @type {(action: Listener, ...values: unknown[]) => void} */
  nextTick: (action, ...values) => queueMicrotask(() => action(...values)),
  /** @param {number} [code] */
  exit(code) {
    process.exitCode = code ?? process.exitCode;
    if (!isExiting) {
      isExiting = true;
      process.emit("exit", process.exitCode);
    }
    host.exit(Number(process.exitCode));
    // The host interrupts this, in a way that the program cannot catch.
    for (;;);
  },
});
let isExiting = false;

/** @param {unknown} value */
const isPlain = (value) =>
  typeof value === "string"
    ? !value.includes("%")
    : typeof value === "number" && !Object.is(value, -0);

/** @type {(...values: unknown[]) => string} */
const format = (...values) => (values.every(isPlain) ? values.join(" ") : util().format(...values));

/** @type {(name: "stdout" | "stderr") => Listener} */
const printer =
  (name) =>
  (...values) =>
    host.write(name, `${format(...values)}\n`);

const [log, error] = [printer("stdout"), printer("stderr")];
export const console = {
  ...{ log, info: log, debug: log, dir: log, table: log, timeEnd: log, time() {} },
  ...{ error, warn: error, trace: error },
  /** @type {Listener} */
  assert: (holds, ...values) => holds || error("Assertion failed", ...values),
};

/** @type {(file: unknown, text: unknown) => unknown} */
function writeSync(file, text) {
  const name = String(file);
  if (name === "1" || name === "/dev/stdout") return process.stdout.write(text);
  return name === "2" || name === "/dev/stderr" ? process.stderr.write(text) : openSync(file);
}

/** @type {(path: unknown, options?: string) => Promise<string | Buffer>} */
const readFile = async (path, options) => readFileSync(path, options);
/** @type {Listener} */
const createInterface = (options, second) =>
  new Interface(options.input ?? options, options.output ?? second);
/** @type {(...parts: string[]) => string} */
const join = (...parts) => parts.join("/").replace(/\/+/g, "/");
/** @param {unknown} holds */
function assert(holds, message = "The expression evaluated to a falsy value") {
  if (!holds) throw Object.assign(new Error(message), { name: "AssertionError" });
}

/** @type {Record<string, object>} */
const MODULES = {
  assert: Object.assign(assert, { ok: assert }),
  buffer: { Buffer },
  console,
  events: Object.assign(EventEmitter, { EventEmitter }),
  fs: {
    ...{ openSync, readFileSync, readSync, writeSync, writeFileSync: writeSync },
    existsSync: isStdin,
    closeSync() {},
    promises: { readFile },
    /** @type {Listener} */
    readFile: (path, ...rest) => {
      const done = rest.pop();
      readFile(path, ...rest).then((contents) => done(null, contents), done);
    },
    /** @type {Listener} */
    createReadStream: (path, options) => (openSync(path), new Stream().setEncoding(options)),
  },
  "fs/promises": { readFile },
  os: { EOL: "\n", platform: () => process.platform },
  path: { join, resolve: join, sep: "/" },
  perf_hooks: { performance },
  process,
  readline: { createInterface },
  "readline/promises": { createInterface },
  util: { format, inspect: /** @type {Listener} */ (value, how) => util().inspect(value, how) },
};

/** Editors add imports that a program never uses, so these may be required, and are empty. */
const EMPTY =
  /^(child_process|cluster|constants|crypto|dgram|dns|domain|https?|inspector|net|querystring|repl|stream|string_decoder|test|timers|tls|tty|url|v8|vm|worker_threads|zlib)(\/|$)/;

/** @param {string} wanted */
export function require(wanted) {
  const name = wanted.replace(/^node:/, "");
  if (Object.hasOwn(MODULES, name)) return MODULES[name];
  if (EMPTY.test(name)) return {};
  throw Object.assign(new Error(`Cannot find module '${wanted}'`), { code: "MODULE_NOT_FOUND" });
}
