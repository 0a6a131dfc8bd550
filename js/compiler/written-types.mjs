// Parses the texts of types that lsc reports. They may name types that only an annotation such as
// `//@ declare-type` declares, so names are left as they are written.

import { ts } from "./typescript.mjs";
import { CONTAINERS, TYPED_ARRAY } from "./types.mjs";

/** @import TS from "typescript" */
/** @import { Entry } from "./types.mjs" */

const KEYWORDS = new Map([
  ["boolean", "boolean"], ["number", "number"], ["bigint", "bigint"], ["string", "string"],
  ["null", "null"], ["undefined", "undefined"], ["void", "undefined"],
]);

/** These change nothing in how a value is written. */
const WRAPPERS = ["Promise", "Readonly", "Partial", "Required"];

/**
 * @param {TS.TypeNode} node
 * @param {(part: TS.TypeNode | undefined) => number | undefined} refer
 * @returns {Entry}
 */
function describe(node, refer) {
  /** @type {(parts: readonly (TS.TypeNode | undefined)[]) => number[]} */
  const all = (parts) => parts.flatMap((part) => refer(part) ?? []);
  const keyword = KEYWORDS.get(node.getText());
  if (keyword) return { kind: keyword };
  const isReadonly = ts.isTypeOperatorNode(node) && node.operator === ts.SyntaxKind.ReadonlyKeyword;
  if (isReadonly || ts.isParenthesizedTypeNode(node) || ts.isNamedTupleMember(node)) return describe(node.type, refer);
  if (ts.isLiteralTypeNode(node) && ts.isStringLiteral(node.literal)) return { kind: "literal", value: node.literal.text };
  if (ts.isArrayTypeNode(node)) return { kind: "array", elem: refer(node.elementType) };
  if (ts.isTupleTypeNode(node)) return { kind: "tuple", items: all(node.elements) };
  if (ts.isUnionTypeNode(node)) return { kind: "union", items: all(node.types) };
  if (ts.isFunctionTypeNode(node)) return { kind: "function", items: all(node.parameters.map(({ type }) => type)), elem: refer(node.type) };
  if (ts.isTypeLiteralNode(node)) {
    const index = node.members.find(ts.isIndexSignatureDeclaration);
    const properties = node.members.filter(ts.isPropertySignature).flatMap(({ name, questionToken, type }) =>
      all([type]).map((position) => ({ name: name.getText(), optional: Boolean(questionToken), type: position })));
    return { kind: "object", properties, key: refer(index?.parameters[0]?.type), elem: refer(index?.type) };
  }
  if (!ts.isTypeReferenceNode(node)) return { kind: "unknown" };
  const name = node.typeName.getText();
  const [first, second] = node.typeArguments ?? [];
  const container = CONTAINERS.get(name);
  if (first && WRAPPERS.includes(name)) return describe(first, refer);
  if (name === "Record" || container === "map") return { kind: container ?? "object", key: refer(first), elem: refer(second) };
  if (container) return { kind: container, elem: refer(first) };
  return { kind: TYPED_ARRAY.test(name) ? "array" : "named", name };
}

/**
 * @param {string[]} texts
 * @returns {{ types: Entry[], positions: number[] }} a table, and the position of each text's type
 */
export default function parseTypes(texts) {
  /** @type {Entry[]} */
  const types = [];
  /** @type {(node: TS.TypeNode | undefined) => number | undefined} */
  const refer = (node) => node && types.push({ text: node.getText(), ...describe(node, refer) }) - 1;
  const positions = texts.map((text) => {
    const [alias] = ts.createSourceFile("type.ts", `type T = ${text}`, ts.ScriptTarget.ESNext, true).statements;
    return /** @type {number} */ (refer(/** @type {TS.TypeAliasDeclaration} */ (alias).type));
  });
  return { types, positions };
}
