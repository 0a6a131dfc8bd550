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
