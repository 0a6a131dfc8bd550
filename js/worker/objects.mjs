// Plays the case of a class or reducer: makes an object or a state, performs the calls, and lists their
// results. driver/data/manifest/object.go describes the values. Nothing here looks inside an object.
import { types } from "node:util";
import { builtins, contents } from "./builtins.mjs";
import { classify, propertyNames } from "./describe.mjs";
import { seen } from "./effects.mjs";
import { tokenIds } from "./standins.mjs";
import { argumentList } from "./subject.mjs";
import { FLAG } from "./wire.mjs";

/**
 * @typedef {{ name: string, access: "new" | "factory" | "method" | "property" | "function" | "state",
 *   arguments?: import("./subject.mjs").Argument[], throws?: boolean, async?: boolean, observer?: boolean, state?: number,
 *   modified?: number[], kept?: number[] }} Operation
 * @typedef {{ makers: Operation[], members: Operation[], reducer?: boolean }} ObjectTarget
 */

const { isArray, isMap, isSet, getPrototypeOf } = builtins;
const quote = JSON.stringify;
/** A Buffer's own slice gives a view. */
const copyTypedArray = Uint8Array.prototype.slice;

const sliceArray = Array.prototype.slice;

/** Past this depth a result is kept as it is, which also ends a cycle. */
const COPIED_DEPTH = 50;

/**
 * Copies a result, since a later call may change a collection that the object has handed out.
 * @param {any} value
 * @returns {unknown}
 */
function snapshot(value, depth = 0) {
  return typeof value === "object" && value !== null ? copyObject(value, depth) : value;
}

/** @type {(value: any, depth: number) => unknown} */
function copyObject(value, depth) {
  if (depth > COPIED_DEPTH || builtins.mapHas(tokenIds, value)) return value;
  if (isArray(value)) return copyArray(value, depth);
  if (types.isTypedArray(value)) return builtins.apply(copyTypedArray, value, []);
  if (types.isDate(value)) return new builtins.Date(builtins.getTime(value));
  if (isMap(value) || isSet(value)) {
    const parts = contents(value);
    const copy = isMap(value) ? new builtins.Map() : new builtins.Set();
    for (let k = 0; k < parts.length; k++) {
      if (isSet(copy)) builtins.setAdd(copy, snapshot(parts[k], depth + 1));
      else builtins.mapSet(copy, snapshot(parts[k], depth + 1), snapshot(parts[++k], depth + 1));
    }
    return copy;
  }
  const prototype = getPrototypeOf(value);
  const copy = prototype === builtins.objectPrototype ? {} : builtins.create(prototype);
  const names = propertyNames(value);
  for (let n = 0; n < names.length; n++) {
    const [key, part] = [names[n], snapshot(value[names[n]], depth + 1)];
    // An assignment is far quicker, and does the same unless the name is inherited.
    if (key in copy) builtins.defineProperty(copy, key, { value: part, writable: true, enumerable: true, configurable: true });
    else copy[key] = part;
  }
  return copy;
}

/** @type {(array: unknown[], depth: number) => unknown[]} a copy that keeps any holes */
function copyArray(array, depth) {
  const copy = builtins.apply(sliceArray, array, []);
  for (let k = 0; k < copy.length; k++) {
    if (typeof copy[k] === "object") copy[k] = snapshot(copy[k], depth + 1);
  }
  return copy;
}

/**
 * An exit or a full stack is no way to report a failure.
 * @param {unknown} thrown
 */
function failed(thrown) {
  if (seen.exit || classify(thrown) & FLAG.stackOverflow) throw thrown;
  return { $call: "$throw" };
}

/**
 * Whether a result is in the model a value that no later call can change.
 * @param {import("./codec.mjs").Type[]} table
 * @param {number} id
 */
function isLasting(table, id) {
  const reached = new Set([id]);
  for (const part of reached) { // a Set also yields what is added on the way
    const { elem, key, items = [], variants = [], form, collection } = table[part];
    if (form === "class" || collection === "array" || collection === "array2") return false;
    for (const inner of [elem, key, ...items, ...variants.flatMap(({ fields = [] }) => fields.map(({ type }) => type))]) if (inner) reached.add(inner);
  }
  return true;
}

/**
 * The list of results has copies. Its property `later`, if any, is the same list with the objects themselves.
 * @param {import("./codec.mjs").Type[]} table
 * @param {{ params?: { type: number }[], result: number }} signature
 * @param {ObjectTarget} object
 * @param {string[]} functions the names of a reducer's functions
 * @param {boolean} [inSteps] whether to write a generator, which pauses before each call after the first
 * @returns {(entry: any) => (params: any[]) => any} given the class, or those functions
 */
export function player(table, { params = [], result }, { makers, members, reducer }, functions, inSteps = false) {
  const variantsOf = (/** @type {number | undefined} */ id) => table[id ?? 0].variants ?? [];
  const [starts, calls, results] = [params[0].type, table[params[1].type].elem, table[result].elem].map(variantsOf);
  /** @type {(variant: import("./codec.mjs").Variant, position: number) => string} */
  const field = ({ fields = [] }, position) => `call[${quote(fields[position].name)}]`;
  /** @type {(operation: Operation, variant: import("./codec.mjs").Variant, state?: number) => string} */
  const perform = ({ name, access, arguments: layout = [], async, modified = [], kept = [] }, variant, state) => {
    // The case's own arguments must stay as they are, so the code gets a copy of any that the model may change.
    const args = argumentList(layout, (position) => {
      if (modified.includes(position)) return `(changed[${position}] = snapshot(${field(variant, position)}))`;
      if (kept.includes(position)) return `snapshot(${field(variant, position)})`;
      return position === state ? "object" : field(variant, position);
    });
    const member = access === "function" ? `function${functions.indexOf(name)}` : `${access === "factory" ? "entry" : "object"}[${quote(name)}]`;
    if (access === "new") return `new entry(${args})`;
    if (access === "state") return "object";
    const returned = access === "property" ? member : `${async ? "await " : ""}${member}(${args})`;
    return modified.length > 0 ? `[${returned}, ${modified.map((position) => `changed[${position}]`).join(", ")}]` : returned;
  };
  const making = makers.map((maker, k) => `case ${quote(maker.name)}: object = ${perform(maker, starts[k])}; break;`);
  const using = members.map((member, k) => {
    const [tag, state] = [quote(member.name), reducer ? (member.state ?? 0) : undefined];
    let before = state === undefined ? "" : `back = ${field(calls[k], state)}; object = states[back < states.length ? states.length - 1 - back : 0];`;
    let performed = perform(member, calls[k], state);
    if (reducer && !member.observer) {
      before += "states[states.length] = object;"; // which stays if the step fails
      performed = `states[states.length - 1] = ${performed}`;
    }
    const [result] = results[k].fields ?? [];
    let step = result ? `results[k] = { $call: ${tag}, result: snapshot(returned = ${performed}) };` : `${performed}; results[k] = { $call: ${tag} };`;
    if (result && !reducer && isLasting(table, result.type)) {
      // A public field is the object's own to change. A method or a getter hands its result out.
      const isHandedOut = member.access === "property" ? `!hasOwn(object, ${tag})` : "true";
      step += ` if (typeof returned === "object" && returned !== null && ${isHandedOut}) (later ??= [])[k] = { $call: ${tag}, result: returned };`;
    }
    return `case ${tag}: ${before} ${member.throws ? `try { ${step} } catch (thrown) { results[k] = failed(thrown); }` : step} break;`;
  });
  return new Function("snapshot", "failed", "Results", "hasOwn", "entry", `"use strict";
    ${functions.map((_, k) => `const function${k} = entry[${k}];`).join(" ")}
    return ${[...makers, ...members].some(({ async }) => async) ? "async " : ""}function${inSteps ? "*" : ""} (p) {
      let object, back, returned, later, call = p[0];
      switch (call.$call) { ${making.join("\n")} }
      const calls = p[1], results = new Results(calls.length), states = [object], changed = [];
      for (let k = 0; k < calls.length; k++) {
        ${inSteps ? "yield;" : ""}
        call = calls[k];
        switch (call.$call) { ${using.join("\n")} }
      }
      if (later) {
        for (let k = 0; k < calls.length; k++) later[k] ??= results[k];
        results.later = later;
      }
      return results;
    };`).bind(undefined, snapshot, failed, builtins.Array, builtins.hasOwn);
}
