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

// Dafny takes the type of x to be nat, so these two pass over negative readings.
type Count = nat
predicate IsHigh(count: nat) { count > 3 }
predicate areHigh(readings: seq<int>) { forall x | x in readings :: IsHigh(x) }
predicate areCountsHigh(readings: seq<int>) { forall x: Count | x in readings :: x > 3 }

datatype Setting = Unset | Level(level: int) | Preset(name: string)
predicate isGiven(setting: Setting) { match setting case Unset => false case _ => true }
function passedOn(setting: Setting): Setting { setting }

predicate isListed(times: seq<int>, time: int) { time in times }

datatype Option<T> = None | Some(value: T)
datatype Form = Form(valueOf: Option<int>)
function blank(): Form { Form(None) }

method anyOf(readings: set<int>) returns (reading: int)
  requires readings != {}
{
  while true decreases 0 {
    var chosen :| chosen in readings;
    return chosen;
  }
}

method isSteady(readings: set<int>) returns (isSame: bool)
  requires readings != {}
{
  var reading := anyOf(readings);
  return reading == reading;
}
