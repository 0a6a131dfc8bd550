// Package search finds inputs worth checking: it draws them inside what requires allows, steers
// rejected ones toward acceptance, and edits those on which the model did something new.
//
// One attempt at a case has these steps:
//
//  1. The scheduler picks a Strategy (schedule.go) from the table of them all (strategies.go).
//  2. That makes an input. If requires rejects it, it is steered (steer.go).
//  3. The model runs, with more fuel for a few costly inputs (heavy.go). The input is kept if it did something
//     new (coverage.go, corpus.go).
//  4. The strategy is charged for the work, and credited with what it found.
//
// A seed fixes the whole sequence of cases.
package search

import (
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/driver/data/wtf8"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/space"
	"xcheck/driver/rt"
	"xcheck/numeric"
)

const (
	// usualFuel is what a case gets at first. Some of those that run out get more (heavy.go).
	usualFuel = 5000
	// unwindingCost is the work of leaving one call of a run that has used its fuel.
	unwindingCost = 3
	// workPerPart is what it takes to draw, convert and send one part of an input, and to compare it in Node.
	workPerPart = 8
	// The first attempts draw small numbers, since a hang on a huge one would end the search before a plain fault shows.
	openingAttempts = 32
	// After so many runs without a new branch, draws get most turns, since they take the least time.
	settledAfter = 20_000
	// A turn then lasts so many attempts, which lets the processor predict the strategy's branches.
	settledTurn = 32
)

// Function is a function of the model with the space of its inputs.
type Function struct {
	Space   *space.Space
	Machine *model.Machine
	Result  value.ID
}

// Config sets up a Search.
type Config struct {
	Target    Function
	Clauses   int // of the target's requires
	Producers []Function
	Maker     *Maker
	Starts    [][]value.Value // inputs to build on
	Literals  manifest.Literals
	Random    *numeric.Random
	Object    *manifest.Object // where the target is a class or reducer
	// GuideOnly runs the model and its ensures clauses only for guidance, and gives no results.
	GuideOnly bool
}

// Case is an input that requires accepts, with the model's result.
type Case struct {
	Args   []value.Value
	Result *value.Value
	Fuel   int // that the model took
}

// Search produces the cases of one lane.
type Search struct {
	generator
	target    Function
	producers []Function
	guideOnly bool
	predicate bool // the target gives a boolean
	latest    Case

	// drawing holds the strategies that start from nothing, and building those that start from kept inputs.
	drawing, building wheel
	// Next takes these in turn.
	opening, all, settled wheel
	attempts              int
	holder                *account // of the turn, once the search has settled
	isLight, steered      bool     // the attempt at hand

	coverage  coverage
	kept      corpus
	goals     goals
	heavy     heavyRuns
	deepening deepening

	fuel, work, finds int

	// These are kept only for their memory.
	places []space.Place
	tests  []test

	// Rejected counts rejections by clause, from 1. Position 0 is for the constraints of types.
	Rejected []int
	// Spent counts accepted inputs on which the model ran out of fuel.
	Spent int
	// Fault is the first input on which the model panicked.
	Fault *Fault
}

// Fault is a panic of the model.
type Fault struct {
	Args  []value.Value
	Panic string
}

// New returns a search.
func New(config Config) *Search {
	s := &Search{
		generator: generator{Random: config.Random, space: config.Target.Space, literals: config.Literals},
		target:    config.Target, producers: config.Producers, guideOnly: config.GuideOnly,
		kept: newCorpus(), goals: goals{byID: map[goalID]*goal{}, patience: patience},
		fuel: usualFuel, Rejected: make([]int, config.Clauses+1),
	}
	if config.Object != nil {
		s.object, s.calls = config.Object, s.space.Root.Parts[0][model.CallsParam]
		s.fuel = model.SequenceFuel * usualFuel
	}
	s.predicate = !s.guideOnly && s.space.Types[s.target.Result].Kind == value.Bool
	s.literals.Strings = nil
	for _, literal := range config.Literals.Strings {
		runes := wtf8.Runes(literal)
		for i := range runes {
			runes[i] = scalar(runes[i])
		}
		s.literals.Strings = append(s.literals.Strings, string(runes))
	}
	s.alphabet = newAlphabet(s.literals.Strings)
	s.listStrategies(config)
	return s
}

// firstFuel returns what the first run of an input may take.
func (s *Search) firstFuel() int {
	if s.isLight {
		return s.fuel / lightFuelShare
	}
	return s.fuel
}

// Work returns what the search has cost so far, in fuel.
func (s *Search) Work() int { return s.work }

// Reached lists the coverage probes that accepted inputs have passed.
func (s *Search) Reached() []int { return s.coverage.reached() }

// LeastTaken returns how many accepted inputs have taken the rarest of the branches that any has
// taken. The two results of a predicate count as branches too, and so do steps at the limit of doubles.
func (s *Search) LeastTaken(branches []manifest.Branch) int {
	least := s.coverage.runs
	consider := func(feature int) {
		runs := s.coverage.runsWith(feature)
		if runs > 0 {
			least = min(least, runs)
		}
	}
	for feature := range firstProbe {
		consider(feature)
	}
	for _, branch := range branches {
		consider(firstProbe + branch.Probe)
	}
	return least
}

// RunsSinceNewBranch returns how many accepted inputs have come since one took a new branch.
func (s *Search) RunsSinceNewBranch() int { return s.coverage.runs - s.coverage.lastNew }

// Next makes one attempt at a case, whose values live in the arena. It returns nil if the attempt fails.
// The next attempt overwrites the case.
func (s *Search) Next(arena *value.Arena) *Case {
	switch s.attempts++; {
	case s.attempts <= openingAttempts:
		return s.next(arena, s.opening)
	case s.RunsSinceNewBranch() > settledAfter:
		if s.holder == nil || s.attempts%settledTurn == 0 || !s.holder.IsReady(s) {
			s.holder = s.settled.next(s)
		}
		return s.attempt(arena, s.holder)
	}
	return s.next(arena, s.all)
}

// NextCheap is Next with only the strategies that draw from scratch, and with no second run for a costly input.
func (s *Search) NextCheap(arena *value.Arena) *Case {
	s.heavy.isOff = true
	defer func() { s.heavy.isOff = false }()
	return s.next(arena, s.drawing)
}

// NextFromRare is Next with only the strategies that build on kept inputs, which favour rare branches.
func (s *Search) NextFromRare(arena *value.Arena) *Case { return s.next(arena, s.building) }

func (s *Search) next(arena *value.Arena, among wheel) *Case { return s.attempt(arena, among.next(s)) }

func (s *Search) attempt(arena *value.Arena, chosen *account) *Case {
	rt.StartRecycling()
	defer rt.StopRecycling()
	before, finds := s.work-s.heavy.work, s.finds // second runs have a share of their own
	s.arena, s.steered = arena, false
	s.begin(chosen.profile)
	found := chosen.Attempt(s)
	fuel := s.work - s.heavy.work - before
	if found != nil && !s.isLight && s.object == nil {
		fuel += workPerPart * value.Parts(found.Args)
	}
	chosen.book(fuel, found != nil, s.finds > finds)
	s.isLight = false
	return found
}

// test runs the model on an input, or on one that is steered from it.
func (s *Search) test(args []value.Value) *Case {
	return s.caseOf(s.run(s.admit(s.target, args, space.Doubles)))
}

// caseOf returns the case of the latest call of the model, if that ended well.
func (s *Search) caseOf(outcome model.Outcome) *Case {
	if outcome.Status != model.Done {
		return nil
	}
	return &s.latest
}

// Try runs a given input with all the fuel that a case may have. It is not steered.
func (s *Search) Try(args []value.Value, arena *value.Arena) (*Case, model.Status) {
	rt.StartRecycling()
	defer rt.StopRecycling()
	s.arena, s.steered = arena, false
	outcome := s.retry(args, model.MaxFuel)
	if outcome.Status == model.Rejected {
		s.Rejected[outcome.Clause+1]++
	}
	s.learn(args, outcome)
	return s.caseOf(outcome), outcome.Status
}

// Again is Try for an input that has been counted already.
func (s *Search) Again(args []value.Value, arena *value.Arena) *Case {
	s.arena = arena
	return s.caseOf(s.retry(args, model.MaxFuel))
}

func (s *Search) retry(args []value.Value, fuel int) model.Outcome {
	outcome := s.target.Machine.Accept(args, rt.Options{Fuel: fuel})
	s.work += outcome.Fuel + evaluationCost
	if outcome.Status != model.Done {
		return outcome
	}
	return s.call(args, rt.Options{Fuel: fuel})
}

// call runs the model on the arguments that it has just accepted, and sets s.latest.
func (s *Search) call(args []value.Value, options rt.Options) (outcome model.Outcome) {
	result := &s.arena.Take(1)[0]
	if s.guideOnly {
		outcome = s.target.Machine.RunForGuidance(options)
	} else {
		outcome = s.target.Machine.Call(options, result, s.arena)
	}
	s.work += outcome.Fuel
	if outcome.Status == model.Spent {
		s.work += unwindingCost * rt.Strained().Depth
	}
	s.latest.Args, s.latest.Result, s.latest.Fuel = args, result, outcome.Fuel
	return outcome
}

// run calls the model on arguments that admit returned.
func (s *Search) run(args []value.Value, outcome model.Outcome) model.Outcome {
	if outcome.Status == model.Done {
		outcome = s.call(args, rt.Options{Fuel: s.firstFuel()})
		if outcome.Status == model.Done {
			s.heavy.lightCases++
		}
	}
	if outcome.Status == model.Spent {
		outcome = s.runHeavy(args)
	}
	s.learn(args, outcome)
	return outcome
}

func (s *Search) learn(args []value.Value, outcome model.Outcome) {
	switch outcome.Status {
	case model.Done:
		result, answer := s.latest.Result, noResult
		if s.predicate {
			answer = result.Tag
		}
		isNew, rarest := s.coverage.note(answer)
		s.noteDepth(args, outcome.Fuel)
		if outcome.Fuel > s.fuel {
			return
		}
		if rarest != noResult {
			s.coverage.keepExample(rarest, args, s.Random)
		}
		if s.coverage.lastNew == s.coverage.runs {
			s.kept.firsts.add(args)
		}
		if s.object != nil && s.noteStates(args, result) || isNew {
			s.keepNovel(args)
		} else if s.steered {
			s.kept.hardToFind.add(args)
		}
		s.kept.sample(args, s.coverage.runs)
	case model.Spent:
		if !s.isLight {
			s.Spent++
		}
	case model.Panicked, model.NoBody:
		if s.Fault == nil {
			s.Fault = &Fault{Args: value.CloneAll(args), Panic: s.target.Machine.Panic}
		}
	}
}

func (s *Search) keepNovel(args []value.Value) {
	s.kept.novel.add(args)
	s.finds++
}

// watch returns the tests that requires makes on an input, and perhaps those of the body. It ends the life of
// the model's earlier values.
func (s *Search) watch(of Function, args []value.Value, withCall, onlyNumbers bool) []test {
	rt.Recycle()
	options, first := rt.Options{Fuel: s.fuel, Watch: true}, len(s.tests)
	outcome := of.Machine.Accept(args, options)
	s.tests = s.modelTests(s.tests, inRequires, onlyNumbers)
	if withCall && outcome.Status == model.Done {
		s.call(args, options)
		s.tests = s.modelTests(s.tests, inBody, onlyNumbers)
	}
	s.work += outcome.Fuel + evaluationCost + value.Parts(args) + len(s.tests) - first
	return s.tests[first:]
}

// watchAll returns every test of the target on an input. They last until the next input is watched.
func (s *Search) watchAll(args []value.Value) []test {
	s.tests = s.tests[:0]
	return s.watch(s.target, args, true, false)
}
