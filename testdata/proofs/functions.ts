// Functions for the tests of codegen/proof. Between them they use each kind of value and of loop that a proof
// understands, and each of lsc's helpers that it runs in the shape of a built-in. variants.txtar holds other
// JavaScript for some of them.

interface Item { name: string; weight: number; note?: string }
type Size = "small" | "large";
type Shape = { kind: "dot" } | { kind: "box"; width: number; size: Size };
type Tree = { kind: "leaf" } | { kind: "node"; left: Tree; value: number; right: Tree };

const LIMIT = 40;

export function same(n: number): number {
  return n;
}

export function clamp(n: number, most: number): number {
  //@ requires most >= 0
  return Math.min(Math.max(Math.abs(n), 1), most);
}

export function share(n: number, parts: number): number {
  //@ requires parts !== 0
  return n < LIMIT ? Math.floor(n / parts) : n % parts;
}

export function bigShare(n: bigint, parts: bigint): bigint {
  //@ requires parts !== 0n
  return n / parts + (n % parts) * 2n;
}

export function area(shape: Shape): number {
  switch (shape.kind) {
    case "dot": return 0;
    case "box": return shape.size === "large" ? shape.width * shape.width : shape.width;
  }
}

export function renamed(item: Item, name: string): Item {
  return name === "" ? item : { ...item, name };
}

export function noteOf(item: Item): string {
  return item.note ?? "none";
}

export function orZero(n: number | null): number {
  return n === null ? 0 : n;
}

export function holds(tree: Tree, value: number): boolean {
  if (tree.kind === "leaf") return false;
  return tree.value === value || holds(tree.left, value) || holds(tree.right, value);
}

export function isEven(n: number): boolean {
  //@ requires n >= 0
  //@ decreases n
  return n === 0 ? true : isOdd(n - 1);
}

export function isOdd(n: number): boolean {
  //@ requires n >= 0
  //@ decreases n
  return n === 0 ? false : isEven(n - 1);
}

export function total(xs: number[]): number {
  let sum = 0;
  for (const x of xs) {
    sum += x;
  }
  return sum;
}

export function positives(xs: number[]): number[] {
  const kept: number[] = [];
  let i = 0;
  while (i < xs.length) {
    //@ invariant 0 <= i && i <= xs.length
    if (xs[i] > 0) kept.push(xs[i]);
    i++;
  }
  return kept;
}

export function countPositives(xs: number[]): number {
  const kept = positives(xs);
  return kept.length;
}

export function guardedTotal(xs: number[], isWanted: boolean): boolean {
  return isWanted && total(xs) > 0;
}

export function hasPair(xs: number[]): boolean {
  let i = 0;
  while (i < xs.length) {
    let j = 0;
    while (j < i) {
      if (xs[i] === xs[j]) return true;
      j++;
    }
    i++;
  }
  return false;
}

export function rotated(xs: number[], at: number): number[] {
  //@ requires 0 <= at && at <= xs.length
  return [...xs.slice(at), ...xs.slice(0, at)];
}

export function heavyNames(items: Item[]): string[] {
  return items.filter((item) => item.weight > LIMIT).map((item) => item.name);
}

export function areLight(items: Item[]): boolean {
  return items.every((item) => item.weight < LIMIT) && !items.some((item) => item.name === "");
}

export function lastNegative(xs: number[]): number {
  return xs.reduce((found, x) => (x < 0 ? x : found), 0);
}

export function firstAbove(xs: number[], least: number): number | undefined {
  return xs.find((x) => x > least);
}

export function lastAbove(xs: number[], least: number): number | undefined {
  return xs.findLast((x) => x > least);
}

export function isOneAbove(xs: number[], least: number): boolean {
  return xs.findIndex((x) => x > least) === xs.findLastIndex((x) => x > least);
}

export function position(xs: number[], x: number): number {
  return xs.includes(0) ? 0 : xs.indexOf(x);
}

export function lowest(xs: number[], isNegated: boolean): number {
  //@ requires xs.length > 0
  return isNegated ? -Math.max(...xs) : Math.min(...xs);
}

export function present(xs: (number | undefined)[]): number[] {
  return xs.filter((x): x is number => x !== undefined);
}

export function flattened(rows: number[][]): number[] {
  return rows.flat();
}

export function listed(words: string[]): string {
  return words.join(", ");
}

export function label(name: string, n: number): string {
  return `${name.trim()}#${n}`;
}

export function isTagged(text: string): boolean {
  return text.startsWith("#") || text.includes("::");
}

export function isAdmin(path: string): boolean {
  return path.startsWith("/admin");
}

export function textLength(text: string): number {
  return text.length;
}

export function lowered(text: string): string {
  return text.toLowerCase();
}

export function stocked(stock: Map<string, number>, name: string): Map<string, number> {
  const next = new Map(stock);
  if (!next.has(name)) next.set(name, 1);
  return next;
}

export function priceOf(prices: Map<string, number>, name: string): number {
  return prices.get(name) ?? 0;
}

export function rateOf(rates: Record<string, number>, name: string): number {
  return name in rates ? rates[name] : 0;
}

export function distinct(xs: number[]): number {
  return new Set(xs).size;
}

export function hasNegative(xs: Set<number>): boolean {
  for (const x of xs) {
    if (x < 0) return true;
  }
  return false;
}
