// The worker: loads one target, then answers frames until Go closes the pipe.
import { pathToFileURL } from "node:url";
import { runBatch } from "./batch.mjs";
import { watchBuiltins } from "./builtins.mjs";
import { Reply, receive } from "./channel.mjs";
import { compile } from "./codec.mjs";
import { describe, errorText } from "./describe.mjs";
import { missingPackage, takeOutput, watchEffects } from "./effects.mjs";
import { caller, load } from "./subject.mjs";

/**
 * @typedef {object} Setup
 * @property {import("./codec.mjs").Type[]} types
 * @property {{ name: string, params?: { type: number }[], result: number, method?: string,
 *   arguments?: import("./subject.mjs").Argument[] }} target
 * @property {{ name: string, result: number }[] | null} helpers
 * @property {{ module: string, entry: string, helpers?: string, contracts?: string }} runtime
 * @property {boolean} signedZero
 * @property {boolean} contract whether clauses will be evaluated
 */

/** The first slot of every frame. Package driver/runner has the same table. */
const OP = { ready: 0, batch: 1, patched: 2, ask: 3, importFailed: 4, missingExport: 5 };

/** @type {(op: number, text?: string) => Reply} */
function reply(op, text) {
  const frame = new Reply();
  frame.number(op);
  if (text !== undefined) frame.string(text);
  return frame;
}

/**
 * Has the compiled model answer a helper.
 * @param {Setup} setup
 * @returns {(name: string, args: unknown[]) => unknown}
 */
function asker({ types, helpers }) {
  const codecs = new Map(
    (helpers ?? []).map(({ name, result }) => [name, compile({ types, params: [], result, signedZero: false, receiver: false }, Object)]),
  );
  return (name, args) => {
    const codec = codecs.get(name);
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
 * @param {Setup} setup
 * @returns {Promise<import("./batch.mjs").Target | Reply>} the target, or why there is none
 */
async function prepare(setup) {
  const { types, target, runtime, signedZero } = setup;
  const module = await load(runtime.module);
  const entry = module.find(runtime.entry);
  if (typeof entry !== "function" || (target.method && typeof entry.prototype?.[target.method] !== "function")) {
    return reply(OP.missingExport, module.names().filter((name) => typeof module.find(name) === "function").join(", "));
  }
  /** @type {import("./batch.mjs").Contract} */
  let contract = { requires: [], ensures: [] };
  if (setup.contract && runtime.contracts) {
    const source = runtime.helpers ? await load(runtime.helpers) : undefined;
    const { loadContract } = await import("./clauses.mjs");
    contract = await loadContract(pathToFileURL(runtime.contracts).href, target.name, {
      binding: (name) => (name === target.name ? entry : (module.find(name) ?? source?.find(name))),
      ask: asker(setup),
    });
  }
  const receiver = Boolean(target.method);
  const params = (target.params ?? []).map(({ type }) => type);
  const prototypeOf = (/** @type {string} */ name) =>
    (receiver && name === types[params[0]].name ? entry : (module.find(name) ?? Object)).prototype;
  return {
    codec: compile({ types, params, result: target.result, signedZero, receiver }, prototypeOf),
    call: caller(entry, target.method, target.arguments ?? []),
    receiver,
    contract,
  };
}

async function serve() {
  const setup = JSON.parse(receive().text);
  watchEffects();
  const target = await prepare(setup).catch((error) => {
    const missing = missingPackage();
    return reply(OP.importFailed, missing ? `it needs the package ${missing}, which is not installed` : errorText(error));
  });
  if (target instanceof Reply) return target.send();
  takeOutput();
  const patched = watchBuiltins();
  reply(OP.ready).send();
  for (;;) {
    const frame = receive();
    const op = frame.slots[0];
    const answer = reply(op, op === OP.patched ? patched() : undefined);
    if (op === OP.batch) await runBatch(target, frame, answer);
    answer.send();
  }
}

/** The exit code that tells a fault of the worker from a death of the checked code. */
const OWN_FAULT = 70;

const exit = process.exit.bind(process);
serve().then(
  () => exit(0),
  (error) => {
    console.error(errorText(error));
    exit(OWN_FAULT);
  },
);
