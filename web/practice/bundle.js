// Gathers the parts of the practice page in a folder, from which `cargo xtask page` makes one file.
//
//     node practice/bundle.js FOLDER
//
// The folder comes with the engine and its worker, in `engine.wasm` and `engine.js`.
// `page.js` and `page.css` go into the page as they are. `blocks/` holds what the page unpacks later.

import { cpSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { runInThisContext } from "node:vm";
import { build } from "esbuild";

const [out] = process.argv.slice(2);
const blocks = join(out, "blocks");
const web = join(import.meta.dirname, "..");
/** @param {string[]} path */
const read = (...path) => readFileSync(join(web, ...path), "utf8");

const SCRIPTS = {
  "page.js": "main.js",
  "page.css": "practice.css",
  "blocks/python.js": "sandbox/python.js",
  "blocks/javascript.js": "sandbox/javascript.js",
  "blocks/node.js": "sandbox/node/node.js",
  "blocks/inspect.js": "sandbox/node/inspect.js",
};
const COPIES = [
  "practice/sandbox/harness.py",
  "node_modules/pyodide/pyodide.asm.wasm",
  "node_modules/pyodide/python_stdlib.zip",
  "node_modules/quickjs-wasi/quickjs.wasm",
  "node_modules/quickjs-wasi/extensions/encoding/encoding.so",
  "node_modules/quickjs-wasi/extensions/structured-clone/structured-clone.so",
];

/** The workbench's catalogues, and the words that it has no use for. @type {import("esbuild").Plugin} */
const catalogues = {
  name: "catalogues",
  setup({ onResolve, onLoad }) {
    /** @param {string} file */
    const merged = (file) =>
      `{ ...${read("messages", file)}, ...${read("practice/messages", file)} }`;
    onResolve({ filter: /catalogues\.js$/ }, ({ path }) => ({ path, namespace: "catalogues" }));
    onLoad({ filter: /./, namespace: "catalogues" }, () => ({
      contents: `export const CATALOGUES = { en: ${merged("en.json")}, ko: ${merged("ko.json")} };`,
    }));
  },
};

/** The statements and limits in each language, as JSON. With those, the page shows before its engine runs. */
function openings() {
  /** @type {Record<string, unknown>} */
  const replies = {};
  const worker = Object.assign(globalThis, {
    self: globalThis,
    onmessage: (/** @type {object} */ event) => event,
  });
  runInThisContext(readFileSync(join(out, "engine.js"), "utf8"));
  const module = new WebAssembly.Module(readFileSync(join(out, "engine.wasm")));
  for (const language of ["en", "ko"]) {
    worker.postMessage = ({ reply }) =>
      (replies[language] = JSON.parse(Buffer.from(reply).toString()));
    worker.onmessage({
      data: { module, name: "opening", bytes: Buffer.from(JSON.stringify({ language })) },
    });
  }
  return JSON.stringify(replies);
}

/** The licence of each package that has code in the page, and those in `licences`. @param {string[]} inputs */
function notices(inputs) {
  /** @type {(heading: string, text: string) => string} */
  const section = (heading, text) => `\n${"=".repeat(80)}\n${heading}\n\n${text.trim()}\n`;
  const folders = new Set(
    inputs.flatMap((path) => path.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []),
  );
  const packages = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(read(folder, "package.json"));
    const file = readdirSync(join(web, folder)).find((it) => /^licen[cs]e/i.test(it));
    // Pyodide's package has none, so its text is in `licences`.
    if (!file && name !== "pyodide") throw new Error(`${name} has no licence file`);
    return section(
      `${name} ${version}: ${license}`,
      file ? read(folder, file) : "See Pyodide, above.",
    );
  });
  const others = readdirSync(join(web, "practice/licences")).sort();
  const texts = others.map((file) =>
    section(basename(file, ".txt"), read("practice/licences", file)),
  );
  return [
    read("practice/notices-preface.txt"),
    ...texts,
    ...packages,
    section("", read("../NOTICES.txt")),
  ].join("");
}

mkdirSync(blocks, { recursive: true });
const inputs = [];
for (const [file, entry] of Object.entries(SCRIPTS)) {
  const { metafile } = await build({
    absWorkingDir: web,
    entryPoints: [`practice/${entry}`],
    outfile: join(out, file),
    bundle: true,
    // Node's part is not minified, since a learner's stack traces name its functions.
    minify: entry !== "sandbox/node/node.js",
    charset: "utf8",
    legalComments: "none",
    metafile: true,
    plugins: [catalogues],
    // Pyodide names these for when it runs in Node.
    external: ["node:*", "ws"],
    define: { "import.meta.url": '""', OPENINGS: entry === "main.js" ? openings() : "null" },
    logLevel: "error",
  });
  inputs.push(...Object.keys(metafile.inputs));
}
for (const file of COPIES) cpSync(join(web, file), join(blocks, basename(file)));
writeFileSync(join(blocks, "notices.txt"), notices(inputs));
