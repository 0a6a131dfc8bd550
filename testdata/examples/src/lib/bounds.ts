//@ backend dafny

export function clamp(value: number, low: number, high: number): number {
  //@ requires low <= high
  //@ ensures low <= \result && \result <= high
  if (value < low) return low;
  if (value > high) return high;
  return value;
}
