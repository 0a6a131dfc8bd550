// Runs one batch of cases under a watchdog, and reports those that Go has to look at.
//
// 1. Each case gets fresh arguments from the frame, and is called.
// 2. If it returns a promise, the loop leaves the watchdog, waits, and goes on from there.
// 3. A case passes in silence when its result is the expected one, or meets the contract, and it
//    changed neither its arguments nor the result of the call before it.
// 4. Any other case ends with an event, which describes its values for Go to judge.
import vm from "node:vm";
import { builtins } from "./builtins.mjs";
import { Reply } from "./channel.mjs";
import { isThenable } from "./company.mjs";
import { classify, describe, errorText, stackText } from "./describe.mjs";
import { hasOutput, missingPackage, seen, takeOutput } from "./effects.mjs";
import { mutant } from "./mutants.mjs";
import { pending, turn } from "./pending.mjs";
import { drawing, share } from "./standins.mjs";
import { tampering } from "./tampering.mjs";
import { FLAG, HEADER, MODE } from "./wire.mjs";

/**
 * @typedef {(params: unknown[], result: unknown) => boolean} Clause
 * @typedef {{ requires: Clause[], ensures: Clause[] }} Contract
 * @typedef {object} Target
 * @property {import("./codec.mjs").Codec} codec
 * @property {(params: any[]) => unknown} call
 * @property {(returned: unknown, params: any[]) => unknown} outcome joins the result with the parameters that may change
 * @property {"value" | "promise" | undefined} returns what the source declares, if that is known
 * @property {boolean} copiesResults as a sequence of calls does, so that no later case can change one
 * @property {Contract} contract
 * @property {import("./company.mjs").Company} [company] where the module keeps state
 * @property {number} closeLooks how many more cases may be searched for tampering
 */

const { now } = builtins;
const { abs } = Math;

const isFrozen = (/** @type {object} */ part) => !builtins.isExtensible(part);

/** A promise is waited for in this many steps, so that a pause of the whole process costs one. */
const WAIT_STEPS = 8;
/** The arguments of a case with at most so many slots are also searched for tampering. */
const SMALL_CASE = 11;
/** That costs more than the call, so it is done for only so many cases of a target. */
export const CLOSE_LOOKS = 2000;

// A script's timeout is the one way to stop a loop and keep the process.
const slot = /** @type {{ run: () => void }} */ (vm.createContext({ run() {} }));
const guarded = new vm.Script("run()");

/** @type {(value: unknown) => Reply} */
function snapshot(value) {
  const described = new Reply();
  describe(described, value);
  return described;
}

/** One pass over a frame. */
class Batch {
  /** @type {Reply[]} */
  events = [];
  done = 0;
  /** The milliseconds that the cases have taken, without the watchdog's own. */
  took = 0;
  slot = HEADER.size;
  /** @type {any[]} */
  params = [];
  /** Whether the case waits for `promise`, which is any result when the call has left work behind. */
  awaits = false;
  /** @type {unknown} */
  promise;
  /** Whether some call has started promises or timers, and whether timers were among them. */
  leftWork = false;
  leftTimer = false;
  /** How the promise ended: as FLAG.returned, FLAG.threw or FLAG.timedOut, and with what. */
  ending = 0;
  /** @type {unknown} */
  settled;
  /**
   * The clauses of this case that were false or could not be evaluated, as Go reads them.
   * @type {number[]}
   */
  unmet = [];
  /** The clause being evaluated, from 1, negative for requires, and 0 during the call. */
  clause = 0;
  /**
   * What the call printed, where that had to be taken before clauses ran.
   * @type {string | undefined}
   */
  output;
  /** Where the expected result of the case lies, or 0 if its arguments have changed. */
  expected = 0;
  /** Whether the call returned a promise. */
  promised = false;
  /** Whether other calls overlapped it. */
  isOverlapped = false;
  /**
   * The object that the previous call returned, if it returned one. It must still equal the
   * expected result at `earlierSlot`, or else `earlierSnapshot`.
   * @type {unknown}
   */
  earlier;
  earlierSlot = 0;
  /** @type {Reply | undefined} */
  earlierSnapshot;

  /**
   * @param {Target} target
   * @param {import("./channel.mjs").Slots} slots
   */
  constructor(target, slots) {
    this.target = target;
    this.slots = slots;
    this.count = slots[HEADER.count];
    this.timeout = slots[HEADER.timeout];
    const mode = (this.mode = slots[HEADER.mode]);
    this.checksContract = (mode & MODE.contract) !== 0;
    this.seesEffects = !this.checksContract || (mode & MODE.whole) !== 0;
    this.reportsAll = (mode & (MODE.detail | MODE.whole)) !== 0;
    /** Whether output is charged to single calls. */
    this.listens = (mode & (MODE.listen | MODE.detail | MODE.whole)) !== 0;
    // Cases start only within this slice, so one that the watchdog stops has had its whole time.
    this.slice = this.timeout < 1000 ? this.timeout >> 3 : 125;
    this.lastStart = now() + this.slice;
    target.codec.load(slots);
  }

  /**
   * Ends the case. The watchdog strikes only at calls and loops, so it cannot split these steps.
   * @param {Reply} [event]
   */
  advance(event) {
    this.output = undefined;
    if (event) this.events[this.events.length] = event;
    this.slot += abs(this.slots[this.slot]);
    this.done++;
  }

  /** Runs cases until the slice ends or one returns a promise. */
  run() {
    const { target: { codec, call, company }, count, lastStart, checksContract } = this;
    drawing.forClauses = false; // a timeout may have left it set
    const shares = (this.mode & MODE.shared) !== 0;
    while (!this.awaits && this.done < count && (this.done === 0 || now() <= lastStart)) {
      mutant.visits = 0;
      if (company && this.slots[this.slot] < 0) {
        this.promise = company.take(this.slots, this.slot);
        this.awaits = this.promise !== undefined;
        if (!this.awaits) this.dismiss();
        continue;
      }
      if (checksContract && !this.holds(this.target.contract.requires, -1, undefined)) {
        this.report(FLAG.rejected, undefined);
        continue;
      }
      if (checksContract && this.listens) takeOutput(); // that of the clauses
      const params = (this.params = codec.params(this.slot + 1));
      if (shares) share(params);
      seen.random = seen.clock = seen.token = seen.freezing = pending.work = pending.timer = false;
      seen.exit = pending.error = "";
      let result;
      try {
        result = company && (this.isOverlapped = company.waiting.length > 0) ? company.overlap(params) : call(params);
        const { work } = pending;
        if (work) {
          this.leftWork = true;
          this.leftTimer ||= pending.timer;
        }
        const promised = (this.promised = isThenable(result));
        if (promised || (work && this.listens) || company?.inFlight) {
          this.awaits = true;
          this.promise = result;
          return;
        }
      } catch (thrown) {
        this.fail(thrown);
        continue;
      }
      this.judge(result);
    }
  }

  /** Ends a call that only keeps the target's company. What it has changed or printed is not the target's doing. */
  dismiss() {
    takeOutput();
    this.earlier = undefined;
    if (this.mode & MODE.detail) this.report(FLAG.returned, undefined);
    else this.advance();
  }

  /**
   * Evaluates clauses on the arguments as they were before the call, which is how the proof read them.
   * @param {Clause[]} clauses
   * @param {1 | -1} sign
   * @param {unknown} result
   */
  holds(clauses, sign, result) {
    if (clauses.length === 0) return true;
    drawing.forClauses = true;
    const params = this.target.codec.params(this.slot + 1);
    drawing.forClauses = false;
    let holds = true;
    for (let c = 0; c < clauses.length && holds; c++) {
      this.clause = sign * (c + 1);
      let verdict = -1;
      try {
        verdict = clauses[c](params, result) ? 1 : 0;
      } catch (thrown) {
        if (classify(thrown) === FLAG.stackOverflow) verdict = -2;
      }
      if (verdict < 1) this.noteUnmet(verdict);
      holds = verdict === 1 || (verdict < 0 && (sign > 0 || (this.mode & MODE.modelAccepted) !== 0));
    }
    this.clause = 0;
    return holds;
  }

  /** @param {number} verdict 0 for false, -1 for unknown, -2 for a full stack */
  noteUnmet(verdict) {
    this.unmet[this.unmet.length] = this.clause;
    this.unmet[this.unmet.length] = verdict;
  }

  /**
   * Remembers an object that a call has returned.
   * @param {unknown} result
   * @param {boolean} agrees whether it is the expected one
   */
  remember(result, agrees) {
    if (typeof result !== "object" || this.target.copiesResults) return;
    this.earlierSlot = this.expected;
    this.earlierSnapshot = agrees ? undefined : snapshot(result);
    this.earlier = result;
  }

  changedEarlier() {
    const { earlier, earlierSnapshot } = this;
    this.earlier = undefined;
    return earlierSnapshot ? !earlierSnapshot.equals(snapshot(earlier)) : !this.target.codec.agrees(this.earlierSlot, earlier);
  }

  /**
   * Whether a call of a sequence has changed what an earlier one returned.
   * @param {any} results
   * @param {boolean} agrees whether they were the expected ones when they were returned
   */
  changedOwn(results, agrees) {
    const { later } = results;
    if (later === undefined || (agrees && this.target.codec.agrees(this.expected, later))) return false;
    return !snapshot(later).equals(snapshot(results));
  }

  /** @returns {number} the flags for what the call has done to its arguments, and to the result before it */
  effects() {
    const { target, slot } = this;
    let flags = 0;
    this.expected = 0;
    if (this.isOverlapped) takeOutput(); // which may be another call's
    try {
      if (this.earlier !== undefined && this.changedEarlier()) flags = FLAG.changedEarlier;
      const closely = this.mode & MODE.detail || (target.closeLooks > 0 && this.slots[slot] <= SMALL_CASE && target.closeLooks-- > 0);
      this.expected = target.codec.unchanged(slot + 1, this.params, closely ? tampering : seen.freezing ? isFrozen : undefined);
    } catch {
      // A getter or a trap threw, and will again when the value is described.
    }
    return this.expected > 0 ? flags : flags | FLAG.mutated;
  }

  /** @param {unknown} thrown */
  fail(thrown) {
    const { token } = seen;
    const effects = this.seesEffects ? this.effects() : 0;
    seen.token = token;
    this.report(FLAG.threw | effects, thrown);
  }

  /** @param {unknown} returned */
  judge(returned) {
    if (seen.exit !== "") return this.fail(undefined);
    const { target } = this;
    const result = target.outcome(returned, this.params);
    const { token } = seen; // only what the function itself did to a token excuses it
    let effects = 0;
    let quiet = false;
    if (this.seesEffects) {
      effects = this.effects();
      try {
        const agrees = this.expected > 0 && target.codec.agrees(this.expected, result);
        this.remember(result, agrees);
        if (target.copiesResults && this.changedOwn(result, agrees)) effects |= FLAG.changedOwn;
        quiet = agrees && effects === 0 && !(this.listens && hasOutput()) && target.returns !== (this.promised ? "value" : "promise");
      } catch {
        // As in effects.
      }
    }
    if (this.checksContract) {
      if (this.listens) this.output = takeOutput();
      quiet = this.holds(target.contract.ensures, 1, result) && this.unmet.length === 0;
    }
    seen.token = token;
    if (quiet && !this.reportsAll) this.advance();
    else this.report(FLAG.returned | effects, result);
  }

  /**
   * Ends the case with an event.
   * @param {number} flags
   * @param {unknown} value what was returned or thrown
   */
  report(flags, value) {
    flags |= (seen.random ? FLAG.random : 0) | (seen.clock ? FLAG.clock : 0) | (seen.token ? FLAG.token : 0);
    if (flags & FLAG.returned) flags |= this.promised ? FLAG.promised : 0;
    else this.earlier = undefined; // or the next call might be blamed for what this one did
    let values = new Reply();
    try {
      if (flags & FLAG.returned) describe(values, value);
      if (flags & FLAG.mutated) describe(values, this.params, true);
      if (flags & FLAG.changedOwn) describe(values, /** @type {any} */ (value).later);
    } catch (thrown) {
      values = new Reply();
      flags = (flags & ~(FLAG.returned | FLAG.mutated | FLAG.changedOwn)) | FLAG.threw;
      value = thrown;
    }
    const event = new Reply();
    event.number(this.done);
    event.number(flags & FLAG.threw ? flags | classify(value) : flags);
    event.append(values);
    event.string(flags & FLAG.threw ? seen.exit || errorText(value) : "");
    event.string(flags & FLAG.threw && this.mode & MODE.detail ? stackText(value) : "");
    event.string(this.output ?? (this.listens ? takeOutput() : ""));
    event.string(missingPackage());
    event.number(this.unmet.length / 2);
    for (let d = 0; d < this.unmet.length; d++) event.number(this.unmet[d]);
    this.unmet = [];
    this.advance(event);
  }

  /** Goes on after a promise has ended. */
  resume() {
    const start = now();
    if (this.ending !== 0 && this.slots[this.slot] < 0) this.dismiss();
    else if (this.ending === FLAG.threw) this.fail(this.settled);
    else if (this.ending === FLAG.returned) this.judge(this.settled);
    this.run();
    this.took += now() - start;
  }

  /** @returns {boolean} whether resume ended in time */
  guard() {
    if (this.mode & MODE.unguarded) {
      this.resume();
      return true;
    }
    slot.run = () => this.resume();
    try {
      guarded.runInContext(slot, /** @type {vm.RunningScriptOptions} */ ({ __proto__: null, timeout: this.timeout + this.slice }));
      return true;
    } catch (error) {
      if (/** @type {{ code?: string }} */ (error)?.code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
      if (this.done === this.count) return false;
      // A slow clause is no fault of the function.
      if (this.clause !== 0) this.noteUnmet(-1);
      this.report(this.clause === 0 ? FLAG.timedOut : FLAG.timedOut | FLAG.rejected, undefined);
      return false;
    }
  }

  /**
   * Waits for the promise. The outcome is left in fields, since a resolved object is asked for `then`.
   * @param {(value?: unknown) => void} done
   */
  async settle(done) {
    const start = now();
    let steps = 0;
    /** @type {NodeJS.Timeout | undefined} */
    let timer;
    const wait = () => {
      if (steps++ < WAIT_STEPS) timer = builtins.setTimeout(wait, this.timeout / WAIT_STEPS);
      else done((this.ending = FLAG.timedOut));
    };
    wait();
    try {
      this.settled = await this.promise;
      this.ending = FLAG.returned;
    } catch (thrown) {
      this.settled = thrown;
      this.ending = FLAG.threw;
    }
    const { company } = this.target;
    if (company?.inFlight) company.inFlight = void (await company.inFlight);
    builtins.clearTimeout(timer);
    if (this.listens) {
      await turn(pending.timer);
      seen.exit ||= pending.error;
      if (pending.error) takeOutput(); // which only stands for that error
    }
    this.took += now() - start;
    done();
  }

  /** Runs as many cases as the slice allows. */
  async complete() {
    for (let inTime = this.guard(); inTime && this.awaits; ) {
      await new builtins.Promise((done) => this.settle(done));
      this.awaits = false;
      if (this.ending === FLAG.timedOut) return this.report(FLAG.timedOut | FLAG.idle, undefined);
      // A watchdog costs a thread and cannot see past an await, so Go times these calls. A clause
      // still needs one, since Go cannot tell it from the function.
      if (this.checksContract) inTime = this.guard();
      else this.resume();
    }
  }
}

/**
 * @param {Target} target
 * @param {import("./channel.mjs").Slots} slots
 * @param {Reply} reply gets the number of cases done, their time, the output that no event holds, and the events
 */
export async function runBatch(target, slots, reply) {
  mutant.active = slots[HEADER.mutant];
  mutant.mode = slots[HEADER.mode];
  const batch = new Batch(target, slots);
  await batch.complete();
  if (batch.leftWork && !batch.listens) await turn(batch.leftTimer);
  reply.number(batch.done);
  reply.number(batch.took);
  reply.string(takeOutput());
  for (let e = 0; e < batch.events.length; e++) reply.append(batch.events[e]);
}
