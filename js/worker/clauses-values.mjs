// Equality and containers as the proof reads them: by contents, whichever object holds them.
import { byCharacters, charactersOf } from "./clauses-text.mjs";
import { tokenIds } from "./standins.mjs";

/**
 * Where a value holds records: a name in the table of shapes, [shape] for a collection, or null.
 * @typedef {string | unknown[] | null | undefined} Shape
 */

/** @type {(value: unknown) => boolean} */
export const isComposite = (value) => typeof value === "object" && value !== null && !tokenIds.has(value);

/** @type {(container: any) => boolean} */
export const isList = (container) => typeof container === "string" || Array.isArray(container) || container instanceof Set;

/** @type {(map: any) => [unknown, unknown][]} */
const entries = (map) => (map instanceof Map ? [...map] : Object.entries(map));

/**
 * The elements of a list or set, or the keys of a map.
 * @type {(container: any) => any[]}
 */
export const keys = (container) => (isList(container) ? [...container] : entries(container).map(([key]) => key));

/** @type {(value: unknown) => unknown} the other way to spell an integer or an absent value */
function twinOf(value) {
  if (value == null) return value === null ? undefined : null;
  return typeof value === "bigint" && Number.isSafeInteger(Number(value)) ? Number(value) : Number.isInteger(value) ? BigInt(Number(value)) : value;
}

/**
 * The elements or keys of a container, as values of a variable of the given kind.
 * @type {(container: unknown, kind: string) => unknown[]}
 */
export function members(container, kind) {
  const spelled = !isList(container) && !(container instanceof Map) && ["int", "nat", "real"].includes(kind);
  const values = spelled ? keys(container).map(Number) : keys(container);
  return kind === "nat" ? values.filter((value) => !(value < 0)) : values;
}

/**
 * The strings or the integers that occur in a value at any depth, as values of a variable of the given kind.
 * @type {(whole: unknown, kind: string) => unknown[]}
 */
export function scalars(whole, kind) {
  const parts = new Set([whole]);
  for (const part of parts) { // a Set also yields what is added on the way
    if (isComposite(part)) (part instanceof Set ? [...part] : Object.values(Object(part))).forEach((inner) => parts.add(inner));
  }
  if (kind === "string") return [...parts].filter((part) => typeof part === "string");
  return [...parts].filter((part) => (Number.isInteger(part) || typeof part === "bigint") && (kind !== "nat" || Number(part) >= 0));
}

/**
 * @param {Record<string, Record<string, Shape>>} shapes
 * @param {boolean} [codePoints] whether the model's characters are those, and not code units
 */
export function containers(shapes, codePoints) {
  /** @type {(container: any) => any} */
  const indexable = (container) => (codePoints && typeof container === "string" ? charactersOf(container) : container);

  /**
   * Within contents NaN equals itself, as it does for `includes`.
   * @type {(a: any, b: any, shape?: Shape) => boolean}
   */
  function alike(a, b, shape) {
    if (a === b || Object.is(a, b)) return true;
    if (a == null || b == null) return a == b;
    if (typeof a === "bigint" || typeof b === "bigint") return (typeof a === "number" || typeof b === "number") && a == b;
    if (!isComposite(a) || !isComposite(b) || Array.isArray(a) !== Array.isArray(b)) return false;
    if (a instanceof Date || b instanceof Date) return a instanceof Date && b instanceof Date && a.getTime() === b.getTime();
    const inner = Array.isArray(shape) ? /** @type {Shape} */ (shape[0]) : null;
    if (Array.isArray(a)) return a.length === b.length && a.findIndex((item, i) => !alike(item, b[i], inner)) < 0;
    if (a instanceof Set) return keys(a).every((item) => has(b, item, inner)) && keys(b).every((item) => has(a, item, inner));
    if (typeof shape === "string") return Object.entries(shapes[shape] ?? {}).every(([field, part]) => alike(a[field], b[field], part));
    // An absent property and one that holds nothing are the same record.
    return [...keys(a), ...keys(b)].every((key) => alike(get(a, key), get(b, key), inner));
  }

  /** @type {(container: any, item: any, shape?: Shape) => boolean} */
  function has(container, item, shape) {
    if (typeof container === "string") return container.includes(item);
    if (container instanceof Map || container instanceof Set) {
      if (container.has(item)) return true;
      if (!isComposite(item)) return container.has(twinOf(item));
    } else if (!Array.isArray(container)) {
      return Object.hasOwn(container, item);
    }
    return (Array.isArray(container) ? container : keys(container)).some((other) => alike(other, item, shape));
  }

  /** @type {(container: any, key: any) => unknown} */
  function get(container, key) {
    if (!(container instanceof Map)) return Object.hasOwn(container, key) ? indexable(container)[key] : undefined;
    if (container.has(key)) return container.get(key);
    return isComposite(key) ? entries(container).find(([other]) => alike(other, key))?.[1] : container.get(twinOf(key));
  }

  /** @type {(map: any, key: unknown) => [unknown, unknown][]} */
  const without = (map, key) => entries(map).filter(([other]) => !alike(other, map instanceof Map ? key : String(key)));

  /**
   * The proof's methods return a new container and never change theirs.
   * @type {Record<string, (container: any, args: any[], shape: Shape) => unknown>}
   */
  const methods = {
    includes: (list, [item, from], shape) => has(from ? list.slice(from) : list, item, shape),
    indexOf: (list, [item, from = 0], shape) =>
      typeof list === "string" ? list.indexOf(item, from) : keys(list).findIndex((other, i) => i >= from && alike(other, item, shape)),
    push: (list, items) => [...list, ...items],
    unshift: (list, items) => [...items, ...list],
    toAsciiLowerCase: (/** @type {string} */ text) => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase()),
    toAsciiUpperCase: (/** @type {string} */ text) => text.replace(/[a-z]+/g, (letters) => letters.toUpperCase()),
    pop: (list) => list.at(-1),
    shift: (list) => list[0],
    sort: (list, [order]) => [...list].sort(order),
    keys: (map) => new Set(keys(map)),
    values: (map) => new Set(entries(map).map(([, value]) => value)),
    add: (set, [item], shape) => (has(set, item, shape) ? set : new Set([...set, item])),
    set: (map, [key, value]) => rebuilt(map, [...without(map, key), [key, value]]),
    delete: (container, [key], shape) =>
      container instanceof Set ? new Set(keys(container).filter((other) => !alike(other, key, shape))) : rebuilt(container, without(container, key)),
  };

  return {
    has,
    get,
    /** @type {(a: unknown, b: unknown, shape?: Shape) => boolean} */
    same: (a, b, shape) => !Number.isNaN(a) && alike(a, b, shape),
    /** @type {(container: any, name: string, args: unknown[], shape?: Shape) => unknown} */
    method(container, name, args, shape) {
      const table = codePoints && typeof container === "string" && Object.hasOwn(byCharacters, name) ? byCharacters : methods;
      return Object.hasOwn(table, name) ? table[name]?.(container, args, shape) : container[name](...args);
    },
    /** @type {(items: unknown[], shape?: Shape) => Set<unknown>} */
    set(items, shape) {
      const set = new Set();
      for (const item of items) if (!has(set, item, shape)) set.add(item);
      return set;
    },
    /** @type {(container: any) => number} */
    size(container) {
      if (container instanceof Map || container instanceof Set) return container.size;
      return isList(container) ? indexable(container).length : Object.keys(container).length;
    },
    /** @type {(value: any, field: string) => unknown} a length or size, of a value whose type is not known */
    measure(value, field) {
      return typeof value === "string" ? indexable(value).length : (value[field] ?? keys(value).length);
    },
    /** @type {(a: unknown[], b: unknown[], shape?: Shape) => boolean} */
    perm(a, b, shape) {
      const left = [...b];
      const take = (/** @type {unknown} */ item) => {
        const at = left.findIndex((other) => alike(item, other, shape));
        return at >= 0 && left.splice(at, 1);
      };
      return a.length === b.length && a.every(take);
    },
  };
}

/** @type {(like: unknown, pairs: [any, unknown][]) => unknown} */
const rebuilt = (like, pairs) => (like instanceof Map ? new Map(pairs) : Object.fromEntries(pairs));
