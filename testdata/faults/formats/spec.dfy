datatype Option<T> = None | Some(value: T)

predicate IsDigit(c: char) { '0' <= c <= '9' }

predicate IsNumeral(s: string) { 0 < |s| <= 6 && (forall i :: 0 <= i < |s| ==> IsDigit(s[i])) }

function Value(s: string): int { if s == [] then 0 else Value(s[..|s|-1]) * 10 + (s[|s|-1] as int - '0' as int) }

function Split(s: string, sep: char): (r: seq<string>) ensures |r| > 0 {
  if s == [] then [""] else var rest := Split(s[1..], sep); if s[0] == sep then [""] + rest else [[s[0]] + rest[0]] + rest[1..]
}

datatype Version = Version(major: int, minor: int, patch: int)

function ParseVersion(s: string): Option<Version> {
  var p := Split(s, '.');
  if |p| == 3 && IsNumeral(p[0]) && IsNumeral(p[1]) && IsNumeral(p[2]) then Some(Version(Value(p[0]), Value(p[1]), Value(p[2]))) else None
}

predicate Below(a: Version, b: Version) { a.major < b.major || (a.major == b.major && (a.minor < b.minor || (a.minor == b.minor && a.patch < b.patch))) }

predicate Meets(v: Version, r: string) {
  if |r| > 0 && r[0] == '^' then
    match ParseVersion(r[1..]) case None => false case Some(b) =>
      !Below(v, b) && v.major == b.major && (b.major > 0 || (v.minor == b.minor && (b.minor > 0 || v.patch == b.patch)))
  else if |r| > 0 && r[0] == '~' then
    match ParseVersion(r[1..]) case None => false case Some(b) => !Below(v, b) && v.major == b.major && v.minor == b.minor
  else if |r| > 1 && r[..2] == ">=" then
    match ParseVersion(r[2..]) case None => false case Some(b) => !Below(v, b)
  else if |r| > 0 && r[0] == '<' then
    match ParseVersion(r[1..]) case None => false case Some(b) => Below(v, b)
  else ParseVersion(r) == Some(v)
}

predicate caret(version: string, range: string) { var v := ParseVersion(version); v.Some? && Meets(v.value, range) }

predicate both(version: string, range: string) {
  var v, parts := ParseVersion(version), Split(range, ' '); v.Some? && forall i :: 0 <= i < |parts| ==> Meets(v.value, parts[i])
}

function Span(s: string): (n: nat) ensures n <= |s| { if s != [] && IsDigit(s[0]) then 1 + Span(s[1..]) else 0 }

function Unit(s: string, u: char): (int, string) { var n := Span(s); if 0 < n <= 4 && n < |s| && s[n] == u then (Value(s[..n]), s[n+1..]) else (0, s) }

function duration(s: string): int {
  if |s| < 2 || s[0] != 'P' then -1 else
  var (d, a) := Unit(s[1..], 'D');
  if a == [] then d * 86400 else if a[0] != 'T' || |a| == 1 then -1 else
  var (h, b) := Unit(a[1..], 'H'); var (m, c) := Unit(b, 'M'); var (x, e) := Unit(c, 'S');
  if e == [] then d * 86400 + h * 3600 + m * 60 + x else -1
}

predicate IsHex(c: char) { c in "0123456789abcdef" }

function uuidVersion(s: string): int {
  if |s| == 36 && (forall i :: 0 <= i < 36 ==> if i in {8, 13, 18, 23} then s[i] == '-' else IsHex(s[i])) && s[19] in "89ab" && '1' <= s[14] <= '8' then s[14] as int - '0' as int else 0
}

function port(url: string): int {
  var n := if "https://" <= url then 8 else if "http://" <= url then 7 else 0;
  if n == 0 then -1 else
  var host := Split(Split(url[n..], '/')[0], ':');
  if host[0] == [] || |host| > 2 then -1 else if |host| == 1 then (if n == 8 then 443 else 80)
  else if IsNumeral(host[1]) && Value(host[1]) <= 65535 then Value(host[1]) else -1
}

function cidrSize(s: string): int {
  var p := Split(s, '/');
  if |p| != 2 || !IsNumeral(p[1]) || Value(p[1]) > 32 then -1 else
  var q := Split(p[0], '.');
  if |q| == 4 && forall i :: 0 <= i < 4 ==> IsNumeral(q[i]) && Value(q[i]) < 256 then 32 - Value(p[1]) else -1
}
