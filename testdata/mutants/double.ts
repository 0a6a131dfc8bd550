export function double(n: number): number {
  //@ verify
  return n + n;
}

export function doubleIsEven(n: number): boolean {
  //@ verify
  //@ requires n >= 0
  //@ ensures double(n) % 2 === 0
  return true;
}
