// The arithmetic of a clause. The model's is exact, so an integer that no double holds goes on as a
// bigint, and such a fraction as a Ratio. A result that a safe number holds is always that number.
import { apply } from "./clauses-operators.mjs";
import { sortable } from "./clauses-text.mjs";

class Ratio {
  /** @type {bigint} */
  numerator;
  /** @type {bigint} */
  denominator;

  /**
   * @param {bigint} numerator
   * @param {bigint} denominator above 0
   */
  constructor(numerator, denominator) {
    this.numerator = numerator;
    this.denominator = denominator;
  }

  valueOf() {
    return Number(this.numerator) / Number(this.denominator);
  }
}

/** @type {(value: number | bigint | Ratio) => Ratio} */
function asRatio(value) {
  if (value instanceof Ratio) return value;
  let scale = 0n;
  for (; typeof value === "number" && !Number.isInteger(value); value *= 2) scale++;
  return new Ratio(BigInt(value), 1n << scale);
}

/** @type {(numerator: bigint, denominator: bigint) => unknown} */
function simplest(numerator, denominator) {
  if (denominator === 0n) throw new RangeError("it divides by zero");
  let [divisor, rest] = [denominator, numerator];
  while (rest !== 0n) [divisor, rest] = [rest, divisor % rest];
  if (divisor < 0n !== denominator < 0n) divisor = -divisor;
  const ratio = new Ratio(numerator / divisor, denominator / divisor);
  const isSafe = Number.isSafeInteger(Number(ratio.numerator));
  if (ratio.denominator === 1n) return isSafe ? Number(ratio.numerator) : ratio.numerator;
  const isBinary = (ratio.denominator & (ratio.denominator - 1n)) === 0n;
  return isSafe && isBinary && ratio.valueOf() !== 0 ? ratio.valueOf() : ratio;
}

/** @type {(numerator: bigint, denominator: bigint) => bigint} */
const floorOf = (numerator, denominator) => numerator / denominator - (numerator % denominator < 0n ? 1n : 0n);

/**
 * Each operator on the fractions a/d and b/d.
 * @type {Record<string, (a: bigint, b: bigint, d: bigint) => unknown>}
 */
const onFractions = {
  "+": (a, b, d) => simplest(a + b, d),
  "-": (a, b, d) => simplest(a - b, d),
  "*": (a, b, d) => simplest(a * b, d * d),
  "/": (a, b) => simplest(a, b),
  "%": (a, b, d) => simplest(a % b, d),
  quotient: (a, b) => simplest(a / b, 1n),
  "<<": (a, b) => simplest(a << b, 1n),
  ">>": (a, b) => simplest(a >> b, 1n),
  "&": (a, b) => simplest(a & b, 1n),
  "|": (a, b) => simplest(a | b, 1n),
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "===": (a, b) => a === b,
  min: (a, b, d) => simplest(a < b ? a : b, d),
  max: (a, b, d) => simplest(a < b ? b : a, d),
  abs: (a, _, d) => simplest(a < 0n ? -a : a, d),
  floor: (a, _, d) => simplest(floorOf(a, d), 1n),
  ceil: (a, _, d) => simplest(-floorOf(-a, d), 1n),
};

/** @type {(operator: string, a: number, b: number) => number | boolean | undefined} undefined for a bitwise operator */
function onDoubles(operator, a, b) {
  switch (operator) {
    case "+": return a + b;
    case "-": return a - b;
    case "*": return a * b;
    case "/": return a / b;
    case "%": return a % b;
    case "quotient": return Math.trunc(a / b);
    case "<": return a < b;
    case "<=": return a <= b;
    case ">": return a > b;
    case ">=": return a >= b;
    case "===": return a === b;
    case "min": return Math.min(a, b);
    case "max": return Math.max(a, b);
    case "abs": return Math.abs(a);
    case "floor": return Math.floor(a);
    case "ceil": return Math.ceil(a);
    default: return undefined;
  }
}

/** @type {(value: unknown) => boolean} */
const isNumeric = (value) => typeof value === "number" || typeof value === "bigint" || value instanceof Ratio;

/**
 * @param {boolean} exactFractions A guard sets it. The contract check also passes fractions and huge
 *   doubles for integers, of which the model says nothing, so there those keep JavaScript's arithmetic.
 * @param {boolean} [codePoints] whether the model orders strings by those, and not by code units
 */
export function numbers(exactFractions, codePoints) {
  /** @type {(value: unknown) => boolean} */
  const isExact = (value) => typeof value !== "number" || (exactFractions ? Number.isFinite(value) : Number.isSafeInteger(value));
  return {
    /** @type {(operator: string, a: any, b?: any) => unknown} */
    compute(operator, a, b = 0) {
      if (typeof a === "number" && typeof b === "number") {
        const result = onDoubles(operator, a, b);
        if (typeof result === "boolean") return result;
        // A quotient of safe integers is never so near an integer that it is rounded to one.
        if (Number.isSafeInteger(result) && Number.isSafeInteger(a) && Number.isSafeInteger(b)) return result;
        if (operator === "/" && !exactFractions) return result;
      }
      if (!isNumeric(a) || !isNumeric(b)) {
        if (codePoints && typeof a === "string" && typeof b === "string" && operator !== "+") [a, b] = [sortable(a), sortable(b)];
        return operator === "===" ? a === b : apply(operator, a, b);
      }
      if (!isExact(a) || !isExact(b)) {
        const isComparison = typeof onDoubles(operator, 0, 1) === "boolean";
        if (isComparison) return operator === "===" ? a == b : apply(operator, a.valueOf(), b.valueOf());
        return onDoubles(operator, Number(a), Number(b)) ?? apply(operator, Number(a), Number(b));
      }
      const [x, y] = [asRatio(a), asRatio(b)];
      return onFractions[operator]?.(x.numerator * y.denominator, y.numerator * x.denominator, x.denominator * y.denominator);
    },
    /** @type {(numerator: bigint, denominator: bigint, nearest: number) => unknown} a decimal literal */
    decimal: (numerator, denominator, nearest) => (exactFractions ? new Ratio(numerator, denominator) : nearest),
  };
}
