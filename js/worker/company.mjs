// Makes the calls that are there only for what they do to the target's: those of other functions of the
// module, and those that overlap the target's own. What they return, throw or print is not looked at.
import { builtins } from "./builtins.mjs";

/**
 * @typedef {Generator<void, unknown> | AsyncGenerator<void, unknown>} Steps each makes an object or one call on it
 * @typedef {object} Callee
 * @property {import("./codec.mjs").Codec} codec
 * @property {(params: any[]) => unknown} call
 * @property {(params: any[]) => Steps} [stepsOf] for a class
 * @typedef {{ callee: Callee, params: any[], lead: number }} Waiting starts after `lead` steps of the target's call
 */

/** @type {(result: any) => boolean} */
export const isThenable = (result) => typeof result === "object" && typeof result?.then === "function";

/** @type {(call: () => unknown) => Promise<void> | undefined} the end of the call, if that is still to come */
function ignoring(call) {
  try {
    const result = call();
    return isThenable(result) ? builtins.Promise.resolve(result).then(() => {}, () => {}) : undefined;
  } catch {
    return undefined;
  }
}

/** @type {(own: Steps, waiting: Waiting[]) => Generator<Steps>} whose step it is, without end */
function* turns(own, waiting) {
  const others = waiting.map(({ callee, params }) => /** @type {Steps} */ (callee.stepsOf?.(params)));
  for (let done = 0; ; done++) {
    yield* others.filter((_, k) => waiting[k].lead <= done);
    yield own;
  }
}

/** @type {(own: Generator<void, unknown>, waiting: Waiting[]) => unknown} */
function interleave(own, waiting) {
  for (const steps of turns(own, waiting)) {
    const step = steps === own ? own.next() : void ignoring(() => steps.next());
    if (step?.done) return step.value;
  }
}

/** @type {(own: AsyncGenerator<void, unknown>, waiting: Waiting[]) => Promise<unknown>} */
async function interleaveAwaiting(own, waiting) {
  for (const steps of turns(own, waiting)) {
    const step = steps === own ? await own.next() : void (await ignoring(() => steps.next()));
    if (step?.done) return step.value;
  }
}

export class Company {
  /** @type {Waiting[]} the calls that will overlap the target's next, which may come in another batch */
  waiting = [];
  /** @type {Promise<unknown> | undefined} the end of those that overlapped its latest */
  inFlight;

  /** @param {Callee[]} callees the target, and then its siblings */
  constructor(callees) {
    this.callees = callees;
  }

  /**
   * Makes the call of a step, or keeps it for the target's next.
   * @param {import("./channel.mjs").Slots} slots
   * @param {number} at where the step starts
   * @returns {Promise<void> | undefined} its end, if that is still to come
   */
  take(slots, at) {
    const [callee, overlap] = [this.callees[slots[at + 1]], slots[at + 2]];
    callee.codec.load(slots);
    const params = callee.codec.params(at + 3);
    if (overlap === 0) return ignoring(() => callee.call(params));
    this.waiting.push({ callee, params, lead: overlap - 1 });
    return undefined;
  }

  /**
   * Makes the target's call among those that have waited for it.
   * @param {any[]} params
   */
  overlap(params) {
    const { waiting, callees: [{ call, stepsOf }] } = this;
    this.waiting = [];
    if (stepsOf) {
      const own = stepsOf(params);
      return Symbol.asyncIterator in own ? interleaveAwaiting(own, waiting) : interleave(own, waiting);
    }
    const start = (/** @type {Waiting} */ other) => ignoring(() => other.callee.call(other.params));
    const ends = waiting.filter(({ lead }) => lead === 0).map(start);
    const result = call(params);
    ends.push(...waiting.filter(({ lead }) => lead > 0).map(start));
    if (ends.some(Boolean)) this.inFlight = builtins.Promise.all(ends);
    return result;
  }
}
