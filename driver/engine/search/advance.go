// A body that validates its input returns at the first flaw, as requires does. Advancing takes the steps of
// steering there (steer.go), for as long as they make the body take more branches or make more comparisons.

package search

import (
	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/space"
)

// advance takes a kept input past the checks of the body, one after another.
func (s *Search) advance() []value.Value {
	args := s.arena.Copy(s.keptOrDrawn())
	_, best := s.measure(s.target, args, true)
	for step, idle := 0, 0; step < steerSteps && idle < steerPatience && best.compared > 0 && best.parts <= largestKept; step++ {
		candidate, isAimed := s.editPast(s.target, args, &best, space.Doubles)
		outcome, reached := s.measure(s.target, candidate, true)
		idle++
		// Any longer text takes more comparisons, so a random edit has to show more than those.
		switch order := reached.cmpInBody(&best); {
		case outcome.Status != model.Done || reached.compared == 0 || reached.parts > largestKept:
		case s.coverage.tookNewBranch():
			return candidate
		case reached.branches > best.branches || isAimed && order > 0:
			args, best, idle = candidate, reached, 0
		case isAimed && order == 0:
			args, best = candidate, reached
		}
	}
	return args
}

// cmpInBody is cmp, but for two inputs of different sizes that end at the same limit. The one that is nearer to the
// limit is then the further.
func (p *progress) cmpInBody(other *progress) int {
	if p.parts != other.parts && p.gap != other.gap && p.limit.Equal(other.limit) {
		return other.gap - p.gap
	}
	return p.cmp(other)
}
