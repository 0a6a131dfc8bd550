// Code generated from driver/engine/runner/wire.go, which explains each constant. DO NOT EDIT.

export const OP = Object.freeze({
  ready: 0,
  batch: 1,
  patched: 2,
  ask: 3,
  importFailed: 4,
  missingExport: 5,
  trace: 6,
  coverage: 7,
  unload: 8,
  runaway: 9,
});

export const FIT = Object.freeze({
  nothing: 0,
  sameModule: 1,
  anyModule: 2,
});

export const HEADER = Object.freeze({
  count: 1,
  mode: 2,
  timeout: 3,
  mutant: 4,
  size: 5,
});

export const SLOT = Object.freeze({
  string: 2147221504,
});

export const OPTIONAL = Object.freeze({
  null: 1,
  omitted: 2,
  present: 3,
});

export const MODE = Object.freeze({
  contract: 1,
  detail: 2,
  shared: 4,
  modelAccepted: 8,
  unguarded: 16,
  listen: 32,
  fewVisits: 64,
  onlyVisits: 128,
  whole: 256,
});

export const FLAG = Object.freeze({
  returned: 1,
  threw: 2,
  timedOut: 4,
  mutated: 8,
  random: 16,
  clock: 32,
  token: 64,
  rejected: 128,
  idle: 256,
  stackOverflow: 512,
  typeError: 1024,
  notCallable: 2048,
  noPrivateField: 4096,
  refused: 8192,
  changedEarlier: 16384,
  promised: 32768,
  changedOwn: 65536,
});

export const KIND = Object.freeze({
  undefined: 0,
  null: 1,
  boolean: 2,
  number: 3,
  bigint: 4,
  string: 5,
  array: 6,
  sparse: 7,
  set: 8,
  map: 9,
  object: 10,
  token: 11,
  function: 12,
  other: 13,
});

export const RELATION = Object.freeze({
  equal: 0,
  less: 1,
  contains: 2,
  prefix: 3,
  suffix: 4,
  matches: 5,
  wraps: 6,
});

export const EXIT = Object.freeze({
  ownFault: 70,
});
