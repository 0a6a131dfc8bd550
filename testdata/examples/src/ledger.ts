//@ backend dafny

// Proved for all integers, but a double loses the last digit past 2^53.
export function total(amounts: number[]): number {
  let sum = 0;
  for (let i = 0; i < amounts.length; i++) {
    //@ invariant 0 <= i && i <= amounts.length
    sum = sum + amounts[i];
  }
  return sum;
}

// The same sum with bigint is exact.
export function exactTotal(amounts: bigint[]): bigint {
  let sum = 0n;
  for (let i = 0; i < amounts.length; i++) {
    //@ invariant 0 <= i && i <= amounts.length
    sum = sum + amounts[i];
  }
  return sum;
}

// The model's sequences are values, but `push` changes the caller's array.
export function withEntry(entries: string[], entry: string): string[] {
  //@ ensures \result.length > 0
  entries.push(entry);
  return entries;
}
