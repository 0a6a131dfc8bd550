// What a bundle has in place of a thing that xcheck cannot supply. The worker reads __xcheckMissing, so that a
// function which fails for want of the thing is NOT CHECKED, and has no finding.

/** @param {string} thing as in "the code uses ..." */
function note(thing) {
  (/** @type {{ __xcheckMissing?: string[] }} */ (globalThis).__xcheckMissing ??= []).push(thing);
}

/**
 * esbuild copies a CommonJS module into an object of the same prototype, so the prototype is what
 * catches named imports. The module itself may serve as the default import.
 * @param {string} thing
 * @returns {object} a module, function or class that throws when it is used
 */
export function absent(thing) {
  const fail = () => {
    note(thing);
    throw new Error(`it needs ${thing}`);
  };
  /** @type {(target: object, key: string | symbol) => unknown} */
  const get = (_, key) => (key === "__esModule" ? true : key === "then" ? undefined : fail());
  const prototype = new Proxy({}, { get });
  return new Proxy(function () {}, { get, apply: fail, construct: fail, getPrototypeOf: () => prototype });
}
