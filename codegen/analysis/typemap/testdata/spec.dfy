datatype Option<T> = None | Some(value: T)
datatype Size = Small | Large
datatype Shape = Dot | Circle(radius: nat)
datatype Line = Line(unitPrice: int, note: Option<string>)
newtype Digit = n: int | 0 <= n < 10

function numbers(a: nat, b: Digit, c: real, at: int): bool
function sequences(text: string, bytes: seq<int>, pair: (int, string)): seq<int>
function tables(m: map<string, int>, record: map<string, bool>): set<int>
function choices(size: Size, shape: Shape): Option<int>
function fields(line: Line): string
function unspelled(pattern: string): int
function unresolved(line: Line): int

datatype Maybe<T> = Just(it: T) | Nothing
function renamed(a: Maybe<int>, tagged: Option<int>): Maybe<string>
function prefix<T>(text: seq<T>, other: seq<T>): seq<T>
function pairs<K, V, N>(table: map<K, V>, fallback: Maybe<V>, n: N): seq<(K, V)>
function records<T>(all: seq<T>): int
function torn<T>(a: T, b: T): int
function forwarded(bytes: seq<int>): int
function gathered(xs: seq<int>): int
function spread(first: bool, xs: seq<int>): int
function apiece(a: int, b: int): int
function tupled(a: int, b: string): int
function defaulted(n: int, step: int := 1): int
function lost(n: int): int
function lostResult(n: int): Shape
function callbacks(now: int -> int, later: int -> int): int
function wider(line: Line, open: Line): Line

datatype Json = Nil | Flag(bool) | Count(n: int) | Text(s: string) | List(items: seq<Json>) | Table(entries: map<string, Json>)
datatype Id = Id(name: string)
datatype Stock = Stock(counts: map<string, int>)
datatype Width = Auto | Pixels(n: nat)
datatype Number = Whole(n: int) | Fraction(r: real) | Absent
datatype Nullish<T> = Undefined | Null | Value(value: T)
function bare(json: Json, id: Id, stock: Stock, width: Width): Json
function alike(n: Number): int
function misnamed(id: Id): int
function threeWays(n: Nullish<int>, view: seq<int>): Nullish<string>
function parsed(text: string): Option<Json>
