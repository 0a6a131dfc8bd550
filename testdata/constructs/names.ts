//@ backend dafny
// Names that Dafny, Go or a case-blind file system would confuse.

interface Box {
  box: bigint;
  Box: boolean;
  type: string;
  get: boolean;
}

export function unbox(box: Box): bigint {
  return box.Box && box.get ? box.box : 0n;
}

export function foo(nil: boolean, rt: boolean): boolean {
  return nil && rt;
}

export function Foo(panic: boolean, any: boolean): boolean {
  return panic || foo(panic, any);
}

export function Main(len: boolean): boolean {
  return !len;
}

export function main(func: boolean): boolean {
  return Main(func);
}

export function String(uint32: boolean[]): number {
  return uint32.length;
}

export function $(café: boolean): boolean {
  return café;
}

export function _match(match: boolean): boolean {
  //@ ensures \result === match
  return match;
}
