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
 * @returns {unknown[]}
 */
export function contents(collection) {
  /** @type {unknown[]} */
  const items = [];
  if (builtins.isSet(collection)) {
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
const GLOBALS = ["Object", "Function", "Array", "String", "Number", "Boolean", "BigInt", "Map", "Set", "Promise", "RegExp", "Math", "JSON"];
const HOLDERS = GLOBALS.flatMap((name) => [{ name, holder: world[name] }, { name: `${name}.prototype`, holder: world[name].prototype ?? {} }]);

/**
 * Visits the common built-ins and their properties, without running a getter.
 * @param {(name: string, content: unknown) => void} visit
 */
function eachBuiltin(visit) {
  for (let g = 0; g < GLOBALS.length; g++) visit(GLOBALS[g], world[GLOBALS[g]]);
  for (let h = 0; h < HOLDERS.length; h++) {
    const { name, holder } = HOLDERS[h];
    const keys = builtins.ownKeys(holder);
    for (let k = 0; k < keys.length; k++) {
      const property = builtins.getOwnPropertyDescriptor(holder, keys[k]) ?? {};
      visit(`${name}.${builtins.String(keys[k])}`, builtins.hasOwn(property, "value") ? property.value : property.get);
    }
  }
}

/**
 * Notes the state of the common built-ins.
 * @returns {() => string} names the first that has been changed, added or deleted since, or gives ""
 */
export function watchBuiltins() {
  const before = new builtins.Map();
  eachBuiltin((name, content) => builtins.mapSet(before, name, content));
  return () => {
    let changed = "";
    const present = new builtins.Set();
    eachBuiltin((name, content) => {
      builtins.setAdd(present, name);
      if (!builtins.mapHas(before, name) || !builtins.is(builtins.mapGet(before, name), content)) changed ||= name;
    });
    builtins.mapEach(before, (/** @type {unknown} */ _, /** @type {string} */ name) => {
      if (!builtins.setHas(present, name)) changed ||= name;
    });
    return changed;
  };
}
