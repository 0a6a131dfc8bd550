// Each outcome of each comparison, in the model or in the JavaScript, is a goal. One table holds how often runs
// have had it, how often an attempt at it has failed, and the input that came nearest. The pursuer and aim
// go for those of the model, and the Explorer for those of the JavaScript.

package search

import (
	"math"
	"slices"

	"xcheck/driver/data/value"
	"xcheck/driver/engine/space"
	"xcheck/numeric"
)

const (
	// patience is how many attempts in a row may bring a goal no nearer. A failure weighs as much as so many runs
	// that had the outcome.
	patience = 3
	// deepPatience is for a goal of the JavaScript that only exploring has come to, and so nothing else will meet.
	deepPatience = 4 * patience
	// hintsAtOnce is how many edits are tried on one input before another is watched.
	hintsAtOnce = 12
)

type goalID struct {
	comparisonID
	outcome int8
}

// run is an input with its tests.
type run struct {
	args  []value.Value
	tests []test
	parts int // of the input
}

type goal struct {
	goalID
	sightings, lastSeen int // in runs that were noted
	failures, patience  int

	// These are of the inputs that came to the comparison while no run had had the outcome.
	nearest, random    *run
	distance, arrivals int
}

// familiarity is low for a goal that is worth an attempt.
func (g *goal) familiarity() int { return g.sightings + patience*g.failures }

// start returns the run from which to go for an unmet goal. The nearest may be stuck against a bound, so some
// attempts start from another.
func (g *goal) start() *run {
	if g.failures%patience == patience-1 {
		return g.random
	}
	return g.nearest
}

// wandersTo reports whether an input that is just as near takes the place of the nearest. Wandering finds one that
// the next edit suits better, and in a small one that edit more often hits the part that matters.
func (g *goal) wandersTo(parts int, random *numeric.Random) bool {
	return 2*parts < g.nearest.parts || parts <= g.nearest.parts+smallMargin && random.OneIn(4)
}

// nearestOf returns the position of the goal's test of numbers with the least gap, or -1. A site may have been
// passed several times, or have tried each member of a table.
func (g *goal) nearestOf(tests []test) int {
	index := -1
	for i, t := range tests {
		if t.comparisonID == g.comparisonID && (index < 0 || abs(t.gap).Cmp(abs(tests[index].gap)) < 0) {
			index = i
		}
	}
	return index
}

type goals struct {
	byID map[goalID]*goal
	all  []*goal // from the oldest
	runs int
	// patience is that of new goals.
	patience int
}

func (t *goals) of(id comparisonID, outcome int8) *goal {
	g := t.byID[goalID{id, outcome}]
	if g == nil {
		g = &goal{goalID: goalID{id, outcome}, patience: t.patience, distance: math.MaxInt}
		t.byID[g.goalID], t.all = g, append(t.all, g)
	}
	return g
}

// note takes in the tests of one run, and reports whether any had a new outcome.
func (t *goals) note(args []value.Value, tests []test, random *numeric.Random) (isNew bool) {
	t.runs++
	for i := range tests {
		if g := t.of(tests[i].comparisonID, tests[i].outcome); g.lastSeen < t.runs {
			isNew = isNew || g.sightings == 0
			g.sightings, g.lastSeen, g.nearest, g.random = g.sightings+1, t.runs, nil, nil
		}
	}
	var clone *run
	parts := value.Parts(args)
	kept := func() *run {
		if clone == nil {
			clone = &run{value.CloneAll(args), slices.Clone(tests), parts}
		}
		return clone
	}
	for i := range tests {
		for _, outcome := range tests[i].outcomes() {
			g := t.of(tests[i].comparisonID, outcome)
			if g.sightings > 0 {
				continue
			}
			if distance := tests[i].distance(); distance < g.distance {
				g.nearest, g.distance, g.failures = kept(), distance, max(g.failures-1, 0)
			} else if distance == g.distance && g.wandersTo(parts, random) {
				g.nearest = kept()
			}
			if g.arrivals++; random.OneIn(g.arrivals) {
				g.random = kept()
			}
		}
	}
	return isNew
}

// unmet returns the goal of some code that no run has had, and that has failed least, unless patience with all of
// them has run out. Of equals it takes the latest, which lies deepest.
func (t *goals) unmet(of origin) (next *goal) {
	for _, g := range t.all {
		if g.origin == of && g.nearest != nil && g.failures < g.patience && (next == nil || g.failures <= next.failures) {
			next = g
		}
	}
	return next
}

// rarest returns the least familiar goal of the model's body that the latest noted run came to and missed, with
// the position of its test. Of equals it takes the last.
func (t *goals) rarest(tests []test) (rarest *goal, index int) {
	for i := range tests {
		for _, outcome := range tests[i].outcomes() {
			g := t.of(tests[i].comparisonID, outcome)
			if g.origin == inBody && g.lastSeen < t.runs && (rarest == nil || g.familiarity() <= rarest.familiarity()) {
				rarest, index = g, i
			}
		}
	}
	return rarest, index
}

// aim has the solver go for the least familiar outcome of the numbers that the model compares on some input.
func (s *Search) aim() []value.Value {
	sources := [...]proposal{(*Search).keptOrDrawn, (*Search).edit, (*Search).hazard, (*Search).draw}
	base := s.arena.Copy(numeric.Pick(s.Random, sources[:])(s))
	attempt := s.newSolver(s.target, true, space.Doubles)
	tests := attempt.observe(base)
	s.goals.note(base, tests, s.Random)
	g, index := s.goals.rarest(tests)
	if g == nil {
		return base
	}
	return attempt.reach(g, base, tests, index)
}

// reach solves for a goal of the model, and books the result in the table.
func (s *solver) reach(g *goal, args []value.Value, tests []test, index int) []value.Value {
	args, s.steered = s.solve(args, tests, index, tests[index].signFor(g.outcome))
	if !s.solved() {
		g.failures++
	} else if s.goals.note(args, s.at.tests, s.Random) {
		s.finds++
	}
	return args
}

// pursuer is the Strategy that solves for an outcome which the model has never had.
type pursuer struct{}

func (pursuer) IsReady(s *Search) bool { return s.goals.unmet(inBody) != nil }

func (pursuer) Attempt(s *Search) *Case {
	g := s.goals.unmet(inBody)
	from, attempt := g.start(), s.newSolver(s.target, true, space.Doubles)
	return s.test(attempt.reach(g, from.args, from.tests, g.nearestOf(from.tests)))
}

// hinter is the Strategy that follows some of the model's comparisons on a kept input, each with one edit.
type hinter struct {
	base  []value.Value
	hints []test
}

func (*hinter) IsReady(s *Search) bool { return len(s.kept.novel.items) > 0 }

func (h *hinter) Attempt(s *Search) *Case {
	if len(h.hints) == 0 {
		h.collect(s)
	}
	if len(h.hints) == 0 {
		return nil
	}
	hint := &h.hints[len(h.hints)-1]
	h.hints = h.hints[:len(h.hints)-1]
	args := s.open(h.base)
	if !s.follow(hint, nil, s.places) {
		s.editOnce(s.places)
	}
	s.settle(s.space, args, space.Doubles)
	return s.test(args)
}

// collect samples the comparisons by site, so that a loop's thousand tests of its counter weigh no more than
// the one test that matters.
func (h *hinter) collect(s *Search) {
	h.base = s.keptOrDrawn()
	tests := slices.DeleteFunc(s.watchAll(h.base), func(t test) bool { return t.origin != inBody })
	var sites []int32
	for i := range tests {
		if !slices.Contains(sites, tests[i].site) {
			sites = append(sites, tests[i].site)
		}
	}
	for len(tests) > 0 && len(h.hints) < hintsAtOnce {
		site, at := numeric.Pick(s.Random, sites), s.Below(len(tests))
		for tests[at].site != site {
			at = (at + 1) % len(tests)
		}
		h.hints = append(h.hints, tests[at])
	}
}
