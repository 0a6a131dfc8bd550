// Package search finds inputs worth checking: it draws them inside what requires allows, steers
// rejected ones toward acceptance, and edits those on which the model did something new.
//
// One attempt at a case has these steps:
//
//  1. Pick a strategy by its weight: draw a new input, edit a kept one, follow a comparison that
//     the model made (hints.go), solve for a rare outcome of one (aim.go), plant a value on which
//     JavaScript often differs (hazards.go), lengthen a collection (stretch.go), or build on the
//     results of other functions (chain.go).
//  2. Evaluate requires, and steer an input that it rejects (steer.go).
//  3. Run the model, and keep the input if its coverage is new (coverage.go).
//  4. Charge the work to the strategy, which skips turns if it was costly, and to the allowance
//     for large inputs (allowance.go).
//
// A seed fixes the whole sequence of cases.
package search

import (
	"slices"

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
	// workPerTurn is the work that a strategy may spend for each of its turns, on average.
	workPerTurn = 400
	// unwindingCost is the work of leaving one call of a run that has used its fuel.
	unwindingCost = 3
	// After settledAfter runs without a new branch, guidance has little left to find. The strategies that
	// build on kept inputs then keep one in settledShare of their turns.
	settledAfter = 20_000
	settledShare = 4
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

	strategies   []strategy
	turns        []int // positions in strategies, each as often as its weight
	drawingTurns int   // the first turns, which draw from scratch
	settledTurns []int
	lightTurns   []int // see allowance.go
	allowance    allowance
	isLightTurn  bool

	coverage     coverage
	corpus       ring // inputs that did anything new
	hardToFind   ring // inputs that took steering or solving to find
	steered      bool // the input at hand
	steeredCases int
	hints        []rt.Comparison
	hinted       []value.Value // the input on which the hints were logged
	places       []space.Place

	scores   map[outcome]int
	aimPause int    // turns that aim sits out
	tests    []test // of all the points of the latest solver

	stretcher stretcher

	fuel, work, steeringWork int
	workPerTurn              int
	deepening                deepening
	heavy                    heavyRuns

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

// strategy is one way to come by an input. A costly one skips some of its next turns,
// which keeps huge loop bounds and hopeless rejections from using up the run.
type strategy struct {
	profile     profile
	make        func() []value.Value
	turnsToSkip int
}

// New returns a search.
func New(config Config) *Search {
	s := &Search{
		generator: generator{Random: config.Random, space: config.Target.Space, literals: config.Literals},
		target:    config.Target, producers: config.Producers, guideOnly: config.GuideOnly,
		corpus: ring{size: corpusSize}, hardToFind: ring{size: recentSize},
		scores: map[outcome]int{}, fuel: usualFuel, workPerTurn: workPerTurn, Rejected: make([]int, config.Clauses+1),
		allowance: newAllowance(), stretcher: stretcher{limits: map[comparisonID]numeric.Real{}},
	}
	if config.Object != nil {
		s.object, s.calls = config.Object, s.space.Root.Parts[0][model.CallsParam]
		s.fuel, s.workPerTurn = model.SequenceFuel*usualFuel, sequenceWork*workPerTurn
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
	ordinary := profile{modest, 4, 60}
	s.turns = s.add(s.turns, 40, profile{tiny, 3, 40}, s.draw)
	s.turns = s.add(s.turns, 36, profile{modest, 8, 80}, s.draw)
	s.turns = s.add(s.turns, 20, profile{medium, 8, 80}, s.draw)
	s.turns = s.add(s.turns, 24, profile{wide, 8, 80}, s.draw)
	s.turns = s.add(s.turns, 32, profile{edge, 4, 60}, s.draw)
	s.turns = s.add(s.turns, 5, profile{tiny, longProfile, 100}, s.draw)
	s.turns = s.add(s.turns, 1, profile{modest, longProfile, 100}, s.draw)
	s.turns = s.add(s.turns, 1, profile{modest, 100, 400}, s.draw)
	s.drawingTurns = len(s.turns)
	s.turns = s.add(s.turns, 16, ordinary, s.edit)
	s.turns = s.add(s.turns, 12, profile{edge, 4, 60}, s.edit)
	s.turns = s.add(s.turns, 20, ordinary, s.hint)
	s.turns = s.add(s.turns, 16, ordinary, s.aim)
	s.turns = s.add(s.turns, 20, ordinary, s.hazard)
	s.turns = s.add(s.turns, 6, ordinary, s.stretch)
	if s.object != nil {
		s.turns = s.add(s.turns, 16, profile{tiny, 2, 40}, s.continueCalls)
	}
	if len(s.producers) > 0 {
		s.wantStates()
		s.turns = s.add(s.turns, 60, profile{tiny, 3, 40}, s.chain)
	}
	s.settledTurns = slices.Clone(s.turns[:s.drawingTurns])
	for i := s.drawingTurns; i < len(s.turns); i += settledShare {
		s.settledTurns = append(s.settledTurns, s.turns[i])
	}
	if config.Object == nil { // what a class hides shows only in long sequences
		s.lightTurns = s.addLightStrategies()
	}
	return s
}

// add makes a strategy, and appends its turns.
func (s *Search) add(turns []int, weight int, profile profile, make func() []value.Value) []int {
	s.strategies = append(s.strategies, strategy{profile: profile, make: make})
	return append(turns, slices.Repeat([]int{len(s.strategies) - 1}, weight)...)
}

// firstFuel returns what the first run of an input may take.
func (s *Search) firstFuel() int {
	if s.isLightTurn {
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
	if s.deepening.base != nil {
		return s.deepen(arena)
	}
	if s.lightTurns == nil {
		return s.next(arena, s.turns)
	}
	turns, before := s.turns, s.work-s.heavy.work // second runs have a share of their own
	s.isLightTurn = s.allowance.left < 0 && len(s.allowance.small.items) > 0
	if s.isLightTurn {
		turns = s.lightTurns
	} else if s.RunsSinceNewBranch() > settledAfter {
		turns = s.settledTurns
	}
	found := s.next(arena, turns)
	s.account(s.work-s.heavy.work-before, found)
	s.isLightTurn = false
	return found
}

// NextCheap is Next with only the strategies that draw from scratch, and with no second run for a costly input.
func (s *Search) NextCheap(arena *value.Arena) *Case {
	s.heavy.isOff = true
	defer func() { s.heavy.isOff = false }()
	return s.next(arena, s.turns[:s.drawingTurns])
}

// NextFromRare is Next with only the strategies that build on kept inputs, which favour rare branches.
func (s *Search) NextFromRare(arena *value.Arena) *Case {
	return s.next(arena, s.turns[s.drawingTurns:])
}

func (s *Search) next(arena *value.Arena, turns []int) *Case {
	chosen := &s.strategies[numeric.Pick(s.Random, turns)]
	for chosen.turnsToSkip > 0 {
		chosen.turnsToSkip--
		chosen = &s.strategies[numeric.Pick(s.Random, turns)]
	}
	rt.StartRecycling()
	defer rt.StopRecycling()
	before := s.work
	s.arena, s.steered = arena, false
	s.begin(chosen.profile)
	args := chosen.make()
	if s.isLightTurn && s.allowance.isRepeat(args) {
		chosen.turnsToSkip = skippedAfterRejection
		return nil
	}
	args, outcome := s.admit(s.target, args, space.Doubles)
	outcome = s.run(args, outcome)
	if s.isLightTurn {
		chosen.turnsToSkip = lightTurnsToSkip(s.work-before, outcome.Status)
	} else if s.work-before >= s.workPerTurn { // which spares most cases a division
		chosen.turnsToSkip = (s.work - before) / s.workPerTurn
	}
	return s.caseOf(outcome)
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
		if s.object != nil && s.noteStates(args, result) || isNew {
			s.corpus.add(args)
			s.allowance.left += allowanceForNew
		} else if s.steered {
			s.hardToFind.add(args)
		}
	case model.Spent:
		if !s.isLightTurn {
			s.Spent++
		}
	case model.Panicked, model.NoBody:
		if s.Fault == nil {
			s.Fault = &Fault{Args: value.CloneAll(args), Panic: s.target.Machine.Panic}
		}
	}
}

func (s *Search) draw() []value.Value {
	args := s.arguments(s.space)
	s.relate(s.space, args, space.Doubles)
	return args
}

// kept picks an input that was kept, if there is one.
func (s *Search) kept() []value.Value {
	if s.OneIn(2) {
		example := s.coverage.rare(s.Random)
		if example != nil && (!s.isLightTurn || s.allowance.isSmall(value.Parts(example)/2)) {
			return example
		}
	}
	if s.isLightTurn {
		return numeric.Pick(s.Random, s.allowance.small.items)
	}
	rings := [...]*ring{&s.corpus, &s.hardToFind}
	for first, i := s.Below(len(rings)), 0; i < len(rings); i++ {
		from := rings[(first+i)%len(rings)]
		if len(from.items) > 0 {
			return from.recent(s.Random)
		}
	}
	return nil
}

// open copies an input for editing, and lists its places.
func (s *Search) open(args []value.Value) []value.Value {
	args = s.arena.Copy(args)
	s.places = s.space.Places(args, s.places[:0])
	s.remember(s.places)
	return args
}

func (s *Search) edit() []value.Value {
	base := s.kept()
	if base == nil {
		return s.draw()
	}
	args := s.open(base)
	s.mutate(s.places)
	for s.OneIn(2) {
		s.places = s.space.Places(args, s.places[:0])
		s.mutate(s.places)
	}
	s.settle(s.space, args, space.Doubles)
	return args
}

func (s *Search) hint() []value.Value {
	if len(s.hints) == 0 {
		s.collectHints()
	}
	if len(s.hints) == 0 {
		return s.draw()
	}
	hint := s.hints[len(s.hints)-1]
	s.hints = s.hints[:len(s.hints)-1]
	args := s.open(s.hinted)
	if !s.follow(hint, s.places) {
		s.mutate(s.places)
	}
	s.settle(s.space, args, space.Doubles)
	return args
}

// hintsAtOnce is how many edits are tried on one input before another is watched.
const hintsAtOnce = 12

// collectHints reruns a kept input with the comparisons logged. It samples them by site, so that a
// loop's thousand tests of its counter weigh no more than the one test that matters.
func (s *Search) collectHints() {
	// The hints hold values of the model, and outlive this turn, which has made no others yet.
	rt.StopRecycling()
	defer rt.StartRecycling()
	s.hinted = s.kept()
	if s.hinted == nil || s.target.Machine.Accept(s.hinted, rt.Options{Fuel: s.firstFuel()}).Status != model.Done {
		return
	}
	s.call(s.hinted, rt.Options{Fuel: s.fuel, Watch: true})
	log, _ := rt.Comparisons()
	if len(log) == 0 {
		return
	}
	var sites []int
	for _, comparison := range log {
		if !slices.Contains(sites, comparison.Site) {
			sites = append(sites, comparison.Site)
		}
	}
	for range hintsAtOnce {
		site, at := numeric.Pick(s.Random, sites), s.Below(len(log))
		for log[at].Site != site {
			at = (at + 1) % len(log)
		}
		s.hints = append(s.hints, log[at])
	}
}
