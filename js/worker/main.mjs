// The worker: loads a target, then answers frames until Go closes the pipe or asks for another target.
import { pathToFileURL } from "node:url";
import { CLOSE_LOOKS, runBatch } from "./batch.mjs";
import { builtins, watchBuiltins } from "./builtins.mjs";
import { Reply, receive } from "./channel.mjs";
import { compilerFor } from "./codec.mjs";
import { Company } from "./company.mjs";
import { confinementOf } from "./confinement.mjs";
import { Counters } from "./coverage.mjs";
import { declareFields, describe, errorText } from "./describe.mjs";
import { missingPackage, takeOutput, watchEffects, watchPerformance } from "./effects.mjs";
import { mutant } from "./mutants.mjs";
import { player } from "./objects.mjs";
import { watchPromises, watchTimers } from "./pending.mjs";
import { watchForReuse } from "./reuse.mjs";
import { drawnPrototypes } from "./standins.mjs";
import { caller, exportsOf, load, loadAlone, loadApart } from "./subject.mjs";
import { areLoansIntact, findRunaway, loadCopy, traceBatch } from "./trace.mjs";
import { EXIT, FIT, OP } from "./wire.mjs";

/**
 * @typedef {object} Setup
 * @property {import("./codec.mjs").Type[]} types
 * @property {{ name: string, params?: { type: number }[], result: number, returns?: "value" | "promise",
 *   object?: import("./objects.mjs").ObjectTarget }
 *   & import("./subject.mjs").Calling} target
 * @property {boolean} keepsState
 * @property {{ target: Setup["target"], entry: string }[] | null} siblings
 * @property {{ name: string, result: number }[] | null} helpers
 * @property {{ module: string, entry: string, functions?: Record<string, string>, helpers?: string, contracts?: string, instrumented?: string,
 *   counting?: { bundle: string } }} runtime
 * @property {boolean} signedZero
 * @property {boolean} contract whether clauses will be evaluated
 * @property {number} counters how many the module has, if it is a counting copy
 * @property {boolean} reusable whether Go may ask for another target afterwards
 * @property {boolean} sourceMaps whether stack traces will be shown
 *
 * @typedef {object} Module what stays the same for all the targets of one
 * @property {boolean} isSynchronous it is confined, and makes no promise
 * @property {() => number} fitness what the process may load next, as FIT
 */

const exit = process.exit.bind(process);
const cpuUsage = process.cpuUsage.bind(process);

/**
 * Starts a reply. Its second slot is the processor time used so far, in microseconds.
 * @type {(op: number, text?: string) => Reply}
 */
function reply(op, text) {
  const frame = new Reply();
  const { user, system } = cpuUsage();
  frame.number(op);
  frame.number(user + system);
  if (text !== undefined) frame.string(text);
  return frame;
}

/**
 * Has the compiled model answer a helper.
 * @param {Setup} setup
 * @returns {(name: string, args: unknown[]) => unknown}
 */
function asker({ types, helpers, contract }) {
  const asked = (contract && helpers) || [];
  const compile = asked.length > 0 ? compilerFor(types, false) : undefined;
  const codecs = new Map(asked.map(({ name, result }) => [name, compile?.({ params: [], result, changed: [] }, Object)]));
  return (name, args) => {
    const codec = builtins.mapGet(codecs, name);
    if (!codec) throw new Error(`the model has no ${name}`);
    const question = reply(OP.ask, name);
    describe(question, args);
    question.send();
    const answer = receive();
    if (answer[0] === 0) throw new Error(`the model cannot answer ${name}`);
    codec.load(answer);
    return codec.result(1);
  };
}

/** @type {{ key: string, compile: import("./codec.mjs").Compiler } | undefined} */
let latest;

/** @type {(setup: Setup) => import("./codec.mjs").Compiler} the last target's, if it has the same types */
function sharedCompiler({ types, signedZero }) {
  const key = JSON.stringify([types, signedZero]);
  if (latest?.key !== key) latest = { key, compile: compilerFor(types, signedZero) };
  return latest.compile;
}

/**
 * Writes the code that builds a target's arguments and calls it.
 * @param {Setup} setup
 * @param {import("./codec.mjs").Compiler} compile
 * @returns {(module: import("./subject.mjs").Exports) => import("./company.mjs").Callee & Pick<import("./batch.mjs").Target, "outcome">}
 */
function binder({ types, target, runtime, keepsState }, compile) {
  const receiver = Boolean(target.method);
  const params = (target.params ?? []).map(({ type }) => type);
  /** @type {import("./subject.mjs").Exports} */
  let bound;
  const prototypeOf = drawnPrototypes(types, (name) => bound.find(receiver && name === types[params[0]].name ? runtime.entry : name));
  const { callOf: callOfFunction, outcome, changed } = caller(target);
  const functions = Object.entries(runtime.functions ?? {});
  const callOf = target.object ? player(types, target, target.object, functions.map(([name]) => name)) : callOfFunction;
  const stepsOf = target.object && keepsState ? player(types, target, target.object, [], true) : undefined;
  const codec = compile({ params, result: target.result, changed }, prototypeOf);
  return (module) => {
    bound = module;
    // An export of CommonJS may use `this`. A bound class would lose its static methods.
    const callable = (/** @type {string} */ name) => (module.common ? module.find(name)?.bind(module.common) : module.find(name));
    const entry = runtime.functions ? functions.map(([, name]) => callable(name)) : target.object ? module.find(runtime.entry) : callable(runtime.entry);
    return { codec, call: callOf(entry), stepsOf: stepsOf?.(entry), outcome };
  };
}

/**
 * @param {Setup} setup
 * @returns {(slots: import("./channel.mjs").Slots, reply: Reply) => void} writes nothing if the copy cannot run
 */
function tracer(setup) {
  /** @type {ReturnType<ReturnType<typeof binder>> | undefined} */
  let copy;
  return (slots, reply) => {
    try {
      if (!copy) {
        const { exports, classes } = loadCopy(setup.runtime.instrumented ?? "");
        copy = binder(setup, compilerFor(setup.types, setup.signedZero, classes))(exportsOf(exports));
      }
    } catch {
      // The reply stays empty.
    }
    if (copy) (slots[0] === OP.trace ? traceBatch : findRunaway)(copy, slots, reply);
    if (!areLoansIntact()) exit(0); // Go then does without the copy, in a new process
  };
}

/**
 * @param {Setup} setup
 * @param {() => Promise<import("./subject.mjs").Exports>} loadModule
 * @returns {Promise<import("./batch.mjs").Target | Reply>} the target, or why there is none
 */
async function prepare(setup, loadModule) {
  const { types, target, runtime } = setup;
  // Code is written before the import, which may patch what writing it takes.
  const bind = binder(setup, sharedCompiler(setup));
  const bindSiblings = (setup.siblings ?? []).map(({ target, entry }) =>
    binder({ ...setup, target, runtime: { module: runtime.module, entry } }, compilerFor(types, false)));
  const ask = asker(setup);
  const entries = runtime.functions ? Object.values(runtime.functions) : [runtime.entry];
  declareFields(types);

  mutant.active = 0; // that of an earlier target must not run while this one loads
  const module = await loadModule();
  const entry = module.find(runtime.entry);
  const holder = () => (types[target.params?.[0].type ?? 0].constructed ? new entry() : entry.prototype);
  const isFunction = (/** @type {string} */ name) => typeof module.find(name) === "function";
  const missing = entries.find((name) => !isFunction(name) || (target.method && typeof holder()?.[target.method] !== "function"));
  if (missing !== undefined) {
    const refusal = reply(OP.missingExport, missing);
    refusal.string(module.names().filter(isFunction).join(", "));
    return refusal;
  }
  /** @type {import("./batch.mjs").Contract} */
  let contract = { requires: [], ensures: [] };
  if (setup.contract && runtime.contracts) {
    const source = runtime.helpers ? await loadApart(runtime.helpers) : undefined;
    const { loadContract } = await import("./clauses.mjs");
    contract = await loadContract(pathToFileURL(runtime.contracts).href, target.name, {
      binding: (name) => (name === target.name ? entry : (module.find(name) ?? source?.find(name))),
      ask,
    });
  }
  const own = bind(module);
  const company = setup.keepsState ? new Company([own, ...bindSiblings.map((bindSibling) => bindSibling(module))]) : undefined;
  return { ...own, company, contract, returns: target.returns, copiesResults: Boolean(target.object), closeLooks: CLOSE_LOOKS };
}

/**
 * Loads a target and answers its frames.
 * @param {Setup} setup
 * @param {boolean} isFirst whether it is the first since the process turned to its module
 * @param {Module} module
 * @returns {Promise<boolean>} whether another target may follow
 */
async function serveTarget(setup, isFirst, { isSynchronous, fitness }) {
  // A drawn function reads its results from its frame, and the checked code may keep it.
  const reuseFrames = !setup.types.some((/** @type {{ kind: string }} */ type) => type.kind === "function");
  const counters = setup.counters > 0 ? new Counters(setup.counters) : undefined;
  let target;
  try {
    const { module } = setup.runtime;
    target = await prepare(setup, () => (isSynchronous && !setup.sourceMaps ? loadAlone(module) : load(module, true)));
  } catch (error) {
    const missing = missingPackage();
    target = reply(OP.importFailed, missing ? `it needs ${missing}` : errorText(error));
  }
  if (target instanceof Reply) {
    target.send();
    return false;
  }
  const patched = watchBuiltins();
  if (isFirst && !isSynchronous) await watchPromises(patched);
  takeOutput();
  const trace = tracer(setup);
  reply(OP.ready).send();
  for (;;) {
    const slots = receive(reuseFrames);
    const op = slots[0];
    const body = new Reply();
    if (op === OP.batch) await runBatch(target, slots, body);
    else if (op === OP.trace || op === OP.runaway) trace(slots, body);
    else if (op === OP.coverage) counters?.take(body);
    else if (op === OP.unload) body.number(fitness());
    else body.string(patched());
    const answer = reply(op);
    answer.append(body);
    answer.send();
    if (op === OP.unload) return body.slots[0] !== FIT.nothing;
  }
}

/**
 * Sets the traps that a module's code needs. One that needs none leaves the process as good as new for any other.
 * @param {Setup} setup
 * @returns {Module}
 */
function prepareFor({ runtime: { module, helpers, counting }, counters, reusable }) {
  // A counting copy does what its bundle does.
  const confinement = helpers ? undefined : confinementOf((counters > 0 && counting?.bundle) || module);
  const isSynchronous = confinement?.isSynchronous ?? false;
  if (!confinement) watchPerformance();
  if (!isSynchronous) watchTimers();
  const isReusable = confinement && reusable ? watchForReuse(confinement.globals) : () => false;
  return { isSynchronous, fitness: () => (!isReusable() ? FIT.nothing : isSynchronous ? FIT.anyModule : FIT.sameModule) };
}

async function serve() {
  watchEffects();
  /** @type {Setup} */
  let setup = JSON.parse(receive()[0]);
  for (;;) {
    const path = setup.runtime.module;
    const module = prepareFor(setup);
    for (let isFirst = true; setup.runtime.module === path; isFirst = false) {
      if (!(await serveTarget(setup, isFirst, module))) return;
      setup = JSON.parse(receive()[0]);
    }
  }
}

serve().then(
  () => exit(0),
  (error) => {
    console.error(errorText(error));
    exit(EXIT.ownFault);
  },
);
