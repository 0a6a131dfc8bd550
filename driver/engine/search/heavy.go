// A few costly inputs are worth much, since only they reach a long loop's last turns.
// Many would use up the run. So an input that runs out of the usual fuel is run again
// with more only if:
//
//   - inputs of its size are new, and no smaller size has proved hopeless, or
//   - such second runs are within their share of all the work, or
//   - nearly every input needs one, in which case the usual fuel rises.

package search

import (
	"math/bits"

	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/rt"
)

const (
	// heavyShare is the part of all work that further second runs may take.
	heavyShare = 8
	// triesPerSize is how many inputs of each size get a second run whatever the share.
	triesPerSize = 1
	// hopelessAfter is how many second runs must fail before larger sizes are given up.
	hopelessAfter = 2
	// While most inputs need no second run, a new size gets sweepFuel. Any other gets as much as
	// the first runs have taken together, if that is more.
	sweepFuel = model.MaxFuel / 8
	// A run may copy mostCopies items, unless it is deep enough that it may fill JavaScript's stack.
	mostCopies = 2_000_000
	// sizes is the number of size classes: two for each doubling, up to 2^20.
	sizes = 42
)

// heavyRuns is what the search knows about costly inputs.
type heavyRuns struct {
	isOff                  bool
	work, count            int
	lightCases, heavyCases int
	tries, failures        [sizes]int // by size
}

// sizeOf classes an input by its largest number or its count of parts.
func (s *Search) sizeOf(args []value.Value) int {
	largest := uint(value.Parts(args))
	s.places = s.space.Places(args, s.places[:0])
	for _, p := range s.places {
		if p.Kind == value.Int {
			largest = max(largest, uint(smallInt(p.Value.Int.Abs())))
		}
	}
	length := max(bits.Len(largest), 2)
	return min(2*(length-1)+int(largest>>(length-2)&1), sizes-1)
}

// isNew reports whether inputs of a size have had no second run, and no smaller size is hopeless.
func (h *heavyRuns) isNew(size int) bool {
	smallerFailures := 0
	for _, failures := range h.failures[:size+1] {
		smallerFailures += failures
	}
	return h.tries[size] < triesPerSize && smallerFailures < hopelessAfter
}

// secondFuel returns the fuel for a second run of an input of some size, or 0 if it is not worth one.
func (s *Search) secondFuel(size int) int {
	h := &s.heavy
	isNew := h.isNew(size)
	isAffordable := h.work*heavyShare < s.work || h.heavyCases > h.lightCases && h.failures[size] < hopelessAfter
	switch {
	case h.isOff || !isNew && (s.isLight || !isAffordable):
		return 0
	case h.lightCases <= h.count:
		return model.MaxFuel
	case isNew:
		return sweepFuel
	}
	return min(max(s.work-h.work, sweepFuel), model.MaxFuel)
}

// runHeavy may give all the fuel that a case can have to an input that has run out of the usual.
func (s *Search) runHeavy(args []value.Value) model.Outcome {
	h, size := &s.heavy, s.sizeOf(args)
	fuel := s.secondFuel(size)
	if fuel == 0 {
		return model.Outcome{Status: model.Spent}
	}
	before := s.work
	outcome := s.retry(args, fuel)
	cost := s.work - before
	h.work += cost
	h.count++
	h.tries[size]++
	switch {
	case outcome.Status == model.Spent:
		h.failures[size]++
	case outcome.Status != model.Done:
	case s.isSlowOnlyInJavaScript():
		return model.Outcome{Status: model.Spent}
	default:
		h.heavyCases++
		if h.heavyCases > h.lightCases+2 {
			s.fuel = min(max(s.fuel, 2*cost), model.MaxFuel)
		}
	}
	return outcome
}

// isSlowOnlyInJavaScript reports whether the latest run only repeats an append thousands of times.
// The model does that in place, but code that copies the array each time can take seconds.
func (s *Search) isSlowOnlyInJavaScript() bool {
	strain := rt.Strained()
	mostAreHeavy := s.heavy.heavyCases >= s.heavy.lightCases
	return strain.Copies > mostCopies && strain.Depth < stackFillingDepth/2 && !mostAreHeavy && !s.coverage.tookNewBranch()
}
