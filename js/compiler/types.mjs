// Turns the checker's types into a table that says how JavaScript writes their values.
// codegen/source/typescript/type.go documents the entries.

import { ts } from "./typescript.mjs";

/** @import TS from "typescript" */

/**
 * @typedef {object} Entry a type; other types are named by their position in the table
 * @property {string} kind
 * @property {string} [text]
 * @property {string} [name]
 * @property {string | number | boolean} [value]
 * @property {number} [key]
 * @property {number} [elem]
 * @property {number[]} [items]
 * @property {boolean} [async]
 * @property {{ name: string, optional: boolean, type: number }[]} [properties]
 */

/** The most types that are read for one signature. A generic type may unfold without end. */
const MAX_TYPES = 5000;
const MAX_DEPTH = 100;

/** @type {[TS.TypeFlags, string][]} */
const PRIMITIVES = [
  [ts.TypeFlags.Any | ts.TypeFlags.Unknown | ts.TypeFlags.Never | ts.TypeFlags.NonPrimitive, "unknown"],
  [ts.TypeFlags.Boolean, "boolean"],
  [ts.TypeFlags.Number | ts.TypeFlags.Enum, "number"],
  [ts.TypeFlags.BigIntLike, "bigint"],
  [ts.TypeFlags.String, "string"],
  [ts.TypeFlags.Null, "null"],
  [ts.TypeFlags.VoidLike, "undefined"],
];

/** The generic types of TypeScript's library that have a spelling. */
export const CONTAINERS = new Map([
  ["Array", "array"], ["ReadonlyArray", "array"], ["ArrayLike", "array"], ["Iterable", "array"],
  ["Set", "set"], ["ReadonlySet", "set"], ["Map", "map"], ["ReadonlyMap", "map"],
]);

export const TYPED_ARRAY = /^(Buffer|ArrayBufferView|DataView|(Big)?(Int|Uint|Float)(8|16|32|64)(Clamped)?Array)$/;

/**
 * The checker has variants of `any` for what it cannot resolve.
 * @type {(type: TS.Type) => boolean}
 */
export const isUnresolved = (type) => ["error", "unresolved"].includes(/** @type {{ intrinsicName?: string }} */ (type).intrinsicName ?? "");

/**
 * A type parameter might be a promise, but is none for the numbers that stand in for it.
 * @type {(type: TS.Type) => boolean}
 */
export const isThenable = (type) => (type.isUnion() ? type.types : [type]).some((part) => part.getProperty("then"));

export class TypeTable {
  /** @type {Entry[]} */
  entries = [];
  /** @type {Map<TS.Type, number>} */
  #positions = new Map();
  /** @type {Map<TS.Type, TS.Type[]>} the parts of each type that has been read */
  #parts = new Map();

  /** @param {TS.Program} program */
  constructor(program) {
    this.program = program;
    this.checker = program.getTypeChecker();
  }

  /**
   * Reads a type, its nearest parts first. What lies past the limits keeps the kind "other".
   * @param {TS.Type} root
   * @returns {number} its position
   */
  add(root) {
    const position = this.#positionOf(root);
    const depths = new Map([[root, 0]]);
    for (const [type, depth] of depths) { // a Map also yields what is added on the way
      if (depths.size > MAX_TYPES || depth > MAX_DEPTH) break;
      for (const part of this.#parts.get(type) ?? this.#read(type)) {
        if (!depths.has(part)) depths.set(part, depth + 1);
      }
    }
    return position;
  }

  /** @type {(type: TS.Type) => number} */
  #positionOf(type) {
    if (!this.#positions.has(type)) {
      this.#positions.set(type, this.entries.push({ kind: "other", text: "too large to read" }) - 1);
    }
    return /** @type {number} */ (this.#positions.get(type));
  }

  /** @type {(type: TS.Type) => TS.Type[]} */
  #read(type) {
    /** @type {TS.Type[]} */
    const parts = [];
    const entry = this.#describe(type, (part) => {
      parts.push(part);
      return this.#positionOf(part);
    });
    this.entries[this.#positionOf(type)] = { text: this.checker.typeToString(type), ...entry };
    this.#parts.set(type, parts);
    return parts;
  }

  /** @type {(type: TS.Type, refer: (part: TS.Type) => number) => Entry} */
  #describe(type, refer) {
    const { checker } = this;
    const name = (type.flags & ts.TypeFlags.Any ? type.aliasSymbol : type.symbol)?.name ?? "";
    if (TYPED_ARRAY.test(name)) return { kind: "array", name };
    if (isUnresolved(type)) return { kind: "named", name, text: name };
    if (type.flags & ts.TypeFlags.BooleanLiteral) return { kind: "literal", value: checker.typeToString(type) === "true" };
    if (type.isStringLiteral() || type.isNumberLiteral()) return { kind: "literal", value: type.value, name };
    const primitive = PRIMITIVES.find(([flags]) => type.flags & flags);
    if (primitive) return { kind: primitive[1] };
    if (type.isUnion()) return { kind: "union", items: type.types.map(refer) };
    if (type.flags & ts.TypeFlags.StringLike) return { kind: "other" }; // a pattern, to which drawn text would not keep
    if (type.flags & ts.TypeFlags.Instantiable) {
      const constraint = checker.getBaseConstraintOfType(type);
      return constraint && constraint !== type ? this.#describe(constraint, refer) : { kind: "unknown" };
    }
    if (type.isIntersection()) {
      // A brand, as in `bigint & { unit: "cents" }`, exists only for the checker.
      const branded = type.types.map((member) => this.#describe(member, refer)).find(({ kind }) => kind !== "object" && kind !== "unknown");
      if (branded) return branded;
    } else if (!(type.flags & ts.TypeFlags.Object)) {
      return { kind: "other" };
    }
    return this.#describeObject(type, name, refer);
  }

  /** @type {(type: TS.Type, name: string, refer: (part: TS.Type) => number) => Entry} */
  #describeObject(type, name, refer) {
    const { checker } = this;
    const typeArguments = () => checker.getTypeArguments(/** @type {TS.TypeReference} */ (type)).map(refer);
    if (checker.isTupleType(type)) {
      const { combinedFlags } = /** @type {TS.TupleTypeReference} */ (type).target;
      if (combinedFlags & ts.ElementFlags.Variable) return { kind: "other" };
      return { kind: "tuple", items: typeArguments() };
    }
    const [signature] = type.getCallSignatures();
    if (signature) {
      const items = signature.parameters.map((parameter) => refer(checker.getTypeOfSymbol(parameter)));
      const returned = signature.getReturnType();
      const elem = refer(checker.getAwaitedType(returned) ?? checker.getAnyType());
      return { kind: "function", items, elem, async: isThenable(returned) };
    }
    const isBuiltIn = type.symbol?.flags & ts.SymbolFlags.Interface &&
      type.symbol.declarations?.some((declaration) => this.program.isSourceFileDefaultLibrary(declaration.getSourceFile()));
    if (isBuiltIn) {
      const kind = CONTAINERS.get(name);
      if (!kind) return { kind: "other", name };
      const [first, second] = typeArguments();
      if (name === "ArrayLike" || name === "Iterable") return { kind, name: "ArrayLike", elem: first };
      return kind === "map" ? { kind, key: first, elem: second } : { kind, elem: first };
    }
    const [index] = checker.getIndexInfosOfType(type);
    if (index && checker.isArrayLikeType(type)) return { kind: "array", elem: refer(index.type) };
    const properties = type.getProperties().filter(({ flags }) => !(flags & ts.SymbolFlags.Method)).map((property) => ({
      name: property.name,
      optional: Boolean(property.flags & ts.SymbolFlags.Optional),
      type: refer(checker.getTypeOfSymbol(property)),
    }));
    if (!index && type.getProperties().length === 0) return { kind: "unknown" }; // `{}` admits nearly every value
    const className = type.symbol?.flags & ts.SymbolFlags.Class ? ts.getNameOfDeclaration(type.symbol.valueDeclaration)?.getText() : undefined;
    return { kind: "object", name: className, properties, key: index && refer(index.keyType), elem: index && refer(index.type) };
  }
}
