datatype Line = Item(price: nat) | Discount(percent: int)
type Percent = n: int | 0 <= n <= 100

function charge(line: Line, tax: Percent): int
  requires line.Discount? ==> line.percent > 0
{
  if line.Item? then line.price + tax else 0
}

method clear(a: array<bool>) returns (count: nat)
  modifies a
{
  forall i | 0 <= i < a.Length { a[i] := false; }
  count := a.Length;
}
