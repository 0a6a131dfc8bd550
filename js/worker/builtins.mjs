// The checked code shares this realm and may patch it, so the worker takes what it needs first.
import { types } from "node:util";

/** @type {(method: Function) => (self: any, ...args: any[]) => any} */
const uncurry = (method) => Function.prototype.call.bind(method);

/** @type {(prototype: object, key: string) => (self: any) => any} */
const getter = (prototype, key) => uncurry(/** @type {Function} */ (Object.getOwnPropertyDescriptor(prototype, key)?.get));

export const builtins = Object.freeze({
  Array,
  Map,
  Set,
  BigInt,
  String,
  Promise,
  objectPrototype: Object.prototype,
  apply: Reflect.apply,
  get: Reflect.get,
  ownKeys: Reflect.ownKeys,
  create: Object.create,
  defineProperty: Object.defineProperty,
  getOwnPropertyDescriptor: Object.getOwnPropertyDescriptor,
  getPrototypeOf: Object.getPrototypeOf,
  hasOwn: Object.hasOwn,
  is: Object.is,
  isExtensible: Object.isExtensible,
  keys: Object.keys,
  isArray: Array.isArray,
  isMap: types.isMap,
  isSet: types.isSet,
  isEnumerable: uncurry(Object.prototype.propertyIsEnumerable),
  stringify: JSON.stringify,
  Date,
  getTime: uncurry(Date.prototype.getTime),
  now: Date.now,
  setTimeout,
  clearTimeout,
  slice: uncurry(String.prototype.slice),
  includes: uncurry(String.prototype.includes),
  startsWith: uncurry(String.prototype.startsWith),
  mapGet: uncurry(Map.prototype.get),
  mapHas: uncurry(Map.prototype.has),
  mapSet: uncurry(Map.prototype.set),
  mapEach: uncurry(Map.prototype.forEach),
  mapSize: getter(Map.prototype, "size"),
  setAdd: uncurry(Set.prototype.add),
  setDelete: uncurry(Set.prototype.delete),
  setHas: uncurry(Set.prototype.has),
  setEach: uncurry(Set.prototype.forEach),
  setSize: getter(Set.prototype, "size"),
  weakGet: uncurry(WeakMap.prototype.get),
  weakSet: uncurry(WeakMap.prototype.set),
});

/**
 * Lists a Map's keys and values in turn, or a Set's elements.
 * @param {Map<unknown, unknown> | Set<unknown>} collection
 * @param {boolean} [isSet] which costs a call into Node to find out
 * @returns {unknown[]}
 */
export function contents(collection, isSet = builtins.isSet(collection)) {
  /** @type {unknown[]} */
  const items = [];
  if (isSet) {
    builtins.setEach(collection, (/** @type {unknown} */ item) => (items[items.length] = item));
  } else {
    builtins.mapEach(collection, (/** @type {unknown} */ item, /** @type {unknown} */ key) => {
      items[items.length] = key;
      items[items.length] = item;
    });
  }
  return items;
}

/**
 * Array.prototype.every, which the checked code cannot have replaced.
 * @template T
 * @param {ArrayLike<T>} items
 * @param {(item: T, index: number) => boolean} holds
 */
export function every(items, holds) {
  let index = 0;
  while (index < items.length && holds(items[index], index)) index++;
  return index === items.length;
}

const world = /** @type {Record<string, any>} */ (globalThis);
const COMMON = ["Object", "Function", "Array", "String", "Number", "Boolean", "BigInt", "Map", "Set", "Promise", "RegExp", "Math", "JSON"];

/** @typedef {{ name: string, holder: object }} Holder */

/**
 * @param {string[]} names of globals
 * @returns {Holder[]} those globals and their prototypes
 */
export function holdersOf(names) {
  return names.flatMap((name) => [{ name, holder: Object(world[name]) }, { name: `${name}.prototype`, holder: world[name]?.prototype ?? {} }]);
}

export const COMMON_HOLDERS = holdersOf(COMMON);

/**
 * Reads an object's properties, without running a getter.
 * @param {object} holder
 * @returns {Map<PropertyKey, unknown>}
 */
function properties(holder) {
  const found = new builtins.Map();
  const keys = builtins.ownKeys(holder);
  for (let k = 0; k < keys.length; k++) {
    const property = builtins.getOwnPropertyDescriptor(holder, keys[k]) ?? {};
    builtins.mapSet(found, keys[k], builtins.hasOwn(property, "value") ? property.value : property.get);
  }
  return found;
}

/**
 * @param {Map<PropertyKey, unknown>} some
 * @param {Map<PropertyKey, unknown>} others
 * @returns {string} the first key of some that others lack or give another value, or ""
 */
function firstDifference(some, others) {
  let found = "";
  builtins.mapEach(some, (/** @type {unknown} */ content, /** @type {PropertyKey} */ key) => {
    if (!builtins.mapHas(others, key) || !builtins.is(builtins.mapGet(others, key), content)) found ||= builtins.String(key);
  });
  return found;
}

/**
 * Notes the state of the common built-ins, or of others.
 * @param {Holder[]} [holders]
 * @returns {() => string} names the first that has been changed, added or deleted since, or gives ""
 */
export function watchBuiltins(holders = COMMON_HOLDERS) {
  /** @type {unknown[]} */
  const globals = [];
  /** @type {Map<PropertyKey, unknown>[]} */
  const before = [];
  for (let g = 0; g < COMMON.length; g++) globals[g] = world[COMMON[g]];
  for (let h = 0; h < holders.length; h++) before[h] = properties(holders[h].holder);
  return () => {
    for (let g = 0; g < COMMON.length; g++) if (world[COMMON[g]] !== globals[g]) return COMMON[g];
    for (let h = 0; h < holders.length; h++) {
      const now = properties(holders[h].holder);
      const key = firstDifference(now, before[h]) || (builtins.mapSize(now) < builtins.mapSize(before[h]) && firstDifference(before[h], now));
      if (key) return `${holders[h].name}.${key}`;
    }
    return "";
  };
}
