// A model that is written by hand, of meter.ts.

class Meter {
  var level: int

  constructor(level: int) {
    this.level := level;
  }

  method drain(amount: int) returns (isDone: bool)
    requires amount >= 0
    modifies this
  {
    isDone := level >= amount;
    if isDone {
      level := level - amount;
    }
  }
}

method clear(readings: array<int>)
  modifies readings
{
  for i := 0 to readings.Length {
    readings[i] := 0;
  }
}

function highest(readings: seq<nat>): nat {
  if readings == [] then 0
  else
    var rest := highest(readings[1..]);
    if readings[0] > rest then readings[0] else rest
}

function halved(n: int): int {
  n / 2
}
