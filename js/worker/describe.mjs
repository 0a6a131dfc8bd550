// The slow path: any value, written so that Go can read it without a type.
import { types } from "node:util";
import { builtins, contents } from "./builtins.mjs";
import { tables, tokenIds } from "./drawn.mjs";

/** @typedef {import("./channel.mjs").Reply} Reply */

const { isArray, keys, getPrototypeOf, objectPrototype, String: toText } = builtins;
const { isMap, isSet, isTypedArray, isNativeError } = types;

/** Package jsvalue numbers its kinds the same way. */
const KIND = {
  undefined: 0, null: 1, boolean: 2, number: 3, bigint: 4, string: 5, array: 6,
  sparse: 7, set: 8, map: 9, object: 10, token: 11, function: 12, other: 13,
};

// Both are well past any result that the model is allowed to give.
const MAX_DEPTH = 1000;
const MAX_PARTS = 500_000;

/**
 * Writes a value. It may run getters and proxy traps, and so may throw.
 * @param {Reply} reply
 * @param {unknown} root
 */
export function describe(reply, root) {
  const ancestors = new builtins.Set();
  let partsLeft = MAX_PARTS;

  /** @type {(kind: number, text: string) => void} */
  const text = (kind, content) => {
    reply.number(kind);
    reply.string(content);
  };

  /** @type {(items: ArrayLike<unknown>) => void} */
  const list = (items) => {
    const { length } = items;
    reply.number(length);
    for (let i = 0; i < length; i++) any(items[i]);
  };

  /** @type {(value: any, names: string[], key: (name: string) => unknown) => void} */
  const properties = (value, names, key) => {
    reply.number(names.length * 2);
    for (let i = 0; i < names.length; i++) {
      any(key(names[i]));
      any(value[names[i]]);
    }
  };

  /** @type {(value: any) => void} */
  const array = (value) => {
    const { length } = value;
    let filled = 0;
    while (filled < length && filled <= partsLeft && filled in value) filled++;
    if (filled > partsLeft) return text(KIND.other, `an array of length ${length}`);
    if (filled === length) {
      reply.number(KIND.array);
      return list(value);
    }
    reply.number(KIND.sparse);
    reply.number(length);
    properties(value, keys(value).filter((name) => toText(+name >>> 0) === name), Number);
  };

  /** @type {(value: any) => void} */
  const object = (value) => {
    if (isArray(value) || isTypedArray(value)) return array(value);
    const collection = isMap(value) || isSet(value);
    const parts = collection ? contents(value) : keys(value);
    if (parts.length > partsLeft) return text(KIND.other, `a collection of ${parts.length} parts`);
    if (collection) {
      reply.number(isMap(value) ? KIND.map : KIND.set);
      return list(parts);
    }
    const prototype = getPrototypeOf(value);
    const plain = prototype === null || prototype === objectPrototype || !builtins.hasOwn(prototype, "constructor");
    text(KIND.object, plain ? "" : toText(prototype.constructor?.name));
    properties(value, /** @type {string[]} */ (parts), toText);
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
    if (type === "string" && value.length > MAX_PARTS) return text(KIND.other, `a string of length ${value.length}`);
    if (type === "string" || type === "bigint") return text(KIND[type], toText(value));
    if (builtins.mapHas(tokenIds, value)) {
      reply.number(KIND.token);
      return reply.number(builtins.mapGet(tokenIds, value));
    }
    const table = type === "function" && tables.get(value);
    if (table) {
      reply.number(KIND.function);
      return list(table);
    }
    if (type !== "object") return text(KIND.other, `a ${type}`);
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
    const shown = typeof thrown === "object" || typeof thrown === "string" ? JSON.stringify(thrown) : toText(thrown);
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
