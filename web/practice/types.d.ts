/** What `sandbox/javascript.js` offers to `sandbox/node`. */
interface Host {
  /** All of standard input. */
  read(): string;
  write(stream: "stdout" | "stderr", text: string): void;
  /** The program may go on for a moment, but nothing that it then does counts. */
  exit(code: number): void;
  /** Defines `nodeUtil`. */
  loadInspect(): void;
}

/** What the engine says to the call `opening`, which `bundle.js` puts in. */
declare const OPENINGS: Record<"en" | "ko", import("./engine.js").Opening>;

declare module "pyodide/pyodide.asm.mjs";
