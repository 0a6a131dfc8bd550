// The inputs of real applications are large, and most of their cost buys nothing once the model has
// shown what it does. So full turns, which may use any strategy and any size, are paid from an
// allowance:
//
//   - It starts large enough for a good many of them.
//   - Each case adds a little, which covers every turn of a function on a few numbers.
//   - Each input that does something new adds much.
//
// While it is overdrawn, the search takes light turns, which draw and edit only small inputs.

package search

import "xcheck/driver/data/value"

const (
	firstAllowance   = 500_000
	allowancePerCase = 100
	allowanceForNew  = 5000
	// workPerPart is what it takes to draw, convert and send one part of an input, and to compare it in Node.
	workPerPart = 8
	// A light turn gets one part in lightFuelShare of the usual fuel.
	lightFuelShare = 8
	// A light strategy whose input gave no case skips this many turns.
	skippedAfterRejection = 8
	// One small input in smallKeptShare is kept for editing.
	smallKeptShare = 16
	// An input is small when it has at most smallMargin parts more than the smallest that was accepted.
	smallMargin = 12
)

// allowance is the work that full turns may still take, with the inputs that light turns edit.
type allowance struct {
	left     int
	small    ring
	smallest int
}

func newAllowance() allowance {
	return allowance{left: firstAllowance, small: ring{size: recentSize}, smallest: largestKept}
}

func (a *allowance) isSmall(parts int) bool { return parts <= a.smallest+smallMargin }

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

// account books one turn, which gave a case if it has arguments.
func (s *Search) account(work int, args []value.Value) {
	a, parts := &s.allowance, value.Parts(args)
	if !s.isLightTurn {
		a.left -= work + parts*workPerPart
	}
	if args == nil {
		return
	}
	a.left += allowancePerCase
	a.smallest = min(a.smallest, parts)
	if a.isSmall(parts) && (len(a.small.items) < a.small.size || s.coverage.runs%smallKeptShare == 0) {
		a.small.add(args)
	}
}
