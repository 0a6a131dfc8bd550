// Describes one source. codegen/source/typescript/file.go documents the answer.

import { ambientGlobals } from "./ambient.mjs";
import { describeClass } from "./classes.mjs";
import { describeFunction, functionsOf, isAmbient, pastImports, rootsOf } from "./functions.mjs";
import { markedFunctions } from "./marked.mjs";
import { dependenciesOf } from "./dependencies.mjs";
import { isInstalled, lineOf, load, walk } from "./program.mjs";
import { TypeTable } from "./types.mjs";
import { ts } from "./typescript.mjs";

/** @import TS from "typescript" */
/** @import { Root } from "./functions.mjs" */

/** No annotation has a space in its first word. */
const MISSPACED = "misplaced space";

/** The other first words of lsc's annotations, by which a slip of the pen is told from `verify`. */
const KEYWORDS = /^(ts-.*|assert|assume|autohavoc|backend|contract|declare-type|decreases|done_with|extern|ghost|havoc|impure|invariant|lean-module|option|pure|safe-slice|skip|type)$/;

/**
 * @param {TS.SourceFile} source
 * @returns {Record<string, number[]>} the lines of the `//@` comments, by their first word. Those that
 *   lsc ignores for a misplaced space are under MISSPACED.
 */
function annotationsOf(source) {
  /** @type {Map<number, string>} */
  const keywords = new Map();
  /** @type {(node: TS.Node) => void} */
  const visit = (node) => {
    if (ts.isJsxText(node) || ts.isJSDoc(node)) return;
    const children = node.getChildren();
    const comments = children.length > 0 ? [] : [ts.getLeadingCommentRanges, ts.getTrailingCommentRanges].flatMap((find) => find(source.text, node.pos) ?? []);
    for (const { pos, end } of comments) {
      const comment = source.text.slice(pos, end);
      const keyword = /^\/\/(@(verify|requires|ensures)\b| +@ *verify\b| +@ +(requires|ensures)\b)/.test(comment) ? MISSPACED : /^\/\/@ \s*(\S+)/.exec(comment)?.[1];
      if (keyword) keywords.set(lineOf(source, pos), keyword);
    }
    children.forEach(visit);
  };
  visit(source);
  /** @type {Record<string, number[]>} */
  const lines = Object.create(null);
  for (const [line, keyword] of [...keywords].sort(([a], [b]) => a - b)) (lines[keyword] ??= []).push(line);
  return lines;
}

/**
 * @param {TS.SourceFile} source
 * @returns {number[]} the lines with a number that JavaScript prints with an exponent
 */
function exponentLines(source) {
  /** @type {number[]} */
  const lines = [];
  walk(source, (node) => {
    if (ts.isNumericLiteral(node) && String(Number(node.text)).includes("e")) lines.push(lineOf(node));
  });
  return lines;
}

/**
 * @param {TS.TypeChecker} checker
 * @param {TS.SourceFile} source
 * @param {Root[]} roots
 * @returns {Record<string, { path: string, name: string }>} where each imported value is declared
 */
function originsOf(checker, source, roots) {
  /** @type {(name: string, symbol: TS.Symbol) => [string, { path: string, name: string }][]} */
  const origin = (name, symbol) => {
    const declaration = symbol.valueDeclaration;
    if (!declaration || declaration.getSourceFile() === source) return [];
    return [[name, { path: declaration.getSourceFile().fileName, name: ts.getNameOfDeclaration(declaration)?.getText() ?? symbol.name }]];
  };
  return Object.fromEntries(roots.flatMap(({ name, symbol }) => {
    if (!(symbol.flags & ts.SymbolFlags.ValueModule)) return origin(name, symbol);
    return checker.getExportsOfModule(symbol).flatMap((member) => origin(`${name}.${member.name}`, pastImports(checker, member)));
  }));
}

/**
 * Finds the uses of ambient const enums, which exist nowhere at run time: tsc writes their values in.
 * @param {TS.TypeChecker} checker
 * @param {TS.SourceFile} file
 * @returns {{ path: string, start: number, end: number, text: string }[]} with offsets in UTF-8
 */
function inlinedConstants(checker, file) {
  /** @type {ReturnType<typeof inlinedConstants>} */
  const edits = [];
  /** @type {(position: number) => number} */
  const offset = (position) => Buffer.byteLength(file.text.slice(0, position));
  walk(file, (node) => {
    if (!ts.isPropertyAccessExpression(node) && !ts.isElementAccessExpression(node)) return;
    const value = checker.getConstantValue(node); // only for a const enum
    const declaration = value !== undefined && checker.getTypeAtLocation(node.expression).symbol?.valueDeclaration;
    if (!declaration || !isAmbient(declaration)) return;
    const newlines = node.getText().replace(/[^\n]/g, "");
    const text = `${typeof value === "string" ? JSON.stringify(value) : value}${newlines}`;
    // Parentheses keep a sign or a following dot right, but at the start of a line they could make a call.
    const needsParentheses = typeof value === "number" && (value < 0 || ts.isPropertyAccessExpression(node.parent));
    edits.push({ path: file.fileName, start: offset(node.getStart()), end: offset(node.end), text: needsParentheses ? `(${text})` : text });
  });
  return edits;
}

/**
 * @typedef {object} Request
 * @property {string} source
 * @property {string[]} [functions] those whose types are wanted
 * @property {string[]} [types] the names of further types
 * @property {string[]} [sought] dotted names of functions, which are found in any object
 */

/** @param {Request} request */
export default function describe(request) {
  const answer = describeLoaded(load(request.source), request);
  if (!answer.types?.some(({ kind }) => kind === "named")) return answer;
  // What is missing may be the platform's, as the result of TextEncoder is. Its globals stay ambient.
  return { ...describeLoaded(load(request.source, true), request), compilation: answer.compilation };
}

/**
 * @param {import("./program.mjs").Loaded} loaded
 * @param {Request} request
 */
function describeLoaded(loaded, request) {
  const { program, source, files, configs, packages } = loaded;
  const own = files.filter((file) => !isInstalled(file.fileName, request.source));
  const read = [...files.map((file) => file.fileName), ...configs];
  const inputs = read.filter((path) => !isInstalled(path, request.source));
  const isArchived = (/** @type {string} */ path) => /\.zip\/|\/__virtual__\//.test(path); // by Yarn, and so hidden from lsc
  const supporting = [...read.filter((path) => !inputs.includes(path)), ...packages].filter((path) => !isArchived(path));
  const [problem] = program.getSyntacticDiagnostics(source);
  if (problem) {
    return { inputs, problem: { line: lineOf(source, problem.start), message: ts.flattenDiagnosticMessageText(problem.messageText, " ") } };
  }

  const checker = program.getTypeChecker();
  const table = new TypeTable(program);
  const roots = rootsOf(checker, source);
  const reachable = roots.flatMap((root) => functionsOf(program, root, request.sought ?? []));
  const functions = reachable.map((found) =>
    [found.name, describeFunction(checker, source, found, request.functions?.includes(found.name) ? table : undefined)]);
  const named = (request.types ?? []).flatMap((name) => {
    const symbol = checker.resolveName(name, source, ts.SymbolFlags.Type, false);
    const isOwn = symbol?.declarations?.some((declaration) => own.includes(declaration.getSourceFile()));
    return symbol && isOwn ? [[name, table.add(checker.getDeclaredTypeOfSymbol(pastImports(checker, symbol)))]] : [];
  });
  const classes = roots.filter(({ symbol }) => symbol.flags & ts.SymbolFlags.Class).map((root) =>
    [root.name, describeClass(checker, source, root, request.types?.includes(root.name) ? table : undefined)]);
  const wanted = [
    ...reachable.filter(({ name }) => request.functions?.includes(name)).map(({ symbol }) => symbol),
    ...named.flatMap(([name]) => checker.resolveName(String(name), source, ts.SymbolFlags.Type, false) ?? []),
  ];
  const annotations = annotationsOf(source);
  const hasAmbientEnum = files.some((file) => /\bconst\s+enum\b/.test(file.text));
  return {
    inputs,
    supporting,
    dependencies: dependenciesOf(loaded, wanted),
    compilation: { ...loaded.compilation, ambient: ambientGlobals(program, own) },
    text: source.text,
    values: Object.fromEntries(roots.filter(({ bound }) => bound).map(({ name }) => [name, true])),
    hasDefault: roots.some((root) => root.export === "default"),
    functions: Object.fromEntries(functions),
    classes: Object.fromEntries(classes),
    named: Object.fromEntries(named),
    types: table.entries,
    annotations,
    marked: markedFunctions(source, annotations.verify ?? []),
    specified: markedFunctions(source, Object.entries(annotations).flatMap(([word, lines]) => (KEYWORDS.test(word) ? [] : lines)).sort((a, b) => a - b)),
    misspaced: markedFunctions(source, annotations[MISSPACED] ?? []),
    exponentLines: exponentLines(source),
    origins: originsOf(checker, source, roots),
    inlined: hasAmbientEnum ? own.filter((file) => !file.isDeclarationFile).flatMap((file) => inlinedConstants(checker, file)) : [],
  };
}
