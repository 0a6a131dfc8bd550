// Provides the counters that the counting copy of a module sets. Package js/instrument makes that copy.
import { builtins } from "./builtins.mjs";

export class Counters {
  /**
   * Comes before the import.
   * @param {number} count
   */
  constructor(count) {
    this.count = count;
    this.flags = new Uint8Array(count);
    builtins.defineProperty(globalThis, "__xcheckCounters", { value: this.flags, configurable: true });
  }

  /** @param {import("./channel.mjs").Reply} reply gets the numbers of the counters that are set, which are then cleared */
  take(reply) {
    const { count, flags } = this;
    for (let counter = 0; counter < count; counter++) {
      if (flags[counter] === 1) reply.number(counter);
      flags[counter] = 0;
    }
  }
}
