datatype Option<T> = None | Some(value: T)
datatype Line = Line(name: string, count: nat, note: Option<string>)
datatype Action = Clear | Add(line: Line) | Move(from: nat, to: nat)

function scalars(index: nat, caption: string, flag: bool): bool { flag }
function numbers(values: seq<int>): bool { true }
function records(lines: seq<Line>): bool { true }
function unions(actions: seq<Action>): bool { true }
function table(counts: map<string, int>): bool { true }
