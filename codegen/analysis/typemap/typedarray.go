package typemap

import (
	"xcheck/codegen/dafny/syntax"
	"xcheck/driver/data/value"
	"xcheck/numeric"
)

// storage describes the integers that a typed array holds exactly.
type storage struct {
	bits           int
	signed, bigint bool
	// floating is set where it holds NaN and fractions too.
	floating bool
}

var typedArrays = map[string]storage{
	"Buffer": {bits: 8}, "Uint8Array": {bits: 8}, "Uint8ClampedArray": {bits: 8}, "Uint16Array": {bits: 16}, "Uint32Array": {bits: 32},
	"Int8Array": {bits: 7, signed: true}, "Int16Array": {bits: 15, signed: true}, "Int32Array": {bits: 31, signed: true},
	"BigUint64Array": {bits: 64, bigint: true}, "BigInt64Array": {bits: 63, signed: true, bigint: true},
	"Float16Array": {bits: 11, signed: true, floating: true}, "Float32Array": {bits: 24, signed: true, floating: true},
}

// storedElement returns the type of the elements of a typed array: those of the model's that fit in it.
func (b *Builder) storedElement(t *syntax.Type, class string) (value.ID, error) {
	id, err := b.of(t, nil)
	if err != nil {
		return 0, err
	}
	shape, stored := b.Table[id], typedArrays[class]
	switch {
	case class == "Float64Array" && (shape.Kind == value.Int || shape.Kind == value.Real):
		return id, nil
	case shape.Kind != value.Int:
		return 0, unsupported("a %s cannot hold each value of %s exactly", class, written(t))
	}
	low, high := numeric.IntOf(0), numeric.Pow2(stored.bits).Sub(numeric.IntOf(1))
	if stored.signed {
		low = numeric.Pow2(stored.bits).Neg()
	}
	narrow(&shape, &low, &high)
	shape.BigInt, shape.Packed = stored.bigint, !stored.floating
	return b.intern(shape, b.Models[id])
}
