package offsets

import (
	"slices"
	"testing"

	"xcheck/numeric"
)

func TestASetAgreesWithAnArrayOfFlags(t *testing.T) {
	const size = 24
	random := numeric.NewRandom(1, 0)
	draw := func() (set Set, flags [size]bool) {
		for range random.Below(8) {
			start, end, member := random.Below(size), random.Below(size), random.Below(3) > 0
			set.Mark(start, end, member)
			for offset := start; offset < end; offset++ {
				flags[offset] = member
			}
		}
		return set, flags
	}
	for range 2000 {
		a, inA := draw()
		b, inB := draw()
		union, difference := a.With(b), a.Without(b)
		for offset := range size {
			if a.Has(offset) != inA[offset] || union.Has(offset) != (inA[offset] || inB[offset]) || difference.Has(offset) != (inA[offset] && !inB[offset]) {
				t.Fatalf("at %d: %v and %v give %v and %v", offset, a, b, union, difference)
			}
		}
		if len(slices.Compact(slices.Clone(union))) != len(union) {
			t.Fatalf("%v has an empty span or two that touch", union)
		}
	}
}
