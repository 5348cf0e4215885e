// Builds dist/: node build.js [FOLDER], where pathbake's own build is, ../../build by default.
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const here = fileURLToPath(new URL(".", import.meta.url));
const build = resolve(process.argv[2] ?? `${here}/../../build`);
process.chdir(here);

/** @type {(program: string, ...words: string[]) => unknown} */
const run = (program, ...words) => execFileSync(program, words, { stdio: ["ignore", 2, 2] });

/** Returns a file in Base64, and removes it. @param {string} file */
function take(file) {
  const text = readFileSync(file, "base64");
  rmSync(file);
  return JSON.stringify(text);
}

// The module goes inside a script, so that it needs no fetch, await or bundler's plug-in.
function buildLibrary() {
  const calls = [...readFileSync("lib/wasm.ts", "utf8").matchAll(/^ {2}(\w+): (?:Call|\()/gm)];
  run("clang", "--target=wasm32-wasi", "-std=c11", "-O2", "-mbulk-memory", "-msign-ext",
    "-mnontrapping-fptoint", "-ftls-model=local-exec", "-nostartfiles", "-I../../include",
    `${build}/pathbake_live.c`, "lib/glue.c", "-o", "dist/pathbake.wasm", "-s",
    "-Wl,--no-entry,--stack-first,-z,stack-size=262144",
    `-Wl,--max-memory=${2 ** 31}`, // so that addresses are positive in JavaScript
    ...calls.map(([, name]) => `-Wl,--export=${name}`));
  writeFileSync("dist/binary.js", `export default ${take("dist/pathbake.wasm")};\n`);
  run(process.execPath, "node_modules/typescript/bin/tsc", "-p", "lib");
}

// One file, which also works from a disk.
function buildPlayground() {
  run(`${build}/pathbake`, "bake", "../../maps/town.map", "-o", "dist/town.pbt");
  const define = { TOWN: take("dist/town.pbt") };
  const [script, style] = ["playground/main.ts", "playground/style.css"].map((entry) => buildSync({
    entryPoints: [entry], bundle: true, write: false, tsconfigRaw: {}, target: "es2022", define,
    absWorkingDir: here,
  }).outputFiles[0].text);
  writeFileSync("dist/playground.html", readFileSync("playground/index.html", "utf8")
    .replace(/<link rel="stylesheet".*>/, () => `<style>\n${style}</style>`)
    .replace(/<script .*<\/script>/, () => `<script>\n${script}</script>`));
}

rmSync("dist", { recursive: true, force: true });
mkdirSync("dist");
buildLibrary();
buildPlayground();
