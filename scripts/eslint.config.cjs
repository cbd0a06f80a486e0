// The rules for all JavaScript: the page's scripts, the probes for Node.js, and the browser tests.
const globals = require("globals");

module.exports = [
  require("@eslint/js").configs.recommended,
  { rules: { "no-shadow": "error", eqeqeq: "error", "prefer-const": "error", "no-var": "error" } },
  { files: ["**/*.{cjs,mjs}", "src/vm/**"], languageOptions: { globals: globals.node } },
  { files: ["src/render/**", "scripts/browser/**"], languageOptions: { globals: globals.browser } },
  // These are programs to be measured, and are as careless as real ones.
  { ignores: ["scripts/{bench-inputs,costs}/**"] },
];
