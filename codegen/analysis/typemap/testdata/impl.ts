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
