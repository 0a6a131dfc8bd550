// Uses every operator that Dafny compiles, and prints the results. It avoids only what Dafny's own
// runtime gets wrong or orders differently; the package's other tests cover those.

datatype Option<T> = None | Some(value: T)
datatype Colour = Red | Green | Blue
datatype Tree = Leaf | Node(left: Tree, weight: real, label_: string, right: Tree)
datatype Bag = Bag(items: seq<int>, tags: set<char>, index: map<int, bool>, pair: (int, bool), counts: multiset<int>)
codatatype Stream = More(head: int, tail: Stream)

newtype i8 = x: int | -128 <= x < 128
newtype i16 = x: int | -0x8000 <= x < 0x8000
newtype i32 = x: int | -0x8000_0000 <= x < 0x8000_0000
newtype i64 = x: int | -0x8000_0000_0000_0000 <= x < 0x8000_0000_0000_0000
newtype u8 = x: int | 0 <= x < 0x100
newtype u16 = x: int | 0 <= x < 0x1_0000
newtype u32 = x: int | 0 <= x < 0x1_0000_0000
newtype u64 = x: int | 0 <= x < 0x1_0000_0000_0000_0000
newtype Ratio = r: real | 0.0 <= r <= 1.0
type Even = x: int | x % 2 == 0

const Primes: seq<int> := [2, 3] + [5, 7]
const Names: set<string> := {"a", "b"} + {"c"}

trait Shape {
  function Area(): int
}

class Square extends Shape {
  const side: int
  var next: Square?
  constructor (side: int) { this.side, next := side, null; }
  function Area(): int { side * side }
}

class Cell<T(0)> {
  var content: T
  constructor () {}
}

iterator Count(limit: int) yields (n: int) {
  var i := 0;
  while i < limit { n := i; yield; i := i + 1; }
}

function From(n: int): Stream { More(n, From(n + 1)) }
function Sum(s: seq<int>): int { if s == [] then 0 else s[0] + Sum(s[1..]) }
function Mapped<A, B>(f: A -> B, s: seq<A>): seq<B> { if |s| == 0 then [] else [f(s[0])] + Mapped(f, s[1..]) }
predicate Same<T(==)>(a: T, b: T) { a == b }
predicate Everyone<T(==)>(s: seq<T>, p: T -> bool) { forall x | x in s :: p(x) }
method Default<T(0)>() returns (t: T) { t := *; }

method Integers(a: int, b: int) {
  print a + b, " ", a - b, " ", a * b, " ", -a, " ", a < b, a <= b, a == b, a != b, a >= b, a > b, a > 0, a == 0, "\n";
  if b != 0 { print a / b, " ", a % b, " ", Reals(a as real / b as real, b as real / 40.0), "\n"; }
}

function Reals(x: real, y: real): (seq<real>, seq<bool>, int)
  requires y != 0.0
{
  ([x + y, x - y, x * y, x / y, -x, x * 0.07], [x < y, x <= y, x == y, x > 0.0, x == x.Floor as real], x.Floor)
}

method Natives(n: int)
  requires -100 <= n <= 100
{
  var m := n + 100;
  print n as i8 / 7, n as i8 % -7, n as i16 / -7, n as i16 % 7, n as i32 / 7, n as i32 % 7, n as i64 / -7, n as i64 % -7, " ";
  print n as i8 as int, n as i16 as int, n as i32 as real, n as i64 as int, " ";
  print m as u8 as int, m as u16 as int, m as u32 as int, (m as u64 + 0xF000_0000_0000_0000) as int as u64, " ";
  print (m as real / 200.0) as Ratio, (m + 32) as char, (m + 32) as char as int, set e: Even | 0 <= e < 5, "\n";
  print Primes[m as u8 % 4], Primes[m as i64 % 4 ..], |Primes| as u8, |Names| as u8, |multiset(Primes)| as u8, |map[1 := 2]| as i32, "\n";
  print forall i: u8 | i < 5 :: i as int < n, (m as ORDINAL).Offset, (m as ORDINAL).IsLimit, (m as ORDINAL).IsSucc, (m as ORDINAL).IsNat, "\n";
}

method Bits(n: nat) {
  var a, b, c, d := (n % 0x80) as bv7, (n % 0x8000) as bv15, (n % 0x8000_0000) as bv31, (n % 0x8000_0000_0000_0000) as bv63;
  print a.RotateLeft(3), " ", a.RotateRight(2), " ", b.RotateLeft(9), " ", b.RotateRight(9), " ", c.RotateLeft(30), " ", c.RotateRight(1), " ";
  print d.RotateLeft(40), " ", d.RotateRight(63), " ", !a, " ", a << 3, " ", c >> 4, " ", (c * c) as int, " ", d as bv64 + d as bv64, "\n";
  var w, v := (n % 0x40_0000_0000_0000_0000) as bv70, 0x2A_AAAA_AAAA_AAAA_AAAA as bv70;
  print w & v, " ", w | v, " ", w ^ v, " ", !w, " ", w + v, " ", w - v, " ", w * v, " ", w / 3, " ", w << 9, " ", w >> 9, " ";
  print w.RotateLeft(13), " ", w.RotateRight(13), " ", w < v, "\n";
}

method Sequences(s: seq<int>, t: seq<int>) {
  print s + t, |s|, s == t, s != t, s <= t, s < t, 2 in s, 2 !in t, Sum(s), Mapped(x => [x * x], t), Everyone(s, x => x > 1), "\n";
  if |s| > 1 { print s[1], s[1..], s[..1], s[1..2], s[..], s[0 := 9], s[..1] + t, s, s[1:][1], "\n"; }
  print seq(|s|, i => i * 2), forall i | 0 <= i < |s| :: s[i] > 0, exists i, j | 0 <= i < j < |s| :: s[i] == s[j], "\n";
  var grown := s + t + [1];
  var left, right := grown + [7], grown + [8];
  print grown, left, right, left + [9], right + left, "\n";
}

method Sets(s: set<int>, t: set<int>) {
  print s + t, s * t, s - t, |s|, s == t, s <= t, s < t, s >= t, s > t, s !! t, 2 in s, "\n";
  print set x | x in s && x > 1 :: x / 2, set x: nat | x < 4, |set u | u <= s|, exists u | u <= s :: u == t, {s, t, s}, "\n";
  print 2 in (iset x | x in s), Same(s, t), set c: Colour | c != Red, set b: bool | b || s == t, set x | x == |s|, "\n";
  var rest := s;
  while rest != {} {
    var x :| x in rest;
    print x, ";";
    rest := rest - {x};
  }
  var root :| root * root > |s|;
  var below :| below < -|s|;
  var above :| above > |s|;
  var bounded :| -3 <= bounded < 9 && |s| <= bounded < 20;
  var letter: char :| letter as int == 0xE000 + |s|;
  print root, below, above, bounded, letter as int, "\n";
}

method Multisets(m: multiset<int>, n: multiset<int>) {
  print m + n, m * n, m - n, |m|, m[2], m[2 := 3], m[7 := 0], m == n, m <= n, m < n, m !! n, 2 in m, "\n";
  print forall x | x in m :: x in n, set x | x in m, multiset({1, 2}) == m, Same(m, n), "\n";
}

method Maps(m: map<int, string>, n: map<int, string>) {
  print m.Keys, |m.Values|, |m.Items|, |m|, m == n, 2 in m, m - {2}, m[2 := "é"] == n, m[9 := ""].Keys, (m + n) == (n + m), "\n";
  print forall k | k in m + n :: (m + n)[k] == (if k in n then n[k] else m[k]), map k | k in m :: |m[k]|, map k | k in m :: k + 1 := k, "\n";
  print map[1 := 2, 3 := 4, 1 := 5], 2 in (imap k | k in m :: k), exists p | p in m.Items :: p.0 == |p.1|, Same(m, n), "\n";
}

method Texts(s: string) {
  print s + "é😀\n", |s|, s <= "ab", 'a' in s, [s], Some(s), Node(Leaf, 0.25, s, Leaf), s in Names, "\n";
  if s != "" { print s[0], s[0] < 'b', s[0] as int, s[0] + 1 as char, s[1..], forall c | c in s :: 'a' <= c <= 'z', "\n"; }
}

method Arrays(n: nat) {
  var a := new int[n + 2](i => i * i);
  var bytes := new u8[n + 1](_ => 7);
  var letters := new char[2]['x', 'y'];
  var grid := new real[2, n + 1]((i, j) => (i + j) as real);
  var blank := new bool[n];
  a[0], bytes[0], letters[1], grid[1, n] := -1, 9, 'z', 0.5;
  forall i | 0 <= i < a.Length { a[i] := a[a.Length - 1 - i]; }
  var copy, nothing: array?<int> := a[..], null;
  a[1] := 99;
  print a[..], copy, a[1..], a[..1], a[1..2], bytes[0], bytes[..], letters[0], letters[..], blank[..], a.Length as i32, "\n";
  print grid[1, n], grid[0, n], grid.Length0, grid.Length1, a == nothing, Same(a, a), Same(nothing, null), |{a, a, nothing}|, "\n";
  for i := 2 downto 0 { print a[i]; }
  for i := 0 to n { print i; }
}

method Objects() {
  var square := new Square(3);
  var other := new Square(3);
  var plain: object := new object;
  var shape: Shape := square;
  var things: seq<object?> := [square, null, plain];
  print shape.Area(), shape is Square, square == other, square.next == null, square in things, other in things, null in things, "\n";
  print set s: Square | s in {square, other} :: s.side, forall o | o in things :: o != other, |things + things + [null] + [other]|, "\n";
  var cell := new Cell<(int, seq<real>, nat)>();
  var r, s, m, u, b, c := 0.0, {1}, map[1 := 1], multiset{1}, true, 'x';
  r := Default(); s := Default(); m := Default(); u := Default(); b := Default(); c := Default();
  var v: bv8 := Default();
  var o: Option<nat> := Default();
  print cell.content, r, s, m, u, b, c, v, o, From(4).tail.head, "\n";
  var counter := new Count(2);
  var more := counter.MoveNext();
  while more { print counter.n; more := counter.MoveNext(); }
  var bag := Bag([1], {'a', 'b'}, map[1 := true], (1, false), multiset{2, 2});
  print bag, bag == bag.(tags := {'b', 'a'}), bag == bag.(pair := (1, true)), Some(bag) in {None, Some(bag)}, (), "\n";
  expect |Primes| == 4, "unreachable";
}

method Main() {
  var numbers := [0, 1, -1, 7, -40, 536870912, -2147483648, 9007199254740993, 9223372036854775807, -9223372036854775808, 123456789012345678901234567890];
  for i := 0 to |numbers| {
    for j := 0 to |numbers| { Integers(numbers[i], numbers[j]); }
    Natives(numbers[i] % 201 - 100);
    Bits(numbers[i] * numbers[i]);
  }
  var lists := [[], [2], [1, 2], [2, 1], [1, 2, 2, 3], [5, 4, 3, 2, 1]];
  var texts := ["", "a", "ab", "é\"\\\t", "😀z", "abc"];
  for i := 0 to |lists| {
    for j := 0 to |lists| {
      var s, t := lists[i], lists[j];
      Sequences(s, t);
      var inS, inT := set x | x in s, set x | x in t;
      Sets(inS, inT);
      Multisets(multiset(s), multiset(t));
      Maps(map x | x in inS :: texts[x], map x | x in inT :: texts[(x * j) % 6]);
    }
    Texts(texts[i]);
    Arrays(i);
  }
  Objects();
}
