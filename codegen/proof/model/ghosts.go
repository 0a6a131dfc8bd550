package model

import (
	"slices"

	"xcheck/codegen/dafny/syntax"
)

// isGhost reports whether a statement only serves the proof. Where this errs it says no, and the interpreter
// is then stuck on the ghost that the statement reads.
func (in *Interpreter) isGhost(n *syntax.Node) bool {
	scope := in.frame.decl
	if scope.Inherited { // its nodes are shared with a declaration in which names may mean other things
		return in.program.isGhost(scope, n)
	}
	return remember(in.program.ghostly, n, func(n *syntax.Node) bool { return in.program.isGhost(scope, n) })
}

func (p *Program) isGhost(scope *syntax.Decl, n *syntax.Node) bool {
	all := func(statements []*syntax.Node) bool {
		return !slices.ContainsFunc(statements, func(n *syntax.Node) bool { return !p.isGhost(scope, n) })
	}
	switch n.Form {
	case syntax.Assertion, syntax.Calc, syntax.Reveal:
		return true
	case syntax.Block:
		return all(n.Args)
	case syntax.If, syntax.Match:
		// lsc writes `assert false` for a `throw`, and the proof must know that no input gets there.
		return all(n.Args[1:]) && (!n.Contains(assertsFalse) || p.isGhostValue(scope, n.Args[0]))
	case syntax.Case:
		return p.isGhost(scope, n.Body)
	case syntax.Forall:
		return n.Clauses != nil || n.Body != nil && p.isGhost(scope, n.Body)
	case syntax.While:
		return n.Body != nil && p.isGhost(scope, n.Body)
	case syntax.Invoke:
		return n.Args[0].Form == syntax.Call && p.namesGhost(scope, n.Args[0].Args[0])
	case syntax.Var, syntax.Assign:
		readsGhost := slices.ContainsFunc(n.Args, func(n *syntax.Node) bool { return p.isGhostValue(scope, n) })
		setsReal := n.Form == syntax.Assign &&
			slices.ContainsFunc(n.Vars, func(n *syntax.Node) bool { return !p.namesGhost(scope, n) })
		hasEffect := slices.ContainsFunc(n.Args, func(n *syntax.Node) bool { return p.hasEffect(scope, n) })
		isGhost := n.Ghost || n.Form == syntax.Var && readsGhost || n.Form == syntax.Assign && !setsReal
		return isGhost && n.Text != ":-" && !hasEffect
	}
	return false
}

func assertsFalse(n *syntax.Node) bool {
	return n.Form == syntax.Assertion && len(n.Args) > 0 && n.Args[0].Is(syntax.Literal, "false")
}

// namesGhost reports whether a name can only mean a ghost variable, field, function or lemma.
func (p *Program) namesGhost(scope *syntax.Decl, n *syntax.Node) bool {
	if n.Binder == nil {
		meanings := p.Meanings(scope, n)
		return meanings != nil && !slices.ContainsFunc(meanings, func(d *syntax.Decl) bool { return !d.IsGhost() })
	}
	isIt := func(param syntax.Param) bool { return param.Ghost && param.Variable == n.Binder }
	declaresIt := func(statement *syntax.Node) bool {
		if statement.Form != syntax.Var || !slices.Contains(statement.Vars, n.Binder) {
			return false
		}
		return statement.Ghost || statement.Text == ":=" && !statement.Span.Holds(n.Span) && p.isGhost(scope, statement)
	}
	return slices.ContainsFunc(slices.Concat(scope.Params, scope.Results), isIt) || scope.Contains(declaresIt)
}

// isGhostValue reports whether Dafny makes a variable ghost that starts with an expression.
func (p *Program) isGhostValue(scope *syntax.Decl, n *syntax.Node) bool {
	return n.Contains(func(part *syntax.Node) bool { return p.namesGhost(scope, part) })
}

// hasEffect reports whether an expression may be a call of a compiled method, or make an object.
func (p *Program) hasEffect(scope *syntax.Decl, n *syntax.Node) bool {
	isCompiledMethod := func(d *syntax.Decl) bool { return d.Kind == syntax.Method && !d.IsGhost() }
	return n.Form == syntax.New ||
		n.Form == syntax.Call && slices.ContainsFunc(p.Meanings(scope, n.Args[0]), isCompiledMethod)
}

// forgetAssigned gives up the values of the variables that a ghost statement assigns to.
func (in *Interpreter) forgetAssigned(statement *syntax.Node) {
	for n := range syntax.All(statement) {
		for i := 0; n.Form == syntax.Assign && i < len(n.Vars); i++ {
			if cell := in.frame.cells[n.Vars[i].Binder]; cell != nil && cell.Value() != nil {
				in.Write(cell, nil)
			}
		}
	}
}

// assert learns what it can from a ghost statement. Its variables have no known values.
func (in *Interpreter) assert(n *syntax.Node) {
	switch n.Form {
	case syntax.Block:
		for _, statement := range n.Args {
			in.assert(statement)
		}
	case syntax.Assertion:
		if len(n.Args) > 0 && !in.isUnverified {
			in.assumeAll(n.Args[:1])
		}
	case syntax.Var:
		in.declareUnknown(n.Vars)
	}
}
