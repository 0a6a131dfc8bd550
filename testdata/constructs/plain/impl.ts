// Checked against the hand-written spec.dfy, with `--model spec.dfy --entry Invert=invert`.

export enum Colour {
  Red,
  Green,
}

export type Shape = { type: "dot" } | { type: "square"; side: number; colour: Colour };

export function invert(b: number): number {
  return 255 - b;
}

export function half(n: bigint): bigint {
  return n / 2n;
}

export const twice = (n) => 2n * n;

export function sideOf(shape: Shape): number | null {
  return shape.type === "square" && shape.colour === Colour.Red ? shape.side : null;
}

export function least(s: number[]): number {
  return Math.min(...s);
}

export const isPriced = (prices, item) => Object.hasOwn(prices, item);

export function split(b: number): [number, number] {
  return [b >> 4, b & 15];
}

export function fill(cells: number[]): void {}

export class Lamp {
  lit = false;

  toggle(): void {
    this.lit = !this.lit;
  }
}
