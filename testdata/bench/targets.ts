// The targets of `make bench`. Each is clean, and has a domain too large to enumerate.
// js/bench/properties.mjs holds an oracle and arbitraries for each.

// An integer array.
export function total(amounts: number[]): number {
  //@ requires amounts.length <= 8
  //@ requires forall(k, 0 <= k && k < amounts.length ==> amounts[k] >= -1000000 && amounts[k] <= 1000000)
  //@ ensures \result >= -8000000 && \result <= 8000000
  let sum = 0;
  for (let i = 0; i < amounts.length; i++) {
    //@ invariant 0 <= i && i <= amounts.length
    //@ invariant sum >= -1000000 * i && sum <= 1000000 * i
    sum = sum + amounts[i];
  }
  return sum;
}

// Scalars.
export function charge(price: number, quantity: number, rebate: number, member: boolean): number {
  //@ requires price >= 0 && price <= 1000000
  //@ requires quantity >= 0 && quantity <= 1000
  //@ requires rebate >= 0 && rebate <= 1000000
  //@ ensures \result >= 0
  const gross = price * quantity;
  if (!member) return gross;
  return gross > rebate ? gross - rebate : 0;
}

// A string.
export function directory(path: string): string {
  //@ ensures \result.length >= path.length
  if (path.endsWith("/")) return path;
  return path.startsWith("/") ? path + "/" : "./" + path + "/";
}

// A real. It only compares and negates, because other arithmetic on doubles rounds.
export function magnitude(reading: number, limit: number): number {
  //@ type reading real
  //@ type limit real
  //@ type \result real
  //@ requires reading >= -1000000 && reading <= 1000000
  //@ requires limit >= 0 && limit <= 1000000
  //@ ensures \result >= 0 && \result <= limit
  const size = reading < 0 ? -reading : reading;
  return size > limit ? limit : size;
}

export interface Shelf {
  revision: number;
  counts: Map<string, number>;
}

// A record holding a map.
export function restock(shelf: Shelf, item: string, count: number): Shelf {
  //@ requires shelf.revision >= 0 && shelf.revision <= 1000000
  //@ requires count >= 0 && count <= 1000000
  //@ ensures \result.counts.has(item)
  if (shelf.counts.has(item)) return shelf;
  const counts = new Map(shelf.counts);
  counts.set(item, count);
  return { revision: shelf.revision + 1, counts };
}

export interface Pool {
  capacity: number;
  busy: number;
  idle: number;
}

// A state with an invariant.
export function acquire(pool: Pool, wanted: number): Pool {
  //@ requires pool.busy >= 0 && pool.busy <= 1000000
  //@ requires pool.idle >= 0 && pool.idle <= 1000000
  //@ requires pool.capacity === pool.busy + pool.idle
  //@ requires wanted >= 0 && wanted <= 1000000
  //@ ensures \result.idle >= 0 && \result.capacity === \result.busy + \result.idle
  const granted = wanted < pool.idle ? wanted : pool.idle;
  return { capacity: pool.capacity, busy: pool.busy + granted, idle: pool.idle - granted };
}

export interface Line {
  article: string;
  quantity: number;
  shipped: boolean;
}

// An array of records.
export function outstanding(lines: Line[]): number {
  //@ requires forall(k, 0 <= k && k < lines.length ==> lines[k].quantity >= 0 && lines[k].quantity <= 1000)
  //@ ensures \result >= 0
  let count = 0;
  for (let i = 0; i < lines.length; i++) {
    //@ invariant 0 <= i && i <= lines.length
    //@ invariant count >= 0
    if (!lines[i].shipped) count = count + lines[i].quantity;
  }
  return count;
}
