// Loads a harness's contracts.mjs, and gives it the support object `$`. Harnesses are checked in,
// so `$` may gain members but never loses one.
import { numbers } from "./clauses-numbers.mjs";
import { apply } from "./clauses-operators.mjs";
import { paired } from "./clauses-pairs.mjs";
import { exists, forall, range, sample } from "./clauses-quantifiers.mjs";
import { containers, members, scalars } from "./clauses-values.mjs";

/**
 * A clause throws when it cannot be evaluated.
 * @typedef {(params: unknown[], result: unknown) => boolean} Clause
 * @typedef {object} Scope
 * @property {(name: string) => unknown} binding the module's value of a top-level name
 * @property {(name: string, args: unknown[]) => unknown} ask the compiled model's answer for a helper
 */

const FORMAT = 1;

/**
 * @param {string} url
 * @param {string} targetName
 * @param {Scope} scope
 * @returns {Promise<{ requires: Clause[], ensures: Clause[] }>}
 */
export async function loadContract(url, targetName, scope) {
  const file = await import(url);
  if (file.format !== FORMAT) {
    throw new Error(`the contracts have format ${file.format}, and this xcheck reads format ${FORMAT}; run xcheck build`);
  }
  /** @type {Record<string, unknown>} */
  const helpers = Object.create(null); // finding one costs more than most calls of it
  const targets = file.default({
    ...containers(file.shapes, file.codePoints),
    ...numbers(false, file.codePoints),
    ...{ apply, forall, exists, members, scalars, range, sample, paired },
    constant: (/** @type {string} */ name) => scope.binding(name) ?? scope.ask(name, []),
    /** @type {(name: string, ...args: unknown[]) => unknown} */
    call(name, ...args) {
      const helper = (helpers[name] ??= scope.binding(name));
      const answer = typeof helper === "function" ? helper(...args) : scope.ask(name, args);
      if (!(answer instanceof Promise)) return answer;
      answer.catch(() => {});
      return scope.ask(name, args);
    },
  });
  const { requires = [], ensures = [] } = Object.hasOwn(targets, targetName) ? targets[targetName] : {};
  return { requires: requires.map(asClause), ensures: ensures.map(asClause) };
}

/**
 * @param {((params: unknown[], result: unknown) => unknown) | null} generated
 * @returns {Clause}
 */
function asClause(generated) {
  return (params, result) => {
    if (!generated) throw new Error("the clause has no JavaScript form");
    return Boolean(generated(params, result));
  };
}
