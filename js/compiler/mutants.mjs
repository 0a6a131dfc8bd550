// Lists the faults that can be planted in some functions of a source, and the edits that put all of
// them into it at once. Each then stands behind a test of a global, so that one bundle serves all:
// `a + b` becomes `(__xcheckMutant.isOn(7) ? a - b : a + b)`. js/worker/mutants.mjs provides it.

import { load } from "./program.mjs";
import { ts } from "./typescript.mjs";

/** @import TS from "typescript" */

/** @typedef {[operator: string, replacement: string]} Change */

/** @type {Record<string, [string, string[]]>} */
const OPERATORS = {
  "+": ["arithmetic", ["-"]], "-": ["arithmetic", ["+"]], "*": ["arithmetic", ["+"]], "/": ["arithmetic", ["*"]], "%": ["arithmetic", ["*"]],
  "<": ["comparison", ["<=", ">="]], "<=": ["comparison", ["<", ">"]], ">": ["comparison", [">=", "<="]], ">=": ["comparison", [">", "<"]],
  "===": ["comparison", ["!=="]], "!==": ["comparison", ["==="]], "==": ["comparison", ["!="]], "!=": ["comparison", ["=="]],
  "&&": ["logic", ["||"]], "||": ["logic", ["&&"]], "??": ["logic", ["&&"]],
  "&": ["bitwise", ["|"]], "|": ["bitwise", ["&"]], "^": ["bitwise", ["|"]], "<<": ["bitwise", [">>"]], ">>": ["bitwise", ["<<"]],
  "+=": ["assignment", ["-="]], "-=": ["assignment", ["+="]], "*=": ["assignment", ["+="]],
};

const METHODS = new Map([["min", "max"], ["floor", "ceil"], ["every", "some"], ["startsWith", "endsWith"], ["toLowerCase", "toUpperCase"]]
  .flatMap(([a, b]) => /** @type {[string, string][]} */ ([[a, b], [b, a]])));

/** How many other variables are tried in place of what a function returns. */
const OTHER_VARIABLES = 2;

/**
 * @param {TS.Node} node
 * @param {TS.Node} part
 * @param {string} text
 * @returns {string} the text of the node, with another for one of its parts
 */
function replacing(node, part, text) {
  const whole = node.getText();
  return whole.slice(0, part.getStart() - node.getStart()) + text + whole.slice(part.end - node.getStart());
}

/** @type {(node: TS.Node) => boolean} */
function isCondition(node) {
  const { parent } = node;
  return (ts.isIfStatement(parent) && parent.expression === node) || (ts.isConditionalExpression(parent) && parent.condition === node);
}

/**
 * @param {TS.TypeChecker} checker
 * @param {TS.ReturnStatement} statement
 * @returns {string[]} the variables that it could return instead, the latest declared first
 */
function otherVariables(checker, statement) {
  const returned = /** @type {TS.Expression} */ (statement.expression);
  const type = checker.getBaseTypeOfLiteralType(checker.getTypeAtLocation(returned));
  const owner = ts.findAncestor(statement, ts.isFunctionLike);
  return checker.getSymbolsInScope(statement, ts.SymbolFlags.Variable)
    .flatMap((symbol) => {
      const declaration = symbol.valueDeclaration;
      const isLocal = declaration && ts.findAncestor(declaration.parent, ts.isFunctionLike) === owner && declaration.end < statement.pos + 1;
      const isAlike = isLocal && checker.getBaseTypeOfLiteralType(checker.getTypeOfSymbol(symbol)) === type;
      return isAlike && symbol.name !== returned.getText() ? [{ name: symbol.name, position: declaration.pos }] : [];
    })
    .sort((a, b) => b.position - a.position).slice(0, OTHER_VARIABLES).map(({ name }) => name);
}

/**
 * @param {TS.TypeChecker} checker
 * @param {TS.Node} node
 * @returns {Change[]}
 */
function changesOf(checker, node) {
  const { parent } = node;
  /** @type {Change[]} */
  const changes = [];
  const isName = "name" in parent && parent.name === node;
  if (ts.isBinaryExpression(node)) {
    const [kind, others] = OPERATORS[node.operatorToken.getText()] ?? ["", []];
    const joinsText = checker.getTypeAtLocation(node).flags & ts.TypeFlags.StringLike && kind !== "logic";
    // Parentheses keep the operands as they are grouped, whatever the precedence of the new operator.
    const operand = (/** @type {TS.Node} */ side) => (kind !== "assignment" && ts.isBinaryExpression(side) ? `(${side.getText()})` : side.getText());
    for (const other of joinsText ? [] : others) changes.push([kind, `${operand(node.left)} ${other} ${operand(node.right)}`]);
  } else if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) {
    const sign = ts.tokenToString(node.operator) ?? "";
    if (sign === "!" || sign === "-") changes.push(["negation", node.operand.getText()]);
    if (sign === "++" || sign === "--") changes.push(["assignment", node.getText().replace(sign, sign === "++" ? "--" : "++")]);
  } else if (ts.isCallExpression(node) && ts.isPropertyAccessExpression(node.expression)) {
    const other = METHODS.get(node.expression.name.text);
    if (other) changes.push(["method", replacing(node, node.expression.name, other)]);
  } else if (ts.isNumericLiteral(node) && !isName) {
    changes.push(["constant", String(Number(node.text) + 1)]);
  } else if (ts.isBigIntLiteral(node)) {
    changes.push(["constant", `${BigInt(node.text.slice(0, -1)) + 1n}n`]);
  } else if (ts.isStringLiteral(node) && !isName && !ts.isJsxAttribute(parent) && !ts.isExpressionStatement(parent)) {
    changes.push(["constant", node.text === "" ? '"?"' : '""']);
  } else if (node.kind === ts.SyntaxKind.TrueKeyword || node.kind === ts.SyntaxKind.FalseKeyword) {
    changes.push(["constant", String(node.kind === ts.SyntaxKind.FalseKeyword)]);
  }
  if (isCondition(node)) changes.push(["condition", "true"], ["condition", "false"]);
  if (ts.isReturnStatement(parent)) changes.push(...otherVariables(checker, parent).map((name) => /** @type {Change} */ (["variable", name])));
  if (ts.isExpressionStatement(parent) && (ts.isCallExpression(node) || ts.isBinaryExpression(node))) changes.push(["statement", "undefined"]);
  return changes;
}

/**
 * @param {object} request
 * @param {string} request.source
 * @param {[first: number, last: number][]} request.lines of the functions
 * @returns {{ text: string, mutants: object[], edits: object[] }} the mutants count from 1, and offsets are in UTF-8
 */
export default function plant({ source: path, lines }) {
  const { program, source } = load(path);
  const checker = program.getTypeChecker();
  /** @type {object[]} */
  const mutants = [];
  /** @type {object[]} */
  const edits = [];
  /** @type {(position: number) => { line: number, column: number }} */
  const placeOf = (position) => {
    const { line, character } = source.getLineAndCharacterOfPosition(position);
    return { line: line + 1, column: character + 1 };
  };
  /** @type {(position: number, text: string) => void} */
  const insert = (position, text) => {
    const offset = Buffer.byteLength(source.text.slice(0, position));
    edits.push({ start: offset, end: offset, text });
  };

  /** @type {(node: TS.Node, inFunction: boolean) => void} */
  const visit = (node, inFunction) => {
    if (ts.isTypeNode(node) || ts.isThrowStatement(node) || ts.isEnumDeclaration(node) || ts.isDecorator(node)) return;
    const start = placeOf(node.getStart());
    const isWanted = inFunction && lines.some(([first, last]) => first <= start.line && start.line <= last);
    const changes = isWanted ? changesOf(checker, node) : [];
    const alternatives = changes.map(([operator, replacement]) => {
      const id = mutants.push({ operator, original: node.getText(), replacement, start, end: placeOf(node.end) });
      return `__xcheckMutant.isOn(${id}) ? (${replacement}) : `;
    });
    // At the start of a statement, a parenthesis would continue a line that has no semicolon.
    const statement = ts.findAncestor(node, ts.isStatement);
    const opensStatement = statement?.getStart() === node.getStart() && "statements" in statement.parent;
    const separator = opensStatement && !separated.has(statement) ? ";" : "";
    if (changes.length > 0) {
      if (opensStatement) separated.add(statement);
      insert(node.getStart(), `${separator}(${alternatives.join("")}`);
    }
    ts.forEachChild(node, (child) => visit(child, inFunction || (ts.isFunctionLike(node) && "body" in node && node.body === child)));
    if (changes.length > 0) insert(node.end, ")");
  };
  /** @type {Set<TS.Node | undefined>} */
  const separated = new Set();
  ts.forEachChild(source, (statement) => visit(statement, false));
  return { text: source.text, mutants, edits };
}
