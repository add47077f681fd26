// Node loads this before an entry. Judges run entries on Linux from the
// root folder, so each of these paths is standard input there.
const fs = require("fs");

const isStdin = (path) => /^(\.?\/)?dev\/stdin$/.test(path);
const { readFileSync, readFile, openSync, createReadStream } = fs;

fs.readFileSync = (path, ...rest) =>
  readFileSync(isStdin(path) ? 0 : path, ...rest);
fs.readFile = (path, ...rest) => readFile(isStdin(path) ? 0 : path, ...rest);
fs.openSync = (path, ...rest) => (isStdin(path) ? 0 : openSync(path, ...rest));
fs.createReadStream = (path, options) => {
  const own = typeof options === "string" ? { encoding: options } : options;
  return createReadStream(path, isStdin(path) ? { ...own, fd: 0 } : options);
};
