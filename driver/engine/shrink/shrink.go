// Package shrink reduces a failing input to the smallest that still fails. It knows nothing of
// models or processes: it only asks whether a candidate fails. It is deterministic.
//
//  1. A pass proposes edits at one place of the best input so far.
//  2. An edited input is tried only if it ranks as simpler (rank.go) and is new. If requires
//     rejects it, it is repaired once with the known relations between arguments.
//  3. An input that still fails becomes the best.
//  4. The cheap passes repeat until none helps, and then the costly ones get a turn.
package shrink

import (
	"reflect"
	"slices"

	"xcheck/driver/data/value"
	"xcheck/driver/engine/space"
	"xcheck/numeric"
)

// Verdict is what a candidate did.
type Verdict uint8

// The verdicts.
const (
	Passes Verdict = iota
	Fails
	Rejected // requires did not accept it, so a repaired form is worth a try
)

// Options set up one shrinking.
type Options struct {
	Space     *space.Space
	Precision space.Precision
	Try       func(args []value.Value) Verdict
	// Stop ends the shrinking early. It may be nil.
	Stop func() bool
	// Coarse tries only round numbers. It serves failures that are costly to repeat, or whose
	// exact threshold varies from run to run.
	Coarse bool
}

// maxCandidates bounds the candidates that are tried, and maxParts the sum of their sizes.
const (
	maxCandidates = 6000
	maxParts      = 3_000_000
)

type shrinker struct {
	Options
	best   []value.Value
	rank   Rank
	places []space.Place // of best
	tried  map[string]bool
	parts  int // of the long candidates so far

	// These are kept only for their memory.
	edited []space.Place
	leaves []numeric.Int
}

// Minimize returns the smallest failing input that it finds, starting from one that fails.
func Minimize(args []value.Value, options Options) []value.Value {
	s := &shrinker{Options: options, tried: map[string]bool{}}
	s.adopt(value.CloneAll(args))
	cheap := []func(int) bool{s.levelLong, s.simplify, s.removeElements, s.lowerNumber, s.lowerDuplicates, s.simplifyText, s.hoist, s.settleSooner}
	costly := []func(int) bool{s.simplifyTokens, s.removeInStep, s.removeCall, s.mergeNeighbours, s.reorder, s.moveValue, s.balanceFactors, s.scanNumber}
	if options.Coarse {
		costly = nil
	}
	if options.Coarse {
		s.sweep([]func(int) bool{s.cutCalls})
	}
	for s.sweep(cheap) || s.sweep(costly) {
	}
	if options.Coarse {
		s.roundUp()
	}
	return s.best
}

// sweep applies each pass at each place for as long as it helps, and reports whether any did.
func (s *shrinker) sweep(passes []func(place int) bool) (improved bool) {
	for _, pass := range passes {
		for place := 0; place < len(s.places) && !s.stopped(); {
			if pass(place) {
				improved = true
			} else {
				place++
			}
		}
	}
	return improved
}

func (s *shrinker) stopped() bool {
	return len(s.tried) >= maxCandidates || s.parts >= maxParts || s.Stop != nil && s.Stop()
}

func (s *shrinker) adopt(args []value.Value) {
	s.best, s.rank, s.places = args, RankOf(s.Space, args), s.Space.Places(args, nil)
}

// attempt is the one gate: it edits a copy of the best input, whose places are numbered alike, and
// adopts the copy if that is smaller and still fails.
func (s *shrinker) attempt(edit func(places []space.Place)) bool {
	if s.stopped() {
		return false
	}
	if s.rank.Parts > longSize {
		s.parts += s.rank.Parts
	}
	candidate := value.CloneAll(s.best)
	s.edited = s.Space.Places(candidate, s.edited[:0])
	edit(s.edited)
	verdict := s.judge(candidate)
	if verdict == Rejected && s.Space.Related() && s.Space.Relate(candidate, nil, nearest{}) != space.Unedited {
		verdict = s.judge(candidate)
	}
	if verdict == Fails {
		s.adopt(candidate)
	}
	return verdict == Fails
}

func (s *shrinker) judge(candidate []value.Value) Verdict {
	s.Space.Conform(candidate, s.Precision)
	s.edited = s.Space.Places(candidate, s.edited[:0])
	rank := rankOf(s.Space, candidate, s.edited, s.leaves[:0])
	s.leaves = rank.leaves
	if rank.Cmp(s.rank) >= 0 {
		return Passes
	}
	key := rank.key()
	if s.tried[key] {
		return Passes
	}
	s.tried[key] = true
	return s.Try(candidate)
}

// nearest repairs with the least change.
type nearest struct{}

func (nearest) Number(was numeric.Int, within space.Range) numeric.Int { return within.Clamp(was) }
func (nearest) Below(n int) int                                        { return n - 1 }
func (nearest) Fill(n *space.Node, into *value.Value)                  { *into = n.Simplest() }

// simplify tries the simplest value of a place, and of each earlier variant.
func (s *shrinker) simplify(place int) bool {
	p := s.places[place]
	variants := []int{p.Shallowest()}
	if p.Kind == value.Data {
		for variant := range p.Variants {
			if variant != variants[0] && p.Depth < space.Unbounded {
				variants = append(variants, variant)
			}
		}
	}
	return slices.ContainsFunc(variants, func(variant int) bool { return s.replace(place, p.SimplestOf(variant)) }) ||
		p.Kind == value.Optional && slices.ContainsFunc(p.Absent, func(spelling value.Spelling) bool {
			return s.replace(place, value.Value{Tag: int(spelling)})
		})
}

func (s *shrinker) replace(place int, with value.Value) bool {
	return !reflect.DeepEqual(*s.places[place].Value, with) && s.attempt(func(places []space.Place) { *places[place].Value = with.Clone() })
}

// hoist replaces a value of a recursive type with one inside it.
func (s *shrinker) hoist(place int) bool {
	p := s.places[place]
	return p.Kind == value.Data && slices.ContainsFunc(p.Collect(nil)[1:], func(inner space.Place) bool {
		return inner.ID == p.ID && s.replace(place, *inner.Value)
	})
}
