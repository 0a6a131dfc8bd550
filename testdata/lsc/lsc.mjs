#!/usr/bin/env node
// A stand-in for lsc that replays recordings, keyed by the text of the source. With
// XCHECK_RECORD naming a checkout of LemmaScript, it first records what is missing.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const recordedVersion = "0.6.0";
const args = process.argv.slice(2);
const command = args[0];

if (command === "version") console.log(recordedVersion);
else await replay(resolve(args.at(-1)));

async function replay(source) {
  const text = readFileSync(source, "utf8").replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  const key = createHash("sha256").update(text).digest("hex").slice(0, 16);
  const path = fileURLToPath(new URL(`recordings/${key}.json`, import.meta.url));
  const recording = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : { source: basename(source) };
  const model = source.replace(/\.ts$/, "") + ".dfy";

  if (!recording[command] && process.env.XCHECK_RECORD) {
    recording[command] = await record(process.env.XCHECK_RECORD, source, model);
    writeFileSync(`${path}.${process.pid}`, JSON.stringify(recording) + "\n");
    renameSync(`${path}.${process.pid}`, path);
  }
  const { error, document, generated } = recording[command] ?? {
    error: `ERROR: no recording of \`lsc ${command}\` for this text; run testdata/lsc/record`,
  };
  if (error !== undefined) {
    console.error(error);
    process.exitCode = 1;
  } else if (document) {
    console.log(JSON.stringify({ ...document, file: source }));
  } else {
    const renamed = generated.replace(recording.source, () => basename(source));
    writeFileSync(model + ".gen", renamed);
    if (!existsSync(model)) writeFileSync(model, renamed);
  }
}

async function record(checkout, source, model) {
  const loader = ["tools", "."].map((dir) => join(checkout, dir, "node_modules/tsx/dist/loader.mjs")).find(existsSync);
  await import(pathToFileURL(loader).href);
  const { log, error } = console;
  const out = [];
  const errors = [];
  Object.assign(console, { log: (line) => out.push(line), error: (line) => errors.push(line) });
  await import(`${pathToFileURL(join(checkout, "tools/src/lsc.ts")).href}?${command}`);
  Object.assign(console, { log, error });

  const portable = (lines) => lines.join("\n").replaceAll(dirname(source) + "/", "").replace(/import\(\\?"[^"]*"\)\./g, "");
  if (process.exitCode) return { error: portable(errors) };
  if (command === "gen") return { generated: readFileSync(model + ".gen", "utf8") };
  return { document: JSON.parse(portable(out)) };
}
