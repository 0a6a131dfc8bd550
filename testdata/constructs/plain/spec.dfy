include "units.dfy"

module Shapes {
  import opened Units

  datatype Colour = Red | Green
  datatype Shape = Dot | Square(side: Byte, colour: Colour)
  datatype Option<T> = None | Some(value: T)

  ghost predicate Sorted(s: seq<Byte>) {
    forall i, j :: 0 <= i < j < |s| ==> s[i] <= s[j]
  }

  function Invert(b: Byte): (r: Byte)
    ensures r as int + b as int == 255
  {
    255 - b
  }

  function half(n: Even): int { n / 2 }

  function twice(n: Wide): Wide { 2 * n }

  function sideOf(shape: Shape): Option<Byte> {
    if shape.Square? && shape.colour.Red? then Some(shape.side) else None
  }

  function least(s: seq<Byte>): Byte
    requires |s| > 0
    requires Sorted(s)
    ensures forall b :: b in s ==> least(s) <= b
  {
    s[0]
  }

  function isPriced(prices: Prices, item: string): bool { item in prices }

  method split(b: bv8) returns (high: bv8, low: bv8)
    ensures high * 16 + low == b
  {
    return b >> 4, b & 15;
  }

  method fill(cells: iset<int>) {}

  class Lamp {
    var lit: bool

    constructor () { lit := false; }

    method toggle()
      modifies this
      ensures lit != old(lit)
    {
      lit := !lit;
    }
  }
}
