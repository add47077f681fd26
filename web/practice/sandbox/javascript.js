// Runs JavaScript programs in QuickJS, each run in a new instance of it.
//
// The browser's own engine would be faster, but a worker that fills its heap takes the whole tab with
// it. A search that forgets its set of seen positions does just that.

/** @import { JSValueHandle } from "quickjs-wasi" */
import { EvalFlags, JSException, MAX_STACK_SIZE, QuickJS } from "quickjs-wasi";
import { Run, isOverflow } from "./run.js";
import { serve } from "./serve.js";

const FILE = "main.js";
/** On the program's first line, so that the lines keep their numbers. */
const COMMON_JS = "(function (exports, require, module, __filename, __dirname) {";

const SMALL_STACK_BYTES = 48 << 10;
const OVERFLOW = "RangeError: Maximum call stack size exceeded";

const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/** An error with the calls in the program's own code. @param {unknown} error */
function describe(error) {
  const calls = error instanceof JSException ? (error.stack ?? "").split("\n") : [];
  return [String(error), ...calls.filter((call) => call.includes(FILE))].join("\n");
}

/** @type {Parameters<typeof serve>[0]} */
async function start(files, limits) {
  const wasm = await WebAssembly.compile(files["quickjs.wasm"]);
  /** @param {string} name */
  const extension = async (name) => ({
    name,
    wasm: await WebAssembly.compile(files[`${name}.so`]),
  });
  const extensions = await Promise.all(["encoding", "structured-clone"].map(extension));
  const compiler = await QuickJS.create({ wasm });
  const [node, inspect] = ["node.js", "inspect.js"].map((name) =>
    compiler.compile(decoder.decode(files[name]), `node:${name}`),
  );
  let [source, isModule] = ["", false];

  /**
   * Calls `use` on a new instance that has what `node/` offers, and ends the run at an error.
   * @param {Run} run
   * @param {(vm: QuickJS, call: (name: string, ...values: JSValueHandle[]) => JSValueHandle) => void} use
   */
  async function inNewInstance(run, use, maxStackSize = MAX_STACK_SIZE) {
    const vm = await QuickJS.create({
      wasm,
      extensions,
      memoryLimit: limits.memory,
      maxStackSize,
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
      if (/^InternalError: out of memory/.test(String(error))) run.end("memory");
      else if (run.isLate) run.end("time");
      else if (error instanceof JSException || !isOverflow(error)) run.crash(describe(error));
      else run.crash(await explainOverflow(run, use, maxStackSize));
    }
  }

  /**
   * The browser's own stack has overflowed, which leaves no calls to show. So the program is run again
   * with a smaller stack, whose end QuickJS notices.
   * @type {(run: Run, use: Parameters<typeof inNewInstance>[1], stack: number) => Promise<string>}
   */
  async function explainOverflow({ task }, use, stack) {
    const again = new Run(task, limits, 2000);
    if (stack > SMALL_STACK_BYTES) await inNewInstance(again, use, SMALL_STACK_BYTES);
    return (
      again.outcome.stderr.match(/^RangeError: Maximum call.*(\n {4}at .*)*/m)?.[0] ?? OVERFLOW
    );
  }

  const script = () => `${COMMON_JS}${source}\n})`;
  return {
    load(text, run) {
      source = text.replace(/^\ufeff?#!/, "//");
      return inNewInstance(run, (vm) => {
        /** @type {(code: string, flags?: number) => unknown} */
        const faultOf = (code, flags = 0) => {
          try {
            vm.evalCode(code, FILE, flags | EvalFlags.COMPILE_ONLY);
          } catch (error) {
            return error;
          }
        };
        // As Node does, it takes a file for a module if that is the only way to read it.
        isModule = Boolean(faultOf(script()));
        const fault = isModule && faultOf(source, EvalFlags.TYPE_MODULE);
        if (!fault) return;
        if (/^\s*(import|export)\b/m.test(source)) throw fault;
        // A missing brace is not to be blamed on the wrapper, but only the wrapper allows `return`.
        const alone = faultOf(source);
        throw !alone || /return not in/.test(String(alone)) ? faultOf(script()) : alone;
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
    // An instance gives its memory back when it is dropped.
    memory: () => 0,
  };
}

serve(start);
