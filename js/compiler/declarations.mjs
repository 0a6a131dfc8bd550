// Lists the declarations of a source that `//@ skip` can leave out of lsc's model, and what each needs.
// codegen/source/typescript/declaration.go documents the answer. The rules by which lsc selects
// functions are those of its SPEC.md, sections 2.1 and 2.6.

import { lineOf, load, walk } from "./program.mjs";
import { ts } from "./typescript.mjs";

/** @import TS from "typescript" */

/**
 * @typedef {object} Declaration
 * @property {TS.Node} node
 * @property {string[]} functions
 * @property {string[]} constants
 */

/** @type {(text: string, keyword: string) => boolean} */
export const hasDirective = (text, keyword) => new RegExp(`^[ \\t]*//@ ${keyword}\\b`, "m").test(text);

/** @type {(node: TS.Node) => boolean} */
export const isSkipped = (node) => hasDirective(node.getFullText().slice(0, node.getLeadingTriviaWidth()), "skip");

/** @type {(node: TS.Node) => boolean} */
const isMarked = (node) => hasDirective(node.getFullText(), "verify");

/** @type {(call: TS.CallExpression) => string} */
export const callName = (call) => `${call.expression.getText()}(${call.arguments.find(ts.isStringLiteral)?.getText() ?? ""})`;

/**
 * @param {TS.Statement} statement
 * @returns {Declaration[]}
 */
function declarationsIn(statement) {
  if (ts.isFunctionDeclaration(statement) && statement.body) return [{ node: statement, functions: [statement.name?.text ?? "default"], constants: [] }];
  if (ts.isClassDeclaration(statement)) {
    const methods = statement.members.filter(ts.isMethodDeclaration).filter((method) => method.getFullText().includes("//@ verify"));
    return methods.map((node) => ({ node, functions: [`${statement.name?.text ?? "default"}.${node.name.getText()}`], constants: [] }));
  }
  if (ts.isExpressionStatement(statement) && ts.isCallExpression(statement.expression)) { // a handler, as in app.get("/", () => {})
    const call = statement.expression;
    return call.arguments.filter(ts.isArrowFunction).some(isMarked) ? [{ node: statement, functions: [callName(call)], constants: [] }] : [];
  }
  if (!ts.isVariableStatement(statement)) return [];
  /** @type {Declaration} */
  const declaration = { node: statement, functions: [], constants: [] };
  for (const { name, initializer } of statement.declarationList.declarations) {
    if (initializer && ts.isArrowFunction(initializer)) declaration.functions.push(name.getText());
    else if (statement.declarationList.flags & ts.NodeFlags.Const) declaration.constants.push(name.getText());
  }
  return [declaration];
}

/**
 * @param {TS.TypeChecker} checker
 * @param {TS.Node} user
 * @param {Declaration[]} all
 * @returns {number[]} the positions in all of those that its code or its annotations mention
 */
function neededBy(checker, user, all) {
  /** @type {Set<TS.Node>} */
  const enclosing = new Set();
  walk(user, (node) => {
    if (!ts.isIdentifier(node)) return;
    const symbol = ts.isShorthandPropertyAssignment(node.parent) ? checker.getShorthandAssignmentValueSymbol(node.parent) : checker.getSymbolAtLocation(node);
    for (const declaration of symbol?.declarations ?? []) {
      for (let outer = /** @type {TS.Node} */ (declaration); outer; outer = outer.parent) enclosing.add(outer);
    }
  });
  // An annotation is a comment to the checker, so its names are matched as words. `//@ contract` is prose.
  const annotations = (user.getFullText().match(/\/\/@ (?!contract\b).*/g) ?? []).join("\n");
  const words = new Set(annotations.match(/[\p{ID_Continue}$]+/gu));
  const called = new Set(annotations.match(/[\p{ID_Continue}$]+(?=\s*\()/gu));
  const isAnnotated = (/** @type {Declaration} */ { functions, constants }) =>
    functions.some((name) => called.has(name.slice(name.lastIndexOf(".") + 1))) || constants.some((name) => words.has(name));
  return all.flatMap((declaration, position) => (enclosing.has(declaration.node) || isAnnotated(declaration) ? [position] : []));
}

/** @param {string} path of the source */
export default function declarations(path) {
  const { program, source } = load(path);
  const isExtern = (/** @type {Declaration} */ { node }) => hasDirective(node.getFullText(), "extern");
  const all = source.statements.filter((statement) => !isSkipped(statement)).flatMap(declarationsIn)
    .filter((declaration) => !isSkipped(declaration.node) && !isExtern(declaration));
  const isSelective = all.some(({ node, functions }) => functions.length > 0 && isMarked(node));
  return all.map(({ node, functions, constants }) => {
    const isSelected = !isSelective || isMarked(node) || ts.isMethodDeclaration(node);
    return {
      functions: isSelected ? functions : [],
      constants,
      start: Buffer.byteLength(source.text.slice(0, node.getStart())),
      line: lineOf(node),
      endLine: lineOf(node, node.end),
      needs: neededBy(program.getTypeChecker(), node, all),
    };
  });
}
