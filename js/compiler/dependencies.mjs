// Finds what some declarations take from outside the source's imports of project files: the types of
// installed packages, and the files that may add to theirs. codegen/source/typescript/dependencies.go documents the answer.

import { existsSync, realpathSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import { plugAndPlayRoot } from "./pnp.mjs";
import { isInstalled, walk } from "./program.mjs";
import { isUnresolved } from "./types.mjs";
import { ts } from "./typescript.mjs";

/** @import TS from "typescript" */
/** @import { Loaded } from "./program.mjs" */

/**
 * @param {TS.TypeChecker} checker
 * @param {TS.Symbol | undefined} symbol
 * @returns {TS.Declaration[]} its own, and those of each import and export through which it comes
 */
function declarationsOf(checker, symbol) {
  /** @type {Set<TS.Symbol>} */
  const chain = new Set();
  for (; symbol && !chain.has(symbol); symbol = symbol.flags & ts.SymbolFlags.Alias ? checker.getImmediateAliasedSymbol(symbol) : undefined) chain.add(symbol);
  return [...chain].flatMap(({ declarations = [] }) => declarations);
}

/**
 * Names an installed file as the source would import it. Unlike its real path, that holds no version.
 * @param {string} file
 * @param {string} source
 * @returns {{ dir: string, path: string }} its real path, if only another package can import it
 */
function asImported(file, source) {
  const path = file.slice(file.lastIndexOf("/node_modules/") + 1);
  for (let dir = dirname(source); dir !== dirname(dir); dir = dirname(dir)) {
    if (existsSync(join(dir, path)) && realpathSync(join(dir, path)) === realpathSync(file)) return { dir, path };
  }
  const outermost = file.indexOf("/node_modules/");
  return { dir: file.slice(0, outermost), path: file.slice(outermost + 1) };
}

/**
 * @param {string} folder that of a tsconfig
 * @param {Loaded["covered"]} covered
 */
function scopeOf(folder, covered) {
  /** @type {(globs: string[]) => string[]} */
  const absolute = (globs) => globs.map((glob) => resolve(folder, glob.replace("${configDir}", ".")));
  let root = folder;
  while (absolute(covered.include).some((glob) => relative(root, glob).startsWith("../"))) root = dirname(root);
  return { root, include: patternsOf(root, absolute(covered.include)), exclude: patternsOf(root, absolute(covered.exclude)) };
}

/**
 * @param {string} root
 * @param {string[]} globs as a tsconfig has them, but absolute
 * @returns {string[]} regular expressions for the paths from root that they match, and for all below those
 */
function patternsOf(root, globs) {
  /** @type {Record<string, string>} */
  const wildcards = { "**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]" };
  return globs.map((glob) => {
    const pattern = relative(root, glob).replace(/\*\*\/?|[*?\\^$.+()[\]{}|]/g, (part) => wildcards[part] ?? `\\${part}`);
    return pattern ? `^${pattern}(/|$)` : "^";
  });
}

/**
 * @param {Loaded} loaded
 * @param {TS.Symbol[]} symbols
 */
export function dependenciesOf({ program, source, configs, covered }, symbols) {
  const checker = program.getTypeChecker();
  const reached = new Set(symbols.flatMap((symbol) => declarationsOf(checker, symbol)));
  const files = new Set();
  let hasUnresolved = symbols.some((symbol) => {
    const type = checker.getTypeOfSymbol(symbol);
    const types = [type, ...type.getCallSignatures().map((signature) => signature.getReturnType())];
    return symbol.flags & ts.SymbolFlags.Value && types.some(isUnresolved);
  });
  for (const declaration of reached) { // a Set also yields what is added on the way
    const file = declaration.getSourceFile();
    if (program.isSourceFileDefaultLibrary(file)) continue;
    const isInPackage = isInstalled(file.fileName, source.fileName);
    if (isInPackage) files.add(file.fileName);
    if (ts.isSourceFile(declaration) || ts.isModuleDeclaration(declaration)) continue; // only the members that are named matter
    walk(declaration, (node) => {
      if (!ts.isIdentifier(node)) return;
      for (const found of declarationsOf(checker, checker.getSymbolAtLocation(node))) reached.add(found);
      const isTypeName = ts.isTypeReferenceNode(node.parent) || ts.isQualifiedName(node.parent) || ts.isImportTypeNode(node.parent);
      if (!isInPackage && isTypeName && isUnresolved(checker.getTypeAtLocation(node.parent))) hasUnresolved = true;
    });
  }
  // Yarn's archives may lie anywhere on the machine, so the file that pins them stands for them all.
  const yarnRoot = files.size > 0 && plugAndPlayRoot(source.fileName);
  return {
    installed: yarnRoot ? [{ dir: yarnRoot, path: "yarn.lock" }] : [...files].sort().map((file) => asImported(file, source.fileName)),
    scope: configs.length === 0 ? undefined : scopeOf(dirname(configs[0]), covered),
    hasUnresolved,
  };
}
