package model

import (
	"slices"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof/symbolic"
)

// Enter starts a call of a target, on inputs that meet its preconditions as far as facts can tell. The
// receiver is nil for a function that has none.
func (in *Interpreter) Enter(decl *syntax.Decl, this Value, inputs []Value) {
	args := make([]Value, len(decl.Params))
	for i, param := range decl.Params {
		if !param.Ghost {
			args[i], inputs = inputs[0], inputs[1:]
		}
	}
	in.frame = in.newFrame(decl, this, "")
	in.declareParams(args)
	in.assumeAll(decl.Requires())
}

// Run finishes the call, and returns its results that are not ghost.
func (in *Interpreter) Run() (results []Value) {
	all := in.runBody()
	for i, out := range in.frame.decl.Results {
		if !out.Ghost {
			results = append(results, in.Freeze(all[i]))
		}
	}
	return results
}

// Admit runs, in place of the body, the preconditions that a fact cannot evaluate because they recurse. It
// excludes the inputs that fail them. A proof can do without that, and a witness cannot.
func (in *Interpreter) Admit() {
	decl := in.frame.decl
	for _, clause := range decl.Requires() {
		for _, part := range syntax.Conjuncts(clause) {
			if !in.program.recurses(decl, part) {
				continue
			}
			isMet := true // where it is not understood, the compiled model will judge
			if stop := symbolic.Try(func() { isMet = in.decide(part) }); stop != nil && stop.Kind == symbolic.Excluded {
				panic(stop)
			}
			if !isMet {
				panic(in.Impossible())
			}
		}
	}
}

func (p *Program) recurses(scope *syntax.Decl, n *syntax.Node) bool {
	return remember(p.recursing, n, func(n *syntax.Node) bool {
		return slices.ContainsFunc(syntax.Closure(p.callees, p.NodeRefs(scope, n)...), p.IsRecursive)
	})
}
