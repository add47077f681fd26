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

declare module "pyodide/pyodide.asm.mjs";
