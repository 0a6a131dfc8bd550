// Finds every function that a caller can reach from the top level of a source, and its signature.
// codegen/source/typescript/function.go documents the result.

import { lineOf, walk } from "./program.mjs";
import { isThenable, isUnresolved } from "./types.mjs";
import { ts } from "./typescript.mjs";

/** @import TS from "typescript" */
/** @import { TypeTable } from "./types.mjs" */

/**
 * @typedef {object} Root a name of the source's top level, or an export that has none
 * @property {string} name
 * @property {TS.Symbol} symbol past any import
 * @property {boolean} bound whether the name has a value in the source at run time
 * @property {string} [export]
 *
 * @typedef {object} Found
 * @property {string} name dotted for a member
 * @property {Root} root
 * @property {TS.Symbol} symbol
 * @property {TS.Type} [receiver] the class of an instance method
 */

/** How deep namespaces and objects are searched for functions. */
const MAX_MEMBER_DEPTH = 3;

/** @type {(checker: TS.TypeChecker, symbol: TS.Symbol) => TS.Symbol} */
export const pastImports = (checker, symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);

/** @type {(declaration: TS.Declaration) => boolean} */
export const isAmbient = (declaration) =>
  declaration.getSourceFile().isDeclarationFile ||
  Boolean(ts.findAncestor(declaration, (node) => ts.canHaveModifiers(node) && Boolean(ts.getModifiers(node)?.some(({ kind }) => kind === ts.SyntaxKind.DeclareKeyword))));

/**
 * @param {TS.TypeChecker} checker
 * @param {TS.SourceFile} source
 * @returns {Map<string, TS.Symbol>} the values that the source exports, by name
 */
export function exportsOf(checker, source) {
  // The checker gives the symbol only of an ES module; the binder gives CommonJS one too.
  const module = /** @type {{ symbol?: TS.Symbol }} */ (source).symbol;
  const assigned = module?.exports?.get(ts.InternalSymbolName.ExportEquals);
  const whole = assigned && checker.getTypeOfSymbol(pastImports(checker, assigned));
  const symbols = whole ? whole.getProperties() : module ? checker.getExportsOfModule(module) : [];
  const exported = new Map(symbols.map((symbol) => {
    const { valueDeclaration } = symbol;
    const shorthand = valueDeclaration && ts.isShorthandPropertyAssignment(valueDeclaration) && checker.getShorthandAssignmentValueSymbol(valueDeclaration);
    return [symbol.name, pastImports(checker, shorthand || symbol)];
  }));
  if (assigned && whole?.getCallSignatures().length) exported.set("default", pastImports(checker, assigned));
  return new Map([...exported].filter(([, symbol]) => symbol.flags & ts.SymbolFlags.Value));
}

/**
 * @param {TS.Node} node a statement of the top level, or a part of one
 * @returns {TS.Identifier[]} the names that it binds at run time
 */
function boundNames(node) {
  if (ts.isIdentifier(node)) return [node];
  if (ts.isVariableStatement(node)) return node.declarationList.declarations.filter((variable) => !isAmbient(variable)).flatMap(boundNames);
  if (ts.isObjectBindingPattern(node) || ts.isArrayBindingPattern(node) || ts.isNamedImports(node)) return node.elements.flatMap(boundNames);
  if (ts.isImportDeclaration(node)) {
    const clause = node.importClause;
    return clause && !clause.isTypeOnly ? [clause.name, clause.namedBindings].flatMap((part) => (part ? boundNames(part) : [])) : [];
  }
  if (ts.isImportSpecifier(node) || ts.isImportEqualsDeclaration(node)) return node.isTypeOnly ? [] : [node.name];
  if (ts.isVariableDeclaration(node) || ts.isBindingElement(node) || ts.isNamespaceImport(node)) return boundNames(node.name);
  const declares = ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node) || ts.isEnumDeclaration(node) || ts.isModuleDeclaration(node);
  return declares && node.name && !isAmbient(node) ? boundNames(node.name) : [];
}

/**
 * @param {TS.TypeChecker} checker
 * @param {TS.SourceFile} source
 * @returns {Root[]}
 */
export function rootsOf(checker, source) {
  const exported = exportsOf(checker, source);
  /** @type {Map<string, Root>} */
  const roots = new Map();
  for (const identifier of source.statements.flatMap(boundNames)) {
    const local = checker.getSymbolAtLocation(identifier);
    if (!local) continue;
    const symbol = pastImports(checker, checker.getExportSymbolOfSymbol(local));
    // All that the checker cannot resolve shares one symbol.
    const names = [...exported.keys()].filter((name) => exported.get(name) === symbol && (!checker.isUnknownSymbol(symbol) || name === identifier.text));
    const name = identifier.text;
    const isOnlyType = !(symbol.flags & ts.SymbolFlags.Value) && !checker.isUnknownSymbol(symbol);
    if (!isOnlyType) roots.set(name, { name, symbol, bound: true, export: names.includes(name) ? name : names[0] });
  }
  for (const [name, symbol] of exported) {
    // An export wins over a private name that is spelled the same, since it is what callers get.
    const taken = [...roots.values()].some((root) => root.export === name);
    if (!taken) roots.set(name, { name, symbol, bound: false, export: name });
  }
  return [...roots.values()];
}

/**
 * @param {TS.Program} program
 * @param {Root} root
 * @param {string[]} sought dotted names, as the source or an importer spells them, that are followed in any object
 * @returns {Found[]} the root if it is a function, and the functions among its members
 */
export function functionsOf(program, root, sought) {
  const checker = program.getTypeChecker();
  /** @type {(symbol: TS.Symbol) => boolean} */
  const isOwn = ({ declarations = [] }) => declarations.some((declaration) => !program.isSourceFileDefaultLibrary(declaration.getSourceFile()));
  /** @type {(type: TS.Type) => TS.Symbol[]} */
  const membersOf = (type) => type.getProperties().filter((member) => isOwn(member) && /^[^#.]+$/.test(member.name) && !member.name.startsWith("__@"));
  /** @type {(symbol: TS.Symbol) => boolean} */
  const isFunction = (symbol) => checker.getTypeOfSymbol(symbol).getCallSignatures().length > 0;

  /** @type {(type: TS.Type) => boolean} */
  const isTableOfFunctions = (type) => !type.isUnion() && !(type.symbol?.flags & ts.SymbolFlags.Class) && type.getProperties().every(isFunction);
  const paths = sought.map((name) => name.split(".")).filter(([first]) => first === root.name || first === root.export)
    .map(([, ...members]) => [root.name, ...members].join("."));
  /** @type {(name: string) => boolean} */
  const isSought = (name) => paths.some((path) => `${path}.`.startsWith(`${name}.`));

  /** @type {(name: string, symbol: TS.Symbol, depth: number) => Found[]} */
  const search = (name, symbol, depth) => {
    const type = checker.getTypeOfSymbol(symbol);
    if (type.flags & ts.TypeFlags.Any) {
      const isExport = isUnresolved(type) && name === root.name && root.export !== undefined;
      return [...new Set([...paths.filter((path) => `${path}.`.startsWith(`${name}.`)), ...(isExport ? [name] : [])])].map((path) => ({ name: path, root, symbol }));
    }
    const isClass = Boolean(symbol.flags & ts.SymbolFlags.Class);
    const holdsFunctions = (type.symbol?.flags ?? 0) & (ts.SymbolFlags.ValueModule | ts.SymbolFlags.ObjectLiteral) || isClass ||
      (root.export !== undefined && type.flags & ts.TypeFlags.StructuredType && isTableOfFunctions(type));
    // What the source merely imports is searched no further, since a package may be of any size.
    const isTheSources = root.export !== undefined || !(root.symbol.flags & ts.SymbolFlags.ValueModule) || !root.symbol.declarations?.some(ts.isSourceFile);
    const isSearched = !isFunction(symbol) && holdsFunctions && isTheSources && depth < MAX_MEMBER_DEPTH;
    const members = new Set([...(isSearched ? membersOf(type) : []), ...(isSought(name) ? type.getProperties() : []).filter((member) => isSought(`${name}.${member.name}`))]);
    const found = [...members].flatMap((member) => search(`${name}.${member.name}`, pastImports(checker, member), depth + 1));
    if (isFunction(symbol)) return [{ name, root, symbol }, ...found];
    if (!isClass || !isSearched) return found;
    const receiver = checker.getDeclaredTypeOfSymbol(symbol);
    return [...found, ...membersOf(receiver).filter(isFunction).map((member) => ({ name: `${name}.${member.name}`, root, symbol: member, receiver }))];
  };
  return search(root.name, root.symbol, 0);
}

/**
 * @param {TS.ParameterDeclaration | undefined} parameter
 * @returns {Record<string, string> | undefined} the property that each name of an object pattern reads
 */
function keysOf(parameter) {
  if (!parameter || !ts.isObjectBindingPattern(parameter.name)) return undefined;
  return Object.fromEntries(parameter.name.elements.flatMap(({ name, propertyName = name, dotDotDotToken }) => {
    const isPlain = ts.isIdentifier(name) && !dotDotDotToken && (ts.isIdentifier(propertyName) || ts.isStringLiteral(propertyName));
    return isPlain ? [[name.text, propertyName.text]] : [];
  }));
}

/**
 * @param {TS.ParameterDeclaration | undefined} parameter
 * @returns {Record<string, string | undefined> | undefined} the default value of each name of an object pattern
 */
function defaultsOf(parameter) {
  if (!parameter || !ts.isObjectBindingPattern(parameter.name)) return undefined;
  return Object.fromEntries(parameter.name.elements.map(({ name, initializer }) => [name.getText(), initializer?.getText()]));
}

/**
 * @param {TS.TypeChecker} checker
 * @param {TS.ParameterDeclaration} rest
 * @returns {boolean} whether each use hands it on as the arguments of a function that does not gather them into a list
 */
function isForwarded(checker, rest) {
  const symbol = checker.getSymbolAtLocation(rest.name);
  let forwarded = true;
  walk(rest.parent, (node) => {
    if (node === rest.name || !ts.isIdentifier(node) || checker.getSymbolAtLocation(node) !== symbol) return;
    const { parent } = node;
    if (ts.isCallExpression(parent)) {
      forwarded &&= ts.isPropertyAccessExpression(parent.expression) && parent.expression.name.text === "apply";
    } else if (ts.isSpreadElement(parent) && ts.isCallOrNewExpression(parent.parent)) {
      const gathering = checker.getResolvedSignature(parent.parent)?.declaration?.parameters.at(-1);
      forwarded &&= !(gathering && ts.isParameter(gathering) && gathering.dotDotDotToken);
    } else {
      forwarded = false;
    }
  });
  return forwarded;
}

/**
 * @param {TS.TypeChecker} checker
 * @param {TS.Signature} signature
 * @param {TypeTable} [table] without one, the types are not read
 */
export function describeSignature(checker, signature, table, withResult = true) {
  const params = signature.parameters.map((symbol) => {
    const declaration = symbol.valueDeclaration && ts.isParameter(symbol.valueDeclaration) ? symbol.valueDeclaration : undefined;
    const isArguments = !symbol.valueDeclaration && symbol.name === "args"; // the checker's name for JavaScript's `arguments`
    return {
      name: declaration && !ts.isIdentifier(declaration.name) ? "" : symbol.name,
      rest: isArguments || Boolean(declaration?.dotDotDotToken),
      forwarded: isArguments || Boolean(table && declaration?.dotDotDotToken && isForwarded(checker, declaration)),
      optional: Boolean(declaration && checker.isOptionalParameter(declaration)),
      default: declaration?.initializer?.getText(),
      keys: keysOf(declaration),
      defaults: defaultsOf(declaration),
      type: table?.add(checker.getTypeOfSymbol(symbol)),
    };
  });
  if (!table || !withResult) return { params };
  const returned = signature.getReturnType();
  const awaited = (isThenable(returned) && checker.getAwaitedType(returned)) || returned;
  const { declaration } = signature;
  const inferred = !declaration || !(declaration.type ?? ts.getJSDocReturnType(declaration));
  // `T | Promise<T>` says nothing of which a caller gets.
  const isEither = returned.isUnion() && awaited !== returned;
  return { params, result: table.add(awaited), async: awaited !== returned, maybeAsync: isEither, inferred };
}

/**
 * @param {TS.TypeChecker} checker
 * @param {TS.SourceFile} source
 * @param {Found} found
 * @param {TypeTable} [table] without one, the types are not read
 */
export function describeFunction(checker, source, { root, symbol, receiver }, table) {
  const type = checker.getTypeOfSymbol(symbol);
  if (type.flags & ts.TypeFlags.Any) return { export: root.export, bound: root.bound, unresolved: isUnresolved(type) };
  const declarations = symbol.declarations ?? [];
  const implementation = declarations.filter(ts.isFunctionLike).find((declaration) => "body" in declaration && declaration.body);
  const place = implementation ?? declarations[0];
  const signatures = type.getCallSignatures();
  const own = (implementation && !ts.isAccessor(implementation) && checker.getSignatureFromDeclaration(implementation)) || signatures[0];
  const isOverloaded = signatures.length > 1 || signatures[0].declaration !== own.declaration;
  const isHere = place?.getSourceFile() === source;
  return {
    ...describeSignature(checker, own, table),
    overloads: isOverloaded ? signatures.map((signature) => describeSignature(checker, signature, table)) : undefined,
    line: isHere ? lineOf(place) : 0,
    endLine: isHere ? lineOf(place, place.end) : 0,
    export: root.export,
    bound: root.bound,
    method: Boolean(receiver),
    ownProperty: Boolean(receiver && symbol.flags & ts.SymbolFlags.Property),
    private: Boolean(place && ts.getCombinedModifierFlags(place) & ts.ModifierFlags.NonPublicAccessibilityModifier),
    receiver: receiver && table?.add(receiver),
  };
}
