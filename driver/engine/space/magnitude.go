package space

import (
	"math"
	"slices"

	"xcheck/driver/data/value"
)

// Magnitude is how far an input lies from those that real callers pass.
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
)

// Magnitude returns that of the arguments' largest part.
func (s *Space) Magnitude(args []value.Value) Magnitude {
	largest := Ordinary
	s.places = s.Places(args, s.places[:0])
	for _, p := range s.places {
		largest = max(largest, p.Magnitude())
	}
	return largest
}

// Magnitude judges one number or length. NaN, the infinities and fractions in place of an integer
// are outside the model, which is another matter than size.
func (p Place) Magnitude() Magnitude {
	if !p.IsNumber() {
		if max(len(p.Value.Text), len(p.Value.Items)) >= OrdinaryCount && p.Size() >= OrdinaryCount {
			return Large
		}
		return Ordinary
	}
	switch {
	case p.Value.Tag != value.Double && !p.Value.AsReal().Floor().IsSafe():
		return Extreme
	case math.Abs(p.Value.AsDouble()) > OrdinaryNumber && !math.IsInf(p.Value.AsDouble(), 0):
		return Large
	}
	return Ordinary
}

// smallLimit is the first number or size that could fill JavaScript's stack.
const smallLimit = 1000

// IsSmall reports whether no number or size of an input can account for a long run.
func (s *Space) IsSmall(args []value.Value) bool {
	return value.Parts(args) < smallLimit && !slices.ContainsFunc(s.Places(args, nil), func(p Place) bool {
		return (p.Kind == value.Int || p.Kind == value.Real) && math.Abs(p.Value.AsDouble()) >= smallLimit
	})
}
