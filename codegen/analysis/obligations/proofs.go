package obligations

import (
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
)

// isProof reports whether a statement cannot change what a body computes. It notes the variables
// that the statement declares, which later proofs may assign and the code must not read.
func (al *aligner) isProof(n *syntax.Node) bool {
	switch {
	case n == nil, n.Is(syntax.Assertion, "assert", "assume"), n.Form == syntax.Reveal, n.Form == syntax.Calc, n.Form == syntax.Label:
		return true
	case n.Form == syntax.Forall: // with an ensures, Dafny itself keeps the body from changing state
		return n.Clauses != nil || al.isProof(n.Body)
	case n.Form == syntax.Block:
		return al.areProofs(n.Args)
	case n.Form == syntax.If, n.Form == syntax.Match:
		return al.areProofs(n.Args[1:])
	case n.Form == syntax.Case:
		return al.isProof(n.Body)
	case n.Form == syntax.Var:
		al.declareForProof(n)
		return n.Text != ":-" && !slices.ContainsFunc(n.Args, al.hasEffect)
	case n.Form == syntax.Assign:
		assignsCode := slices.ContainsFunc(n.Vars, func(target *syntax.Node) bool { return !al.proofVariables[target.Binder] })
		return n.Text != ":-" && !assignsCode && !slices.ContainsFunc(n.Args, al.hasEffect)
	case n.Form == syntax.Invoke:
		return al.callsLemma(n.Args[0])
	}
	return false
}

func (al *aligner) areProofs(statements []*syntax.Node) bool {
	return !slices.ContainsFunc(statements, func(n *syntax.Node) bool { return !al.isProof(n) })
}

func (al *aligner) declareForProof(declaration *syntax.Node) {
	for variable := range syntax.All(declaration.Vars...) {
		al.proofVariables[variable] = true
	}
}

// hasEffect reports whether the right side of an assignment may run a method or a constructor.
func (al *aligner) hasEffect(n *syntax.Node) bool {
	isMethod := func(d *syntax.Decl) bool { return d.Kind == syntax.Method }
	return n.Form == syntax.New || slices.ContainsFunc(al.program.NodeRefs(al.unit.model, n), isMethod)
}

// callsLemma takes a name that the model does not declare for a lemma of the standard library.
func (al *aligner) callsLemma(call *syntax.Node) bool {
	if call.Form != syntax.Call {
		return false
	}
	name := call.Args[0].Path()
	d := al.program.Lookup(al.unit.model, name)
	if d != nil {
		return d.Kind == syntax.Lemma
	}
	return name != "" && (!strings.Contains(name, ".") || strings.HasPrefix(name, "Std."))
}
