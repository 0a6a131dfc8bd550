type Line = { kind: "item"; price: number } | { kind: "discount"; percent: number };
export const charge = (line: Line, tax: number): number => (line.kind === "item" ? line.price + tax : 0);
export const clear = (a: boolean[]): number => a.fill(false).length;
