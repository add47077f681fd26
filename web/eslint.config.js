import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error", "no-shadow": "error" } },
  { files: ["page/**", "practice/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["single/*.js", "practice/sandbox/**"], languageOptions: { globals: globals.worker } },
  { files: ["practice/bundle.js"], languageOptions: { globals: globals.node } },
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
