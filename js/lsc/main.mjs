// Makes lsc a resident (driver/host/toolchain/resident.go): `node main.mjs ENTRY`.
//
// lsc.cjs, beside this file, is all of lsc's own code. It is evaluated anew for each command, so its
// counters start as they do in a process of its own. The packages that it requires are loaded once.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { setFlagsFromString } from "node:v8";
import { compileFunction } from "node:vm";

const [node, , entry] = process.argv;
const require = createRequire(entry);
const code = readFileSync(new URL("lsc.cjs", import.meta.url), "utf8");
const lsc = compileFunction(code.replace(/^(#!.*)?/, '"use strict";'), ["require", "module"]);
const answers = process.stdout.write.bind(process.stdout);

/**
 * Each command makes a new ts-morph project, which spends most of its time on parsing the standard library
 * and the installed types. Here the projects share those trees, as those of an editor do.
 */
function shareDeclarations() {
  const path = createRequire(require.resolve("ts-morph")).resolve("@ts-morph/common/dist/typescript.js");
  const ts = require(path);
  /** @type {Map<string, { text: string }>} */
  const parsed = new Map();
  /** @type {(name: string, snapshot: any, ...options: unknown[]) => unknown} */
  const createLanguageServiceSourceFile = (name, snapshot, ...options) => {
    const parse = () => ts.createLanguageServiceSourceFile(name, snapshot, ...options);
    if (!/\/node_modules\/.*\.d\.ts$/.test(name)) return parse();
    const key = JSON.stringify([name, options]);
    if (parsed.get(key)?.text !== snapshot.getText(0, snapshot.getLength())) parsed.set(key, parse());
    return parsed.get(key);
  };
  /** @type {NodeJS.Module} */ (require.cache[path]).exports = { ...ts, createLanguageServiceSourceFile };
}

try {
  shareDeclarations();
} catch {
  // This lsc has another ts-morph, and is only slower.
}

// As in js/compiler/main.mjs.
setFlagsFromString(process.version.startsWith("v20.") ? "--interrupt-budget=1000000" : "--invocation-count-for-turbofan=30000");

/** @type {{ stdout: string, stderr: string } | undefined} what the running command has printed */
let printed;

for (const stream of /** @type {const} */ (["stdout", "stderr"])) {
  process[stream].write = (/** @type {string | Uint8Array} */ text) => {
    if (printed) printed[stream] += text;
    return true;
  };
}

// A command that calls process.exit has been run, and must not be run again.
process.on("exit", (status) => {
  if (printed) answers(JSON.stringify({ status, ...printed }) + "\n");
});
process.on("uncaughtException", () => {
  printed = undefined; // a crash is no answer
  process.exit(1);
});

for await (const line of createInterface({ input: process.stdin })) {
  process.argv = [node, entry, ...JSON.parse(line).args];
  process.exitCode = 0;
  printed = { stdout: "", stderr: "" };
  lsc(require, {});
  answers(JSON.stringify({ status: process.exitCode, ...printed }) + "\n");
  printed = undefined;
}
