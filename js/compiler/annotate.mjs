// Turns JavaScript that is typed with JSDoc into one TypeScript text, without its imports and exports.
// It knows only the forms of JSDoc that the worker's code for clauses uses.

import { applyEdits } from "./edits.mjs";
import { load, walk } from "./program.mjs";
import { ts } from "./typescript.mjs";

/** @import TS from "typescript" */
/** @import { Edit } from "./edits.mjs" */

/**
 * @param {TS.TypeChecker} checker
 * @param {TS.Node} node
 * @returns {Edit[]}
 */
function editsFor(checker, node) {
  /** @type {(position: number, text: string) => Edit} */
  const insert = (position, text) => ({ start: position, end: position, text });
  /** @type {(type: TS.Type) => string} */
  const annotation = (type) => `: ${checker.typeToString(type, undefined, ts.TypeFormatFlags.NoTruncation)}`;
  if (ts.isImportDeclaration(node) || node.kind === ts.SyntaxKind.ExportKeyword) return [{ start: node.getStart(), end: node.end + 1, text: "" }];
  const documented = ts.getJSDocType(node);
  if (ts.isParenthesizedExpression(node) && documented) return [insert(node.end - 1, ` as ${documented.getText()}`)];
  if (ts.isVariableDeclaration(node) && documented) return [insert(node.name.end, `: ${documented.getText()}`)];
  if (!ts.isFunctionLike(node) || !(ts.isFunctionDeclaration(node) || ts.isMethodDeclaration(node) || ts.isPropertyAssignment(node.parent) || ts.isVariableDeclaration(node.parent))) return [];
  const signature = (documented && checker.getTypeFromTypeNode(documented).getCallSignatures()[0]) ?? checker.getSignatureFromDeclaration(node);
  const edits = node.parameters.map((parameter, i) => {
    const declared = /** @type {TS.ParameterDeclaration | undefined} */ (signature?.parameters[i]?.valueDeclaration);
    return insert(parameter.name.end, (declared?.questionToken ? "?" : "") + annotation(checker.getTypeAtLocation(parameter)));
  });
  const recurs = ts.isFunctionDeclaration(node) && documented && signature && node.body;
  return recurs ? [...edits, insert(/** @type {TS.Node} */ (node.body).pos, annotation(signature.getReturnType()))] : edits;
}

/**
 * @param {string[]} paths
 * @returns {string}
 */
export default function annotate(paths) {
  return paths.map((path) => {
    const { program, source } = load(path);
    /** @type {Edit[]} */
    const edits = [];
    for (const statement of source.statements) walk(statement, (node) => edits.push(...editsFor(program.getTypeChecker(), node)));
    return applyEdits(source.text, edits)
      .replace(/^ \* @typedef \{(.*)\} (\w+)\n \*\/$/gm, " */\ntype $2 = $1;")
      .replace(/^ *\/\*\* @(type|param) .*\*\/\n|^ *\* @(type|param) .*\n|\/\*\* @type \{.*?\} \*\/ /gm, "");
  }).join("\n");
}
