// What a call leaves running after it has returned: promises and timers.
import fs from "node:fs";
import { createRequire } from "node:module";
import { types } from "node:util";
import { builtins } from "./builtins.mjs";
import { errorText } from "./describe.mjs";

const { writeSync } = fs;
const nextTurn = setImmediate;

/** How long a call's timers are waited for, in milliseconds. */
const TIMER_WAIT = 2;

/** What has been started since the worker last cleared it, and the latest error that nothing caught. */
export const pending = { work: false, timer: false, error: "" };

/**
 * Says whether later work can be charged to calls. It cannot be while that of the import goes on,
 * nor once built-ins that Node's timers use may have been patched.
 */
let chargeable = () => false;

/** @type {typeof import("node:v8").promiseHooks} */
let promiseHooks;

/** Runs before the checked code is imported. */
export function watchTimers() {
  ({ promiseHooks } = createRequire(import.meta.url)("node:v8")); // slow to load, so not before it is needed
  const world = /** @type {Record<string, any>} */ (globalThis);
  for (const name of ["setTimeout", "setInterval", "setImmediate"]) {
    world[name] = new Proxy(world[name], {
      apply(start, self, args) {
        pending.work = pending.timer = true;
        return builtins.apply(start, self, args);
      },
    });
  }
  for (const event of ["uncaughtException", "unhandledRejection"]) {
    process.on(event, (error, promise) => {
      // A promise of another context is one of the instrumented copy.
      if (!chargeable() || (types.isPromise(promise) && !(promise instanceof builtins.Promise))) return;
      pending.error = `${errorText(error)}, uncaught after the call returned`;
      writeSync(2, `${pending.error}\n`); // as with any output, Go then looks for the call
    });
  }
}

/**
 * Runs after the import.
 * @param {() => string} patched names a built-in that has been changed since, if any
 */
export async function watchPromises(patched) {
  await new builtins.Promise((done) => nextTurn(done));
  if (pending.timer || process.getActiveResourcesInfo().length > 0) return;
  chargeable = () => !patched();
  promiseHooks.onInit(() => {
    pending.work = true;
  });
}

/**
 * Lets the event loop turn.
 * @param {boolean} timer whether to wait for short timers too
 */
export async function turn(timer) {
  if (chargeable()) await new builtins.Promise((done) => (timer ? builtins.setTimeout(nextTurn, TIMER_WAIT, done) : nextTurn(done)));
}
