#!/usr/bin/env node
// A stand-in for lsc that replays recordings, keyed by the text of the source. With
// XCHECK_RECORD naming a checkout of LemmaScript, it first records what is missing.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const recordedVersion = "0.6.0";
const args = process.argv.slice(2);
const command = args[0];

if (command === "version") console.log(recordedVersion);
else replay(resolve(args.at(-1)));

function replay(source) {
  const text = readFileSync(source, "utf8").replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
  const key = createHash("sha256").update(text).digest("hex").slice(0, 16);
  const path = fileURLToPath(new URL(`recordings/${key}.json`, import.meta.url));
  const recording = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : { source: basename(source) };
  const model = source.replace(/\.ts$/, "") + ".dfy";

  if (!recording[command] && process.env.XCHECK_RECORD) {
    recording[command] = record(process.env.XCHECK_RECORD, source, model);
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

function record(checkout, source, model) {
  const loader = ["tools", "."].map((dir) => join(checkout, dir, "node_modules/tsx/dist/loader.mjs")).find(existsSync);
  const lsc = ["--import", pathToFileURL(loader).href, join(checkout, "tools/src/lsc.ts")];
  const { status, stdout, stderr } = spawnSync(process.execPath, [...lsc, ...args], { encoding: "utf8", maxBuffer: Infinity });

  const portable = (text) => text.trimEnd().replaceAll(dirname(source) + "/", "").replace(/import\(\\?"[^"]*"\)\./g, "");
  if (status !== 0) return { error: portable(stderr) };
  if (command === "gen") return { generated: readFileSync(model + ".gen", "utf8") };
  return { document: JSON.parse(portable(stdout)) };
}
