// What a call does besides returning: output, exits, and its use of the clock and of chance.
import fs from "node:fs";
import { builtins } from "./builtins.mjs";

const { fstatSync, ftruncateSync, readSync } = fs;

/** The bytes of one call's output that are kept. */
const OUTPUT_LIMIT = 4096;

/** Flags that a call raises. The worker clears them before each one. */
export const seen = { random: false, clock: false, token: false, freezing: false, exit: "" };

// Descriptors 1 and 2 are one file that the worker can read and empty, so output is caught
// however it is written and the console needs no patch.

const firstByte = Buffer.alloc(1);

/** @returns {boolean} */
export function hasOutput() {
  return readSync(1, firstByte, 0, 1, 0) > 0; // asking for the size would build an object with four dates
}

/** @returns {string} the output since the last call of this function */
export function takeOutput() {
  if (!hasOutput()) return "";
  const { size } = fstatSync(1);
  const bytes = Buffer.alloc(size < OUTPUT_LIMIT ? size : OUTPUT_LIMIT);
  readSync(1, bytes, 0, bytes.length, 0);
  ftruncateSync(1, 0);
  return size > OUTPUT_LIMIT ? `${bytes.toString()}\n[cut to ${OUTPUT_LIMIT} bytes]` : bytes.toString();
}

/**
 * @param {any} holder
 * @param {string} key
 * @param {"random" | "clock" | "freezing"} flag
 */
function notice(holder, key, flag) {
  const original = holder[key];
  holder[key] = (/** @type {unknown[]} */ ...args) => {
    seen[flag] = true;
    return builtins.apply(original, holder, args);
  };
}

/** Sets the trap that only code with a way to `performance` needs, since Node loads that on its first use. */
export function watchPerformance() {
  notice(performance, "now", "clock");
}

/** Sets the other traps. It runs before the checked code is imported. */
export function watchEffects() {
  notice(Math, "random", "random");
  notice(Date, "now", "clock");
  // Asking each part of an argument whether it is frozen is slow, and needless unless one of these has run.
  for (const key of ["freeze", "seal", "preventExtensions"]) notice(Object, key, "freezing");
  notice(Reflect, "preventExtensions", "freezing");
  const { construct } = Reflect;
  globalThis.Date = Date.prototype.constructor = new Proxy(Date, {
    construct(target, args, newTarget) {
      seen.clock ||= args.length === 0;
      return construct(target, args, newTarget);
    },
    apply(target) {
      seen.clock = true;
      return target();
    },
  });
  process.exit = (code) => {
    seen.exit = `process.exit(${code ?? ""}) was called`;
    throw new Error(seen.exit);
  };
}

/** @returns {string} the first thing that the checked code used and that its bundle lacks, or "" */
export function missingPackage() {
  return /** @type {{ __xcheckMissing?: string[] }} */ (globalThis).__xcheckMissing?.[0] ?? "";
}
