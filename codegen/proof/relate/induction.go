package relate

import (
	"slices"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof/script"
	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
	"xcheck/js/tree"
)

// strategy is one way to try induction.
type strategy struct {
	// inlinesAll runs every callee that is not recursive, so that it is known what it returns for these arguments.
	inlinesAll bool
	// isThorough uses quantified facts and guesses bounds, which only matter for the sizes of integers.
	isThorough bool
}

// attempt is the search for a proof by one strategy. It starts again whenever it has learnt something about
// a loop or a call, and only a pass over all paths that learns nothing is a proof.
type attempt struct {
	prover   *Prover
	subject  subject
	strategy strategy
	inlined  map[*syntax.Decl]bool
	plans    map[string]*plan // by the Site of the model's loop
	banned   map[pairing]bool
	paths    int

	proof       proof
	hasLearnt   bool
	hasFinished bool // some input gets through both sides
}

// proof is the result of an attempt. It holds if all that it uses does.
type proof struct {
	failure   *symbolic.Stop // nil for a success
	isVacuous bool
	isLoose   bool // the result agrees, but may not be spelled exactly as its type says
	uses      []*claim
	evidence
}

func (p *Prover) attempt(s subject, how strategy) proof {
	a := &attempt{
		prover: p, subject: s, strategy: how,
		inlined: map[*syntax.Decl]bool{}, plans: map[string]*plan{}, banned: map[pairing]bool{},
	}
	search := p.newSearch(symbolic.Bounds{})
	for a.hasLearnt = true; a.hasLearnt; {
		a.proof, a.hasLearnt, a.hasFinished = proof{}, false, false
		for path := range search.Paths() {
			if a.follow(path); a.proof.failure != nil || a.hasLearnt {
				break
			}
		}
	}
	if a.proof.failure == nil {
		a.proof.failure = p.exhaustion(0, 0)
	}
	if a.proof.failure == nil && !a.hasFinished {
		a.proof.isVacuous = a.proof.MayOverflow == nil
		a.proof.failure = &symbolic.Stop{
			Reason: "a function of which no input is known to get through", At: symbolic.Position{InModel: true},
		}
	}
	return a.proof
}

// step is one path of an attempt, and the partner of both interpreters.
type step struct {
	prover  *Prover
	attempt *attempt
	*comparison
	calls []*call
	heads []*head // of the model's loops, in the order in which it came to them
	met   int     // how many of those JavaScript has come to
	// paused is the loop at whose head the model has stopped, or nil if it has returned.
	paused *head
}

// inductionFuel only has to outlast code without loops and recursion.
const inductionFuel = 100_000

func (a *attempt) follow(path *symbolic.Path) {
	a.paths++
	if a.proof.failure = a.prover.exhaustion(a.paths, mostPaths); a.proof.failure != nil {
		return
	}
	s := &step{prover: a.prover, attempt: a}
	s.comparison = a.prover.newComparison(path, a.subject, modelStep{s}, scriptStep{s})
	s.model.Thorough = a.strategy.isThorough
	stop := symbolic.Try(s.runModel)
	if stop == nil || stop.Kind == symbolic.Paused {
		stop = symbolic.Try(func() { s.runScript(inductionFuel); s.conclude() })
	}
	a.proof.NeedsStack = a.proof.NeedsStack || s.script.NeedsStack
	if stop == nil || stop.Kind == symbolic.Paused || stop.Kind == symbolic.Excluded ||
		a.prover.solver.Check(smt.True, nil) == smt.Impossible {
		return
	}
	if a.hasLearnt = s.inlineUnmatched() || s.reconsiderPairs(); !a.hasLearnt {
		a.proof.failure = stop
	}
}

func (s *step) conclude() {
	if s.paused != nil {
		panic(s.Differs("an end of the function where the model is in a loop"))
	}
	a := s.attempt
	a.proof.isLoose = a.proof.isLoose || !a.subject.isPlain || !s.Proves(s.agreement(script.Exactly))
	if a.proof.isLoose && !s.Proves(s.agreement(script.Loosely)) {
		panic(s.Differs("a result that may differ"))
	}
	a.hasFinished = a.hasFinished || a.prover.solver.Sketch(smt.True) == smt.Possible
}

// learnt ends a path after which the attempt must start again.
func (s *step) learnt() *symbolic.Stop {
	s.attempt.hasLearnt = true
	return &symbolic.Stop{Kind: symbolic.Paused}
}

type (
	modelStep  struct{ *step }
	scriptStep struct{ *step }
)

func (s scriptStep) Computes(operation *tree.Node, result smt.Term) {
	s.attempt.proof.Operations = union(s.attempt.proof.Operations, operation)
	isUnsafe := symbolic.Safe.Holds(result).Not()
	if isUnsafe == smt.False || s.IsRepeating() || slices.Contains(s.attempt.proof.MayOverflow, operation) {
		return
	}
	if s.Solver.Examine(isUnsafe) != smt.Impossible &&
		(!s.attempt.strategy.isThorough || s.Solver.Check(isUnsafe, nil) != smt.Impossible) {
		s.attempt.proof.MayOverflow = append(s.attempt.proof.MayOverflow, operation)
	}
}

func (scriptStep) Decides(*tree.Node, smt.Term, bool) {}
