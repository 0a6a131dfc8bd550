// Evaluates each line of its input, and prints the result in the value encoding, by JSON.stringify.
import { readFileSync } from "node:fs";

const sortKey = (text) => Array.from(text, (c) => c.codePointAt(0).toString(16).padStart(6, "0")).join("");

function encode(v) {
  const pairs = (entries) => entries.map((entry) => entry.map(encode));
  if (v === undefined) return { $: "undefined" };
  if (typeof v === "bigint") return { $: "bigint", value: String(v) };
  if (Object.is(v, -0)) return { $: "float", value: "-0" };
  if (typeof v === "number" && !Number.isFinite(v)) return { $: "float", value: v > 0 ? "+Infinity" : String(v) };
  if (typeof v !== "object" || v === null) return v;
  if (v instanceof Set) return { $: "set", values: [...v].map(encode) };
  if (v instanceof Map) return { $: "map", entries: pairs([...v]) };
  const entries = Object.entries(v);
  if (!Array.isArray(v)) return { $: "object", entries: pairs(entries.sort(([a], [b]) => (sortKey(a) < sortKey(b) ? -1 : 1))) };
  if (entries.length === v.length) return v.map(encode);
  return { $: "sparse-array", length: v.length, entries: pairs(entries.map(([index, item]) => [+index, item])) };
}

const lines = readFileSync(0, "utf8").split("\n");
process.stdout.write(lines.map((line) => JSON.stringify([encode((0, eval)(`(${line})`))])).join("\n"));
