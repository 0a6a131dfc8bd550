package rt

import (
	"fmt"
	"math"
	"unicode"
	"unicode/utf8"

	"xcheck/numeric"
)

// Iterator yields the next value, or false at the end. Each turn costs fuel.
type Iterator = func() (any, bool)

// Iterate returns an iterator over a collection, or the Iterator that it is given.
func Iterate(over any) Iterator {
	switch over := over.(type) {
	case Iterator:
		return over
	case Range:
		return over.iterator()
	case Sequence:
		return goRound(over.items, 0)
	case Set:
		return goRound(over.items, 0)
	case MultiSet:
		return goRound(over.Elements().items, 0)
	case *Builder:
		return goRound(*over, 0)
	}
	panic("a bound variable ranges over something that is no collection")
}

// listedCandidates is how many candidates of a range are offered to a chooser.
const listedCandidates = 256

// Choose is Iterate for the candidates of `:|`. The model may take any that fits, so the run's
// chooser says which comes first.
func Choose(over any) Iterator {
	if set, ok := over.(Set); ok {
		return goRound(set.items, choose(len(set.items)))
	}
	rest := Iterate(over)
	if chooser == nil {
		return rest
	}
	var items []any
	for len(items) < listedCandidates {
		item, ok := rest()
		if !ok {
			return goRound(items, choose(len(items)))
		}
		items = append(items, item)
	}
	// More options than anyone tries, so that nobody takes the list for complete.
	listed := goRound(items, choose(math.MaxInt32)%len(items))
	return func() (any, bool) {
		item, ok := listed()
		if ok {
			return item, true
		}
		return rest()
	}
}

func choose(options int) int {
	if chooser == nil || options < 2 {
		return 0
	}
	return chooser(options)
}

// goRound yields every item once, from start to the end and then from the beginning.
func goRound(items []any, start int) Iterator {
	done := 0
	return func() (any, bool) {
		if done == len(items) {
			return nil, false
		}
		Step()
		at := start + done
		done++
		if at >= len(items) {
			at -= len(items)
		}
		return items[at], true
	}
}

// Quantifier evaluates forall or exists. Go infers T from the compiler's function literal, so no
// call needs reflection, and a Range need not be boxed.
func Quantifier[T, Over any](over Over, forAll bool, holds func(T) bool) bool {
	// The commonest quantifier, over indices, needs no iterator.
	if indices, ok := any(over).(Range); ok {
		lo, loFits := indices.lo.n.Int64() // NilInt does not fit
		hi, hiFits := indices.hi.n.Int64()
		holds, ok := any(holds).(func(Int) bool)
		if ok && loFits && hiFits {
			return quantify(lo, hi, forAll, holds)
		}
	}
	for next := Iterate(over); ; {
		item, ok := next()
		if !ok {
			return forAll
		}
		typed, ok := item.(T)
		if !ok && item != nil {
			panic(fmt.Sprintf("a bound variable of type %T ranges over %T", typed, item))
		}
		if holds(typed) != forAll {
			return !forAll
		}
	}
}

// Range is the integers from lo up to, but without, hi. Either may be NilInt. With only hi it
// counts down from hi itself, as Dafny does; the model's own guard rejects that one.
type Range struct{ lo, hi Int }

// Between returns a Range. It takes the place of IntegerRange under a Quantifier.
func Between(lo, hi Int) Range { return Range{lo, hi} }

// IntegerRange yields the integers of a Range.
func IntegerRange(lo, hi Int) Iterator { return Range{lo, hi}.iterator() }

func quantify(lo, hi int64, forAll bool, holds func(Int) bool) bool {
	for next := lo; next < hi; next++ {
		Step()
		if holds(IntOfInt64(next)) != forAll {
			return !forAll
		}
	}
	return forAll
}

func (r Range) iterator() Iterator {
	lo, hi := r.lo, r.hi
	switch {
	case lo == NilInt && hi == NilInt:
		return AllIntegers()
	case lo == NilInt:
		return endless(hi.n, func(n numeric.Int) numeric.Int { return n.Sub(One.n) })
	case hi == NilInt:
		return endless(lo.n, One.n.Add)
	}
	next := lo.n
	return func() (any, bool) {
		if next.Cmp(hi.n) >= 0 {
			return nil, false
		}
		Step()
		item := BoxInt(next)
		next = next.Add(One.n)
		return item, true
	}
}

// AllIntegers yields 0, 1, −1, 2, −2 and so on.
func AllIntegers() Iterator {
	return endless(Zero.n, func(n numeric.Int) numeric.Int {
		if n.Sign() > 0 {
			return n.Neg()
		}
		return One.n.Sub(n)
	})
}

func endless(next numeric.Int, after func(numeric.Int) numeric.Int) Iterator {
	return func() (any, bool) {
		Step()
		item := BoxInt(next)
		next = after(next)
		return item, true
	}
}

// SingleValue yields item alone.
func SingleValue(item any) Iterator { return goRound([]any{item}, 0) }

// AllBooleans yields false and true.
func AllBooleans() Iterator { return goRound([]any{false, true}, 0) }

// AllUnicodeChars yields every Unicode scalar.
func AllUnicodeChars() Iterator {
	scalar := rune(-1)
	return func() (any, bool) {
		for scalar < unicode.MaxRune {
			Step()
			scalar++
			if utf8.ValidRune(scalar) {
				return CodePoint(scalar), true
			}
		}
		return nil, false
	}
}

// AllChars yields every UTF-16 code unit.
func AllChars() Iterator {
	unit := -1
	return func() (any, bool) {
		Step()
		unit++
		return Char(unit), unit <= math.MaxUint16
	}
}

// IsCodePoint reports whether n is a Unicode scalar.
func IsCodePoint(n Int) bool { return n.n.BitLen() < 32 && utf8.ValidRune(n.Int32()) }
