package rt

import (
	"testing"

	"xcheck/numeric"
)

func TestBoxIsAConversionToAny(t *testing.T) {
	large, third := IntOf(1<<40), RealOfFrac(One, IntOf(3))
	if Box(large) != any(large) || Box(third) != any(third) || Box(true) != any(true) || Box[any](large) != any(large) || Box[any](nil) != nil {
		t.Error("a box holds another value")
	}
	if text := SeqOfText("ab"); !Box(text).(Sequence).Equals(text) {
		t.Error("a box holds another sequence")
	}
	if set, table := SetOf(One, Two), EmptyMap.Update(One, true); !Box(set).(Set).Equals(set) || !Box(table).(Map).Equals(table) {
		t.Error("a box holds another set or map")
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
