//@ backend dafny
// Functions whose model leaves something open, or takes something on trust.

//@ extern
//@ ensures \result >= 0
function lookUp(key: string): number {
  return key.length;
}

export function viaExtern(key: string): number {
  //@ verify
  //@ ensures \result >= 0
  return lookUp(key);
}

export function viaHavoc(key: string): boolean {
  //@ verify
  //@ ensures \result ==> key.length > 0
  //@ havoc
  const matches: boolean = /^a/.test(key);
  return matches && key.length > 0;
}

export function viaAssume(n: bigint): bigint {
  //@ verify
  //@ assume n * n >= n
  return n * n - n;
}

export function squaresAreNotNegative(n: bigint): boolean {
  //@ verify
  //@ ensures n * n >= 0n
  return true;
}

export function fields(line: string): string[] {
  //@ verify
  return line.split(", ");
}

export function ascending(marks: number[]): number[] {
  //@ verify
  return [...marks].sort((a, b) => a - b);
}

export function listed(tags: Set<string>): string[] {
  //@ verify
  let all: string[] = [];
  for (const tag of tags) {
    all = [...all, tag];
  }
  return all;
}

export function unboundedRequires(n: number): number {
  //@ verify
  //@ requires forall(k, k * k !== n)
  return n;
}

export function unboundedEnsures(n: bigint): bigint {
  //@ verify
  //@ ensures forall(k, k * k >= 0)
  //@ ensures \result === n
  return n;
}
