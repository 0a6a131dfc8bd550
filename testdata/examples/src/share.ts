//@ backend dafny

// The product is exact, but the quotient is rounded before Math.floor sees it.
export function fourSevenths(cents: number): number {
  //@ requires 0 <= cents && cents <= 9007199254740991
  return Math.floor((cents * 4) / 7);
}
