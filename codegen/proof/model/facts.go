package model

import (
	"slices"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
)

// Preconditions, invariants, assertions and postconditions are facts. A proof needs none of them to be
// sound, so each part that cannot be evaluated becomes an unknown truth value. A quantifier is such a value
// too, and the solver is told what it says of the indexes that matter.

// mostInstances limits how often quantified facts are applied on one path.
const mostInstances = 400

type facts struct {
	quantified []quantified
	indexes    []smt.Term
	instances  int
	// since is set while a fact from that moment is evaluated, which knows nothing of later changes to the heap.
	since *symbolic.Moment
}

// quantified is a forall or exists in a fact.
type quantified struct {
	node   *syntax.Node
	frame  *frame
	moment symbolic.Moment
	guard  smt.Term // under which it was evaluated
	truth  smt.Term
}

func isLogical(n *syntax.Node) bool {
	return n.Is(syntax.Binary, "&&", "||", "==>", "<==") || n.Is(syntax.Unary, "!") || n.Form == syntax.Quantifier
}

func (in *Interpreter) stating() (done func()) {
	was, at := in.inFact, in.At
	in.inFact = true
	return func() { in.inFact, in.At = was, at }
}

func (in *Interpreter) assumeAll(clauses []*syntax.Node) {
	defer in.stating()()
	for _, clause := range clauses {
		in.verified(in.holds(clause))
	}
}

// holds evaluates a fact without forking.
func (in *Interpreter) holds(n *syntax.Node) smt.Term {
	n = n.Ungrouped()
	second := func(i int) func() smt.Term { return func() smt.Term { return in.holds(n.Args[i]) } }
	switch {
	case !isLogical(n):
		return in.Fact(func() smt.Term { return as[symbolic.Bool](in, in.eval(n)).Term })
	case n.Form == syntax.Quantifier:
		return in.Fact(func() smt.Term { return in.holdsForAll(n) })
	case n.Text == "!":
		return in.holds(n.Args[0]).Not()
	case n.Text == "<==":
		return in.Given(in.holds(n.Args[1]), second(0))
	}
	first := in.holds(n.Args[0])
	switch n.Text {
	case "||":
		return in.Given(first.Not(), second(1))
	case "==>":
		return in.Given(first, second(1))
	}
	rest := smt.True
	in.Given(first, func() smt.Term { rest = second(1)(); return rest })
	return first.And(rest)
}

// instance evaluates a quantifier's body for the values that its variables have been given.
func (in *Interpreter) instance(n *syntax.Node) smt.Term {
	conditions, rest := premises(n)
	var from func(i int) smt.Term // whether the value is neither an example nor a counterexample
	from = func(i int) smt.Term {
		switch {
		case i < len(conditions):
			return in.Given(in.holds(conditions[i]), func() smt.Term { return from(i + 1) })
		case rest == nil:
			return smt.False
		}
		return in.holds(rest)
	}
	return from(0)
}

func (in *Interpreter) holdsForAll(n *syntax.Node) smt.Term {
	flip := func(t smt.Term) smt.Term { return t.Iff(smt.Bool(n.Text == "forall")) }
	if conditions, _ := premises(n); in.IsBounded() && len(n.Vars) == 1 {
		if items, _ := in.collectionOf(n.Vars, conditions); items != nil {
			all := smt.True
			for _, item := range in.Items(*items) {
				in.declare(n.Vars[0], in.inferred(n.Vars[0], item))
				all = all.And(in.instance(n))
			}
			return flip(all)
		}
	}
	q := quantified{node: n, moment: in.Now(), guard: in.Guard(), truth: in.FreshTruth()}
	if in.since != nil {
		q.moment = *in.since
	}
	isOverIndexes := !slices.ContainsFunc(n.Vars, func(variable *syntax.Node) bool {
		isInteger := variable.Types == nil || variable.Types[0].Name == "int" || variable.Types[0].Name == "nat"
		return !isInteger || !in.hasPlainType(variable) ||
			len(variable.Clauses) > 0 && variable.Clauses[0].Keyword == "<-"
	})
	if isOverIndexes && (in.IsBounded() || in.Thorough) {
		q.frame = in.snapshot()
		indexes := in.indexes
		if in.IsBounded() {
			indexes = nil
			for i := range in.Size + 1 {
				indexes = append(indexes, smt.Int(i))
			}
		} else {
			in.quantified = append(in.quantified, q)
		}
		in.instantiate(q, nil, indexes, smt.Term{})
	}
	return flip(q.truth)
}

// applyFactsTo tells the solver what the quantified facts so far say of an index.
func (in *Interpreter) applyFactsTo(index smt.Term) {
	if in.inFact || !in.Thorough || in.IsBounded() || slices.Contains(in.indexes, index) {
		return
	}
	defer in.stating()()
	in.indexes = append(in.indexes, index)
	for _, q := range in.quantified {
		in.instantiate(q, nil, in.indexes, index)
	}
}

// instantiate gives the remaining variables of a quantifier each of some indexes. Unless it is no term, one
// variable must get the index that is new.
func (in *Interpreter) instantiate(q quantified, chosen, indexes []smt.Term, isNew smt.Term) {
	if len(chosen) < len(q.node.Vars) {
		for _, index := range indexes {
			in.instantiate(q, append(slices.Clip(chosen), index), indexes, isNew)
		}
		return
	}
	if isNew != (smt.Term{}) && !slices.Contains(chosen, isNew) || in.instances >= mostInstances {
		return
	}
	in.instances++
	defer in.within(q.frame)()
	defer func(was *symbolic.Moment) { in.since = was }(in.since)
	in.frame, in.since = in.snapshot(), &q.moment
	applies := q.guard.And(q.truth)
	for i, index := range chosen {
		in.declare(q.node.Vars[i], integer(index))
		applies = applies.And(smt.Zero.AtMost(index))
	}
	in.Assume(in.Given(applies, func() smt.Term { return in.instance(q.node) }))
}

// assumePromises assumes the postconditions of a call whose result the partner has given.
func (in *Interpreter) assumePromises(decl *syntax.Decl, args []Value, v symbolic.Unknown) {
	if decl.IsFunction() {
		in.results = append(in.results, result{decl, args, v})
	}
	for _, source := range []*syntax.Decl{decl, in.program.promise(decl)} {
		if source == nil || source.Ensures() == nil {
			continue
		}
		leave := in.within(in.newFrame(source, nil, ""))
		in.frame.isSpecification = true
		in.declareParams(args)
		if len(source.Results) == 1 && source.Results[0].Variable != nil {
			in.declare(source.Results[0].Variable, v)
		}
		in.assumeAll(source.Ensures())
		leave()
	}
}
