// Lists every way in which an importer reaches a function through a source.

import { exportsOf, pastImports } from "./functions.mjs";
import { load } from "./program.mjs";
import { ts } from "./typescript.mjs";

/** @import TS from "typescript" */

/**
 * @param {TS.TypeChecker} checker
 * @param {TS.Symbol} symbol
 * @param {TS.Symbol[]} [earlier]
 * @returns {TS.Symbol[]} it, and each symbol in turn that the one before is only another name for
 */
function namesakes(checker, symbol, earlier = []) {
  const declaration = symbol.valueDeclaration;
  const chain = [...earlier, symbol];
  if (!declaration) return chain;
  let value = ts.isExportAssignment(declaration) ? declaration.expression : ts.hasOnlyExpressionInitializer(declaration) ? declaration.initializer : undefined;
  while (value && (ts.isParenthesizedExpression(value) || ts.isAssertionExpression(value) || ts.isSatisfiesExpression(value) || ts.isNonNullExpression(value))) {
    value = value.expression;
  }
  const isName = value && (ts.isIdentifier(value) || ts.isPropertyAccessExpression(value));
  const named = ts.isShorthandPropertyAssignment(declaration) ? checker.getShorthandAssignmentValueSymbol(declaration) : isName && value && checker.getSymbolAtLocation(value);
  const next = named && pastImports(checker, checker.getExportSymbolOfSymbol(named));
  return next && !chain.includes(next) ? namesakes(checker, next, chain) : chain;
}

/**
 * @param {string} path of the source
 * @returns {{ export: string, member?: string, path: string, name: string, async: boolean }[]} the export, or its member, and what it is
 */
export default function exported(path) {
  const { program, source } = load(path);
  const checker = program.getTypeChecker();
  /** @type {(symbol: TS.Symbol, way: { export: string, member?: string }) => ReturnType<typeof exported>} */
  const describe = (symbol, way) => {
    const type = checker.getTypeOfSymbol(symbol);
    const [signature] = type.getCallSignatures();
    if (!signature) {
      const holdsFunctions = way.member === undefined && type.symbol?.flags & (ts.SymbolFlags.ObjectLiteral | ts.SymbolFlags.ValueModule);
      return holdsFunctions ? type.getProperties().flatMap((member) => describe(pastImports(checker, member), { ...way, member: member.name })) : [];
    }
    return namesakes(checker, symbol).flatMap(({ valueDeclaration }) => {
      if (!valueDeclaration || !(ts.isFunctionDeclaration(valueDeclaration) || ts.isVariableDeclaration(valueDeclaration))) return [];
      const name = valueDeclaration.name?.getText() ?? "default";
      return [{ ...way, path: valueDeclaration.getSourceFile().fileName, name, async: Boolean(signature.getReturnType().getProperty("then")) }];
    });
  };
  return [...exportsOf(checker, source)].flatMap(([name, symbol]) => describe(symbol, { export: name }));
}
