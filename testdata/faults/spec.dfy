predicate Digits(s: string) { |s| > 0 && forall i :: 0 <= i < |s| ==> '0' <= s[i] <= '9' }
function Value(s: string): int { if |s| == 0 then 0 else Value(s[..|s| - 1]) * 10 + (s[|s| - 1] as int - '0' as int) }
function Numeral(n: int): string { if n < 0 then "" else (if n < 10 then "" else Numeral(n / 10)) + [(48 + n % 10) as char] }
predicate IsNumeral(s: string, width: int) { Digits(s) && |s| <= width && (|s| == 1 || s[0] != '0') }

function Split(s: string): (parts: seq<string>) ensures |parts| > 0 {
  if s == "" then [""]
  else var rest := Split(s[1..]); if s[0] == '.' then [""] + rest else [[s[0]] + rest[0]] + rest[1..]
}

predicate IsDotted(s: string, count: int, width: int, most: int) {
  var parts := Split(s);
  |parts| == count && forall i :: 0 <= i < |parts| ==> IsNumeral(parts[i], width) && Value(parts[i]) <= most
}

function Insert(x: int, xs: seq<int>): seq<int> { if xs == [] || x <= xs[0] then [x] + xs else [xs[0]] + Insert(x, xs[1..]) }

function largest(xs: seq<int>): int
  requires |xs| > 0 && forall i :: 0 <= i < |xs| ==> -1_000_000 <= xs[i] <= 1_000_000
{
  if |xs| == 1 then xs[0] else var rest := largest(xs[1..]); if xs[0] > rest then xs[0] else rest
}

function sorted(xs: seq<int>): seq<int>
  requires forall i :: 0 <= i < |xs| ==> 0 <= xs[i] <= 1_000_000
{
  if xs == [] then [] else Insert(xs[0], sorted(xs[1..]))
}

function perimeter(width: int, height: int): int
  requires 0 <= width < 4096 && 0 <= height < 4096
{
  2 * (width + height)
}

predicate isNewer(a: string, b: string)
  requires IsDotted(a, 3, 4, 9999) && IsDotted(b, 3, 4, 9999)
{
  var x, y := Split(a), Split(b);
  if x[0] != y[0] then Value(x[0]) > Value(y[0]) else if x[1] != y[1] then Value(x[1]) > Value(y[1]) else Value(x[2]) > Value(y[2])
}

function minuteOfDay(time: string): int
  requires |time| == 8 && time[2] == ':' && (time[5..] == " AM" || time[5..] == " PM")
  requires Digits(time[..2]) && Digits(time[3..5]) && 1 <= Value(time[..2]) <= 12 && Value(time[3..5]) < 60
{
  (Value(time[..2]) % 12 + (if time[6] == 'P' then 12 else 0)) * 60 + Value(time[3..5])
}

predicate isPrivate(address: string)
  requires IsDotted(address, 4, 3, 255)
{
  var a, b := Value(Split(address)[0]), Value(Split(address)[1]);
  a == 10 || (a == 192 && b == 168) || (a == 172 && b / 16 == 1)
}

function withoutDots(path: string): string {
  if |path| < 3 then path else if path[..3] == "/./" then withoutDots(path[2..]) else [path[0]] + withoutDots(path[1..])
}

function postage(postcode: string, grams: int): int
  requires 0 <= grams <= 30_000
{
  300 + grams / 100 * 25
}

function payable(currency: string, cents: int): int
  requires 0 <= cents <= 1_000_000_000
{
  cents
}

function addNumerals(a: string, b: string): string
  requires IsNumeral(a, 30) && IsNumeral(b, 30)
{
  Numeral(Value(a) + Value(b))
}
