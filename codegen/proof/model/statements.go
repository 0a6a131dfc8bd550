package model

import (
	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
)

// jump is how a statement ends: nil for the usual way, or else with a return, a break or a continue.
type jump struct {
	keyword string
	results []Value // of a return that names them
}

func (in *Interpreter) run(n *syntax.Node) *jump {
	in.at(n)
	if in.isGhost(n) {
		in.forgetAssigned(n)
		in.assert(n)
		return nil
	}
	switch n.Form {
	case syntax.Block:
		for _, statement := range n.Args {
			if end := in.run(statement); end != nil {
				return end
			}
		}
	case syntax.Var, syntax.Assign:
		return in.fail(in.define(n))
	case syntax.Invoke:
		in.rightSides(n.Args)
	case syntax.Return:
		if n.Text != "return" {
			panic(in.unknown(n))
		}
		return &jump{n.Text, in.rightSides(n.Args)}
	case syntax.If:
		if in.decide(n.Args[0]) {
			return in.run(n.Args[1])
		} else if len(n.Args) > 2 {
			return in.run(n.Args[2])
		}
	case syntax.Match:
		return in.run(in.choose(n))
	case syntax.While, syntax.For:
		return in.runLoop(n)
	case syntax.Jump:
		if len(n.Span.Tokens()) != len([]string{"break", ";"}) { // it has a label, or leaves several loops
			panic(in.unknown(n))
		}
		return &jump{keyword: n.Text}
	case syntax.Label:
	default:
		if !n.Is(syntax.Marker, "new") {
			panic(in.unknown(n))
		}
	}
	return nil
}

// fail returns from a method with the failure that a `:-` has met, if there is one.
func (in *Interpreter) fail(failure Value) *jump {
	if failure == nil {
		return nil
	}
	in.Write(in.frame.cells[in.frame.decl.Results[0].Variable], failure)
	return &jump{keyword: "return"}
}

// rightSides evaluates some expressions, or one call of a method.
func (in *Interpreter) rightSides(nodes []*syntax.Node) []Value {
	switch {
	case len(nodes) == 0:
		return nil
	case len(nodes) == 1 && nodes[0].Form == syntax.Call:
		return in.call(nodes[0])
	}
	return in.evalAll(nodes)
}

// define runs a declaration, an assignment or the first half of a let. It returns the failure that a `:-` passes on.
func (in *Interpreter) define(n *syntax.Node) (failure Value) {
	if n.Form == syntax.Let && n.Ghost || n.Text == "" {
		in.declareUnknown(n.Vars)
		return nil
	}
	var store []func(Value)
	for _, target := range n.Vars {
		store = append(store, in.target(n, target))
	}
	var values []Value
	switch n.Text {
	case ":=":
		values = in.rightSides(n.Args)
	case ":|":
		values = []Value{in.pick(n)}
	case ":-":
		if values, failure = in.unwrap(n); failure != nil {
			return failure
		}
	}
	if len(values) != len(store) {
		panic(in.unknown(n))
	}
	for i, v := range values {
		store[i](v)
	}
	return nil
}

func (in *Interpreter) declareUnknown(patterns []*syntax.Node) {
	for n := range syntax.All(patterns...) {
		if n.Form == syntax.Variable {
			in.declare(n, nil)
		}
	}
}

// target evaluates the left side of an assignment, and returns the function that stores a value there.
func (in *Interpreter) target(statement, n *syntax.Node) func(Value) {
	switch {
	case statement.Form != syntax.Assign:
		return func(v Value) {
			if !in.matches(n, v, false) {
				panic(in.undefined())
			}
		}
	case n.Is(syntax.Name, "_"):
		return func(Value) {}
	case n.Form == syntax.Name && n.Binder != nil && in.frame.cells[n.Binder] != nil:
		cell := in.frame.cells[n.Binder]
		return func(v Value) { in.Write(cell, v) }
	case n.Form == syntax.Name && n.Binder == nil:
		return in.fieldSetter(in.frame.this, n)
	case n.Form == syntax.Select:
		return in.fieldSetter(in.eval(n.Args[0]), n)
	case n.Form == syntax.Index && len(n.Args) == 2:
		array, index := as[*Array](in, in.eval(n.Args[0])), in.integer(n.Args[1])
		return func(v Value) { in.Write(array.contents, in.replace(in.contents(array), index, v)) }
	}
	panic(in.unknown(n))
}

// pick runs `x :| x in s`. Any element will do, so it takes the one that JavaScript would come to first.
func (in *Interpreter) pick(n *syntax.Node) Value {
	test := n.Args[0].Ungrouped()
	if len(n.Vars) != 1 || n.Vars[0].Types != nil || !test.Is(syntax.Binary, "in") || n.Form == syntax.Let {
		panic(in.unknown(n))
	}
	variable := n.Vars[0]
	if variable.Form != syntax.Variable || test.Args[0].Binder != variable || mentions(test.Args[1], variable) {
		panic(in.unknown(n))
	}
	return in.inferred(variable, in.item(in.members(in.eval(test.Args[1])), smt.Zero))
}

// unwrap evaluates the right side of a `:-`.
func (in *Interpreter) unwrap(n *syntax.Node) (values []Value, failure Value) {
	results := in.rightSides(n.Args)
	if len(results) != 1 || datatypeOf(results[0]) == nil || n.Clauses != nil {
		panic(in.unknown(n))
	}
	ask := func(name string) Value {
		return in.apply(in.memberOfData(results[0], datatypeOf(results[0]), name), nil, n)[0]
	}
	switch {
	case in.Branch(as[symbolic.Bool](in, ask("IsFailure")).Term):
		return nil, ask("PropagateFailure")
	case n.Vars == nil:
		return nil, nil
	}
	return []Value{ask("Extract")}, nil
}

func mentions(n *syntax.Node, variables ...*syntax.Node) bool {
	return n.Contains(func(part *syntax.Node) bool {
		for _, variable := range variables {
			if part.Binder == variable {
				return true
			}
		}
		return false
	})
}
