// Starting Node costs more than most searches, so a process may go on to another target.
// Each target gets a new instance of the module. That is as good as a new process only if the last
// instance can have left nothing behind, so all of these must hold:
//
// 1. The module is a bundle that names no globals but those of the language itself (confinement.mjs).
// 2. Neither those globals nor their prototypes have changed since before the import, and none of
//    their methods has gained a property.
// 3. Little memory is in use, since Node never frees an instance.
import { builtins, COMMON_HOLDERS, every, holdersOf, watchBuiltins } from "./builtins.mjs";

const memoryUsage = process.memoryUsage.bind(process);
const MOST_HEAP = 96 << 20;

const isFunction = (/** @type {unknown} */ value) => typeof value === "function";
const keyCount = (/** @type {object} */ method) => builtins.ownKeys(method).length;

/**
 * Runs before the first import of a module.
 * @param {string[]} named the globals that it names
 * @returns {() => boolean} whether the process may take another target now
 */
export function watchForReuse(named) {
  const world = /** @type {Record<string, unknown>} */ (globalThis);
  const values = named.map((name) => world[name]);
  const holders = [...COMMON_HOLDERS, ...holdersOf(named)];
  const patched = watchBuiltins(holders);
  const methods = holders.flatMap(({ holder }) => Object.values(Object.getOwnPropertyDescriptors(holder))).map(({ value }) => value).filter(isFunction);
  const keyCounts = methods.map(keyCount);
  return () =>
    !patched() &&
    every(methods, (method, at) => keyCount(method) === keyCounts[at]) &&
    every(named, (name, at) => builtins.is(world[name], values[at])) &&
    every(holders, ({ holder }) => builtins.isExtensible(holder)) &&
    memoryUsage().heapUsed < MOST_HEAP;
}
