// The inputs of real applications are large, and most of their cost buys nothing once the model has
// shown what it does. So full turns, which may use any strategy and any size, are paid from an
// allowance:
//
//   - It starts large enough for a good many of them.
//   - Each case adds a little.
//   - A full turn that costs no more than a light one is free, as those of a function on a few numbers are.
//   - Each input that does something new adds much.
//   - Each light turn that is rejected or repeats an input adds some, and more the longer that goes on,
//     since a requires that is hard to meet needs the steering of full turns.
//
// While it is overdrawn, the search takes light turns, which draw and edit only small inputs.

package search

import (
	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
)

const (
	firstAllowance   = 500_000
	allowancePerCase = 20
	allowanceForNew  = 5000
	// A light turn without a case adds allowanceForMiss for each such turn in a row, up to mostForMiss.
	allowanceForMiss = 25
	mostForMiss      = 600
	// A full turn is charged for its work beyond freeWork, which is about that of a light one.
	freeWork = 100
	// workPerPart is what it takes to draw, convert and send one part of an input, and to compare it in Node.
	workPerPart = 8
	// A light turn gets one part in lightFuelShare of the usual fuel.
	lightFuelShare = 8
	// A light strategy whose input gave no case skips this many turns.
	skippedAfterRejection = 8
	// One that ran out of fuel has cost more, and its next inputs are likely to do the same.
	skippedAfterSpent = 48
	// One small input in smallKeptShare is kept for editing, unless the allowance only grows.
	smallKeptShare = 16
	// An input is small when it has at most smallMargin parts more than the smallest that was accepted.
	smallMargin = 12
)

// allowance is the work that full turns may still take, with the inputs that light turns edit.
type allowance struct {
	left     int
	misses   int // of light turns, in a row
	small    ring
	smallest int
	// recent holds hashes of the inputs of light turns, each in the slot that it picks.
	recent [1 << 12]uint32
}

func newAllowance() allowance {
	return allowance{left: firstAllowance, small: ring{size: recentSize}, smallest: largestKept}
}

func (a *allowance) isSmall(parts int) bool { return parts <= a.smallest+smallMargin }

// isRepeat reports whether a light turn has lately made the same input.
func (a *allowance) isRepeat(args []value.Value) bool {
	hash := uint32(value.Hash(1, args) >> 32)
	slot := &a.recent[hash>>20]
	was := *slot
	*slot = hash
	return was == hash
}

// addLightStrategies returns the turns that the search takes while it is overdrawn.
func (s *Search) addLightStrategies() (turns []int) {
	const length, parts = 2, 10
	turns = s.add(turns, 8, profile{tiny, length, parts}, s.draw)
	turns = s.add(turns, 8, profile{modest, length, parts}, s.draw)
	turns = s.add(turns, 2, profile{medium, length, parts}, s.draw)
	turns = s.add(turns, 3, profile{wide, length, parts}, s.draw)
	turns = s.add(turns, 5, profile{edge, length, parts}, s.draw)
	turns = s.add(turns, 8, profile{modest, length, 4}, s.edit)
	turns = s.add(turns, 2, profile{edge, length, 4}, s.edit)
	return s.add(turns, 8, profile{modest, length, 4}, s.hazard)
}

// lightTurnsToSkip returns how long a light strategy sits out after one turn.
func lightTurnsToSkip(work int, status model.Status) int {
	switch status {
	case model.Done:
		return work / freeWork
	case model.Spent:
		return work/workPerTurn + skippedAfterSpent
	}
	return work/freeWork + skippedAfterRejection
}

// account books one turn, with the case that it gave, if any.
func (s *Search) account(work int, found *Case) {
	a := &s.allowance
	switch {
	case found == nil && s.isLightTurn:
		a.misses++
		a.left += min(a.misses*allowanceForMiss, mostForMiss)
	case found == nil:
		a.left -= max(work-freeWork, 0)
	case s.isLightTurn:
		a.misses = 0
		a.left += allowancePerCase
		if a.wantsSmall(s.coverage.runs) {
			a.keepIfSmall(found.Args, value.Parts(found.Args), true)
		}
	default:
		parts := value.Parts(found.Args)
		a.left += allowancePerCase - max(work+parts*workPerPart-freeWork, 0)
		a.keepIfSmall(found.Args, parts, a.wantsSmall(s.coverage.runs))
	}
}

func (a *allowance) wantsSmall(runs int) bool {
	return len(a.small.items) < a.small.size || a.left < firstAllowance && runs%smallKeptShare == 0
}

func (a *allowance) keepIfSmall(args []value.Value, parts int, isWanted bool) {
	a.smallest = min(a.smallest, parts)
	if isWanted && a.isSmall(parts) {
		a.small.add(args)
	}
}
