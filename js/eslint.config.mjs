import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/testdata/"] },
  js.configs.recommended,
  { languageOptions: { ecmaVersion: 2023, globals: globals.nodeBuiltin } },
];
