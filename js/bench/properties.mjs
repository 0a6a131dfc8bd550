// What a user of fast-check would write for testdata/bench/targets.ts: arbitraries within the
// requires clauses, and an oracle in bigints. Records are put together in the predicate, and no
// input is filtered out, because that is quickest.
import fc from "fast-check";

/**
 * @typedef {object} Property
 * @property {(longest: number) => fc.Arbitrary<any>[]} arbitraries given the greatest length
 * @property {(...drawn: any[]) => number} size one for each number, boolean, length and UTF-16 unit
 * @property {(target: Function) => (...drawn: any[]) => boolean} predicate
 */

const MILLION = 1_000_000;
const upTo = (/** @type {number} */ max) => fc.integer({ min: 0, max });
const text = (/** @type {number} */ maxLength) => fc.string({ maxLength, size: "max" });

/** @type {Record<string, Property>} */
export const properties = {
  total: {
    arbitraries: (longest) => [fc.array(fc.integer({ min: -MILLION, max: MILLION }), { maxLength: Math.min(longest, 8) })],
    size: (amounts) => 1 + amounts.length,
    predicate: (total) => (amounts) => {
      let sum = 0n;
      for (const amount of amounts) sum += BigInt(amount);
      return BigInt(total(amounts)) === sum;
    },
  },

  charge: {
    arbitraries: () => [upTo(MILLION), upTo(1000), upTo(MILLION), fc.boolean()],
    size: () => 4,
    predicate: (charge) => (price, quantity, rebate, member) => {
      const due = BigInt(price) * BigInt(quantity) - (member ? BigInt(rebate) : 0n);
      return BigInt(charge(price, quantity, rebate, member)) === (due > 0n ? due : 0n);
    },
  },

  directory: {
    arbitraries: (longest) => [text(longest)],
    size: (path) => 1 + path.length,
    predicate: (directory) => (path) =>
      directory(path) === (path[path.length - 1] === "/" ? path : `${path[0] === "/" ? "" : "./"}${path}/`),
  },

  // Reals are drawn as thousandths, which spares fast-check both fc.double and a rational oracle.
  magnitude: {
    arbitraries: () => [fc.integer({ min: -1000 * MILLION, max: 1000 * MILLION }), upTo(1000 * MILLION)],
    size: () => 2,
    predicate: (magnitude) => (reading, limit) => {
      const signed = BigInt(reading);
      const size = signed < 0n ? -signed : signed;
      const most = BigInt(limit);
      return magnitude(reading / 1000, limit / 1000) === Number(size < most ? size : most) / 1000;
    },
  },

  restock: {
    arbitraries: (longest) => [
      upTo(MILLION),
      fc.array(fc.tuple(text(longest), fc.integer()), { maxLength: 4 }),
      text(longest),
      upTo(MILLION),
    ],
    size: (_, /** @type {[string, number][]} */ entries, item) =>
      [...new Map(entries).keys()].reduce((sum, key) => sum + 2 + key.length, 4 + item.length),
    predicate: (restock) => (revision, entries, item, count) => {
      const counts = new Map(entries);
      const known = counts.has(item);
      const after = restock({ revision, counts }, item, count);
      for (const [key, held] of counts) if (after.counts.get(key) !== held) return false;
      return (
        BigInt(after.revision) === BigInt(revision) + (known ? 0n : 1n) &&
        after.counts.size === counts.size + (known ? 0 : 1) &&
        (known || after.counts.get(item) === count)
      );
    },
  },

  acquire: {
    arbitraries: () => [upTo(MILLION), upTo(MILLION), upTo(MILLION)],
    size: () => 4,
    predicate: (acquire) => (busy, idle, wanted) => {
      const after = acquire({ capacity: busy + idle, busy, idle }, wanted);
      const taken = BigInt(busy);
      const free = BigInt(idle);
      const granted = wanted < idle ? BigInt(wanted) : free;
      return BigInt(after.capacity) === taken + free && BigInt(after.busy) === taken + granted && BigInt(after.idle) === free - granted;
    },
  },

  outstanding: {
    arbitraries: (longest) => [fc.array(fc.tuple(text(8), upTo(1000), fc.boolean()), { maxLength: longest, size: "max" })],
    size: (/** @type {[string][]} */ rows) => rows.reduce((sum, [article]) => sum + 3 + article.length, 1),
    predicate: (outstanding) => (/** @type {[string, number, boolean][]} */ rows) => {
      let count = 0n;
      for (const [, quantity, shipped] of rows) if (!shipped) count += BigInt(quantity);
      return BigInt(outstanding(rows.map(([article, quantity, shipped]) => ({ article, quantity, shipped })))) === count;
    },
  },
};
