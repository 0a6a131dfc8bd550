// Runs the scripts of this folder for xcheck: `node main.mjs TYPESCRIPT_JS`.
//
// Each line of input is {script, request}. The default export of the script is called with the
// request, and one line of output holds {response} or {error}. The process lives as long as xcheck
// does, so that TypeScript and its standard library are loaded once.

import { readdirSync } from "node:fs";
import { createInterface } from "node:readline";
import { setFlagsFromString } from "node:v8";

// All are loaded now, since the cache that holds them may be emptied while this process lives.
const scripts = readdirSync(new URL(".", import.meta.url)).filter((name) => name.endsWith(".mjs") && name !== "main.mjs");
await Promise.all(scripts.map((name) => import(`./${name}`)));

// Most requests are over before optimised code has paid for its compilation, so V8 is told to wait
// longer. It complains of a flag that it does not know.
setFlagsFromString(process.version.startsWith("v20.") ? "--interrupt-budget=1000000" : "--invocation-count-for-turbofan=30000");

for await (const line of createInterface({ input: process.stdin })) {
  const { script, request } = JSON.parse(line);
  let answer;
  try {
    const { default: run } = await import(`./${script}.mjs`);
    answer = JSON.stringify({ response: await run(request) });
  } catch (error) {
    answer = JSON.stringify({ error: String(error) });
  }
  process.stdout.write(answer + "\n");
}
