//@ backend dafny
// This file has no .dfy, so xcheck generates one. It reaches one import by a relative path and
// the other through an alias of the tsconfig.

import { clamp } from "@lib/bounds";
import type { Line } from "./line";

export function restock(line: Line, delivered: number): Line {
  //@ requires 0 <= line.quantity && line.quantity <= 99
  //@ requires 0 <= delivered && delivered <= 1000
  //@ ensures \result.quantity <= 99
  return { ...line, quantity: clamp(line.quantity + delivered, 0, 99) };
}
