// The switch behind which js/compiler/mutants.mjs puts each planted fault.
//
// Waiting for a hang costs more than hundreds of other mutants. So a call is ended once it has come by
// its mutant many times, and Go calls that a hang if the unchanged code comes by a hundredth as often.
import { seen } from "./effects.mjs";
import { MODE } from "./wire.mjs";

const MOST_VISITS = 5000;
const MOST_UNCHANGED_VISITS = MOST_VISITS / 100;

export const mutant = {
  /** The number of the one that is switched on, or 0. */
  active: 0,
  /** That of the batch. */
  mode: 0,
  /** How often the call at hand has come by it. */
  visits: 0,
};

/** @param {number} number */
function isOn(number) {
  if (number !== mutant.active) return false;
  const onlyCounts = (mutant.mode & MODE.onlyVisits) !== 0;
  if (mutant.mode & MODE.fewVisits && ++mutant.visits > (onlyCounts ? MOST_UNCHANGED_VISITS : MOST_VISITS)) {
    seen.exit = "the mutant runs without end"; // which ends the call even if it catches the error
    throw new Error(seen.exit);
  }
  return !onlyCounts;
}

Object.defineProperty(globalThis, "__xcheckMutant", { value: { isOn } });
