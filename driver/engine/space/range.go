package space

import (
	"xcheck/driver/data/manifest"
	"xcheck/numeric"
)

// Range is an interval of integers, open at a nil end.
type Range struct{ Low, High *numeric.Int }

// Contains reports whether n is in the range.
func (r Range) Contains(n numeric.Int) bool {
	// The ends may be large: their nearest int64 compares alike with a safe integer.
	small, _ := n.Int64()
	if n.IsSafe() {
		return (r.Low == nil || nearest(r.Low) <= small) && (r.High == nil || small <= nearest(r.High))
	}
	return (r.Low == nil || !n.Less(*r.Low)) && (r.High == nil || !r.High.Less(n))
}

func nearest(n *numeric.Int) int64 {
	small, _ := n.Int64()
	return small
}

// Clamp returns the member of the range nearest to n.
func (r Range) Clamp(n numeric.Int) numeric.Int {
	if r.Low != nil && n.Less(*r.Low) {
		return *r.Low
	}
	if r.High != nil && r.High.Less(n) {
		return *r.High
	}
	return n
}

// Fold returns n if it is in the range. Otherwise it measures the size of n from the member nearest to
// zero, upward or else downward, and reports whether that gives a member.
func (r Range) Fold(n numeric.Int) (numeric.Int, bool) {
	const farthest = 1 << 60
	low, high := int64(-farthest), int64(farthest)
	if r.Low != nil {
		low = max(nearest(r.Low), low)
	}
	if r.High != nil {
		high = min(nearest(r.High), high)
	}
	if !n.IsSafe() || low > high || low > numeric.MaxSafe || high < -numeric.MaxSafe {
		return r.foldLarge(n)
	}
	// Each of these tests compiles to a conditional move, where a branch would often be mispredicted.
	folded, _ := n.Int64()
	origin, size, width := min(max(low, 0), high), max(folded, -folded), uint64(high-low)
	up, down := origin+size, origin-size
	if uint64(folded-low) > width {
		folded = up
	}
	if uint64(folded-low) > width {
		folded = down
	}
	return numeric.IntOf(folded), uint64(folded-low) <= width
}

func (r Range) foldLarge(n numeric.Int) (numeric.Int, bool) {
	if r.Contains(n) {
		return n, true
	}
	origin, size := r.Clamp(numeric.Int{}), n.Abs()
	up := origin.Add(size)
	if r.Contains(up) {
		return up, true
	}
	down := origin.Sub(size)
	return down, r.Contains(down)
}

// Empty reports whether the range has no member.
func (r Range) Empty() bool { return r.Low != nil && r.High != nil && r.High.Less(*r.Low) }

// Within returns the part of the range that is also in other.
func (r Range) Within(other Range) Range {
	if other.Low != nil && (r.Low == nil || other.Low.Cmp(*r.Low) > 0) {
		r.Low = other.Low
	}
	if other.High != nil && (r.High == nil || other.High.Cmp(*r.High) < 0) {
		r.High = other.High
	}
	return r
}

// rangeOf returns the numbers that stand in a relation to n.
func rangeOf(relation manifest.Relation, n *numeric.Int) Range {
	switch relation {
	case manifest.AtLeast:
		return Range{Low: n}
	case manifest.AtMost:
		return Range{High: n}
	}
	return Range{n, n}
}
