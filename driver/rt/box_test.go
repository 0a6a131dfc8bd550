package rt

import (
	"runtime"
	"testing"

	"xcheck/numeric"
)

func TestBoxesKeepTheirValuesAcrossBlocksAndCollections(t *testing.T) {
	var kept [][]any
	for i := range 5 * blockSize {
		n := numeric.IntOf(int64(i*i*i - 300)).Mul(numeric.Pow2(i % 3 * 40))
		items := NewItems(3)
		items[0], items[1], items[2] = BoxInt(n), BoxReal(numeric.RealOfInt(n)), BoxSequence(SeqOfText(n.String()))
		kept = append(kept, items)
	}
	runtime.GC()
	for i, items := range kept {
		n := numeric.IntOf(int64(i*i*i - 300)).Mul(numeric.Pow2(i % 3 * 40))
		if items[0].(Int).Exact().Cmp(n) != 0 || items[1].(Real).Exact().Cmp(numeric.RealOfInt(n)) != 0 ||
			!items[2].(Sequence).Equals(SeqOfText(n.String())) {
			t.Fatalf("the boxes of %v hold %v", n, items)
		}
	}
}

func TestBoxIsAConversionToAny(t *testing.T) {
	large, third := IntOf(1<<40), RealOfFrac(One, IntOf(3))
	if Box(large) != any(large) || Box(third) != any(third) || Box(true) != any(true) || Box[any](large) != any(large) || Box[any](nil) != nil {
		t.Error("a box holds another value")
	}
	if text := SeqOfText("ab"); !Box(text).(Sequence).Equals(text) {
		t.Error("a box holds another sequence")
	}
}

func TestAppendingToItemsLeavesTheirNeighboursAlone(t *testing.T) {
	for count := range blockSize {
		first, second := NewItems(count), NewItems(count)
		if len(second) != count || cap(second) != count {
			t.Fatalf("%d items have length %d and capacity %d", count, len(second), cap(second))
		}
		for i := range second {
			second[i] = true
		}
		for _, item := range first {
			if item != nil {
				t.Fatalf("two runs of %d items overlap", count)
			}
		}
	}
}

func TestQuantifierOverIndicesAgreesWithTheIterator(t *testing.T) {
	edge := Int{numeric.Pow2(63)}
	for _, lo := range []Int{IntOf(-2), Zero, IntOf(3), edge.Minus(Two)} {
		for _, width := range []int{-1, 0, 1, 4} {
			hi := lo.Plus(IntOf(width))
			for _, forAll := range []bool{true, false} {
				for stop := range 5 {
					holds := func(n Int) bool { return (n.Cmp(lo.Plus(IntOf(stop))) == 0) != forAll }
					if got, want := Quantifier(Between(lo, hi), forAll, holds), Quantifier(IntegerRange(lo, hi), forAll, holds); got != want {
						t.Errorf("from %v to %v, forall %v, stop %d: got %v", lo, hi, forAll, stop, got)
					}
				}
			}
		}
	}
}
