// Times fast-check's commands on one class, against a model written by hand, and prints its calls and
// seconds as JSON.
// Usage: node commands.mjs MODULE CLASS SEQUENCES MEAN_CALLS
import process from "node:process";
import { pathToFileURL } from "node:url";
import fc from "fast-check";

const SEED = 17;
/** Sequences that are not timed. They let V8 compile everything, and show how long one is. */
const WARM_UP_SEQUENCES = 5000;

const [module, name] = process.argv.slice(2);
const [sequences, meanCalls] = process.argv.slice(4).map(Number);
const Subject = (await import(pathToFileURL(module).href))[name];
let calls = 0;

/**
 * @typedef {{ items: number[], entries: { key: number, content: number }[], room: number }} Model
 * @typedef {(model: Model, real: any, first: number, second: number) => boolean} Step whether the two agree
 * @implements {fc.Command<Model, any>}
 */
class Command {
  /**
   * @param {Step} step
   * @param {(model: Model) => boolean} check
   */
  constructor(step, check, first = 0, second = 0) {
    this.step = step;
    this.check = check;
    this.first = first;
    this.second = second;
  }

  /** @type {(model: Model, real: any) => void} */
  run(model, real) {
    calls++;
    if (!this.step(model, real, this.first, this.second)) throw new Error("the class differs from its model");
  }
}

const always = () => true;
const key = fc.integer({ min: -8, max: 8 });

/** @type {(step: Step, check?: (model: Model) => boolean) => fc.Arbitrary<Command>} */
const withoutArguments = (step, check = always) => fc.constant(new Command(step, check));

/** @type {(argument: fc.Arbitrary<number>, step: Step) => fc.Arbitrary<Command>} */
const withArgument = (argument, step) => argument.map((first) => new Command(step, always, first));

/** @type {(model: Model, wanted: number) => Model["entries"][number] | undefined} */
function takeEntry({ entries }, wanted) {
  const at = entries.findIndex((entry) => entry.key === wanted);
  return at < 0 ? undefined : entries.splice(at, 1)[0];
}

/** @type {Step} */
function set(model, real, key, content) {
  real.set(key, content);
  takeEntry(model, key);
  if (model.entries.push({ key, content }) > model.room) model.entries.shift();
  return true;
}

/** @type {Record<string, fc.Arbitrary<Command>[]>} */
const commands = {
  Queue: [
    withArgument(fc.integer(), (model, real, x) => (real.push(x), model.items.push(x) > 0)),
    withoutArguments((model, real) => real.shift() === model.items.shift(), (model) => model.items.length > 0),
    withoutArguments((model, real) => real.peek() === model.items[0]),
    withoutArguments((model, real) => real.size === model.items.length),
  ],
  Cache: [
    fc.tuple(key, fc.integer()).map(([first, second]) => new Command(set, always, first, second)),
    withArgument(key, (model, real, wanted) => {
      const entry = takeEntry(model, wanted);
      if (entry) model.entries.push(entry);
      return real.get(wanted) === entry?.content;
    }),
    withArgument(key, (model, real, wanted) => real.delete(wanted) === Boolean(takeEntry(model, wanted))),
    withoutArguments((model, real) => real.size === model.entries.length),
  ],
};

/** @type {(maxCommands: number, numRuns: number) => number} the calls that were made */
function check(maxCommands, numRuns) {
  calls = 0;
  const property = fc.property(fc.integer({ min: 1, max: 32 }), fc.commands(commands[name], { maxCommands, size: "max" }), (room, drawn) => {
    fc.modelRun(() => ({ model: { items: [], entries: [], room }, real: new Subject(room) }), drawn);
  });
  fc.assert(property, { numRuns, seed: SEED, unbiased: true });
  return calls;
}

const guess = Math.ceil(2 * meanCalls);
const longest = Math.round((guess * meanCalls * WARM_UP_SEQUENCES) / check(guess, WARM_UP_SEQUENCES));
const [started, used] = [performance.now(), process.cpuUsage()];
check(longest, sequences);
const seconds = (performance.now() - started) / 1000;
const { user, system } = process.cpuUsage(used);
console.log(JSON.stringify({ calls, seconds, processorSeconds: (user + system) / 1e6 }));
