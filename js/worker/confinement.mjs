// What the text of a bundle shows that its code cannot do. Most checked code only computes, and the
// worker can then do without a new process (reuse.mjs) and without parts of Node that are slow to load.
import { readFileSync } from "node:fs";
import { builtins } from "./builtins.mjs";

/**
 * @typedef {object} Confinement of code that has no way to files, timers, other modules or `process`
 * @property {string[]} globals those that it names
 * @property {boolean} isSynchronous whether it makes no promise either
 */

const INERT_GLOBALS = new Set(`undefined NaN Infinity Object Array String Number Boolean BigInt Symbol Map Set WeakMap WeakSet
  Promise RegExp Math JSON Date Error TypeError RangeError SyntaxError ReferenceError URIError AggregateError ArrayBuffer DataView
  Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array Float32Array Float64Array BigInt64Array
  BigUint64Array parseInt parseFloat isNaN isFinite encodeURI decodeURI encodeURIComponent decodeURIComponent structuredClone
  escape unescape console __xcheckMutant`.split(/\s+/));

/** These lead to other modules, or to built-ins that no global names. */
const WAYS_OUT = /^import\b|^export \*|\bimport[(.]|\$later\(|\b(require|getPrototypeOf|setPrototypeOf|__proto__)\b/m;
/** These uses may reach state that no property shows: the last match, and counters, timers and groups. */
const HIDDEN_STATE = /(?<!instanceof )\bRegExp\b(?!\()|\bconsole\b(?!\.(log|info|warn|error|debug)\b)/;
const WAYS_TO_PROMISE = /\b(Promise|async|await|fromAsync)\b/;
const TEST_OF_ENVIRONMENT = /\bprocess\.env\.\w+ [!=]==? /g;
/** A word that is not a property after a dot. One in a string counts too, which only costs time. */
const NAME = /(?<![\w$]|[^.]\.)[A-Za-z_$][\w$]*/g;
const USERS_CODE = /^\/\/ End of xcheck's banner\.$([^]*)^\/\/# sourceMappingURL=/m;

/**
 * @param {string} path
 * @returns {Confinement | undefined} nothing unless the module is a bundle that names only the language's own globals
 */
export function confinementOf(path) {
  const code = USERS_CODE.exec(readFileSync(path, "utf8"))?.[1].replace(TEST_OF_ENVIRONMENT, "");
  if (code === undefined || WAYS_OUT.test(code) || HIDDEN_STATE.test(code)) return undefined;
  const globals = [...new Set(code.match(NAME))].filter((name) => builtins.hasOwn(globalThis, name));
  return globals.every((name) => INERT_GLOBALS.has(name)) ? { globals, isSynchronous: !WAYS_TO_PROMISE.test(code) } : undefined;
}
