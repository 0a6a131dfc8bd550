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
	"math"
	"slices"
	"unicode/utf8"

	"xcheck/driver/data/comparison"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/space"
	"xcheck/driver/rt"
	"xcheck/numeric"
)

const (
	firstInputs = 96
	// A round tries editsInRound inputs for one goal, and variations of an input that did something new.
	editsInRound = 12
	variations   = 48
	// matchesOfPattern is how many texts are written for a regular expression.
	matchesOfPattern = 200
	// goalPatience is how many rounds in a row may bring a goal no nearer.
	goalPatience = 3
	// fuelPerPart lets the model go through a long input that a goal asked for.
	fuelPerPart = 200
	// tripCost is what one exchange with the worker costs beyond its inputs, in inputs.
	tripCost = 4
)

// Tracer runs inputs on the instrumented copy, and returns the comparisons of each. It reports false
// when it can run no more.
type Tracer func(inputs [][]value.Value) ([][]comparison.Comparison, bool)

type outcomeID struct {
	site  int
	holds bool
}

// traced is an input with the comparisons that the copy made on it.
type traced struct {
	args []value.Value
	log  []comparison.Comparison
}

// goal is an outcome that no input has had.
type goal struct {
	id              outcomeID
	nearest, random traced // of the inputs that came to the comparison
	arrivals        int
	distance        float64
	failures        int
}

// Explorer looks for inputs that take the JavaScript's own branches.
type Explorer struct {
	*Search
	tracer   Tracer
	runsLeft int
	workEnd  int

	seen  map[outcomeID]bool
	goals []*goal
	novel [][]value.Value // inputs with a new outcome that have not been varied yet
	found []Case
	// patterns holds an input for each regular expression that has not had its matches yet, with that one comparison.
	patterns []traced
}

// Explorer returns an explorer that may run the copy on about so many inputs.
func (s *Search) Explorer(tracer Tracer, runs int) *Explorer {
	return &Explorer{Search: s, tracer: tracer, runsLeft: runs, workEnd: s.work + runs*workPerTurn}
}

// Round makes the next few cases, whose values are on the heap. It reports false when exploring is over.
func (e *Explorer) Round() ([]Case, bool) {
	e.found, e.arena = nil, nil
	switch {
	case e.runsLeft <= 0 || e.work > e.workEnd || e.Fault != nil:
		return nil, false
	case e.seen == nil:
		e.start()
	case len(e.novel) > 0:
		base := e.novel[0]
		e.novel = e.novel[1:]
		e.tryEdits(base, variations, func() { e.vary(e.places) })
	case e.nextGoal() != nil:
		e.pursue(e.nextGoal())
	case len(e.patterns) > 0:
		base, test := e.patterns[0].args, e.patterns[0].log[0]
		e.patterns, test.Holds = e.patterns[1:], false
		e.tryEdits(base, matchesOfPattern, func() {
			// Code that normalises text with the pattern may take the text from before the edit for the same.
			twin, found := e.pick(e.places, isFreeText)
			if found && e.OneIn(3) && utf8.ValidString(test.Left.Text) {
				twin.Value.Text = test.Left.Text
			}
			e.followCode(test, nil, e.places)
		})
	default:
		return nil, false
	}
	return e.found, true
}

func (e *Explorer) start() {
	e.seen = map[outcomeID]bool{}
	var inputs [][]value.Value
	for range firstInputs / 2 {
		kept := e.kept()
		if kept != nil {
			inputs = append(inputs, kept)
		}
		drawn := e.next(nil, e.turns)
		if drawn != nil && value.Parts(drawn.Args) <= largestKept {
			inputs = append(inputs, drawn.Args)
		}
	}
	e.trace(inputs)
	// The budget has been spent on inputs like these, unless they are long.
	e.novel = slices.DeleteFunc(e.novel, func(args []value.Value) bool { return !slices.ContainsFunc(e.space.Places(args, nil), isLong) })
}

// trace runs inputs on the copy, and updates the goals.
func (e *Explorer) trace(inputs [][]value.Value) [][]comparison.Comparison {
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
		e.note(inputs[i], log)
	}
	return logs
}

func (e *Explorer) note(args []value.Value, log []comparison.Comparison) {
	isNew := false
	for i, c := range log {
		if c.Relation == comparison.Matches && !e.seen[outcomeID{c.Site, true}] && !e.seen[outcomeID{c.Site, false}] {
			e.patterns = append(e.patterns, traced{args, log[i : i+1]})
		}
		isNew = isNew || !e.seen[outcomeID{c.Site, c.Holds}]
		e.seen[outcomeID{c.Site, c.Holds}] = true
	}
	if isNew {
		e.novel = append(e.novel, args)
	}
	for i := range log {
		c := &log[i]
		other := outcomeID{c.Site, !c.Holds}
		if e.seen[other] || !hasOperands(c) {
			continue
		}
		at := slices.IndexFunc(e.goals, func(g *goal) bool { return g.id == other })
		if at < 0 {
			at, e.goals = len(e.goals), append(e.goals, &goal{id: other, distance: math.Inf(1)})
		}
		g, distance := e.goals[at], distance(c)
		if distance < g.distance {
			g.nearest, g.distance, g.failures = traced{args, log}, distance, max(g.failures-1, 0)
		} else if distance == g.distance && e.OneIn(4) {
			g.nearest = traced{args, log} // wandering finds inputs that the next edit suits better
		}
		g.arrivals++
		if e.OneIn(g.arrivals) {
			g.random = traced{args, log}
		}
	}
}

// nextGoal returns the open goal that has failed least. Of equals it takes the latest, which lies deepest.
func (e *Explorer) nextGoal() (next *goal) {
	e.goals = slices.DeleteFunc(e.goals, func(g *goal) bool { return e.seen[g.id] })
	for _, g := range e.goals {
		if g.failures < goalPatience && (next == nil || g.failures <= next.failures) {
			next = g
		}
	}
	return next
}

func (e *Explorer) pursue(g *goal) {
	g.failures++
	// The nearest input may be stuck against a bound, so one round starts from another.
	from := g.nearest
	if g.failures == goalPatience-1 {
		from = g.random
	}
	base, log := from.args, from.log
	var tests []comparison.Comparison
	for _, c := range log {
		if c.Site == g.id.site {
			tests = append(tests, c)
		}
	}
	e.tryEdits(base, editsInRound, func() {
		if e.OneIn(6) || !e.followCode(numeric.Pick(e.Random, tests), log, e.places) {
			e.mutate(e.places)
		}
	})
	if !e.seen[g.id] && g.failures > 0 && g.failures < goalPatience && tests[0].Left.Kind == jsvalue.Number {
		e.solveFor(g, from)
	}
}

// tryEdits edits copies of an input, and runs those that requires accepts.
func (e *Explorer) tryEdits(base []value.Value, count int, edit func()) {
	var inputs [][]value.Value
	for range count {
		e.begin(profile{modest, 4, 60})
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
	outcome := e.target.Machine.Accept(args, rt.Options{Fuel: e.firstFuel()})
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
func (e *Explorer) solveFor(g *goal, from traced) {
	attempt := e.newSolver(e.target, false, space.Doubles)
	attempt.runs = solveRuns / 2 // each run is an exchange with the worker
	attempt.observeElsewhere = func(args []value.Value) []test {
		if e.seen[g.id] || !e.keep(args) {
			return nil
		}
		return numericTests(slices.Concat(e.trace([][]value.Value{args})...))
	}
	tests := numericTests(from.log)
	// A site may have been passed several times, or have tried each member of a table.
	index := -1
	for i, t := range tests {
		if t.site == g.id.site && (index < 0 || abs(t.gap).Cmp(abs(tests[index].gap)) < 0) {
			index = i
		}
	}
	if index < 0 {
		return
	}
	at := slices.IndexFunc(from.log, func(c comparison.Comparison) bool { return c.Site == g.id.site })
	sign := 0
	if from.log[at].Relation == comparison.Less && g.id.holds {
		sign = -1
	} else if !g.id.holds {
		sign = 1
	}
	attempt.solve(from.args, tests, index, sign)
	attempt.finishRest()
}

func numericTests(log []comparison.Comparison) (tests []test) {
	for i := range log {
		left, right, ok := numericOperands(&log[i])
		if ok {
			tests = append(tests, test{comparisonID{site: log[i].Site}, left, left.Sub(right)})
		}
	}
	return tests
}
