// Plays the case of a class's target: makes an object, performs the calls, and lists their results.
// driver/data/manifest/object.go describes the values. Nothing here looks inside the object.
import { types } from "node:util";
import { builtins, contents } from "./builtins.mjs";
import { classify, propertyNames } from "./describe.mjs";
import { seen } from "./effects.mjs";
import { tokenIds } from "./standins.mjs";
import { argumentList } from "./subject.mjs";
import { FLAG } from "./wire.mjs";

/**
 * @typedef {{ name: string, access: "new" | "factory" | "method" | "property",
 *   arguments?: import("./subject.mjs").Argument[], throws?: boolean, async?: boolean }} Operation
 * @typedef {{ makers: Operation[], members: Operation[] }} ObjectTarget
 */

const { isArray, isMap, isSet, getPrototypeOf } = builtins;
const quote = JSON.stringify;
/** A Buffer's own slice gives a view. */
const copyTypedArray = Uint8Array.prototype.slice;

/** Past this depth a result is kept as it is, which also ends a cycle. */
const COPIED_DEPTH = 50;

/**
 * Copies a result, since a later call may change a collection that the object has handed out.
 * @param {any} value
 * @returns {unknown}
 */
function snapshot(value, depth = 0) {
  if (typeof value !== "object" || value === null || depth > COPIED_DEPTH || builtins.mapHas(tokenIds, value)) return value;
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
  if (isArray(value)) return value.map((item) => snapshot(item, depth + 1));
  const copy = builtins.create(getPrototypeOf(value));
  for (const key of propertyNames(value)) {
    builtins.defineProperty(copy, key, { value: snapshot(value[key], depth + 1), writable: true, enumerable: true, configurable: true });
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
 * @param {import("./codec.mjs").Type[]} table
 * @param {{ params?: { type: number }[], result: number }} signature
 * @param {ObjectTarget} object
 * @returns {(entry: Function) => (params: any[]) => unknown} given the class
 */
export function player(table, { params = [], result }, { makers, members }) {
  const variantsOf = (/** @type {number | undefined} */ id) => table[id ?? 0].variants ?? [];
  const [starts, calls, results] = [params[0].type, table[params[1].type].elem, table[result].elem].map(variantsOf);
  /** @type {(operation: Operation, variant: import("./codec.mjs").Variant) => string} */
  const perform = ({ name, access, arguments: layout = [], async }, { fields = [] }) => {
    const args = argumentList(layout, (position) => `call[${quote(fields[position].name)}]`);
    if (access === "new") return `new entry(${args})`;
    const member = `${access === "factory" ? "entry" : "object"}[${quote(name)}]`;
    return access === "property" ? member : `${async ? "await " : ""}${member}(${args})`;
  };
  const making = makers.map((maker, k) => `case ${quote(maker.name)}: object = ${perform(maker, starts[k])}; break;`);
  const using = members.map((member, k) => {
    const [tag, performed] = [quote(member.name), perform(member, calls[k])];
    const step = results[k].fields ? `results[k] = { $call: ${tag}, result: snapshot(${performed}) };` : `${performed}; results[k] = { $call: ${tag} };`;
    return `case ${tag}: ${member.throws ? `try { ${step} } catch (thrown) { results[k] = failed(thrown); }` : step} break;`;
  });
  return new Function("snapshot", "failed", `"use strict"; return (entry) => ${members.some(({ async }) => async) ? "async " : ""}(p) => {
    let object, call = p[0];
    switch (call.$call) { ${making.join("\n")} }
    const calls = p[1], results = [];
    for (let k = 0; k < calls.length; k++) {
      call = calls[k];
      switch (call.$call) { ${using.join("\n")} }
    }
    return results;
  };`)(snapshot, failed);
}
