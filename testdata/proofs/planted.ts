// Functions named unsafe* can compute an unsafe integer, and those named safe* cannot.

const HALF = 4503599627370496;
const TOO_MUCH = HALF * 4;

interface Line { price: number; count: number }

export function safeAtTheBound(a: number): number {
  //@ requires 0 <= a && a <= 9007199254740990
  return a + 1;
}

export function unsafeOnePastTheBound(a: number): number {
  //@ requires 0 <= a && a <= 9007199254740991
  return a + 1;
}

export function unsafeBelow(a: number): number {
  //@ requires a <= 0
  return a - 1;
}

export function safeIdentity(a: number): number {
  return a;
}

export function unsafeCancels(a: number): number {
  //@ requires a >= 0
  return safeIdentity(a + 1) - 1;
}

export function unsafeInCallee(a: number): boolean {
  return unsafeBelow(a > 0 ? 0 : a) < 0;
}

export function unsafeInLoop(xs: number[]): number {
  let sum = 0;
  for (const x of xs) {
    sum += x;
  }
  return sum;
}

export function unsafeInGuard(n: number): number {
  //@ requires n >= 0
  let i = n;
  while (i + 2 < n) {
    //@ invariant i == n
    i = n;
  }
  return i;
}

export function safeCount(xs: number[]): number {
  let count = 0;
  let i = 0;
  while (i < xs.length) {
    //@ invariant 0 <= count && count <= i
    if (xs[i] > 0) count = count + 1;
    i = i + 1;
  }
  return count;
}

export function safeWithoutInvariant(xs: number[]): number {
  let count = 0;
  for (const x of xs) {
    if (x > 0) count = count + 1;
  }
  return count;
}

export function unsafeWithoutArguments(): number {
  return TOO_MUCH;
}

export function safeInTheModel(a: number): number {
  let factor = 1;
  const scale = (x: number): number => x * factor;
  factor = 3;
  return scale(a);
}

export function unsafeInConstant(a: number): boolean {
  return a < TOO_MUCH;
}

export function unsafeShift(a: number): number {
  //@ requires 0 <= a && a <= 1000000000000
  return a << 3;
}

export function unsafeLiteral(a: number): number {
  return a > 0 ? 9007199254740994 : 0;
}

export function unsafeNeedle(a: number, b: number): number {
  if (a === 123456789 && b > HALF) return b + b;
  return 0;
}

export function unsafeBeyondSearch(a: number, b: number): number {
  //@ requires 0 <= a && a <= 1000000000000 && 0 <= b && b <= 1000000000000
  if (7 * a + 3 * b === 8641975237 && 5 * a - 2 * b === 6172839426) return HALF + HALF;
  return 0;
}

export function unsafeInCallback(xs: number[]): number[] {
  return xs.map((x) => x * 2);
}

export function unsafeGhost(a: number): number {
  //@ requires a >= 0
  //@ ghost let big = a + 1
  //@ ghost big = big + 1
  return a + 2;
}

export function unsafeSkipped(a: number): number {
  let b = a;
  //@ skip
  b = b * b;
  return b;
}

export function unsafeProduct(line: Line): number {
  return line.price * line.count;
}

export function safeProduct(line: Line): number {
  //@ requires 0 <= line.price && line.price <= 100000000 && 0 <= line.count && line.count <= 90000000
  return line.price * line.count;
}

export function safeRecursion(xs: number[]): number {
  //@ decreases xs.length
  //@ ensures 0 <= \result && \result <= xs.length
  return xs.length === 0 ? 0 : 1 + safeRecursion(xs.slice(1));
}

export function safeText(a: string, b: string): number {
  return (a + b).length + 1;
}

export function safeVacuous(a: number): number {
  //@ requires a > 5 && a < 3
  return a * 9007199254740991;
}

export function bigSum(a: bigint): bigint {
  return a + a;
}

export function safeNegativeLiterals(n: number): number {
  //@ requires -1000 <= n && n <= 1000
  if (n < -1) return -1;
  return -2 * n - -3 + Math.min(n, -4);
}

export function unsafeNegativeFactor(n: number): number {
  return n < -1 ? -2 * n : -1;
}

export function safeInItsOwnOrder(n: number): number {
  //@ requires 0 <= n && n <= 3
  //@ ensures n > 0 ==> \result === (n - 2) * 9007199254740991
  if (n === 0) return 0;
  return safeInItsOwnOrder(n - 1) + (n === 1 ? -9007199254740991 : 9007199254740991);
}

export function safeTheorem(a: number, b: number): boolean {
  //@ requires a < b
  //@ ensures b > a
  return true;
}

export function theoremWithSum(a: number): boolean {
  //@ ensures a + 2 > a + 1
  return true;
}

export function theoremWithCallee(n: number): boolean {
  //@ requires n < -1
  //@ ensures unsafeNegativeFactor(n) > 0
  return true;
}

export function unsafeTripled(n: number): number {
  let sum = n;
  sum = sum + 2 * n;
  return sum;
}

export function guardedByAnd(n: number): boolean {
  return n > 0 && n < 100 && unsafeTripled(n) > 7;
}

export function guardedByChoice(n: number): number {
  return n > 0 && n < 100 ? unsafeTripled(n) : 0;
}

export function unsafePastItsGuard(n: number): number {
  return n > 0 ? unsafeTripled(n) : 0;
}
