// Run from the top of the project, so that it also covers the scripts in tests/.
import js from "@eslint/js";
import typescript from "typescript-eslint";

export default [
  { ignores: ["**/dist/"] },
  js.configs.recommended,
  ...typescript.configs.strict,
  {
    rules: {
      eqeqeq: "error",
      "max-len": ["error", 100],
      "prefer-const": "error",
    },
  },
  // tsc knows which globals these have.
  { files: ["src/js/**", "tests/js/**", "bench/**"], rules: { "no-undef": "off" } },
  {
    files: ["tests/packaging/**"],
    languageOptions: { globals: { process: "readonly", WebAssembly: "readonly" } },
  },
];
