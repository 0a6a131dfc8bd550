export interface Slot {
  capacity: number;
  holders: string[];
  note?: string;
}

export type Plan = { kind: "stop" } | { kind: "then"; slot: number; rest: Plan };

const MOST = 50;

function withinCapacity(slots: Slot[]): boolean {
  //@ verify
  //@ decreases slots.length
  return slots.length === 0 || (slots[0].holders.length <= slots[0].capacity && withinCapacity(slots.slice(1)));
}

export function hasRoom(slots: Slot[], index: number): boolean {
  //@ verify
  //@ type index nat
  //@ requires index < slots.length && withinCapacity(slots)
  //@ requires forall(i, 0 <= i && i < slots.length ==> slots[i].capacity <= MOST)
  //@ ensures \result ==> slots[index].capacity > 0
  return slots[index].holders.length < slots[index].capacity;
}

export function isEmpty(plan: Plan): boolean {
  //@ verify
  return plan.kind === "stop";
}

export default function price(rates: Map<string, bigint>, { name }: { name: string }, seats: number = 1): number {
  //@ verify
  //@ requires rates.has(name) && seats >= 1
  //@ ensures \result > 0
  return seats;
}

export const currency = "EUR";

export function isOverpaid(paid: number, fee: number, owed: number): boolean {
  //@ verify
  //@ requires paid + fee - owed === 1 || paid * 3 === owed * 3 + fee
  return paid > owed;
}
