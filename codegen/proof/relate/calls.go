package relate

import (
	"slices"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof/script"
	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
)

// The model notes a call, and goes on with an unknown result. A call of JavaScript gets that result only if
// its arguments provably spell those of the note. Dafny has then verified the callee's precondition, and that
// the recursion ends. What remains is the claim that the two callees agree, which claims.go settles. No name
// is compared, so a minifier changes nothing.

// call is a call that the model has made.
type call struct {
	function  *Function
	args      []symbolic.Value
	result    symbolic.Unknown
	isMatched bool
}

// hasOneResult reports whether all the calls that match this one give the same. An object may be spelled in two
// ways, and a method may be free to choose, as one is that takes an element of a set.
func (c *call) hasOneResult() bool {
	return c.result.Type.IsPrimitive() && c.function.Decl.IsFunction()
}

func (s modelStep) Call(decl *syntax.Decl, args []symbolic.Value) (symbolic.Unknown, bool) {
	at := slices.IndexFunc(s.prover.source.Functions, func(f Function) bool { return f.Decl == decl })
	if at < 0 {
		return symbolic.Unknown{}, false
	}
	callee := s.prover.signatureOf(&s.prover.source.Functions[at], limit{})
	isWorthIt := s.prover.program.IsRecursive(decl) ||
		!s.attempt.strategy.inlinesAll && !s.attempt.inlined[decl] && !s.prover.program.IsSimple(decl)
	if !callee.isPlain || !isWorthIt || s.prover.program.Doubt(decl) != nil {
		return symbolic.Unknown{}, false
	}
	for i, t := range callee.params {
		if decl.TypeParams != nil && !s.Shows(s.Inhabits(args[i], t)) { // its proof is of one instance
			return symbolic.Unknown{}, false
		}
		if n, isInteger := args[i].(symbolic.Int); isInteger {
			s.Assume(t.Model.Holds(n.Term))
		}
	}
	made := &call{function: callee.Function, args: args, result: symbolic.Unknown{Term: s.Fresh(), Type: callee.result}}
	s.calls = append(s.calls, made)
	return made.result, true
}

func (s scriptStep) Call(function *script.Function, args []script.Value) (script.Value, bool) {
	for _, made := range s.calls {
		if made.isMatched && !made.hasOneResult() || len(args) != len(made.args) && function.Sees(len(made.args)) {
			continue
		}
		for _, l := range slices.Compact([]limit{s.attempt.subject.limit, {}}) {
			callee := s.prover.signatureOf(made.function, l)
			if s.prover.isRefuted(callee, function) || !s.Shows(s.sameArguments(made, args, callee)) {
				continue
			}
			made.isMatched, s.attempt.proof.uses = true, union(s.attempt.proof.uses, s.prover.claimOf(callee, function))
			for i := 0; i < len(args) && callee.result.HoldsObjects(); i++ {
				s.script.Share(args[i])
			}
			return s.script.Spell(made.result), true
		}
	}
	return nil, false
}

func (s scriptStep) sameArguments(made *call, args []script.Value, callee *signature) smt.Term {
	same := smt.True
	for i := 0; i < len(made.args) && same != smt.False; i++ {
		var arg script.Value = script.Undefined{}
		if i < len(args) {
			arg = args[i]
		}
		same = same.And(s.script.Agrees(made.args[i], arg, callee.params[i], script.Exactly))
	}
	return same
}

// inlineUnmatched has the model run the callees that JavaScript has not matched on a path that failed, and
// reports whether there are any.
func (s *step) inlineUnmatched() (hasAny bool) {
	for _, made := range s.calls {
		if decl := made.function.Decl; !made.isMatched && !s.prover.program.IsRecursive(decl) {
			s.attempt.inlined[decl], hasAny = true, true
		}
	}
	return hasAny
}
