// Calls each export of language.mjs on boundary values, and prints what Node makes of the calls as JSON.
// The name of a parameter, without its digits, says which values it gets.
import * as language from "./language.mjs";

const safe = Number.MAX_SAFE_INTEGER;
const pools = {
  n: [0, 1, -1, 2, -3, 7, 31, 32, 33, 255, 2 ** 31 - 1, 2 ** 31, -(2 ** 31) - 1, 2 ** 32, 94906267, safe - 1, safe, -safe],
  i: [0, 1, 2, 3, 4, -1, -2, -4, 2 ** 32],
  big: [0n, 1n, -1n, 5n, -7n, 64n, 2n ** 53n, -(2n ** 64n)],
  flag: [true, false],
  s: ["", "a", "b", "ab", "aba", " a\t", "\ufeffa\u00a0", "\u200b", "É×z", "ß", "İ", "😀", "a😀b", "\uffff", "\0", "1", "01", "-1"],
  key: ["", "a", "b", "constructor", "__proto__", "toString", "length"],
  xs: [[], [0], [1, 2], [2, 1, 2], [-1, 0, safe]],
  words: [[], [""], ["a", "b"], ["b", "", "b"]],
  map: [[], [["a", 1]], [["b", 2], ["a", 0]]].map((entries) => new Map(entries)),
  set: [[], [1], [2, 0]].map((items) => new Set(items)),
  record: [{}, { a: 1 }, { b: 2, a: 0 }, { constructor: 3 }],
};

function describe(v) {
  const of = (kind, items) => ({ kind, items: [...items].map(describe) });
  if (v === null) return { kind: "null" };
  if (Array.isArray(v)) return of(Object.keys(v).length === v.length ? "array" : "sparse", v);
  if (v instanceof Map) return of("map", [...v].flat());
  if (v instanceof Set) return of("set", v);
  if (typeof v === "object") return of("object", Object.entries(v).flat());
  if (typeof v === "string" && !v.isWellFormed()) return { kind: "broken string" };
  return { kind: typeof v, text: String(v) };
}

const calls = {};
for (const [name, run] of Object.entries(language)) {
  const params = /\((.*?)\)/.exec(run)[1].match(/\w+/g) ?? [];
  const extend = (all, param) => all.flatMap((args) => pools[param.replace(/\d/, "")].map((v) => [...args, v]));
  calls[name] = params.reduce(extend, [[]]).map((args) => {
    let result = { kind: "throws" };
    try {
      result = describe(run(...args.map((arg) => structuredClone(arg))));
    } catch {}
    return { params: params.map((param) => param.replace(/\d/, "")), args: args.map(describe), result };
  });
}
console.log(JSON.stringify(calls));
