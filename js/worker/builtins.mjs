// The checked code shares this realm and may patch it, so the worker takes what it needs first.

/** @type {(method: Function) => (self: any, ...args: any[]) => any} */
const uncurry = (method) => Function.prototype.call.bind(method);

/** @type {(prototype: object, key: string) => (self: any) => any} */
const getter = (prototype, key) => uncurry(/** @type {Function} */ (Object.getOwnPropertyDescriptor(prototype, key)?.get));

export const builtins = Object.freeze({
  Map,
  Set,
  BigInt,
  String,
  objectPrototype: Object.prototype,
  apply: Reflect.apply,
  ownKeys: Reflect.ownKeys,
  create: Object.create,
  defineProperty: Object.defineProperty,
  getOwnPropertyDescriptor: Object.getOwnPropertyDescriptor,
  getPrototypeOf: Object.getPrototypeOf,
  hasOwn: Object.hasOwn,
  is: Object.is,
  keys: Object.keys,
  isArray: Array.isArray,
  now: Date.now,
  setTimeout,
  clearTimeout,
  slice: uncurry(String.prototype.slice),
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
});

/**
 * Lists a Map's keys and values in turn, or a Set's elements.
 * @param {Map<unknown, unknown> | Set<unknown>} collection
 * @returns {unknown[]}
 */
export function contents(collection) {
  /** @type {unknown[]} */
  const items = [];
  if (collection instanceof builtins.Set) {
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
 * Notes the state of the common built-ins.
 * @returns {() => string} names the first property that has changed since, or gives ""
 */
export function watchBuiltins() {
  const { ownKeys, getOwnPropertyDescriptor, is } = builtins;
  const watched = [Object, Function, Array, String, Number, Boolean, BigInt, Map, Set, Promise]
    .flatMap((type) => [{ name: type.name, holder: type }, { name: `${type.name}.prototype`, holder: type.prototype }])
    .concat([{ name: "Math", holder: Math }, { name: "JSON", holder: JSON }])
    .map(({ name, holder }) => {
      const keys = ownKeys(holder);
      return { name, holder, keys, values: keys.map((key) => getOwnPropertyDescriptor(holder, key)?.value) };
    });
  return () => {
    for (let w = 0; w < watched.length; w++) {
      const { name, holder, keys, values } = watched[w];
      const now = ownKeys(holder);
      for (let k = 0; k < keys.length || k < now.length; k++) {
        if (keys[k] !== now[k] || !is(values[k], getOwnPropertyDescriptor(holder, now[k])?.value)) {
          return `${name}.${builtins.String(now.length > keys.length ? now[k] : keys[k])}`;
        }
      }
    }
    return "";
  };
}
