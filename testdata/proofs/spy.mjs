// Wraps a function so that each of its calls that returns is added to a file, as a line of JSON in the
// encoding of reports.
import { appendFileSync } from "node:fs";

function encode(v) {
  const entries = (pairs) => [...pairs].map((pair) => pair.map(encode));
  if (v === undefined) return { $: "undefined" };
  if (typeof v === "bigint") return { $: "bigint", value: String(v) };
  if (typeof v === "function" || (typeof v === "number" && !Number.isSafeInteger(v))) return { $: "other", text: String(v) };
  if (v === null || typeof v !== "object") return v;
  if (Array.isArray(v)) return Array.from(v, encode);
  if (v instanceof Set) return { $: "set", values: [...v].map(encode) };
  return v instanceof Map ? { $: "map", entries: entries(v) } : { $: "object", entries: entries(Object.entries(v)) };
}

export const spy = (file, run) => (...args) => {
  const call = { args: args.map(encode) };
  const result = run(...args);
  appendFileSync(file, JSON.stringify({ ...call, result: encode(result) }) + "\n");
  return result;
};
