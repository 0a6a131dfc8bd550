// Packs the npm packages of a release: `node pack.mjs SCOPE VERSION DIST PLATFORM...`.
// Each platform's folder in DIST holds its executable. The package SCOPE/cli picks among them.
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

const [scope, version, dist, ...platforms] = process.argv.slice(2);
const description = "Checks that shipped JavaScript behaves like its verified Dafny model";

/** @type {(fields: object, files: string[]) => void} */
function pack(fields, files) {
  const folder = mkdtempSync(join(dist, "npm-"));
  for (const file of files) cpSync(file, join(folder, basename(file)), { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ ...fields, version, description }, null, 2) + "\n");
  execFileSync("npm", ["pack", "--loglevel=error", "--pack-destination", ".."], { cwd: folder });
  rmSync(folder, { recursive: true });
}

/** @type {Record<string, string>} */
const optionalDependencies = {};
for (const platform of platforms) {
  const [os, cpu] = platform.replace("amd64", "x64").split("-");
  const name = `${scope}/cli-${os}-${cpu}`;
  optionalDependencies[name] = version;
  pack({ name, os: [os], cpu: [cpu], preferUnplugged: true }, [join(dist, `xcheck-${version}-${platform}`, "xcheck")]);
}
const beside = (/** @type {string} */ path) => fileURLToPath(new URL(path, import.meta.url));
pack(
  { name: `${scope}/cli`, bin: { xcheck: "xcheck.mjs" }, engines: { node: ">=20" }, optionalDependencies },
  ["xcheck.mjs", "../../README.md", "../../CHANGELOG.md", "../../docs"].map(beside),
);
