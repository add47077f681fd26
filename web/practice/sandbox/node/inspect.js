// Bundled on its own, so that a run loads it only to print an object.

import * as nodeUtil from "node-inspect-extracted";

Object.defineProperty(globalThis, "nodeUtil", { value: nodeUtil });
