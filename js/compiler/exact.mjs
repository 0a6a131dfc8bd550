// Makes the arithmetic of a guard exact, as the model's is. In doubles, the sum of 2, 2^53 - 1 and
// -(2^53 - 1) is 1, and a caller could pass a clause that is false. So `a + b` becomes `$guard.plus(a, b)`.

import { applyEdits } from "./edits.mjs";
import { ts } from "./typescript.mjs";

/** @import TS from "typescript" */
/** @import { Edit } from "./edits.mjs" */

/** @type {Record<string, string | undefined>} */
const OPERATIONS = { "+": "plus", "-": "minus", "*": "times" };

/**
 * A step of one from a safe integer is exact as it stands, and reads better so.
 * @param {TS.BinaryExpression} node
 */
const isStep = ({ left, right }) => right.getText() === "1" && (ts.isIdentifier(left) || ts.isPropertyAccessExpression(left));

/**
 * @param {TS.Node} node
 * @returns {string} its text, with calls in place of its arithmetic
 */
function rewritten(node) {
  if (ts.isEnumDeclaration(node)) return node.getText();
  if (ts.isBinaryExpression(node) && !isStep(node)) {
    const operator = node.operatorToken.getText();
    const assigns = operator.length === 2 && operator[1] === "=" && ts.isIdentifier(node.left);
    const operation = OPERATIONS[assigns ? operator[0] : operator];
    if (operation) return `${assigns ? `${node.left.getText()} = ` : ""}$guard.${operation}(${rewritten(node.left)}, ${rewritten(node.right)})`;
  }
  const start = ts.isSourceFile(node) ? 0 : node.getStart();
  /** @type {Edit[]} */
  const edits = [];
  node.forEachChild((child) => void edits.push({ start: child.getStart() - start, end: child.end - start, text: rewritten(child) }));
  return applyEdits(node.getSourceFile().text.slice(start, node.end), edits);
}

/**
 * @param {string} text of a guarded module
 * @returns {string}
 */
export default function exact(text) {
  return rewritten(ts.createSourceFile("guard.ts", text, ts.ScriptTarget.Latest, true));
}
