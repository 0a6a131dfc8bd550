// Changes to an argument that leave its declared contents as they were.
import { builtins } from "./builtins.mjs";

const { isArray, isMap, isSet, ownKeys, getPrototypeOf, getOwnPropertyDescriptor, objectPrototype, String: toText } = builtins;

/**
 * Looks at one object, and not at its parts. It is slow, so only small cases get it.
 * @param {any} value an array, a collection or a record that the worker built, or an instance
 * @returns {string} what it has become, or "" if nothing but its contents can have changed
 */
export function tampering(value) {
  const prototype = getPrototypeOf(value);
  const noun = isArray(value) ? "array" : isMap(value) ? "Map" : isSet(value) ? "Set" : "object";
  if (!builtins.isExtensible(value)) return `a frozen or sealed ${noun}`;
  if (prototype === null) return `the ${noun} without its prototype`;
  if (noun === "object" && prototype !== objectPrototype) return ""; // a constructor may give an instance any property
  const keys = ownKeys(value);
  for (let k = 0; k < keys.length; k++) {
    const key = keys[k];
    if (noun === "array" && key === "length") continue;
    const isContent = typeof key === "string" && (noun === "object" || (noun === "array" && toText(+key >>> 0) === key));
    const property = getOwnPropertyDescriptor(value, key);
    if (!isContent || !property?.enumerable) return `the ${noun} with a new property ${toText(key)}`;
    if (!property.writable) return `the ${noun} with ${key} made read-only`;
  }
  return "";
}
