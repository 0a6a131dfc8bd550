// Times the guards of cmd/bench/testdata/guards beside zod schemas of the same shapes, and prints
// the nanoseconds of a call as JSON. zod is spared the check for lone surrogates that a guard makes.
// Usage: node guards.mjs BUNDLE CALLS
import assert from "node:assert/strict";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { z } from "zod";

const ROUNDS = 7;
const LENGTH = 20;

const guards = await import(pathToFileURL(process.argv[2]).href);
const calls = Number(process.argv[3]);

const nat = z.int().nonnegative();
const line = z.object({ name: z.string(), count: nat, note: z.string().optional() });
const action = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("clear") }),
  z.object({ kind: z.literal("add"), line }),
  z.object({ kind: z.literal("move"), from: nat, to: nat }),
]);

const indexes = Array.from({ length: LENGTH }, (_, index) => index);
const lines = indexes.map((count) => ({ name: `article ${count}`, count, note: count % 2 ? "fragile" : undefined }));
const actions = lines.map((line, at) => [{ kind: "clear" }, { kind: "add", line }, { kind: "move", from: at, to: 0 }][at % 3]);

/** @type {Record<string, {schema: z.ZodType, valid: unknown[], invalid: unknown[]}>} */
const shapes = {
  scalars: { schema: z.tuple([nat, z.string(), z.boolean()]), valid: [3, "a label", true], invalid: [-1, "a label", true] },
  numbers: { schema: z.tuple([z.array(z.int())]), valid: [indexes], invalid: [[0.5]] },
  records: { schema: z.tuple([z.array(line)]), valid: [lines], invalid: [[{ name: "a" }]] },
  unions: { schema: z.tuple([z.array(action)]), valid: [actions], invalid: [[{ kind: "add" }]] },
  table: {
    schema: z.tuple([z.map(z.string(), z.int())]),
    valid: [new Map(lines.map(({ name, count }) => [name, count]))],
    invalid: [new Map([[1, 1]])],
  },
};

/**
 * @param {(input: unknown[]) => boolean} accepts
 * @param {unknown[]} input
 */
function nanosecondsOfACall(accepts, input) {
  const started = performance.now();
  for (let call = 0; call < calls; call++) if (!accepts(input)) throw new Error("a valid input was refused");
  return ((performance.now() - started) * 1e6) / calls;
}

const results = Object.entries(shapes).map(([shape, { schema, valid, invalid }]) => {
  const { validate } = guards[`${shape}Arguments`]["~standard"];
  /** @type {((input: unknown[]) => boolean)[]} */
  const contenders = [(input) => !validate(input).issues, (input) => schema.safeParse(input).success];
  for (const accepts of contenders) assert.equal(accepts(invalid), false);
  // The two take turns, and the best round of each counts, so that a busy machine favours neither.
  const rounds = Array.from({ length: ROUNDS }, () => contenders.map((accepts) => nanosecondsOfACall(accepts, valid)));
  const [guard, zod] = [0, 1].map((side) => Math.min(...rounds.map((round) => round[side])));
  return { shape, guard, zod };
});
console.log(JSON.stringify(results));
