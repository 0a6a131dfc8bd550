interface Line { name: string; count: number; note?: string }
type Action = { kind: "clear" } | { kind: "add"; line: Line } | { kind: "move"; from: number; to: number };

export const scalars = (index: number, label: string, flag: boolean): boolean => flag;
export const numbers = (values: number[]): boolean => true;
export const records = (lines: Line[]): boolean => true;
export const unions = (actions: Action[]): boolean => true;
export const table = (counts: Map<string, number>): boolean => true;
