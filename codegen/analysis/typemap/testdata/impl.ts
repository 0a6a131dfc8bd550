type Cents = number & { readonly unit: "cents" };
enum Size { Small = 1 << 1, Large }
const sample = { unit_price: 0, note: undefined as string | undefined };
type Shape = { kind: "dot" } | { kind: "circle"; radius: number };

export declare function numbers(a: Cents, b: bigint, c: number, at: Date): boolean;
export declare function sequences(text: string, bytes: Uint8Array, pair: [number, string]): readonly number[];
export declare function tables(map: Map<string, number>, record: Record<string, boolean>): Set<number>;
export declare function choices(size: Size, shape: Shape): number | null;
export declare function fields(line: typeof sample): Promise<keyof typeof sample>;
export declare function unspelled(pattern: RegExp): number;
export declare function unresolved(line: import("./missing").Line): number;

export declare function renamed(a: number | null, tagged: { _tag: "None" } | { _tag: "Some"; value: number }): string | undefined;
export declare function prefix(text: string, other: string): string;
export declare function pairs(table: Map<string, bigint[]>, fallback: bigint[] | null, n: number): [string, bigint[]][];
export declare function records(all: { id: string }[]): number;
export declare function torn(a: string, b: boolean): number;
const count = (bytes: number[]) => bytes.length;
export const forwarded = (...args: any[]) => count(...args);
export const gathered = (...xs: any[]) => Math.max(...xs);
export declare function spread(first: boolean, ...xs: number[]): number;
export declare function apiece(...xs: bigint[]): number;
export declare function tupled(...both: [bigint, string]): number;
export declare function defaulted(n: number): number;
import { make } from "./missing";
export { lost } from "./missing";
export const lostResult = (n: number) => make(n);
export declare function callbacks(now: (n: number) => number, later: (n: number) => Promise<number>): number;
type Priced = { unit_price: number; note?: string };
export declare function wider(line: Priced & { id: string }, open: Priced & Record<string, unknown>): Priced;

type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
export declare function bare(json: Json, id: string, stock: Record<string, number>, width: "auto" | number): Json;
export declare function alike(n: number | string | null): number;
export declare function misnamed(id: { label: string }): number;
export declare function threeWays(n: number | null | undefined, view: ArrayBufferView | ArrayBuffer): string | null;
export declare function parsed(text: string): Json;
