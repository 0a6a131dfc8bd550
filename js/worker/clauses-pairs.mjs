// Decides in one pass whether two places hold values in some order, as "sorted" and "distinct" ask.

/**
 * One variable of a quantifier over pairs.
 * @typedef {object} Side
 * @property {any[]} values the integers that it can be, ascending
 * @property {(index: any) => unknown} admits the conditions on it alone
 * @property {(index: any) => any} key what is compared
 *
 * @typedef {(operator: string, a: unknown, b: unknown) => unknown} Compute
 */

/** @type {(a: number, b: number, order: string) => boolean} */
const precedes = (a, b, order) => order === "any" || a < b || (order === "<=" && a === b);

/**
 * Finds a pair whose places are in an order and whose keys are in a relation. Of the places before
 * the current one, only the one with the extreme key matters, or for equality one for each key.
 * @type {(compute: Compute, left: Side, order: string, right: Side, relation: string) => number[] | undefined}
 */
function findPair(compute, left, order, right, relation) {
  /** @type {Map<unknown, number>} */
  const placeOf = new Map();
  /** @type {{ key: any, place: number } | undefined} */
  let extreme;
  let next = 0;
  /** @type {(a: unknown, b: unknown) => unknown} */
  const relates = (a, b) => compute(relation, a, b);
  /** @type {(side: Side, place: number) => any} */
  const keyAt = (side, place) => {
    const key = side.key(place);
    if (!["number", "bigint", "string"].includes(typeof key) || Number.isNaN(key)) throw new TypeError("no plain key");
    return typeof key === "bigint" && Number.isSafeInteger(Number(key)) ? Number(key) : key;
  };
  for (const j of right.values) {
    if (!right.admits(j)) continue;
    for (; next < left.values.length && precedes(left.values[next], j, order); next++) {
      const place = left.values[next];
      if (!left.admits(place)) continue;
      const key = keyAt(left, place);
      if (relation === "===") placeOf.set(key, place);
      else if (!extreme || relates(key, extreme.key)) extreme = { key, place };
    }
    const i = placeOf.size > 0 ? placeOf.get(keyAt(right, j)) : extreme && relates(extreme.key, keyAt(right, j)) ? extreme.place : undefined;
    if (i !== undefined) return [i, j];
  }
  return undefined;
}

/** @type {(relation: string) => string} */
const mirrored = (relation) => relation.replace(/[<>]/, (sign) => (sign === "<" ? ">" : "<"));

/**
 * Narrows the values of an outer variable: to none if it has no partner, else to all with one that has one first.
 * @param {Compute} compute
 * @param {() => [Side, Side]} sides the outer variable and the inner one
 * @param {string[]} orders "<", "<=", ">", ">=" or "any". The places of a pair are in one of them
 * @param {string} relation in which the keys of a pair are
 * @param {any[]} values
 * @returns {any[]}
 */
export function paired(compute, sides, orders, relation, values) {
  try {
    const [outer, inner] = sides();
    for (const order of orders) {
      const first = order.startsWith(">")
        ? findPair(compute, inner, mirrored(order), outer, mirrored(relation))?.[1]
        : findPair(compute, outer, order, inner, relation)?.[0];
      if (first !== undefined) return [first, ...values];
    }
    return [];
  } catch {
    return values; // the parts of a clause may be undefined when they are taken apart, so all pairs are tried
  }
}
