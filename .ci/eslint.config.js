import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/"] },
  js.configs.recommended,
  // The mod in assets/ runs inside Claude Code, so it may not rely on Node's globals.
  { files: ["packaging/**"], languageOptions: { globals: globals.nodeBuiltin } },
];
