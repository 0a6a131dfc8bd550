package orders

import (
	"testing"

	"xcheck/codegen/dafny/syntax"
)

func TestAreImmaterial(t *testing.T) {
	const inner = `var more := SetToSeq(s); var j := 0; while j < |more| { var y := more[j]; if x < y { r := r + {x}; } j := j + 1; }`
	for turn, want := range map[string]bool{
		`if x > 0 { n := (n + 1); } else { n := n - x * 2; }`: true,
		`var y := x; y := y * 2; r := r + {y};`:               true,
		`if x < 0 { all := false; }`:                          true,
		`assert n >= 0; Hint(n, i); ghost var g := n;`:        true,
		inner: true,

		`n := n * 2 + x;`:                 false,
		`if n < 9 { n := n + x; }`:        false,
		`n := n + n;`:                     false,
		`n := n + x * i;`:                 false,
		`n := x;`:                         false,
		`n := n + 1; r := r + {n};`:       false,
		`list := list + [x];`:             false,
		`text := text + "a";`:             false,
		`r := r + {x}; r := r - {x + 1};`: false,
		`if x < 0 { all := false; } else { all := true; }`:        false,
		`if x < 0 { n := 0; } else { n := n + 1; }`:               false,
		`if x < 0 { return x; }`:                                  false,
		`if x < 0 { break; } n := n + 1;`:                         false,
		`n := n + items[0];`:                                      false,
		`var any :| any in s; n := n + any;`:                      false,
		`var more := SetToSeq(s); n := n + more[0];`:              false,
		`if exists k <- r :: k > x { n := n + 1; } r := r + {x};`: false,
		`i := i + 1;`: false,
	} {
		program, err := syntax.Parse(`
			method SetToSeq<T>(s: set<T>) returns (res: seq<T>) { var x :| x in s; }
			lemma Hint(a: int, b: int) {}
			method f(s: set<int>) returns (res: int) {
				var n := 0; var all := true; var r: set<int> := {}; var list: seq<int> := []; var text := "";
				var items := SetToSeq(s); var i := 0;
				while i < |items| invariant i <= |items| && n >= 0 { var x := items[i]; ` + turn + ` i := i + 1; }
				return n;
			}`)
		if err != nil {
			t.Fatal(turn, err)
		}
		runs := []*syntax.Decl{program.Lookup(program.Root, "f"), program.Lookup(program.Root, lister)}
		if got := AreImmaterial(program, runs); got != want {
			t.Errorf("%s: got %v", turn, got)
		}
	}
}
