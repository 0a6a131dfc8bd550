package relate

import (
	"slices"

	"xcheck/codegen/proof/symbolic"
	"xcheck/driver/data/value"
	"xcheck/js/tree"
)

// Kind is what the solver alone has shown. Only a replay of a Witness can show that two sides differ.
type Kind uint8

// The kinds.
const (
	Unknown Kind = iota
	EqualUpToSize
	EqualWhileSafe
	Equal
)

// Outcome is what is known of a Goal.
type Outcome struct {
	Kind Kind
	// Obstacle is what stood in the way of a proof for inputs of any size.
	Obstacle *symbolic.Stop
	// IsVacuous is set where no input meets the preconditions.
	IsVacuous bool
	Witnesses []Witness

	// Size is that of EqualUpToSize, and Unreached lists the conditions that went only one way up to it.
	Size      int
	Unreached []*tree.Node

	evidence
}

// evidence is what holds of all the paths of a proof.
type evidence struct {
	// Operations are those that could make an unsafe integer of safe ones, and MayOverflow those that may do so here.
	Operations, MayOverflow []*tree.Node
	// NeedsStack is set where JavaScript's stack grows with the input.
	NeedsStack bool
}

func (e *evidence) include(other evidence) {
	e.Operations, e.MayOverflow = union(e.Operations, other.Operations...), union(e.MayOverflow, other.MayOverflow...)
	e.NeedsStack = e.NeedsStack || other.NeedsStack
}

func union[T comparable](some []T, more ...T) []T {
	for _, item := range more {
		if !slices.Contains(some, item) {
			some = append(slices.Clip(some), item)
		}
	}
	return some
}

// Witness is an input that is worth running.
type Witness struct {
	Args   []value.Value
	Reason Reason
	Offset int // in the JavaScript, of the place where the two sides part
}

// Reason says why a Witness was chosen.
type Reason uint8

// The reasons, the strongest first.
const (
	// Difference is an input on which the two interpreters disagree.
	Difference Reason = iota
	// Guess is one on which JavaScript does something that is not understood, such as to compute NaN.
	Guess
	// Overflow is one on which JavaScript computes an unsafe integer.
	Overflow
)

func proved(e evidence) Outcome {
	if e.MayOverflow != nil {
		return Outcome{Kind: EqualWhileSafe, evidence: e}
	}
	return Outcome{Kind: Equal, evidence: e}
}
