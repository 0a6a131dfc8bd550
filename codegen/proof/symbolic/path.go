// Package symbolic holds what the two interpreters share: values that stand for many, the types that
// describe them, and the paths along which they are followed.
//
// An interpreter is ordinary code that calls Path.Branch where it needs a truth value. A Search runs it
// once for each way through its branches, from the start and along a list of decisions. So no state is
// ever copied, and the code must only be deterministic.
package symbolic

import (
	"iter"
	"maps"

	"xcheck/codegen/proof/smt"
)

// Bounds say which inputs a Search covers. The zero value covers inputs of any size.
type Bounds struct {
	Size     int // the most elements of a collection
	TextSize int // the most characters of a string that something looks into
}

// Rounds is how often a loop of the model may go round, and how deeply a function may call itself.
func (b Bounds) Rounds() int { return max(b.Size, b.TextSize) + 1 }

// Search is one pass over all the paths of some code.
type Search struct {
	Solver *smt.Solver
	Bounds
	UTF16 bool // the model's characters are code units, and not Unicode scalars

	// Partial is set once the bounds have left some input out, and ReadsText once they have left out a string.
	Partial, ReadsText bool

	trail []step
}

// step is one answer of the solver, which later paths take over.
type step struct {
	question smt.Term
	answer   bool
	isFork   bool // the other answer is possible too
	depth    int  // of the solver's scopes, at a fork
}

// Path is one run of the code.
type Path struct {
	*Search
	// At is where the code is, for the message if it stops.
	At Position

	next    int // in the trail
	resumed int // the steps before this one repeat an earlier path, whose assertions the solver still holds
	forks   int
	known   map[smt.Term]bool
	names   int
	merging *merge

	memory
	sample
}

// Paths yields one Path for each run that is needed.
func (s *Search) Paths() iter.Seq[*Path] {
	return func(yield func(*Path) bool) {
		defer s.Solver.PopTo(s.Solver.Push())
		s.trail = nil
		for yield(&Path{Search: s, resumed: len(s.trail), known: map[smt.Term]bool{smt.True: true}}) && s.turn() {
		}
	}
}

// Concrete returns the only path of code whose values are all known. It has no solver, and is stuck where it
// would need one.
func Concrete(utf16 bool) *Path {
	return &Path{Search: &Search{Bounds: Bounds{1, 1}, UTF16: utf16}, known: map[smt.Term]bool{smt.True: true}}
}

func (p *Path) needSolver() {
	if p.Solver == nil {
		panic(p.Stuck("a constant whose value is not known"))
	}
}

// Onward yields the paths of a search that starts from all that a path has assumed, and leaves that path as it is.
func (p *Path) Onward() iter.Seq[*Path] {
	return func(yield func(*Path) bool) {
		search := *p.Search
		for next := range search.Paths() {
			next.names, next.known, next.sample = p.names, maps.Clone(p.known), p.clone()
			more := yield(next)
			if p.Partial = p.Partial || search.Partial; !more {
				return
			}
		}
	}
}

// turn goes back to the last fork whose second way is still to be taken.
func (s *Search) turn() bool {
	for i := len(s.trail) - 1; i >= 0; i-- {
		if last := &s.trail[i]; last.isFork && last.answer {
			s.trail, last.answer = s.trail[:i+1], false
			s.Solver.PopTo(last.depth)
			s.Solver.Assert(last.question.Not())
			return true
		}
	}
	return false
}

// IsBounded reports whether the search covers only small inputs.
func (p *Path) IsBounded() bool { return p.Size > 0 }

// IsRepeating reports whether an earlier path has been here, with the same assumptions.
func (p *Path) IsRepeating() bool { return p.next < p.resumed }

// Forks counts the branches so far that could have gone either way.
func (p *Path) Forks() int { return p.forks }

// Branch decides a condition. If both answers are possible, a later path gets the other one.
func (p *Path) Branch(condition smt.Term) bool {
	switch {
	case p.knows(condition):
		return true
	case p.knows(condition.Not()):
		return false
	case p.merging != nil:
		p.forks++
		return p.merging.decide(condition)
	}
	taken := p.ask(condition, func() step {
		if p.Solver.Sketch(condition) == smt.Impossible {
			return step{}
		}
		if p.Solver.Sketch(condition.Not()) == smt.Impossible {
			return step{answer: true}
		}
		fork := step{answer: true, isFork: true, depth: p.Solver.Push()}
		p.Solver.Assert(condition)
		return fork
	})
	if taken.isFork {
		p.forks++
	}
	if !taken.answer {
		condition = condition.Not()
	}
	learn(p.known, condition)
	return taken.answer
}

// ask takes the next step of the trail, and makes it if the trail has ended.
func (p *Path) ask(question smt.Term, solve func() step) step {
	p.needSolver()
	if p.next == len(p.trail) {
		made := solve()
		made.question = question
		p.trail = append(p.trail, made)
	}
	taken := p.trail[p.next]
	if taken.question != question {
		panic("a path did not repeat the one before it")
	}
	p.next++
	return taken
}

// Assume narrows the path to the inputs for which a fact holds. A proof is only as true as what it assumes.
func (p *Path) Assume(fact smt.Term) {
	if p.knows(fact) {
		return
	}
	p.needSolver()
	guarded := p.Guard().Implies(fact)
	if !p.known[guarded] && !p.IsRepeating() {
		p.Solver.Assert(guarded)
	}
	learn(p.known, guarded)
}

// Shows reports whether a claim follows from the path without any reasoning about products.
func (p *Path) Shows(claim smt.Term) bool { return p.prove(claim, p.Solver.Sketch) }

// Proves reports whether a claim follows from the path. It takes more work than Shows to say no.
func (p *Path) Proves(claim smt.Term) bool {
	return p.prove(claim, func(t smt.Term) smt.Answer { return p.Solver.Check(t, nil) })
}

func (p *Path) prove(claim smt.Term, check func(smt.Term) smt.Answer) bool {
	if claim == smt.False || p.knows(claim) {
		return claim != smt.False
	}
	claim = p.Guard().Implies(claim)
	return p.ask(claim, func() step { return step{answer: check(claim.Not()) == smt.Impossible} }).answer
}

func (p *Path) knows(fact smt.Term) bool {
	for _, part := range fact.Conjuncts() {
		if !p.known[part] && !p.merging.knows(part) {
			return false
		}
	}
	return true
}

func learn(known map[smt.Term]bool, fact smt.Term) {
	known[fact] = true
	for _, part := range fact.Conjuncts() {
		known[part] = true
	}
}

// Fresh returns an integer of which nothing is known.
func (p *Path) Fresh() smt.Term {
	p.needSolver()
	p.names++
	return smt.Apply("fresh", smt.Int(p.names))
}

// Enumerate gives a term each of the values from 0 to most, on a path of its own.
func (p *Path) Enumerate(t smt.Term, most int) int {
	if n, isKnown := t.Small(); isKnown {
		return n
	}
	for n := range most + 1 {
		if p.Branch(t.Equals(smt.Int(n))) {
			return n
		}
	}
	panic(p.Stuck("a count that is too large to follow"))
}
