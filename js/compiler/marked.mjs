// Finds the functions that their author has marked with `//@ verify`, wherever they stand. lsc passes
// over the marks on some forms in silence, and xcheck compares this list with what lsc models.

import { callName, hasDirective, isSkipped } from "./declarations.mjs";
import { lineOf } from "./program.mjs";
import { ts } from "./typescript.mjs";

/** @import TS from "typescript" */
/** @typedef {{ name: string, line: number, markLine: number }} Marked */

/** @type {(node: TS.Node) => boolean} */
const holdsFunction = (node) =>
  ts.isFunctionDeclaration(node) || Boolean((ts.isFunctionLike(node) && "body" in node && node.body) || ts.forEachChild(node, holdsFunction));

/**
 * @param {TS.Node} node a statement, or a member
 * @returns {readonly TS.Node[]} its members, if it is a class, a namespace or an object
 */
function membersOf(node) {
  if (ts.isClassLike(node)) return node.members;
  if (ts.isObjectLiteralExpression(node)) return node.properties;
  if (ts.isModuleBlock(node)) return node.statements;
  if (ts.isVariableStatement(node)) return node.declarationList.declarations.flatMap(membersOf);
  if (ts.isModuleDeclaration(node)) return node.body ? membersOf(node.body) : [];
  if (ts.isVariableDeclaration(node) || ts.isPropertyAssignment(node)) return node.initializer ? membersOf(node.initializer) : [];
  return ts.isExportAssignment(node) || ts.isAssertionExpression(node) || ts.isSatisfiesExpression(node) ? membersOf(node.expression) : [];
}

/**
 * @param {TS.Node} node a statement, or a member
 * @returns {string | undefined} nothing where lsc models it under a name of its own making
 */
function nameOf(node) {
  if (ts.isVariableStatement(node)) return (node.declarationList.declarations.find(holdsFunction) ?? node.declarationList.declarations[0]).name.getText();
  if (ts.isConstructorDeclaration(node)) return "constructor";
  if (ts.isExportAssignment(node)) return "default";
  if (ts.isExpressionStatement(node) && ts.isCallExpression(node.expression)) return node.expression.arguments.some(ts.isArrowFunction) ? undefined : callName(node.expression);
  if (ts.isExpressionStatement(node) && ts.isBinaryExpression(node.expression)) return node.expression.left.getText();
  if (ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node)) return node.name?.text;
  return /** @type {TS.NamedDeclaration} */ (node).name?.getText() ?? node.getFirstToken()?.getText();
}

/**
 * @param {TS.SourceFile} source
 * @param {number[]} marks the lines of some comments, in order
 * @returns {Marked[]} the functions that hold them, with dotted names for members
 */
export function markedFunctions(source, marks) {
  /** @type {(nodes: readonly TS.Node[], prefix: string) => Marked[]} */
  const search = (nodes, prefix) => nodes.flatMap((node) => {
    // A node's leading comments start on the line at which the one before it ends.
    const first = node.pos === 0 ? 1 : Math.min(lineOf(node, node.pos) + 1, lineOf(node));
    const own = marks.filter((line) => first <= line && line <= lineOf(node, node.end));
    const name = own.length > 0 && holdsFunction(node) && !isSkipped(node) && nameOf(node);
    if (!name) return [];
    const members = membersOf(node);
    const markedMembers = search(members, `${prefix}${name}.`);
    const isMarkedItself = members.length === 0 || (markedMembers.length === 0 && own[0] < lineOf(node));
    if (!isMarkedItself) return markedMembers;
    return hasDirective(node.getFullText(), "extern") ? [] : [{ name: prefix + name, line: lineOf(node), markLine: own[0] }];
  });
  return search(source.statements, "");
}
