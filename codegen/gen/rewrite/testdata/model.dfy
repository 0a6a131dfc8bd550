function Floor(a: int, b: int): int requires b > 0 { if a >= 0 then a / b else -((b - 1 - a) / b) }
function Missing(x: int): int { 0 }
function Unreached(x: int): int { x + 1 }

method Total(prices: seq<int>) returns (sum: int) {
  sum := 0;
  for i := 0 to |prices| {
    if prices[i] > 100 { sum := sum + Floor(prices[i], 2); } else { sum := sum + Missing(prices[i]); }
  }
}

datatype Tree = Leaf | Node(left: Tree, keys: set<int>) {
  function Get(key: int): int { if Leaf? then 0 else if key in keys then 1 else left.Get(key) }
}

method Wrapper(prices: seq<int>) returns (sum: int) {
  sum := Total(prices + [Node(Leaf, {1}).Get(2)]);
}
