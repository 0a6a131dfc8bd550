// The way from a bundle to Node's own loader of CommonJS.
import Module, { createRequire } from "node:module";
import { dirname } from "node:path";

/**
 * @param {string} path
 * @param {string} plugAndPlay Yarn's .pnp.cjs, or ""
 */
function requireFrom(path, plugAndPlay) {
  const require = createRequire(path);
  if (plugAndPlay && !("pnp" in process.versions)) require(plugAndPlay).setup();
  return require;
}

/** @type {(path: string, plugAndPlay: string) => unknown} */
export function load(path, plugAndPlay) {
  return requireFrom(path, plugAndPlay)(path);
}

/**
 * Loads a file as if it had another text. Node documents no way to do so, but every tool that compiles
 * on loading relies on these two members.
 * @param {string} path
 * @param {string} plugAndPlay
 * @param {string} text
 * @param {unknown} expose the text knows it as module.__xcheckExpose
 */
export function loadAs(path, plugAndPlay, text, expose) {
  const paths = /** @type {any} */ (Module)._nodeModulePaths(dirname(path));
  const module = Object.assign(new Module(path), { filename: path, paths, __xcheckExpose: expose });
  requireFrom(path, plugAndPlay).cache[path] = module;
  /** @type {any} */ (module)._compile(text, path);
  module.loaded = true;
  return module.exports;
}
