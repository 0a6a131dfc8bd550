newtype Byte = b: int | 0 <= b < 256

class Tally {
  var count: nat
  constructor () { count := 0; }
  method Add() returns (now: nat) modifies this { count := count + 1; now := count; }
}

method Clear(bytes: array<Byte>) modifies bytes { forall i | 0 <= i < bytes.Length { bytes[i] := 0; } }
