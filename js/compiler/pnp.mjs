// Yarn's Plug'n'Play installs no node_modules, and TypeScript knows no other way to find a package. So the
// compiler is shown a node_modules in each folder, with a link to every package that Yarn gives that folder.

import Module, { createRequire } from "node:module";
import { dirname } from "node:path";
import { ts } from "./typescript.mjs";

/** @import TS from "typescript" */

/**
 * The part of https://yarnpkg.com/advanced/pnpapi that is used.
 * @typedef {object} Api
 * @property {(request: string, issuer: string) => string | null} resolveToUnqualified
 * @property {(path: string) => string | null} resolveVirtual
 * @property {(path: string) => object | null} findPackageLocator
 * @property {(locator: object) => { packageDependencies: Map<string, unknown> }} getPackageInformation
 */

/**
 * @param {string} source
 * @returns {string | undefined} the folder of the Plug'n'Play project that holds it
 */
export function plugAndPlayRoot(source) {
  const runtime = ts.findConfigFile(dirname(source), ts.sys.fileExists, ".pnp.cjs");
  return runtime && dirname(runtime);
}

/**
 * @param {string} root
 * @returns {Api} after Yarn has taught node:fs to read its archives
 */
function apiOf(root) {
  const loader = /** @type {{ findPnpApi?: (path: string) => Api }} */ (Module);
  if (!loader.findPnpApi) createRequire(`${root}/`)("./.pnp.cjs").setup();
  return /** @type {Api} */ (loader.findPnpApi?.(`${root}/`));
}

const IN_PACKAGE = /^(.*\/)node_modules\/((?:@[^/]+\/)?[^/@][^/]*)(?:\/(.*))?$/;
const HOLDS_PACKAGES = /\/node_modules(\/@[^/]+)?\/?$/;

/**
 * @param {string} root
 * @param {TS.CompilerHost} host
 * @returns {TS.CompilerHost}
 */
export function withPlugAndPlay(root, host) {
  const api = apiOf(root);
  /** @type {(path: string) => string} */
  const follow = (path) => {
    const [, issuer, name, rest = ""] = IN_PACKAGE.exec(path) ?? [];
    if (!name || ts.sys.directoryExists(`${issuer}node_modules/${name}`)) return path;
    try {
      const folder = api.resolveToUnqualified(`${name}/`, issuer);
      return folder ? folder.replace(/\/?$/, "/") + rest : path;
    } catch {
      return path; // it is no dependency of that folder
    }
  };
  return {
    ...host,
    fileExists: (path) => host.fileExists(follow(path)),
    readFile: (path) => host.readFile(follow(path)),
    directoryExists: (path) => HOLDS_PACKAGES.test(path) || ts.sys.directoryExists(follow(path)),
    realpath(path) {
      const target = follow(path);
      // A package's virtual path says which peers it has. A workspace's would hide that its files are the project's.
      return target.includes("/node_modules/") ? target : (api.resolveVirtual(target) ?? target);
    },
    getDirectories(path) {
      const locator = path.endsWith("/node_modules/@types") && api.findPackageLocator(`${dirname(dirname(path))}/`);
      if (!locator) return ts.sys.getDirectories(path);
      const names = [...api.getPackageInformation(locator).packageDependencies.keys()];
      return names.filter((name) => name.startsWith("@types/")).map((name) => name.slice("@types/".length));
    },
  };
}
