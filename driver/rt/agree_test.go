package rt

import (
	"flag"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/dafny-lang/DafnyRuntimeGo/v4/dafny"
	"pgregory.net/rapid"
)

// property checks with a fixed seed and fresh probes.
func property(t *testing.T, holds func(*rapid.T)) {
	t.Helper()
	for name, setting := range map[string]string{"rapid.seed": "17", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, setting); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		Begin(Options{Fuel: math.MaxInt, Watch: rapid.Bool().Draw(t, "watch")})
		holds(t)
	})
}

// results holds, by operation, what this runtime and Dafny's gave.
type results map[string][2]any

func (r results) check(t *rapid.T) {
	for name, pair := range r {
		if ours, theirs := fmt.Sprint(pair[0]), fmt.Sprint(pair[1]); ours != theirs {
			t.Errorf("%s gave %s, and Dafny's %s", name, ours, theirs)
		}
	}
}

func drawInt(t *rapid.T) (Int, dafny.Int) {
	n := big.NewInt(rapid.Int64Range(-3, 3).Draw(t, "factor"))
	n.Lsh(n, rapid.SampledFrom([]uint{0, 8, 14, 15, 28, 29, 31, 53, 62, 63, 64, 130}).Draw(t, "shift"))
	n.Add(n, big.NewInt(rapid.Int64Range(-2, 2).Draw(t, "offset")))
	return parseInt(n.String()), dafny.IntOfString(n.String())
}

func TestNumbersAgreeWithDafny(t *testing.T) {
	property(t, func(t *rapid.T) {
		a, x := drawInt(t)
		b, y := drawInt(t)
		by := rapid.IntRange(0, 70).Draw(t, "by")
		results{
			"Plus": {a.Plus(b), x.Plus(y)}, "Minus": {a.Minus(b), x.Minus(y)}, "Times": {a.Times(b), x.Times(y)},
			"Negated": {a.Negated(), x.Negated()}, "Cmp": {a.Cmp(b), x.Cmp(y)}, "Sign": {a.Sign(), x.Sign()},
			"Min": {a.Min(b), x.Min(y)}, "Max": {a.Max(b), x.Max(y)}, "Not": {a.Not(), x.Not()},
			"And": {a.And(b), x.And(y)}, "Or": {a.Or(b), x.Or(y)}, "Xor": {a.Xor(b), x.Xor(y)},
			"Lsh": {a.Lsh(IntOf(by)), x.Lsh(dafny.IntOf(by))}, "Rsh": {a.Rsh(IntOf(by)), x.Rsh(dafny.IntOf(by))},
			"IsCodePoint": {IsCodePoint(a), dafny.IsCodePoint(x)}, "BoxInt": {BoxInt(a.Exact()), x},
		}.check(t)
		if y.Sign() == 0 {
			return
		}
		c, z := drawInt(t)
		p, q, r, s := RealOfFrac(a, b), RealOfFrac(c, One), dafny.RealOfFrac(x, y), dafny.RealOfFrac(z, dafny.One)
		results{
			"DivBy": {a.DivBy(b), x.DivBy(y)}, "Modulo": {a.Modulo(b), x.Modulo(y)},
			"real Plus": {p.Plus(q), r.Plus(s)}, "real Minus": {p.Minus(q), r.Minus(s)}, "real Times": {p.Times(q), r.Times(s)},
			"real Cmp": {p.Cmp(q), r.Cmp(s)}, "real Sign": {p.Sign(), r.Sign()},
			"real Int": {p.Int(), r.Int()}, "real IsInteger": {p.IsInteger(), r.IsInteger()},
		}.check(t)
		if x.Sign() != 0 {
			results{"real DivBy": {q.DivBy(p), s.DivBy(r)}}.check(t)
		}
	})
}

// drawItems draws a few items from so few that they often repeat.
func drawItems(t *rapid.T, kind, least, most int) (ours, theirs []any) {
	for _, n := range rapid.SliceOfN(rapid.IntRange(0, 4), least, most).Draw(t, "items") {
		text, huge := strings.Repeat("é", n), fmt.Sprint(n+1, "00000000000000000000")
		pair := [][2]any{
			{IntOf(n), dafny.IntOf(n)},
			{IntOfString(huge), dafny.IntOfString(huge)},
			{UnicodeSeqOfUtf8Bytes(text), dafny.UnicodeSeqOfUtf8Bytes(text)},
			{TupleOf(n > 2, CodePoint('a'+n%2)), dafny.TupleOf(n > 2, CodePoint('a'+n%2))},
			{SetOf(uint8(n), uint8(4)), dafny.SetOf(uint8(n), uint8(4))},
			{RealOfFrac(IntOf(n), Two), dafny.RealOfFrac(dafny.IntOf(n), dafny.Two)},
		}[kind]
		ours, theirs = append(ours, pair[0]), append(theirs, pair[1])
	}
	return ours, theirs
}

// unordered shows a collection without the order of its parts, which Dafny leaves open.
func unordered(collection any) string {
	letters := []rune(fmt.Sprint(collection))
	slices.Sort(letters)
	return string(letters)
}

func TestCollectionsAgreeWithDafny(t *testing.T) {
	property(t, func(t *rapid.T) {
		kind := rapid.IntRange(0, 5).Draw(t, "kind")
		as, xs := drawItems(t, kind, 1, 6)
		bs, ys := drawItems(t, kind, 0, 6)
		es, fs := drawItems(t, kind, 1, 1)
		e, f := es[0], fs[0]
		t.Log(as, bs, e)
		checkSequences(t, SeqOf(as...), SeqOf(bs...), e, dafny.SeqOf(xs...), dafny.SeqOf(ys...), f)
		checkSets(t, SetOf(as...), SetOf(bs...), e, dafny.SetOf(xs...), dafny.SetOf(ys...), f)
		checkMultiSets(t, MultiSetOf(as...), MultiSetOf(bs...), e, dafny.MultiSetOf(xs...), dafny.MultiSetOf(ys...), f)
		a, b, x, y := EmptyMap, EmptyMap, dafny.EmptyMap, dafny.EmptyMap
		for i := range as {
			a, x = a.Update(as[i], i%2), x.Update(xs[i], i%2)
		}
		for i := range bs {
			b, y = b.Update(bs[i], i%2), y.Update(ys[i], i%2)
		}
		checkMaps(t, a, b, e, x, y, f)
	})
}

func checkSequences(t *rapid.T, a, b Sequence, e any, x, y dafny.Sequence, f any) {
	ours, theirs := Companion_Sequence_, &dafny.Companion_Sequence_
	lo := rapid.Uint32Range(0, a.Cardinality()-1).Draw(t, "lo")
	hi := rapid.Uint32Range(lo, a.Cardinality()).Draw(t, "hi")
	results{
		"Cardinality": {a.Cardinality(), x.Cardinality()}, "Select": {a.Select(lo), x.Select(lo)},
		"Take": {a.Take(hi), x.Take(hi)}, "Drop": {a.Drop(hi), x.Drop(hi)},
		"Subsequence":      {a.Subsequence(lo, hi), x.Subsequence(lo, hi)},
		"Update":           {ours.Update(a, lo, e), theirs.Update(x, lo, f)},
		"Concatenate":      {ours.Concatenate(b, a), theirs.Concatenate(y, x)},
		"Contains":         {ours.Contains(a, e), theirs.Contains(x, f)},
		"Equal":            {ours.Equal(a, b), theirs.Equal(x, y)},
		"IsPrefixOf":       {ours.IsPrefixOf(b, a), theirs.IsPrefixOf(y, x)},
		"IsProperPrefixOf": {ours.IsProperPrefixOf(b, a), theirs.IsProperPrefixOf(y, x)},
		"AreEqual":         {AreEqual(a, b), dafny.AreEqual(x, y)}, "the operand": {a, x},
	}.check(t)
}

func checkSets(t *rapid.T, a, b Set, e any, x, y dafny.Set, f any) {
	results{
		"Union": {a.Union(b), x.Union(y)}, "Intersection": {a.Intersection(b), x.Intersection(y)},
		"Difference": {a.Difference(b), x.Difference(y)}, "Contains": {a.Contains(e), x.Contains(f)},
		"Cardinality": {a.Cardinality(), x.Cardinality()}, "IsDisjointFrom": {a.IsDisjointFrom(b), x.IsDisjointFrom(y)},
		"IsSubsetOf": {b.IsSubsetOf(a), y.IsSubsetOf(x)}, "IsProperSubsetOf": {b.IsProperSubsetOf(a), y.IsProperSubsetOf(x)},
		"Equals": {a.Equals(b), x.Equals(y)}, "AreEqual": {AreEqual(a, b), dafny.AreEqual(x, y)},
		"AllSubsets": {unordered(drain(a.AllSubsets())), unordered(drain(x.AllSubsets()))}, "the operand": {a, x},
	}.check(t)
}

func checkMultiSets(t *rapid.T, a, b MultiSet, e any, x, y dafny.MultiSet, f any) {
	n := rapid.IntRange(0, 2).Draw(t, "multiplicity")
	results{
		"multiset Union": {a.Union(b), x.Union(y)}, "multiset Intersection": {a.Intersection(b), x.Intersection(y)},
		"multiset Difference": {a.Difference(b), x.Difference(y)}, "multiset Contains": {a.Contains(e), x.Contains(f)},
		"multiset Update":           {a.Update(e, IntOf(n)), x.Update(f, dafny.IntOf(n))},
		"multiset Multiplicity":     {a.Multiplicity(e), x.Multiplicity(f)},
		"multiset Cardinality":      {a.Cardinality(), x.Cardinality()},
		"multiset IsDisjointFrom":   {a.IsDisjointFrom(b), x.IsDisjointFrom(y)},
		"multiset IsSubsetOf":       {b.IsSubsetOf(a), y.IsSubsetOf(x)},
		"multiset IsProperSubsetOf": {b.IsProperSubsetOf(a), y.IsProperSubsetOf(x)},
		"multiset Equals":           {a.Equals(b), x.Equals(y)}, "the multiset": {a, x},
	}.check(t)
}

func checkMaps(t *rapid.T, a, b Map, e any, x, y dafny.Map, f any) {
	results{
		"Keys": {a.Keys(), x.Keys()}, "Values": {a.Values(), x.Values()}, "Items": {a.Items(), x.Items()},
		"map Cardinality": {a.Cardinality(), x.Cardinality()}, "map Contains": {a.Contains(e), x.Contains(f)},
		"map Update": {a.Update(e, 9), x.Update(f, 9)}, "Subtract": {a.Subtract(b.Keys()), x.Subtract(y.Keys())},
		"map Equals": {a.Equals(b), x.Equals(y)}, "map AreEqual": {AreEqual(a, b), dafny.AreEqual(x, y)},
		"keys of Merge": {a.Merge(b).Keys(), x.Keys().Union(y.Keys())}, "the map": {a, x},
	}.check(t)
	if merged := x.Merge(y); merged.Contains(f) {
		results{"Get after Merge": {a.Merge(b).Get(e), merged.Get(f)}}.check(t)
	}
}

func drain(next Iterator) (items []any) {
	for item, ok := next(); ok; item, ok = next() {
		items = append(items, item)
	}
	return items
}

func TestSharedMemoryNeverChangesASequence(t *testing.T) {
	property(t, func(t *rapid.T) {
		sequences, wanted := []Sequence{SeqOf(1), SeqOf(nil), SeqOf(2, nil, 3)}, [][]any{{1}, {nil}, {2, nil, 3}}
		for range 25 {
			// Recent results are the ones with spare capacity.
			i := len(wanted) - rapid.IntRange(1, len(wanted)).Draw(t, "age")
			s, want := sequences[i], wanted[i]
			switch cut := rapid.IntRange(0, len(want)).Draw(t, "cut"); rapid.IntRange(0, 5).Draw(t, "operation") {
			case 4:
				s, want = s.Take(uint32(cut)), want[:cut]
			case 5:
				s, want = s.Drop(uint32(cut)), want[cut:]
			default:
				j := rapid.IntRange(0, 3).Draw(t, "other") % len(wanted)
				s, want = Companion_Sequence_.Concatenate(s, sequences[j]), slices.Concat(want, wanted[j])
			}
			sequences, wanted = append(sequences, s), append(wanted, want)
		}
		for i, s := range sequences {
			if !slices.Equal(s.Items(), wanted[i]) {
				t.Fatalf("sequence %d became %v, not %v", i, s, wanted[i])
			}
		}
	})
}

func TestWhereDafnysOwnRuntimeIsWrong(t *testing.T) {
	Begin(Options{Fuel: math.MaxInt})
	for x := math.MinInt8; x <= math.MaxInt8; x++ {
		for _, y := range []int{-128, -7, -2, 1, 3, 127} {
			div, mod := new(big.Int).DivMod(big.NewInt(int64(x)), big.NewInt(int64(y)), new(big.Int))
			if int64(DivInt8(int8(x), int8(y))) != div.Int64() || int64(ModInt8(int8(x), int8(y))) != mod.Int64() {
				t.Errorf("%d divided by %d is not Euclidean", x, y)
			}
		}
	}
	if left, right := LrotUint8(0x81, One, 8), RrotUint64(3, One, 64); left != 3 || right != 1<<63|1 {
		t.Errorf("rotations of a full type gave %#x and %#x", left, right)
	}
	if m := NewMapBuilder().Add(One, 1).Add(Two, 2).Add(One, 1).ToMap(); m.String() != "map[1 := 1, 2 := 2]" {
		t.Errorf("a comprehension gave %v", m)
	}
}
