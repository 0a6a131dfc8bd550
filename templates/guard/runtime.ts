/** What a guard throws. The caller has left the domain for which the function was proved. */
export class ContractError extends Error {
  override readonly name = "ContractError";
  readonly functionName: string;
  readonly source: string;
  readonly line: number;
  /** Where the value of the wrong type is, from the parameter's name on. Empty for a clause. */
  readonly path: (string | number)[];
  /** The text of the clause that is false. */
  readonly clause: string | undefined;

  constructor(contract: Contract, problem: Problem) {
    const line = problem.clause?.line ?? contract.line;
    super(`${contract.name}: ${describe(problem)} (${contract.source}:${line})`);
    this.functionName = contract.name;
    this.source = contract.source;
    this.line = line;
    this.path = problem.path;
    this.clause = problem.clause?.text;
  }
}

/** Input past these is refused, so that a check always ends. An application may change them. */
export const limits = {
  /** The elements and entries in the arguments of one call. */
  parts: 1_000_000,
  /** The nesting of a value. */
  depth: 1_000,
  /** The steps that the clauses of one call may take. */
  steps: 50_000_000,
};

export interface Problem {
  message: string;
  path: (string | number)[];
  clause?: Clause;
}

export type Check = (value: any, depth: number) => Problem | undefined;

export interface Clause {
  text: string;
  line: number;
  holds: (params: any[], result: any) => unknown;
}

export interface Contract {
  name: string;
  source: string;
  line: number;
  /** The names of the function's arguments. */
  arguments: string[];
  /** Takes the arguments apart as the function does, into the parameters of its model. */
  params: (...args: any[]) => unknown[];
  types: [name: string, check: Check][];
  requires: Clause[];
  result?: Check;
  ensures?: Clause[];
}

let partsLeft = 0;
let stepsLeft = 0;

export function expected(what: string): Problem {
  return { message: `must be ${what}`, path: [] };
}

/** Says that a problem lies in a part of the value at hand. */
export function at(key: string | number, problem: Problem | undefined): Problem | undefined {
  problem?.path.unshift(key);
  return problem;
}

/** Counts the parts of a value. A cycle has no end of them. */
export function tooLarge(parts: number, depth: number): Problem | undefined {
  if (depth > limits.depth) return expected(`nested at most ${limits.depth} deep, with no cycle`);
  partsLeft -= parts;
  return partsLeft < 0 ? expected(`part of arguments with at most ${limits.parts} elements`) : undefined;
}

export function isObject(value: unknown): boolean {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isPlainObject(value: unknown): boolean {
  return isObject(value) && Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) === null;
}

const SURROGATE = /[\ud800-\udfff]/;
const LONE_SURROGATE = /[\ud800-\udbff](?![\udc00-\udfff])|(?:^|[^\ud800-\udbff])[\udc00-\udfff]/;

export function isWellFormed(value: unknown): boolean {
  return typeof value === "string" && !(SURROGATE.test(value) && LONE_SURROGATE.test(value));
}

/** Reads the name of a property as the number that it spells, if it is that number's own spelling. */
export function numberKey(key: string): unknown {
  return String(Number(key)) === key ? Number(key) : key;
}

/** Counts a step of a clause. One that may copy some arrays also counts their elements. */
export function step(...copied: unknown[]): void {
  stepsLeft -= 1;
  for (const value of copied) stepsLeft -= Array.isArray(value) ? value.length : 0;
  if (stepsLeft < 0) throw new RangeError(`it takes more than ${limits.steps} steps`);
}

/**
 * An integer beyond the safe ones, which a clause has computed. It compares as a bigint, and equal
 * ones are one object. Any other use of it throws, and so refuses the input.
 */
class Wide {
  static readonly made = new Map<bigint, Wide>();
  readonly integer: bigint;

  constructor(integer: bigint) {
    this.integer = integer;
  }

  valueOf(): bigint {
    return this.integer;
  }
}

/** Makes an operation exact on integers. Its other operands, such as strings and fractions, are left to JavaScript. */
function exactly(operation: (a: any, b: any) => any, a: unknown, b: unknown): unknown {
  const isInteger = (value: unknown) => value instanceof Wide || Number.isSafeInteger(value);
  if (!isInteger(a) || !isInteger(b)) return operation(a, b);
  const integer: bigint = operation(BigInt(a as number), BigInt(b as number));
  if (Number.isSafeInteger(Number(integer))) return Number(integer);
  stepsLeft -= integer.toString(16).length ** 2; // so that repeated squaring ends
  step();
  if (!Wide.made.has(integer)) Wide.made.set(integer, new Wide(integer));
  return Wide.made.get(integer);
}

const fits = (result: unknown) => typeof result !== "number" || Math.abs(result) <= Number.MAX_SAFE_INTEGER;
const areSimple = (a: unknown, b: unknown) => typeof a !== "object" && typeof b !== "object";

export const plus = (a: any, b: any): any => (areSimple(a, b) && fits(a + b) ? a + b : exactly((x, y) => x + y, a, b));
export const minus = (a: any, b: any): any => (areSimple(a, b) && fits(a - b) ? a - b : exactly((x, y) => x - y, a, b));
export const times = (a: any, b: any): any => (areSimple(a, b) && fits(a * b) ? a * b : exactly((x, y) => x * y, a, b));

/** What clauses are written with. It compares by contents, as the proof does. */
export function support(shapes: Record<string, Record<string, Shape>>): Record<string, (...args: any[]) => any> {
  const counted = (operation: (...args: any[]) => unknown) => (...args: any[]) => (step(...args), operation(...args));
  const some = (values: unknown[], holds: (value: unknown) => unknown) => values.some((value) => (step(), holds(value)));
  const { has, get, same, method, perm } = containers(shapes);
  return {
    has: counted(has),
    same: counted(same),
    method: counted(method),
    perm: (a, b, shape) => (step(...a.map(() => b)), perm(a, b, shape)),
    apply: counted(apply),
    get,
    size,
    members,
    scalars: counted(scalars),
    exists: some,
    forall: (values, holds) => !some(values, (value) => !holds(value)),
    range(low, high) {
      const length = Math.max(0, Math.floor(high) - Math.ceil(low) + 1);
      if (length > 2 * limits.parts) throw new RangeError(`it ranges over ${length} numbers`);
      stepsLeft -= length;
      return Array.from({ length }, (_, i) => Math.ceil(low) + i);
    },
  };
}

/** The most keys of a path that a message shows. */
const KEYS_SHOWN = 12;

function describe({ message, path, clause }: Problem): string {
  if (clause) return `\`${clause.text}\` ${message}`;
  const keys = path.slice(1, KEYS_SHOWN).map((key) => (/^[A-Za-z_$][\w$]{0,63}$/.test(`${key}`) ? `.${key}` : `[${JSON.stringify(key).slice(0, 64)}]`));
  return `${path[0] ?? "the arguments"}${keys.join("")}${path.length > KEYS_SHOWN ? "…" : ""} ${message}`;
}

function firstFalse(clauses: Clause[], params: unknown[], result: unknown): Problem | undefined {
  if (Wide.made.size > 0) Wide.made.clear();
  for (const clause of clauses) {
    try {
      if (!clause.holds(params, result)) return { message: "is false", path: [], clause };
    } catch (error) {
      return { message: `cannot be evaluated: ${error instanceof Error ? error.message : "it throws"}`, path: [], clause };
    }
  }
  return undefined;
}

function checkArguments(contract: Contract, args: unknown[]): Problem | undefined {
  partsLeft = limits.parts;
  stepsLeft = limits.steps;
  let params;
  try {
    params = contract.params(...args);
    for (let i = 0; i < params.length; i++) {
      const [name, check] = contract.types[i]!;
      const problem = check(params[i], 0);
      if (problem) return at(name, problem);
    }
  } catch (error) {
    return { message: `cannot be read: ${error instanceof Error ? error.message : "a getter throws"}`, path: [] };
  }
  return firstFalse(contract.requires, params, undefined);
}

function checkResult(contract: Contract, args: unknown[], result: unknown): unknown {
  partsLeft = limits.parts;
  stepsLeft = limits.steps;
  const problem = at("result", contract.result?.(result, 0)) ?? firstFalse(contract.ensures ?? [], contract.params(...args), result);
  if (problem) throw new ContractError(contract, problem);
  return result;
}

/** Returns a function that checks its arguments, and then calls the original. */
export function guard<F extends (...args: any[]) => unknown>(original: F, contract: Contract): F {
  return function (this: unknown, ...args: unknown[]) {
    const problem = checkArguments(contract, args);
    if (problem) throw new ContractError(contract, problem);
    const result = original.apply(this, args);
    if (!contract.result) return result;
    return result instanceof Promise ? result.then((value) => checkResult(contract, args, value)) : checkResult(contract, args, result);
  } as F;
}

/** Version 1 of Standard Schema, which Hono, tRPC and others accept as a validator. */
export interface StandardSchema<Output> {
  readonly "~standard": {
    readonly version: 1;
    readonly vendor: string;
    readonly validate: (value: unknown) => { value: Output; issues?: undefined } | { issues: { message: string; path: (string | number)[] }[] };
    readonly types?: { readonly input: unknown; readonly output: Output };
  };
}

/** Validates the arguments, given as an array or as an object of their names, and gives them as an array. */
export function schema<F extends (...args: any[]) => unknown>(contract: Contract): StandardSchema<Parameters<F>> {
  const byName = (value: any) => contract.arguments.flatMap((name) => (name.startsWith("...") ? (value[name.slice(3)] ?? []) : [value[name]]));
  return {
    "~standard": {
      version: 1,
      vendor: "xcheck",
      validate(value) {
        const args = Array.isArray(value) ? value : isObject(value) ? byName(value) : undefined;
        const problem = args ? checkArguments(contract, args) : expected("an array or an object");
        if (!problem) return { value: args as Parameters<F> };
        const [name, ...inner] = problem.path;
        const position = contract.arguments.indexOf(`${name}`);
        return { issues: [{ message: describe(problem), path: Array.isArray(value) && position >= 0 ? [position, ...inner] : problem.path }] };
      },
    },
  };
}
