package relate

import (
	"cmp"
	"slices"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof/script"
	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
	"xcheck/driver/data/value"
	"xcheck/js/tree"
)

const (
	// usualSize is how far unrolling goes, and largestSize how far where that has not reached all the code.
	usualSize, largestSize = 3, 8
	longestText            = 24
	// These many witnesses of each kind are kept, since the first may not replay.
	mostDifferences, mostGuesses = 2, 4
)

// unrolling is one pass over the inputs within some bounds.
type unrolling struct {
	prover       *Prover
	subject      subject
	search       *symbolic.Search
	onlyOverflow bool // the first input that overflows ends the search

	evidence    evidence
	witnesses   []Witness
	obstacle    *symbolic.Stop
	hasFinished bool // some input gets through both sides
	outcomes    map[*tree.Node][]bool
	longestText int
}

// unroll raises the bounds until they hold a witness or every input, or the work is too much.
func (p *Prover) unroll(s subject, onlyOverflow bool) Outcome {
	outcome := Outcome{Kind: Unknown}
	var last *unrolling
	for size := 1; size <= largestSize; size++ {
		u := p.unrollWithin(s, symbolic.Bounds{Size: size, TextSize: size}, onlyOverflow)
		outcome.Witnesses = strongest(u.witnesses, outcome.Witnesses)
		switch {
		case u.obstacle != nil && (u.obstacle.Kind != symbolic.Exhausted || outcome.Kind == Unknown):
			outcome = Outcome{Kind: Unknown, Obstacle: u.obstacle, Witnesses: outcome.Witnesses}
		case u.obstacle != nil:
		case !u.search.Partial && u.hasFinished:
			complete := proved(u.evidence)
			complete.Witnesses = outcome.Witnesses
			return complete
		case u.hasFinished:
			outcome.Kind, outcome.Size = EqualUpToSize, size
			outcome.Unreached, outcome.evidence = u.unreached(), u.evidence
		default:
			outcome.IsVacuous = !u.search.Partial && u.evidence.MayOverflow == nil
		}
		if last = u; u.isLast(size) {
			break
		}
	}
	if last.search.ReadsText && last.longestText >= last.search.TextSize && !onlyOverflow &&
		count(outcome.Witnesses, Difference) == 0 {
		// A fault may hide behind a literal that is longer than the strings so far.
		bounds := symbolic.Bounds{Size: 1, TextSize: min(last.longestText+2, longestText)}
		long := p.unrollWithin(s, bounds, false)
		if outcome.Witnesses = strongest(outcome.Witnesses, long.witnesses); count(long.witnesses, Difference) > 0 {
			outcome = Outcome{Kind: Unknown, Obstacle: long.obstacle, Witnesses: outcome.Witnesses}
		}
	}
	if outcome.Kind == Unknown && outcome.Obstacle == nil {
		outcome.Obstacle = &symbolic.Stop{
			Reason: "a function of which no small input gets through", At: symbolic.Position{InModel: true},
		}
	}
	return outcome
}

// isLast reports whether larger bounds are not worth a search.
func (u *unrolling) isLast(size int) bool {
	switch {
	case !u.search.Partial || u.isSatisfied() || count(u.witnesses, Difference) > 0:
		return true
	case u.obstacle != nil: // a larger input may still differ before it gets there
		return size >= usualSize || u.obstacle.Kind == symbolic.Exhausted || u.obstacle.At.InModel && !u.hasFinished
	}
	return size >= usualSize && u.hasFinished && (u.onlyOverflow || u.unreached() == nil)
}

func (u *unrolling) isSatisfied() bool {
	return count(u.witnesses, Difference) >= mostDifferences || u.onlyOverflow && count(u.witnesses, Overflow) > 0
}

func count(witnesses []Witness, reason Reason) (n int) {
	for _, w := range witnesses {
		if w.Reason == reason {
			n++
		}
	}
	return n
}

// strongest joins two lists of witnesses, and keeps a few for each reason.
func strongest(some, more []Witness) (kept []Witness) {
	most := map[Reason]int{Difference: mostDifferences, Guess: mostGuesses, Overflow: 1}
	for _, w := range slices.Concat(some, more) {
		if count(kept, w.Reason) < most[w.Reason] && !slices.ContainsFunc(kept, w.isLike) {
			kept = append(kept, w)
		}
	}
	slices.SortStableFunc(kept, func(a, b Witness) int { return cmp.Compare(a.Reason, b.Reason) })
	return kept
}

func (u *unrolling) unreached() (tests []*tree.Node) {
	for test, outcomes := range u.outcomes {
		if len(outcomes) == 1 && test.Kind != tree.Keyword && test.Kind != tree.Case {
			tests = append(tests, test)
		}
	}
	slices.SortFunc(tests, func(a, b *tree.Node) int { return a.Offset - b.Offset })
	return tests
}

func (p *Prover) unrollWithin(s subject, bounds symbolic.Bounds, onlyOverflow bool) *unrolling {
	u := &unrolling{
		prover: p, subject: s, search: p.newSearch(bounds), onlyOverflow: onlyOverflow,
		outcomes: map[*tree.Node][]bool{},
	}
	paths, exhaustion := 0, (*symbolic.Stop)(nil)
	for path := range u.search.Paths() {
		paths++
		u.follow(path)
		if exhaustion = p.exhaustion(paths, mostSmallPaths); exhaustion != nil || u.isSatisfied() {
			break
		}
	}
	if u.isSatisfied() && u.obstacle == nil { // so it has not seen every path
		exhaustion = &symbolic.Stop{Kind: symbolic.Exhausted, Reason: "an overflow"}
	}
	u.obstacle = cmp.Or(u.obstacle, exhaustion)
	return u
}

// run is one path of an unrolling, and the partner of both interpreters.
type run struct {
	unrolling *unrolling
	*comparison
	trace trace
}

func (u *unrolling) follow(path *symbolic.Path) {
	r := &run{unrolling: u}
	r.comparison = u.prover.newComparison(path, u.subject, modelRun{}, scriptRun{r})
	if stop := symbolic.Try(r.runModel); stop != nil {
		isReal := func(*symbolic.Path) smt.Answer { return u.prover.solver.Check(smt.True, nil) }
		if stop.Kind != symbolic.Excluded && u.obstacle == nil && r.admits(smt.True, isReal) != smt.Impossible {
			u.obstacle = stop
		}
		return
	}
	r.trace.forks = path.Forks()
	// JavaScript may be built another way, but one that takes far more steps than the model may never end.
	stop := symbolic.Try(func() { r.runScript(4*r.model.Steps + 40) })
	u.evidence.NeedsStack = u.evidence.NeedsStack || r.script.NeedsStack
	u.longestText = max(u.longestText, r.script.LongestText)
	switch {
	case stop == nil:
		stop = path.Differs("a result that may differ")
		differs, reason := r.agreement(script.Loosely).Not(), Difference
		if r.script.Incomparable != "" {
			stop, reason = path.Stuck("%s in the result", r.script.Incomparable), Guess
		}
		if differs == smt.False || !r.suspect(differs, reason, stop) {
			isPossible := func(*symbolic.Path) smt.Answer { return r.Solver.Sketch(smt.True) }
			u.hasFinished = u.hasFinished || r.admits(smt.True, isPossible) == smt.Possible
		}
	case stop.Kind == symbolic.Differs:
		r.suspect(smt.True, Difference, stop)
	case stop.Kind == symbolic.Stuck:
		r.suspect(smt.True, Guess, stop)
	}
}

// suspect looks for an input on this path that meets a condition, and reports whether there may be one.
func (r *run) suspect(condition smt.Term, reason Reason, stop *symbolic.Stop) bool {
	if reason == Guess && count(r.unrolling.witnesses, Guess) >= mostGuesses { // so there is an obstacle already
		return true
	}
	args, answer := r.witness(condition)
	switch {
	case answer == smt.Impossible:
		return false
	case answer == smt.Possible:
		offset := r.trace.parting(r.model.Computed, stop.At.Offset)
		r.unrolling.witnesses = append(r.unrolling.witnesses, Witness{args, reason, offset})
	case reason == Difference:
		stop = &symbolic.Stop{Kind: symbolic.Exhausted, Reason: "the solver's limit", At: stop.At}
	}
	if r.unrolling.obstacle == nil || r.unrolling.obstacle.Kind == symbolic.Exhausted {
		r.unrolling.obstacle = stop
	}
	return true
}

// admits asks a question on each way in which an input of this path meets a condition and all the
// preconditions, until the answer is yes.
func (r *run) admits(condition smt.Term, ask func(*symbolic.Path) smt.Answer) smt.Answer {
	answer, paths := smt.Impossible, 0
	if r.Solver.Sketch(condition) == smt.Impossible {
		return answer
	}
	for path := range r.Onward() {
		if paths++; r.unrolling.prover.exhaustion(paths, mostSmallPaths) != nil {
			return smt.Undecided
		}
		path.Assume(condition)
		c := r.unrolling.prover.newComparison(path, r.unrolling.subject, modelRun{}, nil)
		stop := symbolic.Try(func() { c.enterModel(); c.model.Admit() })
		if stop != nil && stop.Kind == symbolic.Excluded {
			continue
		}
		if own := ask(path); own == smt.Possible {
			return own
		} else if own == smt.Undecided {
			answer = own
		}
	}
	return answer
}

func (r *run) witness(condition smt.Term, wishes ...smt.Term) (args []value.Value, answer smt.Answer) {
	answer = r.admits(condition, func(path *symbolic.Path) (own smt.Answer) {
		args, own = path.Witness(r.inputs, wishes...)
		return own
	})
	return args, answer
}

type (
	modelRun  struct{}
	scriptRun struct{ *run }
)

func (modelRun) Loop(loop symbolic.Loop) {
	for loop.Round() {
	}
}

func (modelRun) Call(*syntax.Decl, []symbolic.Value) (symbolic.Unknown, bool) {
	return symbolic.Unknown{}, false
}

func (scriptRun) Loop(loop symbolic.Loop) { modelRun{}.Loop(loop) }

func (scriptRun) Call(*script.Function, []script.Value) (script.Value, bool) { return nil, false }

func (r scriptRun) Computes(operation *tree.Node, result smt.Term) {
	r.trace.note(operation, result, r.Forks())
	u := r.unrolling
	u.evidence.Operations = union(u.evidence.Operations, operation)
	isUnsafe := symbolic.Safe.Holds(result).Not()
	if isUnsafe == smt.False || r.IsRepeating() ||
		slices.Contains(u.evidence.MayOverflow, operation) && !u.onlyOverflow {
		return
	}
	if count(u.witnesses, Overflow) > 0 {
		if u.prover.solver.Examine(isUnsafe) != smt.Impossible {
			u.evidence.MayOverflow = union(u.evidence.MayOverflow, operation)
		}
		return
	}
	// No double holds an odd number that large, so such an input is likely to change the result.
	isInexact := result.Mod(smt.Int(2)).Equals(smt.One)
	args, answer := r.witness(isUnsafe, isInexact)
	if answer != smt.Impossible {
		u.evidence.MayOverflow = union(u.evidence.MayOverflow, operation)
	}
	if answer == smt.Possible {
		u.witnesses = append(u.witnesses, Witness{args, Overflow, operation.Offset})
	}
}

func (r scriptRun) Decides(test *tree.Node, condition smt.Term, outcome bool) {
	r.unrolling.outcomes[test] = union(r.unrolling.outcomes[test], outcome)
	r.trace.note(test, condition, r.Forks())
}
