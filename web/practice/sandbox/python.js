// Runs Python programs in Pyodide.
//
// Starting Python takes seconds. So its memory is copied once the program is compiled, and each run
// starts from that copy, as a forked process would. Nothing of one run is then left for the next, and
// a run can be ended anywhere, by throwing an error through the interpreter. That is sound because
// `harness.py` holds no JavaScript object: the only state outside the memory is the file system.

import { loadPyodide } from "pyodide";
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import lock from "pyodide/pyodide-lock.json" with { type: "json" };
import { Streams } from "./streams.js";
import { Run, isOverflow } from "./run.js";
import { serve } from "./serve.js";

const SIGINT = 2;
const PAGE_BYTES = 1 << 16;
/** Python asks for signals far more often than the clock is worth reading. */
const SIGNALS_PER_CLOCK = 32;
/** Nothing is ever fetched from it. */
const FOLDER = "https://pyodide.invalid/";

/** @param {Record<string, ArrayBuffer>} files */
function load(files) {
  const headers = { "Content-Type": "application/wasm" };
  Object.assign(self, {
    fetch: async (/** @type {URL} */ url) =>
      new Response(files[url.pathname.slice(1)], { headers }),
    // Python's sockets would use it.
    WebSocket: undefined,
  });
  return loadPyodide({
    indexURL: FOLDER,
    lockFileContents: JSON.stringify({ info: lock.info, packages: {} }),
    createPyodideModule,
    jsglobals: Object.create(null),
    env: { HOME: "/tmp", LANG: "C.UTF-8" },
  });
}

/** Copies Python's memory, and gives a function that puts the copy back. @param {any} module */
function snapshot(module) {
  // The stack is empty between calls.
  const [low, high] = [module._emscripten_stack_get_end(), module._emscripten_stack_get_base()];
  const [below, above] = [module.HEAPU8.slice(0, low), module.HEAPU8.slice(high, module._sbrk(0))];
  const stack = module.stackSave();
  return () => {
    module.HEAPU8.set(below);
    module.HEAPU8.set(above, high);
    module.stackRestore(stack);
  };
}

/** @type {Parameters<typeof serve>[0]} */
async function start(files, limits) {
  const pyodide = await load(files);
  const module = /** @type {any} */ (pyodide)._module;
  pyodide.FS.writeFile("/lib/harness.py", new Uint8Array(files["harness.py"]));
  const streams = new Streams(module.FS);
  let run = new Run({ input: "", milliseconds: Infinity, isInspected: false }, limits, 0);
  let [source, signals, isOutOfMemory] = ["", 0, false];

  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (/** @type {number} */ pages) {
    // Emscripten first asks for more than it needs, and then for less.
    isOutOfMemory = this.buffer.byteLength + pages * PAGE_BYTES > limits.memory;
    if (isOutOfMemory) throw new RangeError("out of memory");
    return grow.call(this, pages);
  };
  const signal = {
    get 0() {
      signals += 1;
      return signals % SIGNALS_PER_CLOCK === 0 && (isOutOfMemory || run.isLate) ? SIGINT : 0;
    },
    set 0(_) {},
  };

  streams.open(run, "");
  pyodide.runPython("import sys; sys.path.append('/lib'); import harness; harness.start()");
  pyodide.setInterruptBuffer(/** @type {any} */ (signal));
  const restoreStart = snapshot(module);
  let restoreProgram = restoreStart;

  /** Gives what went wrong in the interpreter itself, if anything did. @param {string} call */
  function callHarness(call) {
    try {
      const result = module._PyRun_SimpleString(
        module.stringToNewUTF8(`__import__('harness').${call}`),
      );
      return result === 0 ? "" : "the program has broken the interpreter";
    } catch (error) {
      const { name, status } = /** @type {Error & { status: number }} */ (error);
      if (name !== "ExitStatus") return String(error);
      if (!isOutOfMemory) run.end({ exit: status & 0xff });
    }
  }

  /** @type {(restore: () => void, call: string, next: Run) => void} */
  function callAfter(restore, call, next) {
    [run, isOutOfMemory] = [next, false];
    restore();
    streams.open(run, source);
    const failure = callHarness(call);
    if (isOutOfMemory) run.end("memory");
    if (isOverflow(failure)) callHarness("report_overflow()");
    if (failure) run.crash(`Fatal Python error: ${failure}`);
  }

  return {
    load(text, next) {
      source = text;
      callAfter(restoreStart, "load()", next);
      restoreProgram = snapshot(module);
    },
    run: (next) => callAfter(restoreProgram, `run(${Number(next.task.isInspected)})`, next),
    memory: () => module.HEAPU8.length,
  };
}

serve(start);
