// Gives a Python program its standard streams and an empty folder, in Emscripten's file system.
// The streams are files, as on an online judge, so `os.fstat(0)` gives the size of the input.

/** @import { Run } from "./run.js" */

const FOLDER = "/tmp";
const STREAMS = /** @type {const} */ (["stdin", "stdout", "stderr"]);

export class Streams {
  #system;
  /** @type {Run | null} */
  #run = null;
  /** The file system's nodes, in the order of the streams. @type {unknown[]} */
  #nodes = [];
  /** The program's own files lie outside Python's memory, so they count as output. */
  #fileBytes = 0;

  /** @param {any} system Emscripten's `FS`. */
  constructor(system) {
    this.#system = system;
    const { read, mmap, write } = system;
    /** @type {(reads: Function) => (stream: { node: unknown }, ...rest: unknown[]) => unknown} */
    const noted =
      (reads) =>
      (stream, ...rest) => {
        if (this.#run && stream.node === this.#nodes[0]) this.#run.hasRead = true;
        return reads(stream, ...rest);
      };
    [system.read, system.mmap] = [noted(read), noted(mmap)];
    /** @type {(stream: { node: unknown }, heap: Int8Array, start: number, length: number, ...rest: unknown[]) => number} */
    system.write = (stream, heap, start, length, ...rest) => {
      const [run, name] = [this.#run, STREAMS[this.#nodes.indexOf(stream.node)]];
      const isOutput = name === "stdout" || name === "stderr";
      if (isOutput) run?.write(name, new Uint8Array(heap.buffer, heap.byteOffset + start, length));
      else if (run && (this.#fileBytes += length) > run.limits.stderr) run.end("output");
      if (run?.ending) throw new Error("the run has ended");
      return isOutput ? length : write(stream, heap, start, length, ...rest);
    };
    system.mount(system.filesystems.MEMFS, {}, FOLDER);
    for (const name of STREAMS) {
      system.unlink(`/dev/${name}`);
      system.symlink(`${FOLDER}/.${name}`, `/dev/${name}`);
    }
    this.#protect("");
  }

  /** Only the program's folder is emptied, so it may write nowhere else. @param {string} path */
  #protect(path) {
    const system = this.#system;
    if (path === FOLDER || path === "/proc") return;
    const { mode } = system.lstat(path || "/");
    if (system.isFile(mode) || system.isDir(mode)) system.chmod(path || "/", mode & ~0o222);
    if (!system.isDir(mode)) return;
    for (const name of system.readdir(path || "/")) {
      if (name !== "." && name !== "..") this.#protect(`${path}/${name}`);
    }
  }

  /**
   * Drops all that the last run left.
   * @param {Run} run
   * @param {string} source
   */
  open(run, source) {
    const system = this.#system;
    [this.#run, this.#fileBytes] = [null, 0];
    for (const stream of system.streams) if (stream) system.close(stream);
    system.unmount(FOLDER);
    system.mount(system.filesystems.MEMFS, {}, FOLDER);
    system.chdir(FOLDER);
    system.writeFile("main.py", source);
    system.writeFile(".stdin", run.task.input);
    this.#nodes = STREAMS.map((name) => system.open(`.${name}`, name === "stdin" ? "r" : "w").node);
    this.#run = run;
  }
}
