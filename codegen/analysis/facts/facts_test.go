package facts_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"xcheck/codegen/analysis/facts"
	"xcheck/codegen/dafny/syntax"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
)

const prelude = `
datatype Option<T> = None | Some(value: T)
datatype Row = Row(id: int, type_: int)
datatype Pay = card(cents: int) | cash(tip: int, cents: int)
type Small = x: int | 0 <= x < LIMIT
const LIMIT: int := 2 * 0x10
predicate within(x: int, top: int) { 0 <= x && x < top }
predicate allPositive(s: seq<int>) { |s| == 0 || (if s[0] <= 0 then false else allPositive(s[1..])) }
predicate everyOther(s: seq<int>) { |s| < 2 || (s[0] > 0 && everyOther(s[2..])) }
predicate untilZero(s: seq<int>) { |s| == 0 || s[0] == 0 || (s[0] > 0 && untilZero(s[1..])) }
predicate growing(s: seq<int>, n: int) { |s| == 0 || (s[0] >= n && growing(s[1..], n - 1)) }
predicate allBelow(s: seq<int>, n: nat, top: int) { n == 0 || (within(s[n - 1], top) && allBelow(s, n - 1, top)) }
predicate sortedFrom(s: seq<int>, i: nat) { i + 1 >= |s| || (s[i] <= s[i + 1] && sortedFrom(s, i + 1)) }
predicate has(s: seq<int>, n: nat, x: int) { n > 0 && (s[n - 1] == x || has(s, n - 1, x)) }
predicate unique(s: seq<int>, n: nat) { n == 0 || (!has(s, n - 1, s[n - 1]) && unique(s, n - 1)) }
method f(a: int, b: int, c: int, xs: seq<int>, ys: seq<int>, zs: seq<int>, grid: seq<seq<int>>, rows: seq<Row>,
  m: map<int, int>, o: Option<int>, p: Pay, r: real) requires `

var (
	types = value.Table{
		{Kind: value.Int},
		{Kind: value.Seq},
		{Kind: value.Seq, Elem: 1},
		{Kind: value.Data, Variants: []value.Variant{{Name: "Row", Fields: []value.Field{{Name: "id"}, {Name: "type"}}}}},
		{Kind: value.Seq, Elem: 3},
		{Kind: value.Map},
		{Kind: value.Optional},
		{Kind: value.Data, Variants: []value.Variant{{Name: "card", Fields: make([]value.Field, 1)}, {Name: "cash", Fields: make([]value.Field, 2)}}},
		{Kind: value.Real},
	}
	params = []manifest.Param{
		{Name: "a"}, {Name: "b"}, {Name: "c"}, {Name: "xs", Type: 1}, {Name: "ys", Type: 1}, {Name: "zs", Type: 1}, {Name: "grid", Type: 2},
		{Name: "rows", Type: 4}, {Name: "m", Type: 5}, {Name: "o", Type: 6}, {Name: "p", Type: 7}, {Name: "r", Type: 8},
	}
)

var clauses = []struct{ clause, want string }{
	{"0 <= a < LIMIT - 1", "a atLeast 0; a atMost 30"},
	{"!(a < -3 || 2 * b > 7)", "a atLeast -3; b atMost 3"},
	{"0 <= a <= b <= 9", "a atLeast 0; b atLeast a 0; b atMost 9; a atMost 9; b atLeast 0"},
	{"a >= 0 && (b == 3 || b > a)", "a atLeast 0; b atLeast 1"},
	{"(a == 2 || a == 5) && 3 * b < 10 - a", "a atLeast 2; a atMost 5; b atMost 2"},
	{"0 <= a <= 3 && (2 * b <= a || c == 1)", "a atLeast 0; a atMost 3"},
	{"0 <= a <= 3 && (c > 0 ==> 2 * b <= a)", "a atLeast 0; a atMost 3"},
	{"3 * a >= 7", "a atLeast 3"},
	{"a + b == c && a < |xs| && |xs| == |ys|", "c equal a b 0; a atMost xs.length -1; ys.length equal xs.length 0"},
	{"0.0 < r < 1.0", "r atLeast 0; r atMost 1"},
	{"xs == ys + zs && ys == zs", "xs equal ys zs 0; zs equal ys 0"},
	{"multiset(xs) == multiset(ys)", "ys.length equal xs.length 0"},
	{"a in m && b in xs && xs != []", "a member m 0; b member xs 0; xs.length atLeast 1"},
	{"within(a, b)", "a atLeast 0; b atLeast a 1; b atLeast 1"},
	{"|xs| > 0 ==> xs[0] > 1", "xs.item0 atLeast 2"},
	{"forall k: int :: ((0 <= k) ==> (k < |xs|) ==> (xs[k] < a))", "xs.each atMost a -1"},
	{"|xs| == a && forall k: nat | k < a :: xs[k] > 0", "a equal xs.length 0; xs.each atLeast 1; a atLeast 0"},
	{"forall i :: 0 <= i < |grid| ==> forall j :: 0 <= j < |grid[i]| ==> grid[i][j] > 0", "grid.each.each atLeast 1"},
	{"(forall i :: 0 <= i < |grid| ==> |grid[i]| == a) && forall i, k :: 0 <= i < |grid| && 0 <= k < a ==> grid[i][k] > 0",
		"grid.each.length equal a 0; grid.each.each atLeast 1"},
	{"(forall i :: 0 <= i < |grid| ==> |grid[i]| >= a) && forall i, k :: 0 <= i < |grid| && 0 <= k < a ==> grid[i][k] > 0",
		"grid.each.length atLeast a 0"},
	{"(forall i :: 0 <= i < |grid| ==> |grid[i]| == a + 1) && forall i, k :: 0 <= i < |grid| && 0 <= k < a ==> grid[i][k] > 0",
		"grid.each.length equal a 1"},
	{"(forall i :: 0 <= i < |grid| && |xs| > 0 ==> |grid[i]| == xs[0]) && forall i, k :: 0 <= i < |grid| && 0 <= k < xs[0] ==> grid[i][k] > 0",
		"grid.each.length equal xs.item0 0"},
	{"forall k: int :: k in m ==> k > 0 && m[k] < 9", "m.eachKey atLeast 1; m.each atMost 8"},
	{"forall x <- rows :: x.type_ in xs", "rows.each.field0_1 member xs 0"},
	{"!exists x :: x in m.Values && x < 0", "m.each atLeast 0"},
	{"Std.Collections.Seq.All(xs, (x: int) => x > 0)", "xs.each atLeast 1"},
	{"forall i, j :: 0 <= i < j < |xs| ==> xs[i] > xs[j]", "xs.each descending strict 0"},
	{"forall i :: 1 <= i < |xs| ==> xs[i - 1] <= xs[i]", "xs.each ascending 0"},
	{"forall i, j :: 0 <= i < |rows| && 0 <= j < |rows| && rows[i].id == rows[j].id ==> i == j", "rows.each.field0_0 distinct 0"},
	{"forall i, j | 0 <= i < |rows| && 0 <= j < |rows| :: rows[i].id == rows[j].id ==> i == j", "rows.each.field0_0 distinct 0"},
	{"p.cash? ==> p.cents > 0", "p.field1_1 atLeast 1"},
	{"o.None? || o.value > a", "o.present atLeast a 1"},
	{"match o { case Some(v) => v <= 90 case None => a > 0 }", "o.present atMost 90"},
	{"allPositive(xs)", "xs.each atLeast 1"},
	{"allBelow(xs, |xs|, a)", "xs.each atLeast 0; xs.each atMost a -1"},
	{"sortedFrom(xs, 0)", "xs.each ascending 0"},
	{"unique(xs, |xs|)", "xs.each distinct 0"},
	{"&& a > 0 && b > 1", "a atLeast 1; b atLeast 2"},
	{"|| a == 3 || a == 5 || 8 <= a < 10", "a atLeast 3; a atMost 9"},
	{"a in {1, 2, 7}", "a atLeast 1; a atMost 7"},
	{"if a > b then 0 < c < 4 else c == 9", "c atLeast 1; c atMost 9"},
	{"forall k :: k in m <==> 0 <= k < a", "m.eachKey atLeast 0; m.eachKey atMost a -1"},
	{"forall x <- xs :: x == -1 || x > 4", "xs.each atLeast -1"},
	{"xs[0] > 1 <== |xs| > 0", "xs.item0 atLeast 2"},
	{"a as real < b as real", "b atLeast a 0"},
	{"assert a == a; var n := a + 1; n > 3", "a atLeast 3"},

	// Each of these has a tempting fact that does not follow.
	{"a > 0 || b > 0", ""},
	{"a > 0 <==> b > 0", ""},
	{"a > 0 || a < 0", ""},
	{"!(a > 0 <==> a > 5) ==> false", ""},
	{"forall i :: (0 <= i < |xs| ==> xs[i] > 0) || (0 <= i + 1 < |xs| ==> xs[i + 1] > 0)", ""},
	{"forall i :: 0 <= i < |xs| - 1 ==> xs[i] < xs[i + 1] || xs[i] > xs[i + 1]", ""},
	{"within(top := a, x := b)", ""},
	{"if i :| i in xs then a > i else true", ""},
	{"a != 0 && a * b > 0 && a / 2 > 1 && r > 0.5", ""},
	{"a > 0 ==> b > 0", ""},
	{"o.Some? ==> a > 0", ""},
	{"p.cents > 0", ""},
	{"a !in xs && b in m.Values", ""},
	{"exists i :: 0 <= i < |xs| && xs[i] > 0", ""},
	{"forall i :: 1 <= i < |xs| ==> xs[i] > 0", ""},
	{"forall i :: 0 <= i < a ==> xs[i] > 0", ""},
	{"forall i :: 0 <= i < |ys| ==> xs[i] > 0", ""},
	{"forall i :: 0 <= i < |xs| ==> a > 0 && xs[i] >= i", ""},
	{"forall i :: 0 <= i < |xs| && i % 2 == 0 ==> xs[i] > 0", ""},
	{"forall i: Small :: i < |xs| ==> xs[i] > 0", ""},
	{"forall x: nat :: x in xs ==> x > 3", ""},
	{"forall x :: x in xs ==> a > 3", ""},
	{"forall a :: a > 3", ""},
	{"forall i :: 0 <= i < |grid| && i < |grid[i]| ==> grid[i][i] > 0", ""},
	{"forall i :: 0 <= i < |xs| - 1 ==> xs[i] != xs[i + 1]", ""},
	{"forall i :: 0 <= i < |xs| - 2 ==> xs[i] < xs[i + 1] && xs[i] < xs[i + 2]", ""},
	{"forall i, j :: 0 <= i && i + 1 < j < |xs| ==> xs[i] < xs[j]", ""},
	{"everyOther(xs) && untilZero(ys)", "ys.item0 atLeast 0"},
	{"growing(xs, a)", "xs.item0 atLeast a 0"},
	{"allPositive(xs[1..]) && allBelow(ys, b, a) && sortedFrom(zs, 1)", ""},
	{"!allPositive(xs)", "xs.length atLeast 1"},
}

func show(fact manifest.Fact) string {
	path := func(p manifest.Path) string {
		text := params[p.Param].Name
		for _, step := range p.Steps {
			switch text += "." + string(step.Move); step.Move {
			case manifest.Field:
				text += fmt.Sprintf("%d_%d", step.Variant, step.Index)
			case manifest.Item:
				text += fmt.Sprint(step.Index)
			}
		}
		return text
	}
	words := []string{path(fact.Subject), string(fact.Relation)}
	for _, term := range fact.Terms {
		words = append(words, path(term))
	}
	if fact.Strict {
		words = append(words, "strict")
	}
	return strings.Join(append(words, fact.Offset.String()), " ")
}

func parse(t *testing.T, text string) *syntax.Program {
	t.Helper()
	program, err := syntax.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func TestFactsFollowFromClauses(t *testing.T) {
	for _, test := range clauses {
		program := parse(t, prelude+test.clause+" {}")
		var got []string
		for _, fact := range facts.Of(program, program.Lookup(nil, "f"), params, types) {
			got = append(got, show(fact))
		}
		if strings.Join(got, "; ") != test.want {
			t.Errorf("%s\n got %s\nwant %s", test.clause, strings.Join(got, "; "), test.want)
		}
	}
}

func TestReceiverIsParameterZero(t *testing.T) {
	program := parse(t, "class C { var n: int  predicate ok() { n > 0 }  method add(k: int) requires this.ok() && k < this.n {} }")
	table := value.Table{{Kind: value.Int}, {Kind: value.Data, Form: value.Class, Variants: []value.Variant{{Fields: []value.Field{{Name: "n"}}}}}}
	var got []string
	for _, fact := range facts.Of(program, program.Lookup(nil, "C.add"), []manifest.Param{{Type: 1}, {}}, table) {
		got = append(got, show(fact))
	}
	if diff := cmp.Diff([]string{"a.field0_0 atLeast 1", "b atMost a.field0_0 -1"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestBoundsAndLiterals(t *testing.T) {
	program := parse(t, prelude+`a != -7 && "x\n" != ['y'] {}`)
	if low, high := facts.Bounds(program, program.Lookup(nil, "Small")); fmt.Sprint(low, high) != "0 31" {
		t.Errorf("bounds %v, %v", low, high)
	}
	literals := facts.Literals([]*syntax.Decl{program.Lookup(nil, "f"), program.Lookup(nil, "LIMIT")})
	if got := fmt.Sprintf("%v %q", literals.Ints, literals.Strings); got != `[-7 2 7 16] ["x\n" "y"]` {
		t.Error(got)
	}
}

func FuzzOf(f *testing.F) {
	for _, test := range clauses {
		f.Add(test.clause)
	}
	f.Fuzz(func(t *testing.T, clause string) {
		program, err := syntax.Parse(prelude + clause)
		if err != nil {
			return
		}
		for _, fact := range facts.Of(program, program.Lookup(nil, "f"), params, types) {
			if fact.Subject.Param < 0 || fact.Subject.Param >= len(params) {
				t.Errorf("%+v is about no parameter", fact)
			}
		}
	})
}
