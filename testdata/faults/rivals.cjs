// Looks for the fault of one function with fast-check or, as its fuzz target, with Jazzer.js. It prints
// the processor seconds from the first input to the fault, or "missed". README.md has the commands.
const { writeSync } = require("node:fs");
const { resolve } = require("node:path");
const { isDeepStrictEqual } = require("node:util");

const { NAME, SEED = "1", SECONDS = "2", IMPL = "impl.cjs", ORACLES = "oracles.cjs" } = process.env;
const subject = require(resolve(IMPL))[NAME];
const problemFrom = (generators) => require(resolve(ORACLES))(generators)[NAME];

let [start, calls] = [undefined, 0];
const seconds = () => Object.values(process.cpuUsage(start)).reduce((user, system) => user + system) / 1e6;

function finish(outcome) {
  writeSync(1, `${outcome}\n`);
  process.reallyExit(0); // neither tool gets to shrink
}

function compare(oracle, args) {
  start ??= process.cpuUsage();
  const expected = oracle(...args);
  if (!isDeepStrictEqual(subject(...args), expected)) finish(seconds().toFixed(2));
  if (++calls % 256 === 0 && seconds() > Number(SECONDS)) finish("missed");
}

if (require.main === module) {
  const fc = require("fast-check");
  const { inputs, oracle } = problemFrom({
    integer: (min, max) => fc.integer({ min, max }),
    list: (item, minLength, maxLength) => fc.array(item, { minLength, maxLength, size: "max" }),
    text: fc.string({ maxLength: 20 }),
    joined: (parts, join) => fc.tuple(...parts).map(join),
  });
  fc.assert(fc.property(...inputs, (...args) => compare(oracle, args)), { numRuns: 1e9, seed: Number(SEED) });
} else {
  const { FuzzedDataProvider } = require("@jazzer.js/core");
  const integer = (min, max) => (data) => data.consumeIntegralInRange(min, max);
  const { inputs, oracle } = problemFrom({
    integer,
    list: (item, least, most) => (data) => Array.from({ length: integer(least, most)(data) }, () => item(data)),
    text: (data) => data.consumeString(integer(0, 20)(data)),
    joined: (parts, join) => (data) => join(parts.map((part) => part(data))),
  });
  exports.fuzz = (bytes) => {
    const data = new FuzzedDataProvider(bytes);
    compare(oracle, inputs.map((input) => input(data)));
  };
}
