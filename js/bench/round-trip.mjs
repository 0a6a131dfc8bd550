// The baseline's Node side: it answers each line of JSON arguments with a line of JSON.
// A Map travels as {"$map": {key: value}}.
// Usage: node round-trip.mjs MODULE TARGET
import { writeSync } from "node:fs";
import process from "node:process";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const [module, name] = process.argv.slice(2);
const target = (await import(pathToFileURL(module).href))[name];

/** @type {(key: string, value: any) => any} */
const revive = (_, value) => (value?.$map ? new Map(Object.entries(value.$map)) : value);
/** @type {(key: string, value: any) => any} */
const replace = (_, value) => (value instanceof Map ? { $map: Object.fromEntries(value) } : value);

createInterface({ input: process.stdin }).on("line", (line) => {
  // These hooks are slow, so only a case with a Map pays for them.
  const hasMap = line.includes('"$map"');
  const result = target(...JSON.parse(line, hasMap ? revive : undefined));
  writeSync(1, JSON.stringify(result, hasMap ? replace : undefined) + "\n");
});
