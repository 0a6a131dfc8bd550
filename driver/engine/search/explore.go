// The model cannot lead the search to a branch that only the JavaScript has. Exploring does:
//
//  1. Run some kept and some new inputs on the instrumented copy, which reports its comparisons.
//  2. Each comparison that has come out only one way is a goal, with the input that came nearest.
//  3. Take the goal that has failed least. Solve for it if it compares numbers, and try edits that
//     put one operand in the place of the other (operands.go).
//  4. An input that reaches a new outcome is also varied at random, since a fault behind a branch
//     may need more than the branch.
//  5. In between, write many matches of each regular expression, whose alternatives are branches that
//     the copy cannot see.
//  6. Stop when each goal has failed a few times in a row, or when the runs are spent.
//
// Every accepted input that exploring makes is handed on as a case.

package search

import (
	"slices"
	"unicode/utf8"

	"xcheck/driver/data/comparison"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/space"
	"xcheck/driver/rt"
)

const (
	firstInputs = 96
	// A round tries editsInRound inputs for one goal, and variations of an input that did something new.
	editsInRound = 12
	variations   = 48
	// matchesOfPattern is how many texts are written for a regular expression.
	matchesOfPattern = 400
	// workPerRun is what the model may take for each run of the copy. A costly one may take half of what it has so far.
	workPerRun = 400
	// fuelPerPart lets the model go through a long input that a goal asked for.
	fuelPerPart = 200
	// tripCost is what one exchange with the worker costs beyond its inputs, in inputs.
	tripCost = 4
)

// Tracer runs inputs on the instrumented copy, and returns the comparisons of each. It reports false
// when it can run no more.
type Tracer func(inputs [][]value.Value) ([][]comparison.Comparison, bool)

// pattern is a test of a regular expression, with its input.
type pattern struct {
	args    []value.Value
	test    test
	matches int // how many have been written
}

// Explorer looks for inputs that take the JavaScript's own branches.
type Explorer struct {
	*Search
	tracer   Tracer
	runsLeft int
	workEnd  int

	hasStarted, isPatternsTurn bool
	novel                      [][]value.Value // inputs with a new outcome that have not been varied yet
	found                      []Case
	patterns                   []pattern // those that want more matches
	patternSites               []int32
}

// Explorer returns an explorer that may run the copy on about so many inputs.
func (s *Search) Explorer(tracer Tracer, runs int) *Explorer {
	return &Explorer{Search: s, tracer: tracer, runsLeft: runs, workEnd: s.work + max(runs*workPerRun, s.work/2)}
}

// Round makes the next few cases, whose values are on the heap. It reports false when exploring is over.
func (e *Explorer) Round() ([]Case, bool) {
	e.found, e.arena = nil, nil
	switch {
	case e.runsLeft <= 0 || e.work > e.workEnd || e.Fault != nil:
		return nil, false
	case !e.hasStarted:
		e.start()
		return e.found, true
	}
	// Patterns take every other round, since the budget may end before the goals do.
	e.isPatternsTurn = !e.isPatternsTurn
	goesOn := e.isPatternsTurn && e.writeMatches() || e.varyNovel() || e.pursue() || e.writeMatches()
	return e.found, goesOn
}

// varyNovel edits an input that has reached a new outcome, and reports whether there was one.
func (e *Explorer) varyNovel() bool {
	if len(e.novel) == 0 {
		return false
	}
	base, count := e.novel[0], variations
	e.novel = e.novel[1:]
	if e.hasLongPart(base) { // whose length and ends are varied together
		count *= 3
	}
	e.tryEdits(base, count, func() { e.vary(e.places) })
	return true
}

// writeMatches tries some matches of the pattern that has waited longest, and reports whether one wanted more.
func (e *Explorer) writeMatches() bool {
	if len(e.patterns) == 0 {
		return false
	}
	next := e.patterns[0]
	e.patterns = e.patterns[1:]
	if next.matches += variations; next.matches < matchesOfPattern {
		e.patterns = append(e.patterns, next)
	}
	next.test.outcome = failing
	e.tryEdits(next.args, variations, func() {
		// Code that normalises text with the pattern may take the text from before the edit for the same.
		twin, found := e.pick(e.places, isFreeText)
		if found && e.OneIn(3) && utf8.ValidString(next.test.subject) {
			twin.Value.Text = next.test.subject
		}
		e.follow(&next.test, nil, e.places)
	})
	return true
}

func (e *Explorer) start() {
	e.hasStarted = true
	var inputs [][]value.Value
	// Behind a strict requires, drawing alone could use up the work.
	endOfDrawing := e.work + (e.workEnd-e.work)/4
	for range firstInputs / 2 {
		if len(e.kept.novel.items) > 0 {
			inputs = append(inputs, e.keptOrDrawn())
		}
		if e.work > endOfDrawing {
			continue
		}
		drawn := e.next(nil, e.drawing)
		if drawn != nil && value.Parts(drawn.Args) <= largestKept {
			inputs = append(inputs, drawn.Args)
		}
	}
	e.trace(inputs)
	e.goals.patience = deepPatience
	// The budget has been spent on inputs like these, unless they are long.
	e.novel = slices.DeleteFunc(e.novel, func(args []value.Value) bool { return !e.hasLongPart(args) })
}

func (e *Explorer) hasLongPart(args []value.Value) bool {
	return slices.ContainsFunc(e.space.Places(args, nil), isLong)
}

// trace runs inputs on the copy, and updates the goals. It returns the tests of the last.
func (e *Explorer) trace(inputs [][]value.Value) (tests []test) {
	if len(inputs) == 0 || e.runsLeft <= 0 {
		return nil
	}
	e.runsLeft -= len(inputs) + tripCost
	logs, ok := e.tracer(inputs)
	if !ok {
		e.runsLeft = 0
		return nil
	}
	for i, log := range logs {
		tests = scriptTests(log)
		for _, t := range tests {
			if t.relation == comparison.Matches && !slices.Contains(e.patternSites, t.site) {
				e.patterns, e.patternSites = append(e.patterns, pattern{args: inputs[i], test: t}), append(e.patternSites, t.site)
			}
		}
		if e.goals.note(inputs[i], tests, e.Random) {
			e.novel = append(e.novel, inputs[i])
		}
	}
	return tests
}

// pursue works toward the goal that has failed least, and reports whether there was one.
func (e *Explorer) pursue() bool {
	g := e.goals.unmet(inJavaScript)
	if g == nil {
		return false
	}
	g.failures++
	from := g.start()
	tests := slices.DeleteFunc(slices.Clone(from.tests), func(t test) bool { return t.comparisonID != g.comparisonID })
	e.tryEdits(from.args, editsInRound, func() {
		if e.OneIn(6) || !e.follow(&tests[e.Below(len(tests))], from.tests, e.places) {
			e.editOnce(e.places)
		}
	})
	if g.sightings == 0 && g.failures%patience != 0 {
		e.solveFor(g, from)
	}
	return true
}

// tryEdits edits copies of an input, and runs those that requires accepts.
func (e *Explorer) tryEdits(base []value.Value, count int, edit func()) {
	var inputs [][]value.Value
	for range count {
		e.begin(usual)
		args := e.open(base)
		edit()
		e.settle(e.space, args, space.Doubles)
		e.work += value.Parts(args)
		if e.keep(args) {
			inputs = append(inputs, args)
		}
	}
	e.trace(inputs)
}

// keep makes a case of an input, and reports whether requires accepts it and the model can run it.
func (e *Explorer) keep(args []value.Value) bool {
	outcome := e.target.Machine.Accept(args, rt.Options{Fuel: e.fuel})
	e.work += outcome.Fuel + evaluationCost
	if outcome.Status == model.Done {
		outcome = e.call(args, rt.Options{Fuel: max(e.fuel, fuelPerPart*value.Parts(args))})
	}
	if outcome.Status == model.Spent || outcome.Status == model.Rejected {
		return false
	}
	e.learn(args, outcome)
	if outcome.Status == model.Done {
		e.found = append(e.found, e.latest)
	}
	return outcome.Status == model.Done
}

// solveFor has the solver close the gap of a comparison of numbers, with the copy in place of the model.
func (e *Explorer) solveFor(g *goal, from *run) {
	attempt := e.newSolver(e.target, false, space.Doubles)
	attempt.runs = solveRuns / 2 // each run is an exchange with the worker
	attempt.observeElsewhere = func(args []value.Value) []test {
		if g.sightings > 0 || !e.keep(args) {
			return nil
		}
		return ofNumbers(e.trace([][]value.Value{args}))
	}
	tests := ofNumbers(from.tests)
	if index := g.nearestOf(tests); index >= 0 {
		attempt.solve(from.args, tests, index, tests[index].signFor(g.outcome))
		attempt.finishRest()
	}
}

func ofNumbers(tests []test) []test {
	return slices.DeleteFunc(slices.Clone(tests), func(t test) bool { return t.operands != numbers })
}
