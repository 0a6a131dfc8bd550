package runner

import (
	"math"
	"testing"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/numeric"
)

func TestEveryCaseReadsBackAsItWasAdded(t *testing.T) {
	for seed := range uint64(tables) {
		d := newDrawer(seed, typesPerTable)
		for id := range value.ID(len(d.types)) {
			batch := NewBatch(d.types, &manifest.Signature{Params: []manifest.Param{{Type: id}, {Type: id}}, Result: id})
			var added [][]value.Value
			for range 20 {
				values := []value.Value{d.value(id), d.value(id), d.value(id)}
				batch.Add(values[:2], &values[2])
				added = append(added, values)
			}
			copied := batch.Clone()
			batch.Reset()
			batch.Add(added[1][1:], nil)
			for index, want := range added {
				args, result := copied.Case(index)
				for i, got := range append(args, *result) {
					// JavaScript's form has the order of a map and the spelling of an absent value too.
					if !jsvalue.Equal(d.types.Runtime(id, got), d.types.Runtime(id, want[i])) || !d.types.Equal(id, got, want[i]) {
						t.Fatalf("%s became %s", d.types.Display(id, want[i]), d.types.Display(id, got))
					}
				}
			}
		}
	}
}

func TestNumbersOutsideOneSideReadBack(t *testing.T) {
	types := value.Table{{Kind: value.Int}}
	batch := NewBatch(types, &manifest.Signature{Params: []manifest.Param{{}}})
	noDouble := value.OfInt(numeric.Pow2(53).Add(numeric.IntOf(1)))
	for index, double := range []float64{math.NaN(), math.Inf(-1), math.Copysign(0, -1), 0.5} {
		want := value.OfDouble(double)
		batch.Add([]value.Value{want}, &noDouble)
		args, result := batch.Case(index)
		if args[0].Tag != value.Double || args[0].Int != want.Int || result != nil || batch.HoldsLastResult() {
			t.Errorf("%v became %+v, with the result %v", double, args[0], result)
		}
	}
}
