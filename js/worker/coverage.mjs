// Finds the lines that one call runs and earlier ones did not, from V8's own count of each block.
import { readFileSync, realpathSync } from "node:fs";
import { createRequire, findSourceMap } from "node:module";
import { dirname } from "node:path";
import { fileURLToPath } from "node:url";

/** @typedef {import("node:inspector").Profiler.ScriptCoverage} Script */
/** @typedef {import("node:inspector").Profiler.CoverageRange} Range */

/** @type {(ranges: Range[], offset: number) => boolean} ranges come from the outside in */
const ran = (ranges, offset) => Boolean(ranges.findLast(({ startOffset, endOffset }) => startOffset <= offset && offset < endOffset)?.count);

/**
 * @param {Script} script
 * @param {Script[]} earlier
 * @returns {number[]} where the blocks start that ran, and did not earlier
 */
function newOffsets({ scriptId, functions }, earlier) {
  const earlierFunctions = earlier.find((script) => script.scriptId === scriptId)?.functions ?? [];
  return functions.flatMap(({ ranges }) => {
    const before = earlierFunctions.find((other) => other.ranges[0].startOffset === ranges[0].startOffset)?.ranges ?? [];
    return [...ranges, ...before].map(({ startOffset }) => startOffset).filter((offset) => ran(ranges, offset) && !ran(before, offset));
  }).sort((a, b) => a - b);
}

/** @type {(path: string, offsets: number[]) => { file: string, line: number }[]} in the user's own sources */
function places(path, offsets) {
  const text = readFileSync(path, "utf8");
  return offsets.map((offset) => {
    // A block starts right where the one before it ends.
    const start = offset + Math.max(text.slice(offset).search(/[^\s;{}]/), 0);
    const lines = text.slice(0, start).split("\n");
    const entry = findSourceMap(path)?.findEntry(lines.length - 1, lines[lines.length - 1].length);
    return entry && "originalLine" in entry ? { file: entry.originalSource, line: entry.originalLine + 1 } : { file: path, line: lines.length };
  });
}

/**
 * Starts counting, which must come before the import.
 * @returns {(reply: import("./channel.mjs").Reply) => void} writes the places that have run since its last use, and did not in the period before that
 */
export function watchCoverage() {
  const { Session } = /** @type {typeof import("node:inspector")} */ (createRequire(import.meta.url)("node:inspector"));
  const ownFolder = dirname(realpathSync(process.argv[1]));
  const session = new Session();
  session.connect();
  session.post("Profiler.enable");
  session.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  /** @type {Script[]} */
  let scripts = [];
  return (reply) => {
    const earlier = scripts;
    // A session in the same thread answers before post returns.
    session.post("Profiler.takePreciseCoverage", (_, { result }) => {
      scripts = result.filter(({ url }) => url.startsWith("file:") && dirname(fileURLToPath(url)) !== ownFolder);
    });
    const found = earlier.length === 0 ? [] : scripts.flatMap((script) => places(fileURLToPath(script.url), newOffsets(script, earlier)));
    reply.number(found.length);
    for (const { file, line } of found) {
      reply.string(file.slice(file.lastIndexOf("/") + 1));
      reply.number(line);
    }
  };
}
