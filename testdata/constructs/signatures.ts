//@ backend dafny
// One function for each way to declare, export and call one.

function hidden(flag: boolean): boolean {
  //@ verify
  return !flag;
}

export default function byDefault(flag: boolean): boolean {
  //@ verify
  return hidden(flag);
}

const arrow = (text: string): string => {
  //@ verify
  return text + "!";
};
export { arrow as renamed };

export function area({ width, height }: { width: bigint; height: bigint }, scale: bigint): bigint {
  //@ verify
  return width * height * scale;
}

export function padded(text: string, pad: string = " "): string {
  //@ verify
  return pad + text;
}

export function countAll(first: boolean, ...others: boolean[]): number {
  //@ verify
  return 1 + others.length;
}

export async function later(flag: boolean): Promise<boolean> {
  //@ verify
  return flag;
}

export function nothing(flag: boolean): void {
  //@ verify
  let copy = flag;
  copy = !copy;
}

export class Tally {
  count: bigint = 0n;

  add(amount: bigint): bigint {
    //@ verify
    //@ requires amount >= 0n
    this.count = this.count + amount;
    return this.count;
  }
}
