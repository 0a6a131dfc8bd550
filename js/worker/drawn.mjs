// Inputs that are more than data: opaque tokens, drawn functions and shared objects.
import { isDeepStrictEqual } from "node:util";
import { builtins } from "./builtins.mjs";
import { seen } from "./effects.mjs";

/** @type {Map<number, object>} */
const tokens = new Map();

/**
 * The identity of each token.
 * @type {Map<unknown, number>}
 */
export const tokenIds = new Map();

/**
 * The default result, then each argument list and its result, of a drawn function.
 * @type {WeakMap<object, unknown[]>}
 */
export const tables = new WeakMap();

/**
 * Gives the one object that stands for an opaque value. Code that looks inside it needs a real
 * value, so whatever it does next is no finding.
 * @param {number} id
 * @returns {object}
 */
export function token(id) {
  if (!builtins.mapHas(tokens, id)) {
    const made = new Proxy({ token: id }, {
      get(target, key) {
        seen.token ||= key !== "then";
        return /** @type {any} */ (target)[key];
      },
      has: () => !(seen.token = true),
      set: () => (seen.token = true),
    });
    builtins.mapSet(tokens, id, made);
    builtins.mapSet(tokenIds, made, id);
  }
  return builtins.mapGet(tokens, id);
}

/**
 * The model's equality, for the arguments of a drawn function.
 * @param {any} a
 * @param {any} b
 * @returns {boolean}
 */
function alike(a, b) {
  if (a === b || (a == null && b == null)) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b || tokenIds.has(a) || tokenIds.has(b)) return false;
  if (a instanceof Map || a instanceof Set) {
    const others = [...b];
    return a.size === others.length && [...a].every((item) => others.some((other) => alike(item, other)));
  }
  if (builtins.isArray(a) && a.length !== b.length) return false;
  return builtins.keys({ ...a, ...b }).every((key) => alike(a[key], b[key]));
}

/**
 * @param {unknown[]} table as in `tables`
 * @param {(entry: number) => unknown} result builds a fresh result from a position in the table
 * @returns {Function}
 */
export function tabulated(table, result) {
  const drawn = (/** @type {unknown[]} */ ...args) => {
    for (let entry = 1; entry < table.length; entry += 2) {
      const key = /** @type {unknown[]} */ (table[entry]);
      if (key.every((item, position) => alike(item, args[position]))) return result(entry + 1);
    }
    return result(0);
  };
  tables.set(drawn, table);
  return drawn;
}

/**
 * Makes equal arrays and records within a value one object.
 * @param {any} value
 * @param {object[]} known
 * @returns {any}
 */
export function share(value, known = []) {
  if (typeof value !== "object" || value === null || tokenIds.has(value)) return value;
  for (const key of builtins.keys(value)) builtins.defineProperty(value, key, { value: share(value[key], known) });
  const twin = known.find((other) => isDeepStrictEqual(other, value));
  if (!twin) known.push(value);
  return twin ?? value;
}
