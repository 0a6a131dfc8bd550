// The model cannot lead the search to a branch that only the JavaScript has. Exploring does:
//
//  1. Run some kept and some new inputs on the instrumented copy, which reports its comparisons.
//  2. Each comparison that has come out only one way is a goal, with the input that came nearest.
//  3. Take the goal that has failed least. Solve for it if it compares numbers, and try edits that
//     put one operand in the place of the other (operands.go).
//  4. An input that reaches a new outcome is also varied at random, since a fault behind a branch
//     may need more than the branch.
//  5. When each goal has failed a few times in a row, write many matches of each regular expression,
//     whose alternatives are branches that the copy cannot see. Then stop, or when the runs are spent.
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
	// workPerRun is what the model may take for each run of the copy, on average.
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
	args []value.Value
	test test
}

// Explorer looks for inputs that take the JavaScript's own branches.
type Explorer struct {
	*Search
	tracer   Tracer
	runsLeft int
	workEnd  int

	hasStarted bool
	novel      [][]value.Value // inputs with a new outcome that have not been varied yet
	found      []Case
	patterns   []pattern
	matched    int // how many of the patterns have had their matches
}

// Explorer returns an explorer that may run the copy on about so many inputs.
func (s *Search) Explorer(tracer Tracer, runs int) *Explorer {
	return &Explorer{Search: s, tracer: tracer, runsLeft: runs, workEnd: s.work + runs*workPerRun}
}

// Round makes the next few cases, whose values are on the heap. It reports false when exploring is over.
func (e *Explorer) Round() ([]Case, bool) {
	e.found, e.arena = nil, nil
	switch {
	case e.runsLeft <= 0 || e.work > e.workEnd || e.Fault != nil:
		return nil, false
	case !e.hasStarted:
		e.start()
	case len(e.novel) > 0:
		base, count := e.novel[0], variations
		e.novel = e.novel[1:]
		if e.hasLongPart(base) { // whose length and ends are varied together
			count *= 3
		}
		e.tryEdits(base, count, func() { e.vary(e.places) })
	case e.goals.unmet(inJavaScript) != nil:
		e.pursue(e.goals.unmet(inJavaScript))
	case e.matched < len(e.patterns):
		base, test := e.patterns[e.matched].args, e.patterns[e.matched].test
		e.matched, test.outcome = e.matched+1, failing
		e.tryEdits(base, matchesOfPattern, func() {
			// Code that normalises text with the pattern may take the text from before the edit for the same.
			twin, found := e.pick(e.places, isFreeText)
			if found && e.OneIn(3) && utf8.ValidString(test.subject) {
				twin.Value.Text = test.subject
			}
			e.follow(&test, nil, e.places)
		})
	default:
		return nil, false
	}
	return e.found, true
}

func (e *Explorer) start() {
	e.hasStarted = true
	var inputs [][]value.Value
	for range firstInputs / 2 {
		if len(e.kept.novel.items) > 0 {
			inputs = append(inputs, e.keptOrDrawn())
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
			isKnown := func(p pattern) bool { return p.test.site == t.site }
			if t.relation == comparison.Matches && !slices.ContainsFunc(e.patterns, isKnown) {
				e.patterns = append(e.patterns, pattern{inputs[i], t})
			}
		}
		if e.goals.note(inputs[i], tests, e.Random) {
			e.novel = append(e.novel, inputs[i])
		}
	}
	return tests
}

func (e *Explorer) pursue(g *goal) {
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
