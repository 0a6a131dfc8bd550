// The operators of a clause where its types promise no plain numbers or strings.
import { containers, isComposite } from "./clauses-values.mjs";

const { has, same } = containers({});

/** @type {Record<string, (a: any, b: any) => unknown>} */
const scalar = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "&": (a, b) => a & b,
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
  "<<": (a, b) => a << b,
  ">>": (a, b) => a >> b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  min: (a, b) => (b < a ? b : a),
  max: (a, b) => (b > a ? b : a),
  abs: (a) => (a < 0 ? -a : a),
  floor: (a) => (typeof a === "bigint" ? a : Math.floor(a)),
  ceil: (a) => (typeof a === "bigint" ? a : Math.ceil(a)),
  "floor/": (a, b) => (typeof b === "bigint" ? (BigInt(a) - (((BigInt(a) % b) + b) % b)) / b : Math.floor(a / b)),
};

/**
 * Dafny's reading of the same signs on sequences and sets.
 * @type {Record<string, (a: any, b: any) => unknown>}
 */
const collective = {
  "+": (a, b) => (a instanceof Set ? new Set([...a, ...[...b].filter((item) => !has(a, item))]) : [...a, ...b]),
  "-": (a, b) => new Set([...a].filter((item) => !has(b, item))),
  "*": (a, b) => new Set([...a].filter((item) => has(b, item))),
  "<=": (a, b) => (a instanceof Set ? [...a].every((item) => has(b, item)) : same(a, b.slice(0, a.length))),
  "<": (a, b) => apply("<=", a, b) && !same(a, b),
};

/** @type {(operator: string, a: any, b?: any) => unknown} */
export function apply(operator, a, b) {
  if (operator === ">" || operator === ">=") return apply(operator.replace(">", "<"), b, a);
  // The proof orders no absent value, while JavaScript reads null as 0.
  if ((operator === "<" || operator === "<=") && (a == null || b == null)) return false;
  if (isComposite(a)) return operation(collective, operator)(a, b);
  const types = [typeof a, typeof b];
  if (types.includes("bigint") && types.includes("number")) {
    const convert = Number.isInteger(a) || Number.isInteger(b) ? BigInt : Number;
    return operation(scalar, operator)(convert(a), convert(b));
  }
  return operation(scalar, operator)(a, b);
}

/** @type {(table: typeof scalar, operator: string) => (a: any, b: any) => unknown} */
function operation(table, operator) {
  const found = table[operator];
  if (!found) throw new TypeError(`${operator} has no meaning for these values`);
  return found;
}
