// Copies from a source the top-level declarations that some names need, for a module in another folder.
//
// A guard needs the source's externs and default values, which may be private. Functions are always copied, so
// that their steps can be counted. What else the source exports is imported from it.

import { dirname, relative, resolve } from "node:path";
import { applyEdits } from "./edits.mjs";
import { load, walk } from "./program.mjs";
import { ts } from "./typescript.mjs";

/** @import TS from "typescript" */
/** @import { Edit } from "./edits.mjs" */

/**
 * @param {TS.TypeChecker} checker
 * @param {TS.Symbol | undefined} symbol
 * @param {TS.SourceFile} source
 * @returns {TS.Statement[]} the statements of the top level that declare it
 */
function statementsOf(checker, symbol, source) {
  const declarations = symbol ? (checker.getExportSymbolOfSymbol(symbol).declarations ?? []) : [];
  return declarations.flatMap((declaration) => {
    const statement = ts.findAncestor(declaration, (node) => ts.isStatement(node) || ts.isFunctionLike(node) || ts.isTypeElement(node) || ts.isObjectLiteralElement(node));
    return statement?.parent === source ? [/** @type {TS.Statement} */ (statement)] : [];
  });
}

/** @type {(statement: TS.Statement) => boolean} */
const isFunction = (statement) => ts.isFunctionDeclaration(statement) ||
  (ts.isVariableStatement(statement) && statement.declarationList.declarations.every(({ initializer }) => initializer && ts.isFunctionLike(initializer)));

/** @type {(statement: TS.Statement, kind: TS.SyntaxKind) => boolean} */
const hasModifier = (statement, kind) => ts.canHaveModifiers(statement) && Boolean(ts.getModifiers(statement)?.some((modifier) => modifier.kind === kind));

/**
 * @param {TS.Statement} statement
 * @param {string} step the function that counts a step
 * @returns {string} its text, not exported, with a count in each function and loop
 */
function counted(statement, step) {
  const start = statement.getStart();
  /** @type {Edit[]} */
  const edits = [];
  /** @type {(from: number, to: number, text: string) => unknown} */
  const replace = (from, to, text) => edits.push({ start: from - start, end: to - start, text });
  /** @type {(body: TS.Node, call: string) => void} */
  const open = (body, call) => {
    const [before, after] = ts.isBlock(body) ? [` ${call};`, ""] : ts.isStatement(body) ? [`{ ${call}; `, " }"] : [`(${call}, `, ")"];
    const position = body.getStart() + (ts.isBlock(body) ? 1 : 0);
    replace(position, position, before);
    replace(body.end, body.end, after);
  };
  walk(statement, (node) => {
    if (node.parent === statement && (node.kind === ts.SyntaxKind.ExportKeyword || node.kind === ts.SyntaxKind.DefaultKeyword)) replace(node.getStart(), node.end + 1, "");
    if (ts.isIterationStatement(node, false)) open(node.statement, `${step}()`);
    if ((ts.isFunctionDeclaration(node) || ts.isArrowFunction(node) || ts.isFunctionExpression(node)) && node.body) {
      const copied = /\.slice\(|\.\.\./.test(node.body.getText()) ? node.parameters.filter(({ name }) => ts.isIdentifier(name) && name.text !== "this") : [];
      open(node.body, `${step}(${copied.map(({ name }) => name.getText()).join(", ")})`);
    }
  });
  // With annotations, the copy would count as a source of its own.
  return applyEdits(statement.getText(), edits).replace(/(^[ \t]*\/\/@ .*\n)|[ \t]\/\/@ [^"'`\n]*$/gm, "");
}

/**
 * @param {object} request
 * @param {string} request.source
 * @param {string} request.into the path of the module that gets the copies
 * @param {string[]} request.names
 * @param {string} request.step
 * @returns {{ code: string, specifier: string, keepsEndings: boolean }} with the specifier by which that module imports the source
 */
export default function extract({ source: path, into, names, step }) {
  const { program, source } = load(path);
  const checker = program.getTypeChecker();
  const { allowImportingTsExtensions, rewriteRelativeImportExtensions } = program.getCompilerOptions();
  const keepsEndings = Boolean(allowImportingTsExtensions || rewriteRelativeImportExtensions);
  /** @type {(file: string) => string} */
  const fromInto = (file) => relative(dirname(into), file).replace(/^(?!\.\.\/)/, "./");
  const specifier = keepsEndings ? fromInto(path) : fromInto(path).replace(/\.([cm]?)tsx?$/, ".$1js");

  /** @type {Set<TS.Statement>} */
  const copied = new Set();
  /** @type {Set<string>} */
  const imported = new Set();
  /** @type {(symbol: TS.Symbol | undefined, name: string) => void} */
  const need = (symbol, name) => {
    for (const statement of statementsOf(checker, symbol, source)) {
      const isNamedExport = hasModifier(statement, ts.SyntaxKind.ExportKeyword) && !hasModifier(statement, ts.SyntaxKind.DefaultKeyword);
      if (!isNamedExport || isFunction(statement)) copied.add(statement);
      else imported.add(ts.isInterfaceDeclaration(statement) || ts.isTypeAliasDeclaration(statement) ? `type ${name}` : name);
    }
  };
  for (const name of names) need(checker.resolveName(name, source, ts.SymbolFlags.Value | ts.SymbolFlags.Alias, true), name);
  for (const statement of copied) { // a Set also yields what is added on the way
    if (ts.isImportDeclaration(statement)) continue;
    walk(statement, (node) => {
      if (!ts.isIdentifier(node)) return;
      need(ts.isShorthandPropertyAssignment(node.parent) ? checker.getShorthandAssignmentValueSymbol(node.parent) : checker.getSymbolAtLocation(node), node.text);
    });
  }

  const members = [...imported].filter((name) => !(name.startsWith("type ") && imported.has(name.slice("type ".length)))).sort();
  const parts = members.length > 0 ? [`import { ${members.join(", ")} } from ${JSON.stringify(specifier)};`] : [];
  for (const statement of source.statements.filter((candidate) => copied.has(candidate))) {
    if (!ts.isImportDeclaration(statement)) {
      parts.push(counted(statement, step));
      continue;
    }
    const { text } = /** @type {TS.StringLiteral} */ (statement.moduleSpecifier);
    const moved = text.startsWith(".") ? fromInto(resolve(dirname(path), text)) : text;
    parts.push(statement.getText().replace(statement.moduleSpecifier.getText(), () => JSON.stringify(moved)));
  }
  return { code: parts.join("\n\n"), specifier, keepsEndings };
}
