// Loads the checked code, and makes the call of one target from the model's parameters.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import vm from "node:vm";
import { builtins } from "./builtins.mjs";

/**
 * @typedef {{ params: number[], keys?: string[], rest?: boolean }} Argument
 * @typedef {{ find: (name: string) => any, names: () => string[], common?: object }} Exports
 */

const { apply } = Reflect;
const { cache, resolve } = createRequire(import.meta.url);

/**
 * Loads a new instance of a bundle that imports nothing, without Node's loader of ES modules. That
 * saves a fifth of a process's start, but leaves stack traces without their source map.
 * @param {string} path
 * @returns {Promise<Exports>}
 */
export async function loadAlone(path) {
  const module = new vm.SourceTextModule(readFileSync(path, "utf8"), { identifier: pathToFileURL(path).href });
  const bannerImport = new vm.SyntheticModule(["createRequire"], () => bannerImport.setExport("createRequire", createRequire));
  await module.link(() => bannerImport);
  await module.evaluate();
  return exportsOf(module.namespace);
}

/**
 * How often each module has been loaded as a new instance. A process may come back to one after others.
 * @type {Map<string, number>}
 */
const instances = new Map();

/**
 * @param {string} path
 * @param {boolean} [anew] whether an ES module gets state of its own, even if it has been loaded before
 * @returns {Promise<Exports>}
 */
export async function load(path, anew = false) {
  const earlier = (anew && builtins.mapGet(instances, path)) || 0;
  if (anew) builtins.mapSet(instances, path, earlier + 1);
  const url = pathToFileURL(path).href + (earlier > 0 ? `?${earlier}` : "");
  // A promise would call an export named `then`, so the namespace comes wrapped.
  const wrapper = `export * as namespace from ${builtins.stringify(url)};`;
  const { namespace } = await import(`data:text/javascript,${encodeURIComponent(wrapper)}`);
  // Node sees only those exports of CommonJS that it can find without running the module.
  return exportsOf(namespace, cache[resolve(path)]?.exports);
}

/**
 * Loads a second module, which shares no CommonJS with the first. Both may be the same source, and would
 * otherwise set each of its packages up twice.
 * @param {string} path
 */
export async function loadApart(path) {
  const loaded = { ...cache };
  for (const file of builtins.keys(loaded)) if (!file.endsWith(".node")) delete cache[file];
  try {
    return await load(path);
  } finally {
    Object.assign(cache, loaded);
  }
}

/**
 * @param {any} namespace
 * @param {object} [common] the exports of a CommonJS module
 * @returns {Exports}
 */
export function exportsOf(namespace, common) {
  // A bundle of CommonJS has them as its default export.
  const bundled = builtins.keys(namespace).join() === "default" ? namespace.default : undefined;
  const holders = namespace.__xcheck ? [namespace.__xcheck] : [Object(common ?? bundled), namespace];
  return {
    common,
    names: () => [...new Set(holders.flatMap((holder) => builtins.keys(holder)))].sort(),
    find(name) {
      try {
        const [first, ...members] = name.split(".");
        let holder = holders[builtins.hasOwn(holders[0], first) ? 0 : 1];
        let found = holder?.[first];
        for (const member of members) [holder, found] = [found, found[member]];
        // A static method, or a function in an object, may use `this`. A class is left as it is.
        return members.length === 0 || typeof found !== "function" ? found : new Proxy(found, { apply: (_, __, args) => apply(found, holder, args) });
      } catch {
        return undefined; // a name of the source that is not at its top level
      }
    },
  };
}

/**
 * @typedef {object} Calling how the parameters of a case become a call; see manifest.Target
 * @property {string} [method]
 * @property {Argument[]} [arguments]
 * @property {number[]} [modified]
 * @property {{ param: number, choice: number, of: number[] }[]} [aliases]
 *
 * @typedef {object} Caller
 * @property {(entry: Function) => (params: any[]) => unknown} callOf given the function, or the class of a method
 * @property {(returned: unknown, params: any[]) => unknown} outcome
 * @property {number[]} changed the positions of the parameters that the call may change
 */

/**
 * @param {Argument[]} layout
 * @param {(position: number) => string} passed the code for a parameter
 * @returns {string} the code for the arguments of a call
 */
export function argumentList(layout, passed) {
  return layout.map(({ params, keys, rest }) => {
    if (keys) return `{ ${keys.map((key, k) => `[${JSON.stringify(key)}]: ${passed(params[k])}`).join(", ")} }`;
    return params.length === 0 ? "{}" : `${rest ? "..." : ""}${passed(params[0])}`;
  }).join(", ");
}

/** @type {(target: Calling) => Caller} */
export function caller({ method, arguments: layout = [], modified = [], aliases = [] }) {
  /** @type {(position: number) => string} */
  const passed = (position) => {
    const alias = aliases.find(({ param }) => param === position);
    return alias ? `[p[${position}], ${alias.of.map(passed).join(", ")}][p[${alias.choice}]]` : `p[${position}]`;
  };
  const callee = method ? `p[0][${JSON.stringify(method)}]` : "entry";
  const changed = method ? [0, ...modified] : modified;
  const outcome = changed.length > 0 ? `[returned, ${changed.map(passed).join(", ")}]` : "returned";
  return new Function(`"use strict"; return {
    callOf: (entry) => (p) => ${callee}(${argumentList(layout, passed)}),
    outcome: (returned, p) => ${outcome},
    changed: [${changed}],
  };`)();
}
