// The hot path: code specialised to a target's types, which builds values from a frame and
// compares values with it. Package driver/target/runner describes the encoding.
import { builtins, contents } from "./builtins.mjs";
import { tabulated, token } from "./standins.mjs";
import { tampering } from "./tampering.mjs";
import { OPTIONAL } from "./wire.mjs";

/**
 * @typedef {{ name: string, type: number }} Field
 * @typedef {{ name: string, tag?: string | number | boolean, fields?: Field[] }} Variant
 * @typedef {{
 *   kind: string, name?: string, bigint?: boolean, date?: boolean, elem?: number, key?: number, items?: number[],
 *   container?: string, array?: string, form?: string, constructed?: boolean, tagField?: string, variants?: Variant[],
 * }} Type
 *
 * @typedef {object} Codec
 * @property {(frame: import("./channel.mjs").Frame) => void} load
 * @property {(slot: number, unit: number) => void} seek
 * @property {() => number} slot where it stands
 * @property {() => number} unit
 * @property {() => any[]} params builds the next parameters
 * @property {() => unknown} result builds the next result
 * @property {(params: any[], closely: boolean) => boolean} unchanged whether they are still exactly the next parameters; closely looks for tampering too
 * @property {(result: unknown) => boolean} agrees true only if an expected result follows and equals it; false may mean "ask Go"
 */

const quote = JSON.stringify;
const { omitted: OMITTED, present: PRESENT } = OPTIONAL;

/** The tag of the calls and results of a sequence. The checked code never sees those, so only their fields are checked. */
const CALL_TAG = "$call";

const PRELUDE = `"use strict";
const { Array, Map, Set, BigInt, Date, getTime, objectPrototype, create, defineProperty, getPrototypeOf, hasOwn, is, keys,
  isArray, isEnumerable, isExtensible, slice, mapGet, mapHas, mapSet, mapSize, setAdd, setHas, setSize } = builtins;
let F, T, i = 0, j = 0, closely = false;
const text = () => slice(T, j, (j += F[i++]));
const big = () => { const small = F[i++]; return BigInt(small === small ? small : text()); };
const put = (o, key, value) => {
  if (key in o) defineProperty(o, key, { __proto__: null, value, writable: true, enumerable: true, configurable: true });
  else o[key] = value;
};
const allocate = (name, n) => (name === "Buffer" ? Buffer.alloc(n) : new globalThis[name](n));
const isObject = (v) => typeof v === "object" && v !== null;
const isInstance = (v) => isObject(v) && !(isArray(v) || v instanceof Map || v instanceof Set);
const own = (o, key) => (hasOwn(o, key) ? o[key] : undefined);
const isPlain = (v) => isObject(v) && getPrototypeOf(v) === objectPrototype;
`;

/** Writes the three functions of each type: d builds, u checks an argument, a checks a result. */
class Writer {
  /** @type {Set<string>} */
  written = new Set();
  source = PRELUDE;

  /**
   * @param {Type[]} types
   * @param {boolean} signedZero
   */
  constructor(types, signedZero) {
    this.types = types;
    this.signedZero = signedZero;
  }

  /** @type {(name: string, body: () => string) => string} */
  define(name, body) {
    if (!this.written.has(name)) {
      this.written.add(name);
      const text = body();
      this.source += `function ${name}(v) { ${text} }\n`;
    }
    return name;
  }

  /** @type {(expression: string) => string} the name of a value that is made once */
  constant(expression) {
    const name = `c${this.written.size}`;
    this.written.add(name);
    this.source += `const ${name} = ${expression};\n`;
    return name;
  }

  /** @type {(id?: number) => string} */
  build(id = 0) {
    const type = this.types[id];
    switch (type.kind) {
      case "void": return "undefined";
      case "bool": return "(F[i++] === 1)";
      case "int": return type.date ? "new Date(F[i++])" : type.bigint ? "big()" : "F[i++]";
      case "real": return "F[i++]";
      case "char": case "string": return "text()";
      case "token": return "token(F[i++])";
      default: return `${this.define(`d${id}`, () => this.buildBody(type))}()`;
    }
  }

  /** @type {(ids?: number[]) => string} */
  buildAll(ids = []) {
    return `[${ids.map((id) => this.build(id)).join(", ")}]`;
  }

  /** @type {(type: Type) => string} */
  buildBody(type) {
    /** @type {(start: string, step: string) => string} */
    const fill = (start, step) => `const n = F[i++], o = ${start}; for (let k = 0; k < n; k++) ${step}; return o;`;
    const elem = () => this.build(type.elem);
    switch (type.kind) {
      case "seq": return fill(type.array ? `allocate(${quote(type.array)}, n)` : "new Array(n)", `o[k] = ${elem()}`);
      case "set": return fill("new Set()", `setAdd(o, ${elem()})`);
      case "tuple": return `return ${this.buildAll(type.items)};`;
      case "optional": return `const s = F[i++]; return s === ${PRESENT} ? ${elem()} : s === ${OPTIONAL.null} ? null : undefined;`;
      case "map":
        return this.isPassedAsObject(type)
          ? fill("{}", `put(o, ${this.build(type.key)}, ${elem()})`)
          : fill("new Map()", `mapSet(o, ${this.build(type.key)}, ${elem()})`);
      case "function":
        // Results are built anew for each call, since the caller may change them.
        return `const n = F[i++], at = [[i, j]], table = [${elem()}];
          for (let k = 1; k < 2 * n; k += 2) { table[k] = ${this.buildAll(type.items)}; at[k + 1] = [i, j]; table[k + 1] = ${elem()}; }
          const f = F, t = T;
          return tabulated(table, (entry) => {
            const f0 = F, t0 = T, i0 = i, j0 = j;
            F = f; T = t; i = at[entry][0]; j = at[entry][1];
            const result = ${elem()};
            F = f0; T = t0; i = i0; j = j0;
            return result;
          });`;
      default: return this.byVariant(type, (variant) => this.buildVariant(type, variant));
    }
  }

  /** @type {(type: Type, body: (variant: Variant, index: number) => string) => string} */
  byVariant({ variants = [] }, body) {
    if (variants.length === 1) return body(variants[0], 0);
    return `switch (F[i++]) { ${variants.map((variant, index) => `case ${index}: { ${body(variant, index)} }`).join(" ")} }`;
  }

  /** @type {(type: Type, variant: Variant) => string} */
  buildVariant(type, { name, tag = name, fields = [] }) {
    if (type.form === "enum") return `return ${quote(tag)};`;
    if (type.form === "arrayOrOther") return `return ${this.build(fields[0].type)};`;
    if (type.tagField === CALL_TAG) {
      const parts = fields.map(({ name, type: id }) => `, ${name === "__proto__" ? `[${quote(name)}]` : quote(name)}: ${this.build(id)}`);
      return fields.length === 0 ? `return ${this.constant(`{ ${CALL_TAG}: ${quote(tag)} }`)};` : `return { ${CALL_TAG}: ${quote(tag)}${parts.join("")} };`;
    }
    const isClass = type.form === "class";
    const prototype = `prototypeOf(${quote(type.name)})`;
    const start = type.constructed ? `new (${prototype}.constructor)()` : isClass ? `create(${prototype})` : "{}";
    /** @type {(name: string, value: string) => string} */
    const set = (name, value) => (isClass || name in {} ? `put(o, ${quote(name)}, ${value});` : `o[${quote(name)}] = ${value};`);
    const steps = fields.map(({ name, type: id }) => {
      const step = set(name, this.build(id));
      return this.types[id].kind === "optional" ? `if (F[i] === ${OMITTED}) i++; else ${step}` : step;
    });
    return `const o = ${start}; ${type.form === "tagged" ? set(type.tagField ?? "", quote(tag)) : ""} ${steps.join(" ")} return o;`;
  }

  /** @type {(id?: number) => boolean} */
  isPrimitive(id = 0) {
    const { kind, form, date } = this.types[id];
    if (date) return false;
    return form === "enum" || ["bool", "int", "real", "char", "string", "token"].includes(kind);
  }

  /** @type {(map: Type) => boolean} */
  isPassedAsObject({ container, key = 0 }) {
    return container ? container === "object" : this.isPrimitive(key) && this.types[key].kind !== "token";
  }

  /** @type {(strict: boolean, id: number | undefined, value: string) => string} */
  match(strict, id = 0, value) {
    const type = this.types[id];
    if (type.kind === "void") return "true";
    if (type.kind === "function") return strict ? `(${this.build(id)}, typeof ${value} === "function")` : "false";
    if (!this.isPrimitive(id)) {
      const isContainer = type.kind !== "optional" && type.form !== "arrayOrOther" && type.tagField !== CALL_TAG; // the first two may hold a token
      const intact = strict && isContainer ? "if (isObject(v) && (closely ? tampering(v) : !isExtensible(v))) return false; " : "";
      return `${this.define(`${strict ? "u" : "a"}${id}`, () => intact + this.matchBody(strict, type))}(${value})`;
    }
    if (strict && type.form === "enum") return `is(${value}, ${this.build(id)})`;
    if (type.bigint || (type.kind !== "int" && type.kind !== "real")) return `${value} === ${this.build(id)}`;
    if (strict) return `is(${value}, F[i++])`;
    return this.signedZero ? `(${value} === F[i] && is(${value}, F[i++]))` : `${value} === F[i++]`;
  }

  /** @type {(strict: boolean, type: Type) => string} */
  matchBody(strict, type) {
    /** @type {(shape: string, step: string, before?: string) => string} */
    const each = (shape, step, before = "") =>
      `const n = F[i++]; if (!(${shape})) return false; ${before}
       for (let k = 0; k < n; k++) { let key; if (!(${step})) return false; } return true;`;
    const elem = (/** @type {string} */ value) => this.match(strict, type.elem, value);
    /** @type {(id: number | undefined, k: string | number) => string} */
    const item = (id, k) => `(v[${k}] !== undefined || ${k} in v) && ${this.match(strict, id, `v[${k}]`)}`;
    const listed = "const c = contents(v);";
    switch (type.kind) {
      case "int": return "return v instanceof Date && getTime(v) === F[i++];";
      case "seq": return each(`${type.array ? `v instanceof globalThis[${quote(type.array)}]` : "isArray(v)"} && v.length === n`, item(type.elem, "k"));
      case "tuple": {
        const items = type.items ?? [];
        return `return ${["isArray(v)", `v.length === ${items.length}`, ...items.map(item)].join(" && ")};`;
      }
      case "optional":
        return `const s = F[i++]; return s === ${PRESENT} ? v != null && ${elem("v")} : ${strict ? `v === (s === ${OPTIONAL.null} ? null : undefined)` : "v == null"};`;
      case "set": {
        const shape = "v instanceof Set && setSize(v) === n";
        return !strict && this.isPrimitive(type.elem) ? each(shape, `setHas(v, ${this.build(type.elem)})`) : each(shape, elem("c[k]"), listed);
      }
      case "map": {
        const key = `(key = ${this.build(type.key)}, true)`;
        const asObject = each("isPlain(v) && keys(v).length === n", `${key} && isEnumerable(v, key) && ${elem("v[key]")}`);
        const shape = "v instanceof Map && mapSize(v) === n";
        const asMap = !strict && this.isPrimitive(type.key)
          ? each(shape, `${key} && mapHas(v, key) && ${elem("mapGet(v, key)")}`)
          : each(shape, `${this.match(strict, type.key, "c[2 * k]")} && ${elem("c[2 * k + 1]")}`, listed);
        if (!this.isPassedAsObject(type)) return asMap;
        return strict || type.container ? asObject : `if (v instanceof Map) { ${asMap} } ${asObject}`;
      }
      default: return this.byVariant(type, (variant, index) => this.matchVariant(strict, type, variant, index));
    }
  }

  /** @type {(strict: boolean, type: Type, variant: Variant, index: number) => string} */
  matchVariant(strict, type, { name, tag = name, fields = [] }, index) {
    if (type.form === "arrayOrOther") return `return isArray(v) === ${index === 0} && ${this.match(strict, fields[0].type, "v")};`;
    if (type.tagField === CALL_TAG) {
      const parts = fields.map(({ name, type: id }) => this.match(strict, id, `v[${quote(name)}]`));
      return `return ${[strict ? "true" : `v.${CALL_TAG} === ${quote(tag)}`, ...parts].join(" && ")};`;
    }
    const checks = [type.form === "class" ? "isInstance(v)" : "isPlain(v)"];
    if (type.form === "tagged") checks.push(`v[${quote(type.tagField)}] === ${quote(tag)}`);
    const count = checks.length - 1 + fields.length;
    for (const { name, type: id } of fields) {
      const check = this.match(strict, id, name in {} ? `own(v, ${quote(name)})` : `v[${quote(name)}]`);
      const omissible = strict && this.types[id].kind === "optional";
      const has = `hasOwn(v, ${quote(name)})`;
      checks.push(omissible ? `(F[i] === ${OMITTED} ? (i++, n--, !${has}) : (F[i] === ${PRESENT} || ${has}) && ${check})` : check);
    }
    if (strict) checks.push("keys(v).length === n");
    return `let n = ${count}; return ${checks.join(" && ")};`;
  }
}

/**
 * @param {object} signature
 * @param {Type[]} signature.types
 * @param {number[]} signature.params
 * @param {number} signature.result
 * @param {boolean} signature.signedZero
 * @param {number[]} signature.changed the positions of the parameters that may change
 * @param {(name: string) => object} prototypeOf gives a class's prototype
 * @returns {Codec}
 */
export function compile({ types, params, result, signedZero, changed }, prototypeOf) {
  const writer = new Writer(types, signedZero);
  const unchanged = params.map((id, k) => (changed.includes(k) ? `(${writer.build(id)}, true)` : writer.match(true, id, `v[${k}]`)));
  const members = `
    load(frame) { F = frame.slots; T = frame.text; },
    seek(slot, unit) { i = slot; j = unit; },
    slot: () => i,
    unit: () => j,
    params: () => ${writer.buildAll(params)},
    result: () => ${writer.build(result)},
    unchanged: (v, isClose) => ${["(closely = isClose, true)", ...unchanged].join(" && ")},
    agrees: (v) => F[i++] === 1 && ${writer.match(false, result, "v")},`;
  const make = new Function("builtins", "contents", "token", "tabulated", "tampering", "prototypeOf", `${writer.source} return { ${members} };`);
  return make(builtins, contents, token, tabulated, tampering, prototypeOf);
}
