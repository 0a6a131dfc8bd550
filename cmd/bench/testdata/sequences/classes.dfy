datatype Option<T> = None | Some(value: T)

class Queue {
  var items: seq<int>
  constructor () { items := []; }
  method Push(x: int) modifies this { items := items + [x]; }
  method Shift() returns (x: int) requires items != [] modifies this { x, items := items[0], items[1..]; }
  function Peek(): Option<int> reads this { if items == [] then None else Some(items[0]) }
  function Size(): nat reads this { |items| }
}

datatype Entry = Entry(key: int, content: int)

function Position(entries: seq<Entry>, key: int, from: nat): (at: nat)
  requires from <= |entries|
  decreases |entries| - from
  ensures at <= |entries|
{
  if from == |entries| || entries[from].key == key then from else Position(entries, key, from + 1)
}

class Cache {
  const room: nat
  var entries: seq<Entry> // the least recently used first
  constructor (room: nat) requires 1 <= room <= 32 { this.room, entries := room, []; }
  method Delete(key: int) returns (had: bool) modifies this {
    var at := Position(entries, key, 0);
    had := at < |entries|;
    if had { entries := entries[..at] + entries[at + 1..]; }
  }
  method Get(key: int) returns (found: Option<int>) modifies this {
    var at := Position(entries, key, 0);
    if at == |entries| { return None; }
    found, entries := Some(entries[at].content), entries[..at] + entries[at + 1..] + [entries[at]];
  }
  method Set(key: int, content: int) modifies this {
    var _ := Delete(key);
    entries := entries + [Entry(key, content)];
    if |entries| > room { entries := entries[1..]; }
  }
  function Size(): nat reads this { |entries| }
}
