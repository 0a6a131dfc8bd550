package model

import (
	"slices"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
	"xcheck/driver/data/value"
)

// The type of a bound variable is one of its conditions, even where Dafny infers it: if f takes a nat, then
// `forall x | x in s :: f(x)` passes over the negative items of s. This package infers no types, so it is stuck
// wherever one might leave out a value.

// hasPlainType reports whether the type of a bound variable leaves out no value but, for nat, the negative ones.
func (in *Interpreter) hasPlainType(variable *syntax.Node) bool {
	if variable.Types == nil {
		return !in.program.hasSubsets
	}
	return !in.program.hasSubsets || variable.Types[0].Name == "int" || variable.Types[0].Name == "nat"
}

// isWhole reports whether a type is known to be no subset of another, nor to hold one.
func (p *Program) isWhole(scope *syntax.Decl, t *syntax.Type) bool {
	if slices.ContainsFunc(t.Args, func(arg *syntax.Type) bool { return !p.isWhole(scope, arg) }) {
		return false
	}
	if t.Kind == syntax.Tuple || scope.IsTypeParam(t.Name) {
		return true
	}
	switch decl := p.LookupType(scope, t.Name); {
	case decl == nil:
		return slices.Contains([]string{"int", "string", "bool", "char", "seq", "set", "map"}, t.Name)
	case decl.Kind == syntax.Synonym:
		return decl.Type != nil && p.isWhole(decl, decl.Type)
	default:
		return decl.Kind == syntax.Datatype
	}
}

// inferred returns an item that a bound variable is about to take, if its type is sure to admit that.
func (in *Interpreter) inferred(variable *syntax.Node, item Value) Value {
	if !in.mayNarrow(variable, item) {
		return item
	}
	if n, isInt := in.Open(item).(symbolic.Int); !isInt || in.program.hasSubsets || in.Branch(n.Less(smt.Zero)) {
		in.at(variable)
		panic(in.Stuck("the bound variable %s, whose type is not written", syntax.Restore(variable.Text)))
	}
	return item
}

// mayNarrow reports whether Dafny could infer a type for a variable that leaves out values like the given one.
func (in *Interpreter) mayNarrow(variable *syntax.Node, like Value) bool {
	if variable.Types != nil || !in.program.hasSubsets && !in.program.mentionsNat(in.frame.decl) {
		return false
	}
	return in.program.hasSubsets || mayHoldNat(like)
}

func mayHoldNat(v Value) bool {
	if decl := datatypeOf(v); decl != nil {
		return decl.TypeParams != nil
	}
	switch v := v.(type) {
	case symbolic.Unknown:
		return !slices.Contains([]value.Kind{value.Bool, value.Char, value.String}, v.Type.Kind)
	case symbolic.Seq:
		return !v.IsText()
	case symbolic.Bool, symbolic.Char:
		return false
	}
	return true
}

// mentionsNat reports whether nat is written in a declaration, or in the type of anything that it names.
func (p *Program) mentionsNat(d *syntax.Decl) bool {
	return remember(p.natural, d, func(d *syntax.Decl) bool {
		typed := func(other *syntax.Decl) syntax.Span {
			if other != d && other.IsCallable() {
				return other.Signature
			}
			return other.Header
		}
		named := syntax.Closure(func(other *syntax.Decl) []*syntax.Decl {
			return slices.DeleteFunc(slices.Clone(p.refsOf(other)), func(used *syntax.Decl) bool {
				return other != d && used.IsCallable()
			})
		}, d)
		return slices.ContainsFunc(named, func(other *syntax.Decl) bool {
			return slices.ContainsFunc(typed(other).Tokens(), func(token syntax.Token) bool { return token.Text == "nat" })
		})
	})
}
