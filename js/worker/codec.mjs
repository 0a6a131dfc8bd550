// The hot path: code specialised to a target's types, which builds values from a frame and
// compares values with it. Package driver/engine/runner describes the encoding.
import { builtins, contents } from "./builtins.mjs";
import { tabulated, token } from "./standins.mjs";
import { OPTIONAL } from "./wire.mjs";

/**
 * @typedef {{ name: string, type: number }} Field
 * @typedef {{ name: string, tag?: string | number | boolean, shape?: string, fields?: Field[] }} Variant
 * @typedef {{
 *   kind: string, name?: string, bigint?: boolean, date?: boolean, elem?: number, key?: number, items?: number[],
 *   container?: string, collection?: string, array?: string, form?: string, constructed?: boolean, tagField?: string, variants?: Variant[],
 *   promises?: boolean, closed?: boolean, others?: string[], constructors?: string[],
 * }} Type
 *
 * @typedef {object} Codec reads the slots that were loaded, from a position
 * @property {(slots: unknown[]) => void} load
 * @property {(at: number) => any[]} params builds parameters
 * @property {(at: number) => unknown} result builds a result
 * @property {(at: number, params: any[], isTampered?: (part: object) => unknown) => number} unchanged where the parameters end, or 0 if they differ
 * @property {(at: number, result: unknown) => boolean} agrees true only if an expected result is there and equals it; false may mean "ask Go"
 */

const quote = JSON.stringify;
const literalKey = (/** @type {string} */ name) => (name === "__proto__" ? `[${quote(name)}]` : quote(name));
const { omitted: OMITTED, present: PRESENT } = OPTIONAL;

/** The tag of the calls and results of a sequence. The checked code never sees those, so only their fields are checked. */
const CALL_TAG = "$call";

/** Unlike `const` and `let`, a `var` needs no check that it has been initialised. */
const PRELUDE = `"use strict";
var { Array, Map, Set, BigInt, Date, getTime, objectPrototype, create, defineProperty, getPrototypeOf, hasOwn, is, keys,
  isArray, isEnumerable, mapGet, mapHas, mapSet, mapSize, setAdd, setHas, setSize } = builtins;
var F, i = 0, isTampered, prototypeOf;
var put = (o, key, value) => {
  if (key in o) defineProperty(o, key, { __proto__: null, value, writable: true, enumerable: true, configurable: true });
  else o[key] = value;
};
var allocate = (name, n) => (name === "Buffer" ? Buffer.alloc(n) : new globalThis[name](n));
var own = (o, key) => (hasOwn(o, key) ? o[key] : undefined);
`;
const IS_OBJECT = 'typeof v === "object" && v !== null';
const IS_INSTANCE = "!(isArray(v) || v instanceof Map || v instanceof Set)";
const IS_PLAIN = "getPrototypeOf(v) === objectPrototype";

/** @type {(type: Type) => boolean} */
const isUntagged = ({ form }) => form === "untagged" || form === "arrayOrOther";

/** @type {(variant: Variant) => string} the code for a variant that has neither a field nor an object to hold its tag */
const constantOf = ({ name, tag = name, shape }) => (shape === "null" || shape === "undefined" ? shape : quote(tag));

/** Writes the three functions of each type: d builds, u checks an argument, a checks a result. */
class Writer {
  /** @type {Set<string>} */
  written = new Set();
  /** The definitions that have not been run yet. */
  source = "";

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
      this.source += `${name} = (v) => { ${text} };\n`;
    }
    return name;
  }

  /** @type {(expression: string) => string} the name of a value that is made once */
  constant(expression) {
    const name = `c${this.written.size}`;
    this.written.add(name);
    this.source += `var ${name} = ${expression};\n`;
    return name;
  }

  /** @type {(id?: number) => string} */
  build(id = 0) {
    const type = this.types[id];
    switch (type.kind) {
      case "void": return "undefined";
      case "bool": return "(F[i++] === 1)";
      case "int": return type.date ? "new Date(F[i++])" : type.bigint ? "BigInt(F[i++])" : "F[i++]";
      case "real": case "char": case "string": return "F[i++]";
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
        return `const delays = ${type.promises ? "F[i++]" : '""'}, n = F[i++], at = [i], table = [${elem()}];
          for (let k = 1; k < 2 * n; k += 2) { table[k] = ${this.buildAll(type.items)}; at[k + 1] = i; table[k + 1] = ${elem()}; }
          const slots = F;
          return tabulated(table, delays, (entry) => {
            const f0 = F, i0 = i;
            F = slots; i = at[entry];
            const result = ${elem()};
            F = f0; i = i0;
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
  buildVariant(type, variant) {
    const { name, tag = name, fields = [] } = variant;
    if (type.form === "enum" || isUntagged(type)) {
      return `return ${fields.length > 0 ? this.build(fields[0].type) : constantOf(variant)};`;
    }
    if (type.tagField === CALL_TAG) {
      const parts = fields.map(({ name, type: id }) => `, ${literalKey(name)}: ${this.build(id)}`);
      return fields.length === 0 ? `return ${this.constant(`{ ${CALL_TAG}: ${quote(tag)} }`)};` : `return { ${CALL_TAG}: ${quote(tag)}${parts.join("")} };`;
    }
    const isClass = type.form === "class";
    const prototype = `prototypeOf(${quote(type.name)})`;
    const isOmissible = (/** @type {Field} */ field) => this.types[field.type].kind === "optional";
    // A literal is made with room for all its fields, but cannot leave one out.
    const inLiteral = isClass ? 0 : fields.some(isOmissible) ? fields.findIndex(isOmissible) : fields.length;
    const parts = fields.slice(0, inLiteral).map(({ name, type: id }) => `${literalKey(name)}: ${this.build(id)}`);
    if (type.form === "tagged") parts.unshift(`${literalKey(type.tagField ?? "")}: ${quote(tag)}`);
    const start = type.constructed ? `new (${prototype}.constructor)()` : isClass ? `create(${prototype})` : `{ ${parts.join(", ")} }`;
    /** @type {(name: string, value: string) => string} */
    const set = (name, value) => (isClass || name in {} ? `put(o, ${quote(name)}, ${value});` : `o[${quote(name)}] = ${value};`);
    const steps = fields.slice(inLiteral).map((field) => {
      const step = set(field.name, this.build(field.type));
      return isOmissible(field) ? `if (F[i] === ${OMITTED}) i++; else ${step}` : step;
    });
    return `const o = ${start}; ${steps.join(" ")} return o;`;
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
      // The first two may hold a token.
      const isContainer = type.kind !== "optional" && !isUntagged(type) && type.tagField !== CALL_TAG;
      const intact = strict && isContainer ? `if (isTampered !== undefined && ${IS_OBJECT} && isTampered(v)) return false; ` : "";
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
    const item = (id, k) => `${this.isPrimitive(id) ? "" : `(v[${k}] !== undefined || ${k} in v) && `}${this.match(strict, id, `v[${k}]`)}`;
    const listed = `const c = contents(v, ${type.kind === "set"});`;
    switch (type.kind) {
      case "int": return "return v instanceof Date && getTime(v) === F[i++];";
      case "seq": return each(`${type.array ? `v instanceof globalThis[${quote(type.array)}]` : "isArray(v)"} && v.length === n`, item(type.elem, "k"));
      case "tuple": {
        const items = type.items ?? [];
        return `return ${["isArray(v)", `v.length === ${items.length}`, ...items.map(item)].join(" && ")};`;
      }
      case "optional":
        return `const s = F[i++]; return s === ${PRESENT} ? v != null && ${elem("v")} : ` +
          (strict || type.constructors?.length === 3 ? `v === (s === ${OPTIONAL.null} ? null : undefined);` : "v == null;");
      case "set": {
        const shape = "v instanceof Set && setSize(v) === n";
        return !strict && this.isPrimitive(type.elem) ? each(shape, `setHas(v, ${this.build(type.elem)})`) : each(shape, elem("c[k]"), listed);
      }
      case "map": {
        const key = `(key = ${this.build(type.key)}, true)`;
        const asObject = each(`${IS_OBJECT} && ${IS_PLAIN} && keys(v).length === n`, `${key} && isEnumerable(v, key) && ${elem("v[key]")}`);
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
  matchVariant(strict, type, variant, index) {
    const { name, tag = name, fields = [] } = variant;
    if (isUntagged(type)) {
      if (fields.length === 0) return `return v === ${constantOf(variant)};`;
      // Elsewhere the field's type sees to it.
      const isItsShape = type.form === "arrayOrOther" ? `isArray(v) === ${index === 0}` : "true";
      return `return ${isItsShape} && ${this.match(strict, fields[0].type, "v")};`;
    }
    if (type.tagField === CALL_TAG) {
      const parts = fields.map(({ name, type: id }) => this.match(strict, id, `v[${quote(name)}]`));
      return `return ${[strict ? "true" : `v.${CALL_TAG} === ${quote(tag)}`, ...parts].join(" && ")};`;
    }
    const checks = [IS_OBJECT];
    if (type.form === "tagged") checks.push(`v[${quote(type.tagField)}] === ${quote(tag)}`);
    const count = checks.length - 1 + fields.length;
    for (const { name, type: id } of fields) {
      const check = this.match(strict, id, name in {} ? `own(v, ${quote(name)})` : `v[${quote(name)}]`);
      const omissible = strict && this.types[id].kind === "optional";
      const has = `hasOwn(v, ${quote(name)})`;
      checks.push(omissible ? `(F[i] === ${OMITTED} ? (i++, n--, !${has}) : (F[i] === ${PRESENT} || ${has}) && ${check})` : check);
    }
    // V8 knows the prototype for nothing once it has read a field.
    checks.push(type.form === "class" ? IS_INSTANCE : IS_PLAIN);
    if (strict) checks.push("keys(v).length === n");
    const declared = [...(type.tagField ? [type.tagField] : []), ...fields.map((field) => field.name), ...(type.others ?? [])];
    const isExtra = ["true", ...declared.map((key) => `key !== ${quote(key)}`)].join(" && ");
    const closing = type.closed && !strict ? `for (const key in v) if (${isExtra}) return false;` : "";
    return `${closing} let n = ${count}; return ${checks.join(" && ")};`;
  }
}

/**
 * @typedef {object} Signature
 * @property {number[]} params
 * @property {number} result
 * @property {number[]} changed the positions of the parameters that may change
 * @typedef {Pick<typeof globalThis, "Array" | "Map" | "Set">} Classes
 * @typedef {(signature: Signature, prototypeOf: (name: string) => object) => Codec} Compiler
 */

/**
 * The codecs of one compiler share the functions of each type, so that what V8 has learnt on one
 * target serves the next. Only the latest of them may be used.
 * @param {Type[]} types
 * @param {boolean} signedZero
 * @param {Classes} [classes] of another context, for the collections that are built
 * @returns {Compiler}
 */
export function compilerFor(types, signedZero, classes) {
  const writer = new Writer(types, signedZero);
  const names = types.map((_, id) => `d${id}, u${id}, a${id}`).join(", ");
  const scope = new Function("builtins", "contents", "token", "tabulated", `${PRELUDE} var ${names};
    return (source, prototypes) => { prototypeOf = prototypes; return eval(source); };`);
  const evaluate = scope({ ...builtins, ...classes }, contents, token, tabulated);
  return ({ params, result, changed }, prototypeOf) => {
    const unchanged = params.map((id, k) => (changed.includes(k) || writer.isPrimitive(id) ? `(${writer.build(id)}, true)` : writer.match(true, id, `v[${k}]`)));
    const members = `
      load(slots) { F = slots; },
      params(at) { i = at; return ${writer.buildAll(params)}; },
      result(at) { i = at; return ${writer.build(result)}; },
      unchanged(at, v, test) { i = at; isTampered = test; return ${["true", ...unchanged].join(" && ")} ? i : 0; },
      agrees(at, v) { i = at + 1; return F[at] === 1 && ${writer.match(false, result, "v")}; },`;
    const { source } = writer;
    writer.source = "";
    return evaluate(`${source} ({ ${members} })`, prototypeOf);
  };
}
