type Size = "small" | "large";

interface Line {
  size: Size;
  note?: string;
  counts: bigint[];
}

export function isLarge(size: Size, gift: boolean): boolean {
  //@ verify
  return gift || size === "large";
}

export function pieces(line: Line, extra: Map<string, bigint>, each: (count: bigint) => bigint): bigint {
  //@ verify
  //@ requires forall(i: nat, i < line.counts.length ==> line.counts[i] >= 0n)
  //@ ensures \result >= 0n
  let sum = 0n;
  for (let i = 0; i < line.counts.length; i++) {
    //@ invariant 0 <= i && i <= line.counts.length && sum >= 0n
    sum = sum + line.counts[i];
  }
  return extra.has(line.note ?? "") && each(sum) > 0n ? sum + 1n : sum;
}

export function width(label: string): number {
  //@ verify
  return label.length;
}
