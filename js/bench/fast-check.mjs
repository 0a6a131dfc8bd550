// Times fast-check on one target, and prints as JSON its cases in a second of processor time, and their mean size.
// Usage: node fast-check.mjs MODULE TARGET CASES MEAN_INPUT_SIZE
import process from "node:process";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { properties } from "./properties.mjs";

const SEED = 17;
/** Cases for each try at a greatest length. */
const FITTING_CASES = 4000;
/** Cases that are not timed, so that V8 has compiled everything. */
const WARM_UP_CASES = 20_000;
/** Sizes are counted apart from the timed run, over this many of its cases. */
const COUNTED_CASES = 100_000;

const [module, name] = process.argv.slice(2);
const [cases, wantedSize] = process.argv.slice(4).map(Number);
const property = properties[name];

/**
 * @param {number} longest
 * @param {number} numRuns
 * @param {(...drawn: any[]) => boolean} predicate
 */
function check(longest, numRuns, predicate) {
  const arbitraries = /** @type {[fc.Arbitrary<any>]} */ (property.arbitraries(longest));
  fc.assert(fc.property(...arbitraries, predicate), { numRuns, seed: SEED });
}

/**
 * @param {number} longest
 * @param {number} count
 */
function meanSize(longest, count) {
  let sum = 0;
  check(longest, count, (...drawn) => {
    sum += property.size(...drawn);
    return true;
  });
  return sum / count;
}

/** Finds the greatest length at which the mean size is no more than the wanted one. */
function fit() {
  let longest = 0;
  for (let shorter = -1, size = 0; size <= wantedSize && size !== shorter; ) {
    [shorter, size] = [size, meanSize(++longest, FITTING_CASES)];
  }
  // fast-check favours small values less as a run goes on, so a longer run has the last word.
  for (; ; longest--) {
    const size = meanSize(longest, Math.min(cases, COUNTED_CASES));
    if (size <= wantedSize || longest === 0) return { longest, size };
  }
}

const predicate = property.predicate((await import(pathToFileURL(module).href))[name]);
const { longest, size } = fit();
check(longest, Math.min(cases, WARM_UP_CASES), predicate);
const before = process.cpuUsage();
check(longest, cases, predicate);
const { user, system } = process.cpuUsage(before);
console.log(JSON.stringify({ rate: (1e6 * cases) / (user + system), size }));
