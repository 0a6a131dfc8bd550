package space

import (
	"math"

	"xcheck/driver/data/value"
	"xcheck/numeric"
)

// Magnitude is how far an input lies from those that real callers pass. A number or length counts only
// where requires admits a smaller one in its place, since callers of such a function pass nothing else.
type Magnitude uint8

// The magnitudes, from the nearest.
const (
	Ordinary Magnitude = iota // within OrdinaryNumber and OrdinaryCount
	Large
	Extreme // it holds a number beyond the safe integers
)

const (
	// OrdinaryNumber admits timestamps in milliseconds and sums of money in cents.
	OrdinaryNumber = 1 << 45
	// OrdinaryCount is the first length, or count of steps, that is not ordinary.
	OrdinaryCount = 10_000
	// smallLimit is the first number or size that could fill JavaScript's stack.
	smallLimit = 1000
)

// Magnitude returns that of the arguments' largest part.
func (s *Space) Magnitude(args []value.Value) (largest Magnitude) {
	s.eachPlace(args, func(p Place, at position) {
		if own := p.Magnitude(); own > largest && own > magnitudeOf(s.floors[at]) {
			largest = own
		}
	})
	return largest
}

// Magnitude judges one number or length by the bounds of its node alone. NaN, the infinities and fractions
// in place of an integer are outside the model, which is another matter than size.
func (p Place) Magnitude() Magnitude {
	if !p.IsNumber() {
		isLong := max(len(p.Value.Text), len(p.Value.Items)) >= OrdinaryCount && p.Size() >= OrdinaryCount
		if isLong && p.MinLength < OrdinaryCount {
			return Large
		}
		return Ordinary
	}
	own := magnitudeOf(p.size())
	if p.Value.Tag == value.Double {
		own = min(own, Large)
	}
	if own == Ordinary || own == magnitudeOf(p.floor()) {
		return Ordinary
	}
	return own
}

func magnitudeOf(size float64) Magnitude {
	switch {
	case size > numeric.MaxSafe:
		return Extreme
	case size > OrdinaryNumber:
		return Large
	}
	return Ordinary
}

// size returns the absolute value of a number, and 0 for NaN, the infinities and all that is no number.
func (p Place) size() float64 {
	if p.Kind != value.Int && p.Kind != value.Real {
		return 0
	}
	size := math.Abs(p.Value.AsDouble())
	if p.Value.Tag == value.Double && (math.IsNaN(size) || math.IsInf(size, 0)) {
		return 0
	}
	return size
}

// floor returns the least size that the bounds of a number admit.
func (n *Node) floor() float64 {
	least, _ := n.Stated.Clamp(numeric.Int{}).Abs().Double()
	return least
}

// HasCountingNumber reports whether an input holds a number that could make a recursion overflow the
// stack or a loop outlast the timeout, where requires admits a smaller one.
func (s *Space) HasCountingNumber(args []value.Value) (found bool) {
	s.eachPlace(args, func(p Place, at position) {
		found = found || p.size() >= smallLimit && max(p.floor(), s.floors[at]) < smallLimit
	})
	return found
}

// IsSmall reports whether no number or size of an input can account for a long run.
func (s *Space) IsSmall(args []value.Value) bool {
	isSmall := value.Parts(args) < smallLimit
	s.eachPlace(args, func(p Place, _ position) {
		isSmall = isSmall && p.size() < smallLimit && !(p.IsNumber() && math.IsInf(p.Value.AsDouble(), 0))
	})
	return isSmall
}
