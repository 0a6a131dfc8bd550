// Runs the instrumented copy of the checked code, which package js/instrument makes, and reports the
// comparisons that each call makes. The copy lives in a context of its own, without files, timers or
// output, so nothing that it does can reach the real module or a verdict. It borrows only some of Node's
// own classes and modules, and the process ends if it changes one.
import fs from "node:fs";
import { createRequire } from "node:module";
import { types } from "node:util";
import vm from "node:vm";
import { builtins, contents, every, watchBuiltins } from "./builtins.mjs";
import { HEADER, KIND, RELATION } from "./wire.mjs";

const { readFileSync } = fs;
const { isArray, isMap, isSet, includes, startsWith } = builtins;
const realRequire = createRequire(import.meta.url);

/** How many comparisons of a call are kept at one place, and in all. A new outcome is always kept. */
const KEPT_AT_SITE = 3;
const KEPT = 120;
/** How many members of a collection stand for it. */
const MEMBERS = 12;
/** The entries of a table get sites of their own, this far apart, which is more than a copy has. */
const ENTRY_SITES = 2 ** 24;
const LONGEST_TEXT = 400;
const LOAD_TIMEOUT = 2000;
const PURE_MODULES = new Set(["assert", "buffer", "crypto", "events", "path", "punycode", "querystring", "string_decoder", "url", "util"]);

const LENT_GLOBALS = ["Buffer", "URL", "URLSearchParams", "TextEncoder", "TextDecoder", "structuredClone", "atob", "btoa"];

/**
 * For each thing that a copy has borrowed, what has been changed in it since.
 * @type {(() => string)[]}
 */
let loans = [];

/** @type {(name: string, lent: any) => unknown} */
function lend(name, lent) {
  const parts = [lent, ...Object.values(Object.getOwnPropertyDescriptors(lent)).map(({ value }) => value)];
  const holders = parts.flatMap((part) => (part === lent || typeof part === "function" ? [part, part.prototype ?? {}] : []));
  loans.push(watchBuiltins(holders.map((holder) => ({ name, holder }))));
  return lent;
}

/** @returns {boolean} whether the copy has left all that it shares with the real module as it was */
export const areLoansIntact = () => every(loans, (changed) => changed() === "");

/**
 * Stands for anything that could have an effect: it can be read, called and constructed.
 * @type {any}
 */
const inert = new Proxy(function () {}, {
  get: (_, key) => (key === Symbol.toPrimitive ? () => "" : key === "then" ? undefined : inert),
  apply: () => inert,
  construct: () => inert,
  set: () => true,
});

/** @type {(name: string) => unknown} */
function confinedRequire(name) {
  const bare = startsWith(name, "node:") ? builtins.slice(name, "node:".length) : name;
  if (bare === "module") return { createRequire: () => confinedRequire };
  return builtins.setHas(PURE_MODULES, bare) ? lend(bare, realRequire(bare)) : inert;
}

/** The object $xcheck. Each method returns its last argument. */
class Recorder {
  /** @type {unknown[]} */
  lefts = [];
  depth = 0;
  /** @type {unknown} */
  switched;
  fuel = Infinity;
  /**
   * The comparisons of the call, five entries each: site, relation, outcome, left and right.
   * @type {any[]}
   */
  log = [];
  /**
   * For each site, how often it has been kept times four, plus a bit for each outcome seen.
   * @type {number[]}
   */
  seen = [];
  /** @type {number[]} */
  touched = [];

  calls = 0;
  /**
   * For each site, the Map or object that it last looked into, and the call that first did.
   * @type {{ table: object, call: number }[]}
   */
  tables = [];

  /** @param {number} fuel how many reports end the call */
  begin(fuel) {
    this.calls++;
    for (let t = 0; t < this.touched.length; t++) this.seen[this.touched[t]] = 0;
    this.touched = [];
    this.log = [];
    this.depth = 0;
    this.fuel = fuel;
  }

  /** @type {(site: number, outcome: boolean) => boolean} */
  keeps(site, outcome) {
    if (--this.fuel < 0) throw new RangeError("the copy is out of fuel");
    const state = this.seen[site] || 0;
    const bit = outcome ? 2 : 1;
    if (state & bit && (state >> 2 >= KEPT_AT_SITE || this.log.length >= 5 * KEPT)) return false;
    if (state === 0) this.touched[this.touched.length] = site;
    this.seen[site] = (state | bit) + 4;
    return true;
  }

  /** @type {(site: number, relation: number, outcome: boolean, left: unknown, right: unknown) => void} */
  write(site, relation, outcome, left, right) {
    const { log } = this;
    log[log.length] = site;
    log[log.length] = relation;
    log[log.length] = outcome;
    log[log.length] = left;
    log[log.length] = right;
  }

  /** @type {Recorder["write"]} */
  note(site, relation, outcome, left, right) {
    if (this.keeps(site, outcome)) this.write(site, relation, outcome, left, right);
  }

  /** @type {(site: number, needle: unknown, found: boolean, list: () => ArrayLike<unknown>, step?: number) => void} */
  membership(site, needle, found, list, step = 1) {
    if (!this.keeps(site, found)) return;
    const members = found ? [needle] : list();
    if (members.length === 0) this.write(site, RELATION.equal, false, needle, undefined);
    for (let m = 0; m < members.length && m < MEMBERS * step; m += step) this.write(site, RELATION.equal, found, needle, members[m]);
  }

  /**
   * A table that outlives a call is part of the code, and each entry a special case like those of a switch.
   * @type {(site: number, table: object, key: unknown, found: boolean, list: () => ArrayLike<unknown>, step?: number) => void}
   */
  lookup(site, table, key, found, list, step = 1) {
    if (this.tables[site]?.table !== table) this.tables[site] = { table, call: this.calls };
    if (this.tables[site].call === this.calls) return this.membership(site, key, found, list, step);
    if (!this.keeps(site, found)) return;
    const keys = list();
    for (let k = 0; k * step < keys.length && k < MEMBERS; k++) {
      this.write(site + k * ENTRY_SITES, RELATION.equal, keys[k * step] === key, key, keys[k * step]);
    }
  }

  /** @type {<T>(value: T) => T} */
  left(value) {
    return (this.lefts[this.depth++] = value);
  }

  /** @type {(site: number, operator: string, right: any) => unknown} */
  right(site, operator, right) {
    const left = /** @type {any} */ (this.lefts[this.depth > 0 ? --this.depth : 0]);
    const plain = typeof left !== "object" && typeof right !== "object";
    switch (operator) {
      case "===": case "!==": this.note(site, RELATION.equal, left === right, left, right); break;
      case "==": case "!=": this.note(site, RELATION.equal, left === right || (left == null && right == null), left, right); break;
      case "<": case ">=": this.note(site, RELATION.less, plain && left < right, left, right); break;
      case ">": case "<=": this.note(site, RELATION.less, plain && right < left, right, left); break;
      case "in": this.key(site, right, left); break;
      case "longer": if (typeof right === "number" && right > 0) this.note(site, RELATION.less, right < left?.length, right, left?.length); break;
      default: this.search(site, operator, left, right);
    }
    return right;
  }

  /** @type {(site: number, method: string, receiver: any, sought: any) => void} */
  search(site, method, receiver, sought) {
    if (types.isRegExp(receiver)) this.pattern(site, sought, receiver);
    else if (types.isRegExp(sought)) this.pattern(site, receiver, sought);
    else if (isArray(receiver)) this.membership(site, sought, receiver.includes(sought), () => receiver);
    else if (isSet(receiver)) this.membership(site, sought, builtins.setHas(receiver, sought), () => contents(receiver));
    else if (isMap(receiver)) this.lookup(site, receiver, sought, builtins.mapHas(receiver, sought), () => contents(receiver), 2);
    else if (typeof receiver !== "string" || typeof sought !== "string") return;
    else if (method === "startsWith") this.note(site, RELATION.prefix, startsWith(receiver, sought), receiver, sought);
    else if (method === "endsWith") this.note(site, RELATION.suffix, receiver.endsWith(sought), receiver, sought);
    else this.note(site, RELATION.contains, includes(receiver, sought), receiver, sought);
  }

  /** @type {(site: number, text: unknown, pattern: RegExp) => void} */
  pattern(site, text, pattern) {
    // Unlike test, search leaves lastIndex as it is.
    if (typeof text === "string") this.note(site, RELATION.matches, text.search(pattern) >= 0, text, pattern.source);
  }

  /**
   * A case of the latest switch.
   * @type {(site: number, label: unknown) => unknown}
   */
  matches(site, label) {
    this.note(site, RELATION.equal, this.switched === label, this.switched, label);
    return label;
  }

  /** @type {<T>(value: T) => T} */
  switching(value) {
    return (this.switched = value);
  }

  /** @type {(site: number, table: any, key: any) => unknown} */
  key(site, table, key) {
    if (types.isInt32Array(table) || types.isUint32Array(table)) this.view(site, table);
    const isTable = typeof table === "object" && table !== null && !isArray(table) && !types.isTypedArray(table) && !types.isProxy(table);
    if (isTable && (typeof key === "string" || typeof key === "number")) {
      const named = () => builtins.keys(table).map((name) => (typeof key === "number" ? Number(name) : name));
      this.lookup(site, table, key, builtins.hasOwn(table, key), named);
    }
    return key;
  }

  /**
   * Reports only an operator that loses bits of an operand, or of its exact result.
   * @type {(site: number, operator: string, right: any) => unknown}
   */
  bitwise(site, operator, right) {
    const left = this.lefts[this.depth > 0 ? --this.depth : 0];
    if (typeof left !== "number" || typeof right !== "number") return right;
    const exact = operator === "<<" ? left * 2 ** right : operator === "imul" ? left * right : right;
    const fits = (/** @type {number} */ n) => n > -(2 ** 31) - 1 && n < 2 ** 31;
    const leftFits = operator === ">>>" ? left > -1 && left < 2 ** 32 : fits(left);
    if (!leftFits || !fits(exact)) this.note(site, RELATION.wraps, true, leftFits ? exact : left, undefined);
    return right;
  }

  /**
   * A use of a 32-bit array or its class. What is stored in it cannot be seen, so it may wrap.
   * @type {(site: number, value: unknown) => unknown}
   */
  view(site, value) {
    this.note(site, RELATION.wraps, true, undefined, undefined);
    return value;
  }

  /** @type {(site: number, value: unknown) => unknown} */
  truth(site, value) {
    this.note(site, RELATION.equal, !value, value, typeof value === "string" ? "" : 0);
    return value;
  }
}

const recorder = new Recorder();

/**
 * Runs the copy's top level.
 * @param {string} path
 * @returns {{ exports: any, classes: import("./codec.mjs").Classes }} with the classes of its context
 */
export function loadCopy(path) {
  const module = { exports: {} };
  const code = readFileSync(path, "utf8");
  loans = [];
  const named = LENT_GLOBALS.filter((name) => includes(code, name));
  const shared = Object.fromEntries(named.map((name) => [name, lend(name, builtins.get(globalThis, name))]));
  const quiet = { console: inert, setTimeout: inert, setInterval: inert, setImmediate: inert, clearTimeout: inert, clearInterval: inert, queueMicrotask: inert };
  const world = { ...shared, ...quiet, performance: { now: () => 0 }, process: { __proto__: inert, env: { ...process.env } }, input: [module, module.exports, confinedRequire, recorder] };
  // With a fixed clock and fixed chance, equal runs propose equal inputs.
  const script = `globalThis.global = globalThis; Math.random = () => 0.5; Date.now = () => 0; input.push({ Array, Map, Set });
    (function (module, exports, require, $xcheck) { {${code}\n} }).apply(input[1], input);`;
  const { input } = world;
  vm.runInNewContext(script, world, { timeout: LOAD_TIMEOUT, microtaskMode: "afterEvaluate" });
  return { exports: module.exports, classes: /** @type {any} */ (input[input.length - 1]) };
}

/** @type {(reply: import("./channel.mjs").Reply, value: unknown) => void} */
function writeOperand(reply, value) {
  const isNumber = typeof value === "number" || typeof value === "bigint";
  const isText = typeof value === "string" && value.length <= LONGEST_TEXT;
  reply.number(isNumber ? KIND.number : isText ? KIND.string : KIND.undefined);
  if (isNumber) reply.number(Number(value));
  if (isText) reply.string(value);
}

/** @typedef {Pick<import("./batch.mjs").Target, "codec" | "call">} Copy */

/**
 * Makes the calls of a batch, each with a clean recorder.
 * @param {Copy} copy
 * @param {import("./channel.mjs").Slots} slots
 * @param {() => boolean} afterCall says whether to stop
 * @returns {number} the position of the call at which it stopped, or -1
 */
function callEach({ codec, call }, slots, afterCall) {
  codec.load(slots);
  for (let done = 0, slot = Number(HEADER.size); done < slots[HEADER.count]; done++, slot += slots[slot]) {
    const params = codec.params(slot + 1);
    recorder.begin(slots[HEADER.timeout]);
    try {
      call(params);
    } catch {
      // The comparisons up to here still guide.
    }
    if (afterCall()) return done;
  }
  return -1;
}

/**
 * @param {Copy} copy
 * @param {import("./channel.mjs").Slots} slots of a batch
 * @param {import("./channel.mjs").Reply} reply gets a count and the comparisons of each case
 */
export function traceBatch(copy, slots, reply) {
  callEach(copy, slots, () => {
    const { log } = recorder;
    reply.number(log.length / 5);
    for (let at = 0; at < log.length; at += 5) {
      for (let field = 0; field < 3; field++) reply.number(+log[at + field]);
      writeOperand(reply, log[at + 3]);
      writeOperand(reply, log[at + 4]);
    }
    return false;
  });
}

/** @type {typeof traceBatch} the reply gets the position of the first call that runs out of fuel, or -1 */
export function findRunaway(copy, slots, reply) {
  reply.number(callEach(copy, slots, () => recorder.fuel < 0));
}
