// Inputs that are more than data: opaque tokens, drawn functions and shared objects.
import { isDeepStrictEqual } from "node:util";
import { builtins, contents, every } from "./builtins.mjs";
import { seen } from "./effects.mjs";

const { isArray, isMap, isSet, mapHas } = builtins;

/** @type {Map<number, object>} */
const tokens = new Map();

/**
 * The identity of each token.
 * @type {Map<unknown, number>}
 */
export const tokenIds = new Map();

/**
 * What each drawn function is made of. The table has the default result, then each argument list and its result.
 * @type {WeakMap<object, { table: unknown[], delays: string }>}
 */
export const tables = new WeakMap();

/** A clause reads a drawn function as the model does, so while this is set none is made to return promises. */
export const drawing = { forClauses: false };

/**
 * Gives the one object that stands for an opaque value. Code that looks inside it needs a real
 * value, so whatever it does next is no finding.
 * @param {number} id
 * @returns {object}
 */
export function token(id) {
  if (!mapHas(tokens, id)) {
    const made = new Proxy({ token: id }, {
      get(target, key) {
        seen.token ||= key !== "then";
        return /** @type {any} */ (target)[key];
      },
      has: () => !(seen.token = true),
      ownKeys(target) {
        seen.token = true;
        return builtins.ownKeys(target);
      },
      set: () => (seen.token = true),
    });
    builtins.mapSet(tokens, id, made);
    builtins.mapSet(tokenIds, made, id);
  }
  return builtins.mapGet(tokens, id);
}

/**
 * Drawn instances have the model's fields, and their constructor never ran. Code that reads any
 * other field needs a real instance, as with a token.
 * @param {import("./codec.mjs").Type[]} types
 * @param {(name: string) => any} classOf
 * @returns {(name: string) => object} the prototype for drawn instances of a class
 */
export function drawnPrototypes(types, classOf) {
  const fields = new Set(types.flatMap(({ form, variants }) => (form === "class" && variants?.[0].fields?.map(({ name }) => name)) || []));
  fields.add("then");
  /** @type {Map<string, object>} */
  const made = new Map();
  return (name) => {
    if (!mapHas(made, name)) {
      const prototype = classOf(name)?.prototype;
      const heir = prototype ? builtins.create(prototype, { constructor: { value: prototype.constructor, writable: true } }) : {};
      builtins.mapSet(made, name, new Proxy(heir, {
        get(target, key, instance) {
          seen.token ||= typeof key === "string" && !(key in target) && !builtins.setHas(fields, key);
          return builtins.get(target, key, instance);
        },
      }));
    }
    return builtins.mapGet(made, name);
  };
}

/**
 * The model's equality, for the arguments of a drawn function.
 * @param {any} a
 * @param {any} b
 * @returns {boolean}
 */
function alike(a, b) {
  if (a === b || (a == null && b == null)) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b || mapHas(tokenIds, a) || mapHas(tokenIds, b)) return false;
  if (isArray(a) !== isArray(b) || isMap(a) !== isMap(b) || isSet(a) !== isSet(b) || (isArray(a) && a.length !== b.length)) return false;
  if (isMap(a) || isSet(a)) {
    const size = isMap(a) ? 2 : 1;
    const ours = contents(a);
    const theirs = contents(b);
    /** @type {(i: number, j: number) => boolean} */
    const pair = (i, j) => j % size === 0 && alike(ours[i], theirs[j]) && (size === 1 || alike(ours[i + 1], theirs[j + 1]));
    return ours.length === theirs.length && every(ours, (_, i) => i % size > 0 || !every(theirs, (_, j) => !pair(i, j)));
  }
  /** @type {(holder: any, key: string) => unknown} */
  const own = (holder, key) => (builtins.hasOwn(holder, key) ? holder[key] : undefined);
  const same = (/** @type {string} */ key) => alike(own(a, key), own(b, key));
  return every(builtins.keys(a), same) && every(builtins.keys(b), same);
}

/**
 * @param {unknown[]} table as in `tables`
 * @param {string} delays as driver/data/value has them, or "" if it returns no promise
 * @param {(entry: number) => unknown} result builds a fresh result from a position in the table
 * @returns {Function}
 */
export function tabulated(table, delays, result) {
  const lookUp = (/** @type {unknown[]} */ ...args) => {
    for (let entry = 1; entry < table.length; entry += 2) {
      if (every(/** @type {unknown[]} */ (table[entry]), (item, position) => alike(item, args[position]))) return result(entry + 1);
    }
    return result(0);
  };
  let calls = 0;
  // A report writes this out in the same steps, so that its promises settle in the same order.
  const delayed = async (/** @type {unknown[]} */ ...args) => {
    for (let turns = +delays[calls++ % delays.length]; turns > 0; turns--) await null;
    return lookUp(...args);
  };
  const drawn = delays === "" || drawing.forClauses ? lookUp : delayed;
  builtins.weakSet(tables, drawn, { table, delays });
  return drawn;
}

/**
 * Makes equal arrays and records within a value one object.
 * @param {any} value
 * @param {object[]} known
 * @returns {any}
 */
export function share(value, known = []) {
  if (typeof value !== "object" || value === null || mapHas(tokenIds, value)) return value;
  const keys = builtins.keys(value);
  for (let k = 0; k < keys.length; k++) value[keys[k]] = share(value[keys[k]], known);
  for (let k = 0; k < known.length; k++) if (isDeepStrictEqual(known[k], value)) return known[k];
  return (known[known.length] = value);
}
