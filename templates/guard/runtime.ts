import { numbers } from "../../js/worker/clauses-numbers.mjs";
import { paired } from "../../js/worker/clauses-pairs.mjs";
import { containers, members, scalars } from "../../js/worker/clauses-values.mjs";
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
  /** The values of that clause's `forall` variables for which it is false. */
  readonly counterexample: Record<string, unknown>;

  constructor(contract: Contract, problem: Problem) {
    const line = problem.clause?.line ?? contract.line;
    super(`${contract.name}: ${describe(problem)} (${contract.source}:${line})`);
    this.functionName = contract.name;
    this.source = contract.source;
    this.line = line;
    this.path = problem.path;
    this.clause = problem.clause?.text;
    this.counterexample = Object.fromEntries(problem.counterexample ?? []);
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
  counterexample?: [name: string, value: unknown][];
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
  /** The positions of the arguments that are functions, and the check of what each returns. */
  callbacks?: [position: number, check: Check][];
  /** Whether the function returns a promise, and so reports a failure by rejecting it. */
  async?: boolean;
  requires: Clause[];
  result?: Check;
  ensures?: Clause[];
}

let partsLeft = 0;
let stepsLeft = 0;
let counterexample: [name: string, value: unknown][] = [];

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

/** What clauses are written with. It is the contract check's, with steps counted and fractions exact. */
export function support(shapes: Parameters<typeof containers>[0], codePoints: boolean): Record<string, (...args: any[]) => any> {
  const counted = (operation: (...args: any[]) => unknown) => (...args: any[]) => (step(...args), operation(...args));
  const { has, same, method, perm, set, ...uncounted } = containers(shapes, codePoints);
  const { compute, decimal } = numbers(true, codePoints);
  return {
    ...uncounted,
    ...{ members, paired, decimal, step },
    has: counted(has),
    same: counted(same),
    method: counted(method),
    set: counted(set),
    scalars: counted(scalars),
    perm: (a, b, shape) => (step(...a.map(() => b)), perm(a, b, shape)),
    compute(operator, a, b) {
      const result: any = compute(operator, a, b);
      if (typeof result === "number" || typeof result === "boolean") return result;
      // So that repeated squaring or doubling ends.
      const exact = typeof result === "bigint" ? [result] : typeof result?.numerator === "bigint" ? [result.numerator, result.denominator] : [];
      for (const integer of exact) stepsLeft -= (integer.toString(16).length >> 4) ** 2;
      step(result);
      return result;
    },
    once(make) {
      let value: unknown;
      return () => (value ??= make());
    },
    exists: (values, holds) => values.some((value: unknown) => (step(), holds(value))),
    forall: (values, holds, name) =>
      values.every((value: unknown) => {
        step();
        if (holds(value)) return true;
        if (name) counterexample.unshift([name, value]);
        return false;
      }),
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

function show(value: unknown): string {
  return typeof value === "string" ? JSON.stringify(value.slice(0, 64)) : typeof value === "object" && value ? "an object" : String(value);
}

function describe({ message, path, clause, counterexample = [] }: Problem): string {
  const values = counterexample.map(([name, value]) => `${name} = ${show(value)}`).join(", ");
  if (clause) return `\`${clause.text}\` ${message}${values && ` for ${values}`}`;
  const keys = path.slice(1, KEYS_SHOWN).map((key) => (/^[A-Za-z_$][\w$]{0,63}$/.test(`${key}`) ? `.${key}` : `[${JSON.stringify(key).slice(0, 64)}]`));
  return `${path[0] ?? "the arguments"}${keys.join("")}${path.length > KEYS_SHOWN ? "…" : ""} ${message}`;
}

function firstFalse(clauses: Clause[], params: unknown[], result: unknown): Problem | undefined {
  for (const clause of clauses) {
    if (counterexample.length > 0) counterexample = [];
    try {
      if (!clause.holds(params, result)) return { message: "is false", path: [], clause, counterexample };
    } catch (error) {
      return { message: `cannot be evaluated: ${error instanceof Error ? error.message : "it throws"}`, path: [], clause };
    }
  }
  return undefined;
}

/** Returns the arguments with each callback in a wrapper, since the proof trusts what a callback returns. */
function withCheckedCallbacks(contract: Contract, args: unknown[]): unknown[] {
  if (!contract.callbacks) return args;
  const checked = [...args];
  for (const [position, check] of contract.callbacks) {
    const callback = args[position];
    if (typeof callback !== "function") continue;
    checked[position] = function (this: unknown, ...given: unknown[]) {
      const result = callback.apply(this, given);
      partsLeft = limits.parts;
      const problem = at(`${contract.arguments[position]}()`, check(result, 0));
      if (problem) throw new ContractError(contract, problem);
      return result;
    };
  }
  return checked;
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
  return function (this: unknown, ...given: unknown[]) {
    const args = withCheckedCallbacks(contract, given);
    const problem = checkArguments(contract, args);
    if (problem && contract.async) return Promise.reject(new ContractError(contract, problem));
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
        const given = Array.isArray(value) ? value : isObject(value) ? byName(value) : undefined;
        const args = given && withCheckedCallbacks(contract, given);
        const problem = args ? checkArguments(contract, args) : expected("an array or an object");
        if (!problem) return { value: args as Parameters<F> };
        const [name, ...inner] = problem.path;
        const position = contract.arguments.indexOf(`${name}`);
        return { issues: [{ message: describe(problem), path: Array.isArray(value) && position >= 0 ? [position, ...inner] : problem.path }] };
      },
    },
  };
}
