#!/usr/bin/env node
// Starts the xcheck that npm has installed for this platform, as an optional dependency.
import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";

const NOT_CHECKED = 2;
const require = createRequire(import.meta.url);
const manifest = "./package.json"; // which pack.mjs writes
const platformPackage = `${require(manifest).name}-${process.platform}-${process.arch}`;

/** @type {(message: string) => never} */
function fail(message) {
  console.error(`xcheck: ${message}`);
  process.exit(NOT_CHECKED);
}

/** @returns {string} */
function executable() {
  try {
    return require.resolve(`${platformPackage}/xcheck`);
  } catch {
    return fail(`the package ${platformPackage} is not installed. Install again without omitting optional dependencies, on Linux or macOS.`);
  }
}

const child = spawn(executable(), process.argv.slice(2), { stdio: "inherit", env: { XCHECK_NODE: process.execPath, ...process.env } });
// A terminal sends its Ctrl-C to the child as well, and a second signal would end xcheck before its report.
process.on("SIGINT", () => process.stdin.isTTY || child.kill("SIGINT"));
for (const signal of /** @type {const} */ (["SIGTERM", "SIGHUP"])) process.on(signal, () => child.kill(signal));
child.on("error", (error) => fail(error.message));
child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal ?? "SIGKILL"]));
