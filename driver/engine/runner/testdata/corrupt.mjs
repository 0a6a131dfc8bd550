// Functions that change a value in one place, chosen by `site`, in one way, chosen by `way`.
import { types } from "node:util";

const isOpen = (v) => typeof v === "object" && v !== null && !types.isProxy(v);
const put = (o, key, value, enumerable = true) => Object.defineProperty(o, key, { value, enumerable, writable: true, configurable: true });

function copy(v) {
  if (!isOpen(v)) return v;
  if (Array.isArray(v)) return v.map(copy);
  if (v instanceof Set) return new Set([...v].map(copy));
  if (v instanceof Map) return new Map([...v].map(copy));
  return Object.fromEntries(Object.entries(v).map(copy));
}

function refill(collection, entries) {
  collection.clear();
  for (const [key, item] of entries) collection instanceof Set ? collection.add(key) : collection.set(key, item);
}

/** Lists each place as its value and a way to replace it. */
function places(v, replace, list = []) {
  list.push([v, replace]);
  if (v instanceof Set || v instanceof Map) {
    const entries = [...v.entries()];
    for (const entry of entries) {
      for (const side of v instanceof Set ? [0] : [0, 1]) places(entry[side], (to) => ((entry[side] = to), refill(v, entries)), list);
    }
  } else if (isOpen(v)) {
    for (const key of Object.keys(v)) places(v[key], (to) => put(v, key, to), list);
  }
  return list;
}

const onKey = (change) => (v) => {
  const key = isOpen(v) ? Object.keys(v).at(-1) : undefined;
  if (key !== undefined) change(v, key);
  return v;
};
const onEntries = (change) => (v) => {
  if (v instanceof Set || v instanceof Map) refill(v, change([...v.entries()]));
  return v;
};

const ways = [
  ...[undefined, null, 0, -0, NaN, 1, 1n, "", "0", false, true].map((constant) => () => constant),
  () => [], () => ({}), () => new Set(), () => new Map(), () => () => 0,
  (v) => [v],
  (v) => (isOpen(v) || v == null ? v : Object(v)),
  (v) => (typeof v === "number" || typeof v === "bigint" ? -v : typeof v === "boolean" ? !v : v),
  (v) => (typeof v === "number" ? v * (1 + 2 ** -52) : typeof v === "bigint" ? v + 1n : typeof v === "string" ? v + "\ud800" : v),
  (v) => (typeof v === "bigint" ? Number(v) : typeof v === "number" ? String(v) : typeof v === "string" ? v.slice(0, -1) : v),
  (v) => (v instanceof Set ? [...v] : Array.isArray(v) ? { ...v, length: v.length } : v instanceof Map ? [...v] : v),
  (v) => (v?.constructor === Object && isOpen(v) ? new Map(Object.entries(v)) : v),
  (v) => (v?.constructor === Object && isOpen(v) && !("length" in v) ? Object.assign([], v) : v),
  (v) => (Array.isArray(v) ? (v.push(v[0]), v) : isOpen(v) && !(v instanceof Set || v instanceof Map) ? put(v, "extra", undefined) : v),
  (v) => (Array.isArray(v) ? v.reverse() : v),
  (v) => (Array.isArray(v) ? (v.pop(), v) : v),
  onKey((v, key) => delete v[key]),
  onKey((v, key) => Array.isArray(v) || (put(v, `0${key}`, v[key]), delete v[key])),
  onKey((v, key) => Array.isArray(v) || (put(v, "extra", v[key]), delete v[key])),
  onEntries((entries) => entries.reverse()),
  onEntries((entries) => entries.slice(1)),
  onEntries((entries) => entries.map(([, item]) => [copy(entries[0][0]), item])),
  onEntries((entries) => entries.map(([key], i) => [key, entries.at(i - 1)[1]])),
];

export function inPlace(x, site, way) {
  const list = places(x, () => {}).slice(1);
  const [v, replace] = list[site % list.length];
  replace(ways[way % ways.length](v));
  return x;
}

export const inCopy = (x, site, way) => inPlace(copy(x), site, way);

export const unchanged = (x) => x;
