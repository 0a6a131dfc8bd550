//@ backend dafny
// One function for each kind of type. Each agrees with its model on safe inputs.

interface Profile {
  name: string;
  alias?: string;
  owner: string | null;
  size: "small" | "large";
}

type Outcome<T> = { ok: true; value: T } | { ok: false; error: string };
type Chain = { kind: "end" } | { kind: "link"; weight: bigint; next: Chain };
type Tone = "dark-red" | "light";

interface Message {
  body: string | string[];
}

export function double(n: bigint): bigint {
  return n * 2n;
}

export function inStock(stock: Map<string, bigint>, item: string): boolean {
  return stock.has(item);
}

export function keepTables(tables: Record<string, Set<number>>[]): Record<string, Set<number>>[] {
  return tables;
}

export function ownerOf(profile: Profile): string | null {
  return profile.owner;
}

export function flip(point: [number, number]): [number, number] {
  //@ requires point.length === 2
  return [point[1], point[0]];
}

export function labelOf(pair: [number, string]): string {
  return pair[1];
}

export function succeed(tone: Tone): Outcome<Tone> {
  return { ok: true, value: tone };
}

export function weigh(chain: Chain): bigint {
  if (chain.kind === "end") return 0n;
  return chain.weight + weigh(chain.next);
}

export function isDark(tone: Tone): boolean {
  return tone === "dark-red";
}

export function keepMessage(message: Message): Message {
  return message;
}

export function applyTwice(step: (n: bigint) => bigint, start: bigint): bigint {
  return step(step(start));
}

export function pick<T>(first: T, second: T, takeFirst: boolean): T {
  //@ type T (==)
  //@ ensures takeFirst ==> \result === first
  return takeFirst ? first : second;
}

export function keepUnknown(thing: unknown): unknown {
  return thing;
}
