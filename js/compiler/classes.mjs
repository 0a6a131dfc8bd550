// Describes the classes of a source, for checks that construct an object and call its methods.
// codegen/source/typescript/class.go documents the result.

import { describeSignature } from "./functions.mjs";
import { lineOf, walk } from "./program.mjs";
import { ts } from "./typescript.mjs";

/** @import TS from "typescript" */
/** @import { Root } from "./functions.mjs" */
/** @import { TypeTable } from "./types.mjs" */

/** @type {(node: TS.Node) => string | undefined} the name of `this.name` */
const memberOfThis = (node) => (ts.isPropertyAccessExpression(node) && node.expression.kind === ts.SyntaxKind.ThisKeyword ? node.name.text : undefined);

/** @type {(symbol: TS.Symbol) => boolean} */
const isCode = (symbol) => Boolean(symbol.flags & (ts.SymbolFlags.Method | ts.SymbolFlags.Accessor));

/** Stands among the fields that a method uses for state that has no name, as in a WeakMap keyed by the object. */
const UNNAMED_STATE = "#";

/**
 * @param {TS.Node} declaration
 * @returns {{ names: string[], escapes: boolean }} the members that it selects from `this`, and whether it uses `this` in another way
 */
function usesOfThis(declaration) {
  /** @type {string[]} */
  const names = [];
  let escapes = declaration.getSourceFile().isDeclarationFile;
  walk(declaration, (node) => {
    escapes ||= node.kind === ts.SyntaxKind.SuperKeyword && !ts.isCallExpression(node.parent);
    if (node.kind !== ts.SyntaxKind.ThisKeyword) return;
    let user = node.parent;
    while (ts.isParenthesizedExpression(user) || ts.isAssertionExpression(user) || ts.isNonNullExpression(user)) user = user.parent;
    if (ts.isPropertyAccessExpression(user)) names.push(user.name.text);
    else escapes ||= !ts.isReturnStatement(user);
  });
  return { names, escapes };
}

/**
 * @param {TS.Symbol[]} members
 * @param {TS.Symbol} method
 * @param {boolean} hasUnnamedState whether a constructor hands `this` to other code
 * @returns {string[]} the fields that it may use through `this`, itself or by way of other members
 */
function fieldsUsed(members, method, hasUnnamedState) {
  const reached = new Set([method]);
  const undeclared = new Set();
  let escapes = false;
  for (const member of reached) {
    for (const declaration of member === method || isCode(member) ? (member.declarations ?? []) : []) {
      const uses = usesOfThis(declaration);
      escapes ||= uses.escapes;
      for (const name of uses.names) {
        const used = members.find((other) => other.name === name);
        if (used) reached.add(used);
        else undeclared.add(name);
      }
    }
  }
  if (escapes && hasUnnamedState) undeclared.add(UNNAMED_STATE);
  return [...(escapes ? members : [...reached]).filter((member) => member !== method && !isCode(member)).map(({ name }) => name), ...undeclared];
}

/**
 * @typedef {{ param?: number, literal?: string | number | boolean, empty?: string }} Initial
 * @param {TS.TypeChecker} checker
 * @param {TS.Expression} value
 * @param {readonly TS.ParameterDeclaration[]} params
 * @returns {Initial | undefined}
 */
function initialValue(checker, value, params) {
  const param = params.findIndex(({ name, initializer }) => !initializer && ts.isIdentifier(name) && ts.isIdentifier(value) && name.text === value.text);
  if (param >= 0) return { param: param + 1 };
  if (ts.isArrayLiteralExpression(value) && value.elements.length === 0) return { empty: "array" };
  if (ts.isObjectLiteralExpression(value) && value.properties.length === 0) return { empty: "map" };
  if (ts.isNewExpression(value) && !value.arguments?.length && ["Map", "Set"].includes(value.expression.getText())) return { empty: value.expression.getText().toLowerCase() };
  if (value.kind === ts.SyntaxKind.NullKeyword || value.getText() === "undefined") return { empty: "absent" };
  if (value.kind === ts.SyntaxKind.TrueKeyword || value.kind === ts.SyntaxKind.FalseKeyword) return { literal: value.kind === ts.SyntaxKind.TrueKeyword };
  const type = checker.getTypeAtLocation(value);
  if (ts.isBigIntLiteral(value)) return { literal: Number(value.text.slice(0, -1)) };
  return type.isStringLiteral() || type.isNumberLiteral() ? { literal: type.value } : undefined;
}

/**
 * @param {TS.TypeChecker} checker
 * @param {TS.ClassLikeDeclaration} declaration
 * @returns {Record<string, Initial | undefined> | undefined} the fields after construction, if the constructor only assigns to fields
 */
function initialState(checker, declaration) {
  const constructor = declaration.members.find((member) => ts.isConstructorDeclaration(member) && member.body);
  const { parameters = [], body } = /** @type {Partial<TS.ConstructorDeclaration>} */ (constructor ?? {});
  /** @type {Record<string, Initial | undefined>} */
  const state = Object.create(null);
  parameters.forEach((parameter) => {
    if (ts.isParameterPropertyDeclaration(parameter, parameter.parent)) state[parameter.name.text] = initialValue(checker, parameter.name, parameters);
  });
  for (const member of declaration.members.filter(ts.isPropertyDeclaration)) {
    if (member.initializer) state[member.name.getText()] = initialValue(checker, member.initializer, []);
    else if (member.questionToken) state[member.name.getText()] ??= { empty: "absent" };
  }
  for (const statement of body?.statements ?? []) {
    const assignment = ts.isExpressionStatement(statement) && ts.isBinaryExpression(statement.expression) ? statement.expression : undefined;
    const field = assignment?.operatorToken.kind === ts.SyntaxKind.EqualsToken && memberOfThis(assignment.left);
    if (!field) return undefined;
    state[field] = initialValue(checker, assignment.right, parameters);
  }
  // Any other value might be computed by a method that changes the object.
  let callsItself = false;
  for (const part of [body, ...declaration.members.filter(ts.isPropertyDeclaration).map(({ initializer }) => initializer)]) {
    if (part && !ts.isFunctionLike(part)) walk(part, (node) => (callsItself ||= ts.isCallExpression(node) && Boolean(memberOfThis(node.expression))));
  }
  return callsItself || declaration.heritageClauses?.some(({ token }) => token === ts.SyntaxKind.ExtendsKeyword) ? undefined : state;
}

/**
 * @param {TS.TypeChecker} checker
 * @param {TS.SourceFile} source
 * @param {Root} root a class
 * @param {TypeTable} [table] without one, the types are not read
 */
export function describeClass(checker, source, root, table) {
  const declaration = root.symbol.valueDeclaration;
  const line = declaration?.getSourceFile() === source ? lineOf(declaration) : 0;
  if (!table) return { line, export: root.export, bound: root.bound };
  const members = checker.getDeclaredTypeOfSymbol(root.symbol).getProperties();
  /** @type {(declared: TS.Declaration | undefined) => boolean} */
  const isPublic = (declared) => !declared || !(ts.getCombinedModifierFlags(declared) & ts.ModifierFlags.NonPublicAccessibilityModifier);
  const isFunction = (/** @type {TS.Symbol} */ member) => checker.getTypeOfSymbol(member).getCallSignatures().length > 0;
  const readable = members.filter((member) => !isFunction(member) && isPublic(member.valueDeclaration) && /^[^#]/.test(member.name) && !member.name.startsWith("__@"));
  const constructors = checker.getTypeOfSymbol(root.symbol).getConstructSignatures();
  const hasUnnamedState = constructors.some((signature) => signature.declaration && usesOfThis(signature.declaration).escapes);
  return {
    line,
    export: root.export,
    bound: root.bound,
    constructors: constructors
      .filter((signature) => isPublic(signature.declaration))
      .map((signature) => describeSignature(checker, signature, table, false)),
    properties: readable.map((member) => ({ name: member.name, type: table.add(checker.getTypeOfSymbol(member)) })),
    fieldsUsed: Object.fromEntries(members.filter(isFunction).map((method) => [method.name, fieldsUsed(members, method, hasUnnamedState)])),
    initial: declaration && ts.isClassLike(declaration) && !declaration.getSourceFile().isDeclarationFile ? initialState(checker, declaration) : undefined,
  };
}
