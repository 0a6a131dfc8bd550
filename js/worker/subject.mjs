// Loads the checked code, and makes the call of one target from the model's parameters.
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { builtins } from "./builtins.mjs";

/**
 * @typedef {{ params: number[], keys?: string[], rest?: boolean }} Argument
 * @typedef {{ find: (name: string) => any, names: () => string[] }} Exports
 */

/**
 * @param {string} path
 * @returns {Promise<Exports>}
 */
export async function load(path) {
  const namespace = await import(pathToFileURL(path).href);
  // Node sees only the CommonJS exports that it can find without running the module.
  const common = createRequire(import.meta.url).cache[path]?.exports;
  const holders = namespace.__xcheck ? [namespace.__xcheck] : [Object(common), namespace];
  return {
    names: () => [...new Set(holders.flatMap((holder) => builtins.keys(holder)))].sort(),
    find(name) {
      try {
        return holders.find((holder) => builtins.hasOwn(holder, name))?.[name];
      } catch {
        return undefined; // a name of the source that is not at its top level
      }
    },
  };
}

/**
 * @param {Function} entry the function, or the class of a method
 * @param {string | undefined} method
 * @param {Argument[]} layout
 * @returns {(params: any[]) => unknown}
 */
export function caller(entry, method, layout) {
  const args = layout.map(({ params, keys, rest }) => {
    if (keys) return `{ ${keys.map((key, k) => `[${JSON.stringify(key)}]: p[${params[k]}]`).join(", ")} }`;
    return params.length === 0 ? "{}" : `${rest ? "..." : ""}p[${params[0]}]`;
  });
  const callee = method ? `p[0][${JSON.stringify(method)}]` : "entry";
  return new Function("entry", `"use strict"; return (p) => ${callee}(${args.join(", ")});`)(entry);
}
