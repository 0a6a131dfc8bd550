// The slow path: any value, written so that Go can read it without a type.
import { types } from "node:util";
import { builtins, contents } from "./builtins.mjs";
import { tables, tokenIds } from "./standins.mjs";
import { tampering } from "./tampering.mjs";
import { FLAG, KIND } from "./wire.mjs";

/** @typedef {import("./channel.mjs").Reply} Reply */

const { isArray, isMap, isSet, keys, getPrototypeOf, objectPrototype, String: toText } = builtins;
const { isDataView, isDate, isTypedArray, isNativeError } = types;
const { isBuffer } = Buffer;

// Both are well past any result that the model is allowed to give.
const MAX_DEPTH = 1000;
const MAX_PARTS = 220_000;
/** How many characters weigh as much as one part. */
const PART_LENGTH = 4;

/** @type {string[]} */
let fieldNames = [];

/**
 * Notes the names that records have, since a getter of a class may stand for such a field.
 * @param {import("./codec.mjs").Type[]} table
 */
export function declareFields(table) {
  const names = table.flatMap(({ tagField, variants = [] }) => [tagField ?? [], variants.flatMap(({ fields = [] }) => fields.map(({ name }) => name))].flat());
  fieldNames = [...new Set(names)].filter((name) => !(name in objectPrototype));
}

/**
 * @param {any} object
 * @returns {string[]} its keys, and the declared fields that it has in another way
 */
export function propertyNames(object) {
  const names = keys(object);
  for (let f = 0; f < fieldNames.length; f++) {
    const name = fieldNames[f];
    if (name in object && !builtins.isEnumerable(object, name) && typeof object[name] !== "function") names[names.length] = name;
  }
  return names;
}

/**
 * Writes a value. It may run getters and proxy traps, and so may throw.
 * @param {Reply} reply
 * @param {unknown} root
 * @param {boolean} [areArguments] whether tampering with a part of it counts as a change
 */
export function describe(reply, root, areArguments = false) {
  const ancestors = new builtins.Set();
  let partsLeft = MAX_PARTS;

  /** @type {(kind: number, text: string) => void} */
  const text = (kind, content) => {
    reply.number(kind);
    reply.string(content);
  };

  /** @type {(items: ArrayLike<unknown>, length?: number) => void} */
  const list = (items, length = items.length) => {
    reply.number(length);
    for (let i = 0; i < length; i++) any(items[i]);
  };

  /** @type {(value: any, names: string[], indexed: boolean) => void} */
  const properties = (value, names, indexed) => {
    reply.number(names.length * 2);
    for (let i = 0; i < names.length; i++) {
      if (indexed) any(+names[i]);
      else text(KIND.string, names[i]);
      any(value[names[i]]);
    }
  };

  /** @type {(value: any) => void} */
  const array = (value) => {
    // A proxy or a getter may give any length, and another one each time.
    const { length } = value;
    if (typeof length !== "number" || length >>> 0 !== length) return text(KIND.other, "an array with an impossible length");
    let filled = 0;
    while (filled < length && filled <= partsLeft && filled in value) filled++;
    if (filled > partsLeft) return text(KIND.other, `an array of length ${length}`);
    if (filled === length) {
      text(KIND.array, isTypedArray(value) ? (isBuffer(value) ? "Buffer" : value[Symbol.toStringTag]) : "");
      return list(value, filled);
    }
    reply.number(KIND.sparse);
    reply.number(length);
    // Indices come first among keys.
    const names = keys(value);
    let indices = 0;
    const isIndex = (/** @type {string} */ name) => toText(+name >>> 0) === name && +name < length;
    while (indices < names.length && indices < partsLeft && isIndex(names[indices])) indices++;
    names.length = indices;
    properties(value, names, true);
  };

  /** @type {(value: any) => void} */
  const object = (value) => {
    if (isArray(value) || isTypedArray(value)) return array(value);
    if (isDataView(value)) {
      text(KIND.array, "DataView");
      return list(new Uint8Array(value.buffer, value.byteOffset, Math.min(value.byteLength, MAX_PARTS)));
    }
    if (isDate(value)) {
      text(KIND.object, "Date");
      return properties({ time: builtins.getTime(value) }, ["time"], false);
    }
    const collection = isMap(value) || isSet(value);
    const parts = collection ? contents(value) : propertyNames(value);
    if (parts.length > partsLeft) return text(KIND.other, `a collection of ${parts.length} parts`);
    if (collection) {
      reply.number(isMap(value) ? KIND.map : KIND.set);
      return list(parts);
    }
    const prototype = getPrototypeOf(value);
    const plain = prototype === null || prototype === objectPrototype || !builtins.hasOwn(prototype, "constructor");
    text(KIND.object, plain ? "" : toText(prototype.constructor?.name));
    properties(value, /** @type {string[]} */ (parts), false);
  };

  /** @type {(value: any) => void} */
  const any = (value) => {
    partsLeft--;
    const type = typeof value;
    if (value === undefined || value === null) return reply.number(value === null ? KIND.null : KIND.undefined);
    if (type === "boolean" || type === "number") {
      reply.number(KIND[type]);
      return reply.number(+value);
    }
    if (type === "string") {
      const fits = value.length <= partsLeft * PART_LENGTH;
      partsLeft -= fits ? value.length / PART_LENGTH : 0;
      return fits ? text(KIND.string, value) : text(KIND.other, `a string of length ${value.length}`);
    }
    if (type === "bigint") return text(KIND.bigint, toText(value));
    if (builtins.mapHas(tokenIds, value)) {
      reply.number(KIND.token);
      return reply.number(builtins.mapGet(tokenIds, value));
    }
    const drawn = type === "function" && builtins.weakGet(tables, value);
    if (drawn) {
      text(KIND.function, drawn.delays);
      return list(drawn.table);
    }
    if (type !== "object") return text(KIND.other, `a ${type}`);
    const tampered = areArguments && tampering(value);
    if (tampered) return text(KIND.other, tampered);
    if (builtins.setHas(ancestors, value)) return text(KIND.other, "a cycle");
    if (builtins.setSize(ancestors) >= MAX_DEPTH) return text(KIND.other, `a value nested over ${MAX_DEPTH} deep`);
    builtins.setAdd(ancestors, value);
    object(value);
    builtins.setDelete(ancestors, value);
  };

  any(root);
}

/**
 * @param {any} thrown
 * @returns {string} "Name: message" for an Error
 */
export function errorText(thrown) {
  try {
    if (isNativeError(thrown) || thrown instanceof Error) return builtins.slice(`${thrown.name}: ${thrown.message}`, 0, 2000);
    const shown = typeof thrown === "object" || typeof thrown === "string" ? builtins.stringify(thrown) : toText(thrown);
    return builtins.slice(`a value that is no Error: ${shown}`, 0, 2000);
  } catch {
    return "a value that is no Error";
  }
}

/**
 * @param {any} thrown
 * @returns {string}
 */
export function stackText(thrown) {
  try {
    return isNativeError(thrown) ? toText(thrown.stack) : "";
  } catch {
    return "";
  }
}

/**
 * Tells the engine's errors apart. They have no codes, so this is the one place that reads their messages.
 * @param {any} thrown
 * @returns {number} flags
 */
export function classify(thrown) {
  const text = errorText(thrown);
  const has = (/** @type {string} */ words) => builtins.includes(text, words);
  if (has("Maximum call stack size exceeded")) return FLAG.stackOverflow;
  if (builtins.startsWith(text, "ContractError: ")) return FLAG.refused;
  if (!builtins.startsWith(text, "TypeError: ")) return 0;
  if (has(" is not a function") || has(" is not a constructor")) return FLAG.typeError | FLAG.notCallable;
  if (has(" private member ") || has("Receiver must be an instance")) return FLAG.typeError | FLAG.noPrivateField;
  return FLAG.typeError;
}
