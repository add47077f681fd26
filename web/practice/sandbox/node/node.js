// Runs inside QuickJS before a program. It adds Node's globals, and the calls by which
// `../javascript.js` drives the program.

/** @import { Listener } from "./events.js" */
import { clearInterval, clearTimeout, runTimer, setInterval, setTimeout } from "./events.js";
import { host, util } from "./host.js";
import { Buffer } from "./input.js";
import { console, process, require } from "./modules.js";

/** The promises that have failed with no handler, and why. @type {Map<unknown, unknown>} */
const rejections = new Map();

/** Only an `Error` tells the host what it is. @param {unknown} thrown */
const asError = (thrown) =>
  thrown instanceof Error
    ? thrown
    : Object.assign(new Error(util().inspect(thrown)), { stack: "" });

/** @type {(action: Listener) => Listener} */
const throwingErrors =
  (action) =>
  (...values) => {
    try {
      return action(...values);
    } catch (thrown) {
      throw asError(thrown);
    }
  };

Object.assign(globalThis, {
  ...{ Buffer, console, process, global: globalThis },
  ...{ setTimeout, clearTimeout, setInterval, clearInterval },
  /** @type {Listener} */
  setImmediate: (action, ...values) => setTimeout(action, 0, ...values),
  [Symbol.for("require")]: require,
});

Object.assign(host, {
  main: throwingErrors((program) => {
    const module = { exports: {} };
    Object.assign(require, { main: module });
    program.call(module.exports, module.exports, require, module, "/main.js", "/");
  }),
  /** Does the next thing that waits, and ends the program if nothing does. */
  next: throwingErrors(() => {
    for (const reason of rejections.values()) throw reason;
    if (!runTimer()) process.exit();
  }),
  /** @type {Listener} */
  noteRejection: (promise, reason, isHandled) =>
    isHandled ? rejections.delete(promise) : rejections.set(promise, reason),
  /** One of Node's modules, for `import`. @param {string} name */
  sourceOf: (name) =>
    `const all = globalThis[Symbol.for("require")](${JSON.stringify(name)});
    export default all;
    export const { ${Object.keys(require(name))} } = all;`,
});
