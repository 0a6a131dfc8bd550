// The worker: loads a target, then answers frames until Go closes the pipe or asks for another target.
import { pathToFileURL } from "node:url";
import { setFlagsFromString } from "node:v8";
import { runBatch } from "./batch.mjs";
import { builtins, watchBuiltins } from "./builtins.mjs";
import { Reply, receive } from "./channel.mjs";
import { compile } from "./codec.mjs";
import { Counters } from "./coverage.mjs";
import { declareFields, describe, errorText } from "./describe.mjs";
import { missingPackage, takeOutput, watchEffects } from "./effects.mjs";
import { player } from "./objects.mjs";
import { watchPromises, watchTimers } from "./pending.mjs";
import { watchForReuse } from "./reuse.mjs";
import { drawnPrototypes } from "./standins.mjs";
import { caller, exportsOf, load } from "./subject.mjs";
import { loadCopy, traceBatch } from "./trace.mjs";
import { EXIT, OP } from "./wire.mjs";

/**
 * @typedef {object} Setup
 * @property {import("./codec.mjs").Type[]} types
 * @property {{ name: string, params?: { type: number }[], result: number, returns?: "value" | "promise",
 *   object?: import("./objects.mjs").ObjectTarget }
 *   & import("./subject.mjs").Calling} target
 * @property {{ name: string, result: number }[] | null} helpers
 * @property {{ module: string, entry: string, functions?: Record<string, string>, helpers?: string, contracts?: string, instrumented?: string,
 *   counting?: { bundle: string } }} runtime
 * @property {boolean} signedZero
 * @property {boolean} contract whether clauses will be evaluated
 * @property {number} counters how many the module has, if it is a counting copy
 * @property {boolean} reusable whether Go may ask for another target of the module afterwards
 */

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
  const codecs = new Map(
    ((contract && helpers) || []).map(({ name, result }) => [name, compile({ types, params: [], result, signedZero: false, changed: [] }, Object)]),
  );
  return (name, args) => {
    const codec = builtins.mapGet(codecs, name);
    if (!codec) throw new Error(`the model has no ${name}`);
    const question = reply(OP.ask, name);
    describe(question, args);
    question.send();
    const answer = receive();
    if (answer.slots[0] === 0) throw new Error(`the model cannot answer ${name}`);
    codec.load(answer);
    codec.seek(1, 0);
    return codec.result();
  };
}

/**
 * Writes the code that builds a target's arguments and calls it.
 * @param {Setup} setup
 * @returns {(module: import("./subject.mjs").Exports) => Pick<import("./batch.mjs").Target, "codec" | "call" | "outcome">}
 */
function binder({ types, target, runtime, signedZero }) {
  const receiver = Boolean(target.method);
  const params = (target.params ?? []).map(({ type }) => type);
  /** @type {import("./subject.mjs").Exports} */
  let bound;
  const prototypeOf = drawnPrototypes(types, (name) => bound.find(receiver && name === types[params[0]].name ? runtime.entry : name));
  const { callOf: callOfFunction, outcome, changed } = caller(target);
  const functions = Object.entries(runtime.functions ?? {});
  const callOf = target.object ? player(types, target, target.object, functions.map(([name]) => name)) : callOfFunction;
  const codec = compile({ types, params, result: target.result, signedZero, changed }, prototypeOf);
  return (module) => {
    bound = module;
    // An export of CommonJS may use `this`. A bound class would lose its static methods.
    const callable = (/** @type {string} */ name) => (module.common ? module.find(name).bind(module.common) : module.find(name));
    const entry = runtime.functions ? functions.map(([, name]) => callable(name)) : target.object ? module.find(runtime.entry) : callable(runtime.entry);
    return { codec, call: callOf(entry), outcome };
  };
}

/**
 * @param {Setup} setup
 * @returns {(frame: import("./channel.mjs").Frame, reply: Reply) => void} writes nothing if the copy cannot run
 */
function tracer(setup) {
  /** @type {ReturnType<ReturnType<typeof binder>> | undefined} */
  let copy;
  return (frame, reply) => {
    try {
      copy ??= binder(setup)(exportsOf(loadCopy(setup.runtime.instrumented ?? "")));
    } catch {
      return;
    }
    traceBatch(copy, frame, reply);
  };
}

/**
 * @param {Setup} setup
 * @param {number} instance of the module
 * @returns {Promise<import("./batch.mjs").Target | Reply>} the target, or why there is none
 */
async function prepare(setup, instance) {
  const { types, target, runtime } = setup;
  // Code is written before the import, which may patch what writing it takes.
  const bind = binder(setup);
  const ask = asker(setup);
  const entries = runtime.functions ? Object.values(runtime.functions) : [runtime.entry];
  declareFields(types);

  const module = await load(runtime.module, instance);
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
    const source = runtime.helpers ? await load(runtime.helpers) : undefined;
    const { loadContract } = await import("./clauses.mjs");
    contract = await loadContract(pathToFileURL(runtime.contracts).href, target.name, {
      binding: (name) => (name === target.name ? entry : (module.find(name) ?? source?.find(name))),
      ask,
    });
  }
  return { ...bind(module), contract, returns: target.returns, copiesResults: Boolean(target.object), closeLooks: 0 };
}

/**
 * Most searches are over before optimised code has paid for its compilation, so V8 is told to wait
 * longer. Node 20 knows the first flag and later versions the second. A flag also makes V8 refuse the
 * compiled form of Node's own modules, so this comes after the import, which loads many of them.
 */
function delayOptimising() {
  setFlagsFromString("--interrupt-budget=1000000");
  setFlagsFromString("--invocation-count-for-turbofan=30000");
}

/**
 * Loads a target and answers its frames.
 * @param {Setup} setup
 * @param {number} instance how many targets came before
 * @param {() => boolean} isReusable
 * @returns {Promise<boolean>} whether another target may follow
 */
async function serveTarget(setup, instance, isReusable) {
  // A drawn function reads its results from its frame, and the checked code may keep it.
  const reuseFrames = !setup.types.some((/** @type {{ kind: string }} */ type) => type.kind === "function");
  const counters = setup.counters > 0 ? new Counters(setup.counters) : undefined;
  let target;
  try {
    target = await prepare(setup, instance);
  } catch (error) {
    const missing = missingPackage();
    target = reply(OP.importFailed, missing ? `it needs the package ${missing}, which is not installed` : errorText(error));
  }
  if (target instanceof Reply) {
    target.send();
    return false;
  }
  const patched = watchBuiltins();
  if (instance === 0) {
    await watchPromises(patched);
    delayOptimising();
  }
  takeOutput();
  const trace = tracer(setup);
  reply(OP.ready).send();
  for (;;) {
    const frame = receive(reuseFrames);
    const op = frame.slots[0];
    const body = new Reply();
    if (op === OP.batch) await runBatch(target, frame, body);
    else if (op === OP.trace) trace(frame, body);
    else if (op === OP.coverage) counters?.take(body);
    else if (op === OP.unload) body.number(+isReusable());
    else body.string(patched());
    const answer = reply(op);
    answer.append(body);
    answer.send();
    if (op === OP.unload) return body.slots[0] === 1;
  }
}

async function serve() {
  /** @type {Setup} */
  let setup = JSON.parse(receive().text);
  watchEffects();
  watchTimers();
  // A counting copy does what its bundle does.
  const bundle = (setup.counters > 0 && setup.runtime.counting?.bundle) || setup.runtime.module;
  const isReusable = setup.reusable ? watchForReuse(bundle) : () => false;
  for (let instance = 0; await serveTarget(setup, instance, isReusable); instance++) setup = JSON.parse(receive().text);
}

const exit = process.exit.bind(process);
serve().then(
  () => exit(0),
  (error) => {
    console.error(errorText(error));
    exit(EXIT.ownFault);
  },
);
