package value

import (
	"math"

	"xcheck/numeric"
)

// OfBool returns a Bool.
func OfBool(b bool) Value {
	if b {
		return Value{Tag: 1}
	}
	return Value{}
}

// OfInt returns an Int.
func OfInt(n numeric.Int) Value { return Value{Int: n} }

// OfReal returns a Real.
func OfReal(r numeric.Real) Value { return Value{Items: (*Arena)(nil).RealItems(r)} }

// RealItems returns the Items of a Real.
func (a *Arena) RealItems(r numeric.Real) []Value {
	if r.Sign() == 0 {
		return nil
	}
	parts := a.Take(2)
	parts[0].Int, parts[1].Int = r.Num(), r.Den()
	return parts
}

// OfDouble returns f tagged Double. It is meant for a double that lies outside its type.
func OfDouble(f float64) Value {
	if math.IsNaN(f) {
		f = math.NaN() // JavaScript has one NaN
	}
	return Value{Tag: Double, Int: numeric.IntOf(int64(math.Float64bits(f)))}
}

// AsReal returns the exact value of an Int or Real. For NaN and the infinities it returns 0.
func (v *Value) AsReal() numeric.Real {
	switch {
	case v.Tag == Double:
		exact, _ := numeric.RealOfDouble(v.AsDouble())
		return exact
	case len(v.Items) == 0:
		return numeric.RealOfInt(v.Int)
	}
	return numeric.RealOfReduced(v.Items[0].Int, v.Items[1].Int)
}

// AsDouble returns the double that is tagged Double, or the one nearest to an Int or Real.
func (v Value) AsDouble() float64 {
	if v.Tag == Double {
		bits, _ := v.Int.Int64()
		return math.Float64frombits(uint64(bits))
	}
	nearest, _ := v.AsReal().Double()
	return nearest
}

// Clone returns a copy that shares no Items with v.
func (v Value) Clone() Value {
	original := v.Items
	v.Items = nil
	if len(original) > 0 {
		v.Items = make([]Value, len(original))
		for i, item := range original {
			v.Items[i] = item.Clone()
		}
	}
	return v
}

// isOutside reports whether v is tagged Double or Foreign.
func (v Value) isOutside() bool { return v.Tag < 0 }
