// Package invariants finds what the proofs of a model say of every state that some functions can
// reach. It calls no solver: it only applies the ensures clauses that Dafny has to verify.
//
//  1. Each ensures clause of a function or lemma becomes a rule: a conclusion under some conditions.
//  2. The candidates are the requires clauses that speak only of a state, and the predicates of one.
//  3. A candidate is dropped if the rules do not show it of some function's result, given that
//     function's requires clauses and the other candidates. This repeats until none is dropped.
//  4. What is left holds in every reachable state, by induction over the calls.
package invariants

import (
	"fmt"
	"slices"

	"xcheck/codegen/dafny/syntax"
)

// NoState is the State of a function that makes the first state.
const NoState = -1

// maxDepth is how many definitions and rules one proof may follow in a row.
const maxDepth = 6

// Function makes a state, or takes one.
type Function struct {
	Decl *syntax.Decl
	// State is the state's position among the compiled parameters, after any receiver.
	State int
	// Success, Field and Failures name the parts of a result that may be a failure in place of a state.
	Success, Field string
	Failures       []string
}

// rule is a conjunct of an ensures clause. Its holes are the formals of its declaration.
type rule struct {
	conclusion term
	conditions []term
	holes      int
	source     *syntax.Decl
}

// Invariants are the conditions that hold in every reachable state.
type Invariants struct {
	// Proofs are the lemmas and functions whose ensures clauses show that.
	Proofs []*syntax.Decl

	program *syntax.Program
	rules   []rule
	held    []term // whose one hole is the state
	dropped []dropped
}

// dropped is a candidate, with the first function of whose result it could not be shown.
type dropped struct {
	candidate term
	by        *syntax.Decl
}

// Find returns the invariants of the states that the producers give. The consumers only take a state.
func Find(program *syntax.Program, producers, consumers []Function) *Invariants {
	inv := &Invariants{program: program}
	for _, decl := range program.Decls {
		if decl.IsCallable() && !decl.IsAbstract() && decl.Body != nil && !decl.Has("twostate") && !decl.IsExtreme() {
			inv.addRules(decl)
		}
		if decl.IsFunction() && !decl.IsAbstract() && len(formals(decl)) == 1 {
			r, holes := newReader(program, decl)
			inv.held = append(inv.held, r.call(decl, holes))
		}
	}
	for _, f := range slices.Concat(producers, consumers) {
		for _, clause := range f.Decl.Requires() {
			for _, conjunct := range syntax.Conjuncts(clause) {
				candidate, isOfState := inv.ofState(f, conjunct)
				if isOfState && !slices.ContainsFunc(inv.held, candidate.equal) {
					inv.held = append(inv.held, candidate)
				}
			}
		}
	}
	for inv.dropUnproved(producers) {
	}
	return inv
}

// Implies reports whether a conjunct of a function's requires clauses holds in every reachable state.
// If not, it also returns a function that is not known to establish it, where one is to blame.
func (inv *Invariants) Implies(f Function, conjunct *syntax.Node) (holds bool, unproved *syntax.Decl) {
	wanted, isOfState := inv.ofState(f, conjunct)
	if !isOfState {
		return false, nil
	}
	if slices.ContainsFunc(inv.unfolded(inv.held, maxDepth), wanted.equal) {
		return true, nil
	}
	at := slices.IndexFunc(inv.dropped, func(d dropped) bool { return d.candidate.equal(wanted) })
	if at < 0 {
		return false, nil
	}
	return false, inv.dropped[at].by
}

// statePosition returns the position of the state among the formals, ghost ones included.
func statePosition(f Function) int {
	compiled := 0
	for position, param := range formals(f.Decl) {
		if !param.Ghost && compiled == f.State {
			return position
		}
		if !param.Ghost {
			compiled++
		}
	}
	return NoState
}

// ofState returns a condition with the state as its one hole, if it names no other parameter.
func (inv *Invariants) ofState(f Function, condition *syntax.Node) (candidate term, isOfState bool) {
	r, holes := newReader(inv.program, f.Decl)
	read := r.read(condition)
	if f.State == NoState || read.contains(func(t term) bool { return t.hole > 0 && t.hole != statePosition(f)+1 }) {
		return term{}, false
	}
	return read.filled(slices.Repeat([]term{{hole: 1}}, len(holes))...), true
}

func (inv *Invariants) addRules(decl *syntax.Decl) {
	r, holes := newReader(inv.program, decl)
	var conditions []term
	if decl.Kind == syntax.Lemma {
		conditions = conjuncts(r.all(decl.Requires())...)
	} else if len(decl.Results) == 1 && decl.Results[0].Variable != nil {
		// Dafny has checked the requires clauses of a call wherever one is written.
		r.values[decl.Results[0].Variable] = r.call(decl, holes)
	}
	var add func(promises, conditions []term)
	add = func(promises, conditions []term) {
		for _, promise := range conjuncts(promises...) {
			if promise.head == implication {
				add(promise.args[1:], slices.Concat(conditions, conjuncts(promise.args[0])))
			} else if r.isGeneral(promise, holes) {
				inv.rules = append(inv.rules, rule{promise, conditions, len(holes), decl})
			}
		}
	}
	add(r.all(decl.Ensures()), conditions)
}

// isGeneral reports whether a promise is made for all the values that can take the place of its holes.
// A lemma about f(n) with `n: nat` says nothing of -1, though f may take any int.
func (r reader) isGeneral(promise term, holes []term) bool {
	if r.scope.Kind != syntax.Lemma {
		return promise.contains(r.call(r.scope, holes).equal)
	}
	for position, formal := range formals(r.scope) {
		isPassedWhole := promise.contains(func(call term) bool {
			at := slices.IndexFunc(call.args, holes[position].equal)
			return call.callee != nil && at >= 0 && r.typeKey(call.callee, formals(call.callee)[at].Type) == r.typeKey(r.scope, formal.Type)
		})
		if !isPassedWhole {
			return false
		}
	}
	return true
}

// dropUnproved makes one round of step 3, and reports whether it dropped a candidate.
func (inv *Invariants) dropUnproved(producers []Function) bool {
	before := len(inv.held)
	inv.Proofs = nil
	for _, f := range producers {
		p, result := inv.proofFor(f)
		inv.held = slices.DeleteFunc(inv.held, func(candidate term) bool {
			used, isProved := p.prove(candidate, result, maxDepth)
			if isProved {
				inv.Proofs = append(inv.Proofs, used...)
			} else {
				inv.dropped = append(inv.dropped, dropped{candidate, f.Decl})
			}
			return !isProved
		})
	}
	return len(inv.held) < before
}

// proof shows conditions on the result of one function.
type proof struct {
	*Invariants
	facts []term
}

// proofFor returns what is known of a call that succeeds, and the state that it gives.
func (inv *Invariants) proofFor(f Function) (p proof, result term) {
	r, params := newReader(inv.program, f.Decl)
	for i := range params {
		params[i] = term{head: fmt.Sprint("parameter ", i)}
	}
	var facts []term
	for _, clause := range r.all(f.Decl.Requires()) {
		facts = append(facts, clause.filled(params...))
	}
	if f.State != NoState {
		for _, invariant := range inv.held {
			facts = append(facts, invariant.filled(params[statePosition(f)]))
		}
	}
	result = r.call(f.Decl, params)
	if f.Success != "" {
		facts = append(facts, selection(result, f.Success+"?"))
		for _, failure := range f.Failures {
			facts = append(facts, term{head: negation, args: []term{selection(result, failure+"?")}})
		}
		result = selection(result, f.Field)
	}
	return proof{inv, inv.unfolded(facts, maxDepth)}, result
}

// body returns the definition of a call of a function, if it has one.
func (inv *Invariants) body(call term) (defined term, hasBody bool) {
	if call.callee == nil || !call.callee.IsFunction() || call.callee.Body == nil {
		return term{}, false
	}
	r, _ := newReader(inv.program, call.callee)
	return r.read(call.callee.Body).filled(call.args...), true
}

// unfolded returns the conjuncts of some facts, and those of the predicates that they call.
func (inv *Invariants) unfolded(facts []term, depth int) []term {
	all := conjuncts(facts...)
	for _, fact := range slices.Clone(all) {
		body, hasBody := inv.body(fact)
		if hasBody && depth > 0 {
			all = append(all, inv.unfolded([]term{body}, depth-1)...)
		}
	}
	return all
}

// prove shows a candidate of a state: directly, or else of the expression that defines the state.
func (p proof) prove(candidate, state term, depth int) (used []*syntax.Decl, isProved bool) {
	used, isProved = p.derive(candidate.filled(state), depth)
	if isProved || depth == 0 {
		return used, isProved
	}
	if state.head == conditional {
		first, isFirstProved := p.prove(candidate, state.args[1], depth-1)
		second, isSecondProved := p.prove(candidate, state.args[2], depth-1)
		return slices.Concat(first, second), isFirstProved && isSecondProved
	}
	body, hasBody := p.body(state)
	if !hasBody {
		return nil, false
	}
	return p.prove(candidate, body, depth-1)
}

// derive shows a goal as a fact, or by a rule whose conditions it can show in turn.
func (p proof) derive(goal term, depth int) (used []*syntax.Decl, isProved bool) {
	if slices.ContainsFunc(p.facts, goal.equal) {
		return nil, true
	}
	for _, rule := range p.rules {
		matched := map[int]term{}
		if depth == 0 || !rule.conclusion.match(goal, matched) {
			continue
		}
		values := make([]term, rule.holes)
		for hole, value := range matched {
			values[hole-1] = value
		}
		used = []*syntax.Decl{rule.source}
		isMet := func(condition term) bool {
			more, isProved := p.derive(condition.filled(values...), depth-1)
			used = append(used, more...)
			return isProved
		}
		if !slices.ContainsFunc(rule.conditions, func(condition term) bool { return !isMet(condition) }) {
			return used, true
		}
	}
	return nil, false
}
