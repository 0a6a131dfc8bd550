// A quantifier walks a list of the values that can decide it.
import { isComposite } from "./clauses-values.mjs";

/** The most values that a range lists. */
const LIMIT = 10_000;
/** How many values stand in for a domain that is too large. */
const SAMPLE = 32;
/** Marks a list that leaves values out. */
const MORE = Symbol("more");

/** @type {(values: unknown[], holds: (value: unknown) => unknown, wanted: boolean) => boolean} */
function someGives(values, holds, wanted) {
  let hasMore = false;
  for (let i = 0; i < values.length; i++) {
    if (values[i] === MORE) hasMore = true;
    else if (!holds(values[i]) !== wanted) return true;
  }
  if (hasMore) throw new RangeError(`a quantifier ranges over more than ${LIMIT} values`);
  return false;
}

/** @type {(values: unknown[], holds: (value: unknown) => unknown) => boolean} */
export const exists = (values, holds) => someGives(values, holds, true);

/** @type {typeof exists} */
export const forall = (values, holds) => !someGives(values, holds, false);

/**
 * The integers from low to high. A bound that is NaN admits none, as comparing with it would.
 * @type {(low: number, high: number) => unknown[]}
 */
export function range(low, high) {
  const first = Math.ceil(low) + 0;
  const last = Math.floor(high);
  if (!(first <= last)) return [];
  // Bounds are widened to include their ends, so a domain at the limit arrives two values larger.
  if (last - first < LIMIT + 2 && Number.isSafeInteger(first) && Number.isSafeInteger(last)) return count(first, last - first + 1);
  const ends = [...count(first, SAMPLE), ...count(last - SAMPLE + 1, SAMPLE)];
  return [...ends.filter(Number.isSafeInteger), MORE];
}

/** @type {(first: number, length: number) => number[]} */
function count(first, length) {
  const values = new Array(length);
  for (let i = 0; i < length; i++) values[i] = first + i;
  return values;
}

/**
 * Some values for a variable that nothing bounds: the smallest, and those at hand.
 * @type {(kind: string, atHand: unknown[]) => unknown[]}
 */
export function sample(kind, atHand) {
  const fits = (/** @type {any} */ value) =>
    kind === "string" ? typeof value === "string" : Number.isSafeInteger(value) && (kind !== "nat" || value >= 0);
  const found = new Set(/** @type {unknown[]} */ (["", -1, 0, 1, 2]).filter(fits));
  // A Set visits what is added while it is walked, and nothing twice.
  const pending = new Set(atHand);
  for (const value of pending) {
    if (found.size >= SAMPLE) break;
    if (fits(value)) found.add(value);
    if (!isComposite(value)) continue;
    const parts = value instanceof Map || value instanceof Set ? [...value] : Object.entries(Object(value)).flat();
    for (const part of parts) pending.add(part);
  }
  return [...found, MORE];
}
