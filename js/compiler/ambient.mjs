// Finds the globals that a project counts on a browser or a bundler to supply. Node's failure to find one is
// no fault of the code, whereas that on a name which nothing declares is.

import { dirname, join } from "node:path";
import { isAmbient } from "./functions.mjs";
import { walk } from "./program.mjs";
import { ts } from "./typescript.mjs";

/** @import TS from "typescript" */

/** @type {Set<string> | undefined} */
let browserGlobals;

/**
 * The program is loaded without the DOM's declarations, since parsing them would take longer than all else.
 * @param {string} name
 */
function isOfBrowser(name) {
  const text = () => ts.sys.readFile(join(dirname(ts.getDefaultLibFilePath({})), "lib.dom.d.ts")) ?? "";
  // A name such as length or status is far more often a slip than the window's property.
  const declaration = /^declare (?:var|function|namespace) (\w+)\b(?!: (?:number|string|boolean);)/gm;
  browserGlobals ??= new Set([...text().matchAll(declaration)].map((match) => match[1]));
  return browserGlobals.has(name);
}

/** @type {(node: TS.Identifier) => boolean} */
function isRead(node) {
  const { name, propertyName } = /** @type {{ name?: TS.Node, propertyName?: TS.Node }} */ (node.parent);
  const isLabel = name === node && !ts.isShorthandPropertyAssignment(node.parent);
  return !isLabel && propertyName !== node && !ts.isPartOfTypeNode(node);
}

/**
 * @param {TS.Program} program
 * @param {TS.SourceFile[]} files those of the project
 * @returns {string[] | undefined} sorted, if there are any
 */
export function ambientGlobals(program, files) {
  const checker = program.getTypeChecker();
  /** @type {(declaration: TS.Declaration) => boolean} */
  const isOnlyDeclared = (declaration) => {
    const file = declaration.getSourceFile();
    const isOfNode = program.isSourceFileDefaultLibrary(file) || file.fileName.includes("/@types/node/");
    return !isOfNode && isAmbient(declaration);
  };
  /** @type {Set<string>} */
  const names = new Set();
  for (const file of files.filter(({ isDeclarationFile }) => !isDeclarationFile)) {
    walk(file, (node) => {
      if (!ts.isIdentifier(node) || !isRead(node)) return;
      const symbol = checker.resolveName(node.text, node, ts.SymbolFlags.Value, false);
      if (symbol ? symbol.declarations?.some(isOnlyDeclared) : isOfBrowser(node.text)) names.add(node.text);
    });
  }
  return names.size > 0 ? [...names].sort() : undefined;
}
