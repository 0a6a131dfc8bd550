//@ backend dafny
// lsc models `filter` with Dafny's standard library, of which a harness keeps only what it calls.

export function positives(numbers: bigint[]): bigint[] {
  return numbers.filter((n) => n > 0n);
}
