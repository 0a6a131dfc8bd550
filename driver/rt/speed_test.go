package rt

import (
	"math"
	"testing"

	"github.com/dafny-lang/DafnyRuntimeGo/v4/dafny"
)

// BenchmarkSum adds eight integers in the way that a translated recursive function does.
func BenchmarkSum(b *testing.B) {
	var ours, theirs []any
	for i := range 8 {
		ours, theirs = append(ours, IntOf(1000*i)), append(theirs, dafny.IntOf(1000*i))
	}
	b.Run("rt", func(b *testing.B) {
		Begin(Options{Fuel: math.MaxInt})
		for b.Loop() {
			sum := Zero
			for s := SeqOf(ours...); IntOfUint32(s.Cardinality()).Sign() != 0; s = s.Drop(1) {
				sum = sum.Plus(s.Select(0).(Int))
			}
		}
	})
	b.Run("dafny", func(b *testing.B) {
		for b.Loop() {
			sum := dafny.Zero
			for s := dafny.SeqOf(theirs...); dafny.IntOfUint32(s.Cardinality()).Sign() != 0; s = s.Drop(1) {
				sum = sum.Plus(s.Select(0).(dafny.Int))
			}
		}
	})
}
