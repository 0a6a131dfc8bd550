package model

import (
	"slices"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof/symbolic"
)

// choose returns the body of the first case that matches, whose variables are then declared.
func (in *Interpreter) choose(match *syntax.Node) *syntax.Node {
	subject := in.eval(match.Args[0])
	for i, arm := range match.Args[1:] {
		if in.matches(arm.Vars[0], subject, true) {
			in.take(Arm{match, i, len(match.Args[1:])})
			return arm.Body
		}
	}
	panic(in.undefined()) // Dafny has shown that the cases are complete
}

// matches tests a value against a pattern. In a case, the name of one of its constructors is no variable.
func (in *Interpreter) matches(pattern *syntax.Node, v Value, inCase bool) bool {
	decl, variant := datatypeOf(v), -1
	if decl != nil {
		variant = variantNamed(decl, pattern.Text)
	}
	isBare := inCase && variant >= 0 && decl.Variants[variant].Fields == nil && pattern.Types == nil
	switch {
	case pattern.Form == syntax.Variable && inCase && decl == nil && in.program.hasConstructor(pattern.Text):
		// The value may be of that constructor's type, and only be spelled in a way that is not understood.
	case pattern.Form == syntax.Variable && !isBare:
		in.declare(pattern, v)
		return true
	case pattern.Is(syntax.Pattern, "|"):
		return slices.ContainsFunc(pattern.Vars, func(choice *syntax.Node) bool {
			return in.matches(choice, v, inCase)
		})
	case pattern.Is(syntax.Pattern, "") && len(pattern.Vars) == 1:
		return in.matches(pattern.Vars[0], v, inCase)
	case pattern.Is(syntax.Pattern, ""):
		return in.matchesAll(pattern, as[symbolic.Data](in, v).Fields, inCase)
	case variant >= 0 && (isBare || pattern.Form == syntax.Pattern):
		return in.Branch(in.is(v, variant)) && in.matchesAll(pattern, in.withVariant(v, variant).Fields, inCase)
	case pattern.Form == syntax.Literal, pattern.Form == syntax.Unary:
		return in.Branch(in.Equal(v, in.eval(pattern)))
	case pattern.Form == syntax.Name && in.resolve(pattern).Kind == syntax.Const:
		if constant := in.resolve(pattern); constant.Body.Is(syntax.Literal) &&
			constant.Parent == in.frame.decl.Parent {
			return in.Branch(in.Equal(v, in.eval(pattern)))
		}
	}
	panic(in.unknown(pattern))
}

func (in *Interpreter) matchesAll(pattern *syntax.Node, values []Value, inCase bool) bool {
	if len(pattern.Vars) != len(values) {
		panic(in.unknown(pattern))
	}
	for i, part := range pattern.Vars {
		if !in.matches(part, values[i], inCase) {
			return false
		}
	}
	return true
}
