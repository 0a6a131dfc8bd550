import "./setup";

function isNegative(n: number): boolean {
  //@ verify
  return n < 0;
}

export function atLeast(n: number, low: number): number {
  //@ verify
  //@ ensures \result >= low
  return n < low ? low : n;
}

export function width(label: string): number {
  //@ verify
  return label.length;
}

export function isRefund(cents: number): boolean {
  //@ verify
  return isNegative(cents);
}
