package value

import (
	"math"
	"reflect"
	"testing"

	"xcheck/numeric"
)

func TestPackedValuesReadBackWhole(t *testing.T) {
	first := []Value{{}, OfDouble(math.Inf(-1)), OfInt(numeric.Pow2(90).Neg()), {Tag: 3, Text: "a\xed\xa0\xbd", Items: []Value{OfInt(numeric.IntOf(-7)), {Items: []Value{{}}}}}}
	second := []Value{OfInt(numeric.IntOf(math.MaxInt64))}
	got, rest := Unpack(Pack(Pack(nil, first), second))
	if !reflect.DeepEqual(got, first) {
		t.Errorf("got %v, want %v", got, first)
	}
	got, rest = Unpack(rest)
	if !reflect.DeepEqual(got, second) || len(rest) > 0 {
		t.Errorf("got %v and %d bytes more", got, len(rest))
	}
}
