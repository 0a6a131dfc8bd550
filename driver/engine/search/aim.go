package search

import (
	"xcheck/driver/data/value"
	"xcheck/driver/engine/space"
)

const (
	// familiarScore is the score from which an outcome is worth less and less effort.
	familiarScore = 40
	// A failed attempt adds failureScore to an outcome's score, and any sight of it adds one.
	failureScore = 3
	// A search of sequences sits out one more turn for each quietRunsPerPause runs without a new branch.
	quietRunsPerPause = 1000
)

// outcome is one way in which a comparison can come out.
type outcome struct {
	comparisonID
	sign int
}

// aim takes a kept input, and solves for the least familiar outcome of any comparison that the
// model makes on it. Once all are familiar it sits out more and more turns, and draws in them.
func (s *Search) aim() []value.Value {
	s.aimPause--
	if s.aimPause > 0 {
		return s.draw()
	}
	var base []value.Value
	if s.OneIn(2) {
		base = s.kept()
	} else if s.OneIn(2) {
		base = s.hazard()
	}
	if base == nil {
		base = s.draw()
	}
	base = s.arena.Copy(base)
	attempt := s.newSolver(s.target, true, space.Doubles)
	tests := attempt.observe(base)
	index, rarest := s.rarest(tests)
	if index < 0 {
		s.aimPause = 4
		return base
	}
	excess := max(s.scores[rarest]-familiarScore, 0)
	s.aimPause = excess / 8 * (1 + excess/256)
	if s.object != nil { // each call of a sequence compares anew, so its outcomes never grow familiar
		s.aimPause += s.RunsSinceNewBranch() / quietRunsPerPause
	}
	base, s.steered = attempt.solve(base, tests, index, rarest.sign)
	s.scores[rarest]++
	if !attempt.solved() {
		s.scores[rarest] += failureScore
	}
	return base
}

// rarest notes the outcomes of a run, and picks among those that it did not have. Of equals it
// takes the last, which lies deepest.
func (s *Search) rarest(tests []test) (index int, rarest outcome) {
	had := map[outcome]bool{}
	for _, t := range tests {
		seen := (outcome{t.comparisonID, t.gap.Sign()})
		if !had[seen] {
			had[seen] = true
			s.scores[seen]++
		}
	}
	index = -1
	for i, t := range tests {
		for _, sign := range []int{-1, 1, 0} {
			other := outcome{t.comparisonID, sign}
			if t.site >= 0 && !had[other] && (index < 0 || s.scores[other] <= s.scores[rarest]) {
				index, rarest = i, other
			}
		}
	}
	return index, rarest
}

// solveRejection solves for another outcome of the comparison at which requires stopped.
func (s *Search) solveRejection(of Function, args []value.Value, precision space.Precision) ([]value.Value, bool) {
	attempt := s.newSolver(of, false, precision)
	tests := attempt.observe(args)
	if len(tests) == 0 {
		return nil, false
	}
	last := len(tests) - 1
	sign := tests[last].gap.Sign()
	if sign == 0 {
		sign = 2*s.Below(2) - 1
	} else if !s.OneIn(4) {
		sign = 0
	}
	return attempt.solve(args, tests, last, -sign)
}
