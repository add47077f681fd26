// Runs JavaScript programs in QuickJS, each run in a new instance of it.
//
// The browser's own engine would be faster, but a worker that fills its heap takes the whole tab with
// it. A search that forgets its set of seen positions does just that.

/** @import { JSValueHandle } from "quickjs-wasi" */
/** @import { Run } from "./run.js" */
import { EvalFlags, JSException, MAX_STACK_SIZE, QuickJS } from "quickjs-wasi";
import { serve } from "./serve.js";

const FILE = "main.js";
/** On the program's first line, so that the lines keep their numbers. */
const COMMON_JS = "(function (exports, require, module, __filename, __dirname) {";

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/** @type {Parameters<typeof serve>[0]} */
async function start(files, limits) {
  const wasm = await WebAssembly.compile(files["quickjs.wasm"]);
  const clone = await WebAssembly.compile(files["structured-clone.so"]);
  const compiler = await QuickJS.create({ wasm });
  const [node, inspect] = ["node.js", "inspect.js"].map((name) =>
    compiler.compile(decoder.decode(files[name]), `node:${name}`),
  );
  let [source, isModule, memory] = ["", false, 0];

  /**
   * Calls `use` on a new instance that has what `node/` offers, and ends the run at an error.
   * @param {Run} run
   * @param {(vm: QuickJS, call: (name: string, ...values: JSValueHandle[]) => JSValueHandle) => void} use
   */
  async function inNewInstance(run, use) {
    const vm = await QuickJS.create({
      wasm,
      extensions: [{ name: "structured-clone", wasm: clone }],
      memoryLimit: limits.memory,
      maxStackSize: MAX_STACK_SIZE,
      interruptHandler: () => run.ending !== null || run.isLate,
      onUnhandledRejection: (promise, reason, isHandled) =>
        call("noteRejection", promise, reason, isHandled ? vm.true : vm.false).dispose(),
      moduleLoader: { load: (name) => call("sourceOf", vm.newString(name)).toString() },
    });
    /** @type {Host} */
    const host = {
      read: () => ((run.hasRead = true), run.task.input),
      write: (stream, text) => run.write(stream, encoder.encode(text)),
      exit: (code) => run.end({ exit: code & 0xff }),
      loadInspect: () => vm.evalBytecode(inspect).dispose(),
    };
    const offered = vm.newObject();
    for (const [name, action] of Object.entries(host)) {
      /** @param {JSValueHandle[]} values */
      const act = (...values) =>
        vm.hostToHandle(
          Reflect.apply(
            action,
            host,
            values.map((value) => vm.dump(value)),
          ),
        );
      offered.setProp(name, vm.newFunction(name, act));
    }
    vm.global.setProp("host", offered);
    vm.evalBytecode(node);
    /** @type {(name: string, ...values: JSValueHandle[]) => JSValueHandle} */
    const call = (name, ...values) => vm.callFunction(offered.getProp(name), offered, ...values);
    try {
      use(vm, call);
    } catch (error) {
      const stack = error instanceof JSException ? `\n${error.stack ?? ""}`.trimEnd() : "";
      if (/^InternalError: out of memory/.test(String(error))) run.end("memory");
      else if (run.isLate) run.end("time");
      else run.crash(`${error}${stack}`);
    }
    memory = Math.max(memory, vm.getLinearMemorySize());
  }

  const script = () => `${COMMON_JS}${source}\n})`;
  return {
    load(text, run) {
      source = text.replace(/^\ufeff?#!/, "//");
      return inNewInstance(run, (vm) => {
        // As Node does, it takes a file for a module if that is the only way to read it.
        try {
          isModule = false;
          vm.compile(script(), FILE);
        } catch (error) {
          isModule = true;
          try {
            vm.compile(source, FILE, EvalFlags.TYPE_MODULE);
          } catch (asModule) {
            throw /^\s*(import|export)\b/m.test(source) ? asModule : error;
          }
        }
      });
    },
    run: (run) =>
      inNewInstance(run, (vm, call) => {
        if (isModule) vm.evalCode(source, FILE, EvalFlags.TYPE_MODULE);
        else call("main", vm.evalCode(script(), FILE));
        // The last call ends the program.
        for (;;) {
          vm.executePendingJobs();
          call("next");
        }
      }),
    memory: () => memory,
  };
}

serve(start);
