// Starting Node costs more than most searches, so a process may go on to another target of its module.
// Each target gets a new instance of the module. That is as good as a new process only if the last
// instance can have left nothing behind, so all of these must hold:
//
// 1. The module is a bundle that names no globals but those of the language itself. It then has no
//    way to files, timers, other modules or `process`.
// 2. Neither those globals nor their prototypes have changed since before the import.
// 3. Little memory is in use, since Node never frees an instance.
import { readFileSync } from "node:fs";
import { builtins, COMMON_HOLDERS, every, holdersOf, watchBuiltins } from "./builtins.mjs";

const memoryUsage = process.memoryUsage.bind(process);
const MOST_HEAP = 96 << 20;

const INERT_GLOBALS = new Set(`undefined NaN Infinity Object Array String Number Boolean BigInt Symbol Map Set WeakMap WeakSet
  Promise RegExp Math JSON Date Error TypeError RangeError SyntaxError ReferenceError URIError AggregateError ArrayBuffer DataView
  Int8Array Uint8Array Uint8ClampedArray Int16Array Uint16Array Int32Array Uint32Array Float32Array Float64Array BigInt64Array
  BigUint64Array parseInt parseFloat isNaN isFinite encodeURI decodeURI encodeURIComponent decodeURIComponent structuredClone
  console __xcheckMutant`.split(/\s+/));

/** These lead to other modules, or to built-ins that no global names. */
const WAYS_OUT = /^import\b|\bimport[(.]|\b(require|getPrototypeOf|setPrototypeOf|__proto__)\b/m;
const TEST_OF_ENVIRONMENT = /\bprocess\.env\.\w+ [!=]==? /g;
/** A word that is not a property after a dot. One in a string counts too, which only costs a process. */
const NAME = /(?<![\w$]|[^.]\.)[A-Za-z_$][\w$]*/g;
const USERS_CODE = /^\/\/ End of xcheck's banner\.$([^]*)^\/\/# sourceMappingURL=/m;

/**
 * @param {string} path
 * @returns {string[] | undefined} the globals that a bundle names, if all are inert
 */
function inertGlobalsOf(path) {
  const code = USERS_CODE.exec(readFileSync(path, "utf8"))?.[1].replace(TEST_OF_ENVIRONMENT, "");
  if (code === undefined || WAYS_OUT.test(code)) return undefined;
  const named = [...new Set(code.match(NAME))].filter((name) => builtins.hasOwn(globalThis, name));
  return named.every((name) => INERT_GLOBALS.has(name)) ? named : undefined;
}

/**
 * Runs before the first import of a module.
 * @param {string} path
 * @returns {() => boolean} whether the process may take another target of the module now
 */
export function watchForReuse(path) {
  const named = inertGlobalsOf(path);
  if (!named) return () => false;
  const world = /** @type {Record<string, unknown>} */ (globalThis);
  const values = named.map((name) => world[name]);
  const holders = [...COMMON_HOLDERS, ...holdersOf(named)];
  const patched = watchBuiltins(holders);
  return () =>
    !patched() &&
    every(named, (name, at) => builtins.is(world[name], values[at])) &&
    every(holders, ({ holder }) => builtins.isExtensible(holder)) &&
    memoryUsage().heapUsed < MOST_HEAP;
}
