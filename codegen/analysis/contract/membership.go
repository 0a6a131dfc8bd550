package contract

// Sources often define membership for themselves, as a recursive `contains(list, x)` or a loop in
// `hasId(users, id)`. If such a function is true only when x equals something inside the list, then
// the list's contents bound a quantifier over x, just as they do in `x in list`.
//
// The proof of that goes through the function's body, and shows that each `return` which can give
// true follows from a comparison of x with a part of the list. A recursive call may be assumed to
// have the property, by induction on the depth of the calls.

import (
	"maps"
	"slices"

	"xcheck/codegen/source/lsc"
)

// membership is the claim that a function is true only if one argument occurs inside another.
type membership struct {
	function          string
	element, haystack int // positions of parameters
}

// searched returns the argument in which a call looks for the quantifier's variable, or nil.
func (s *search) searched(call *lsc.Expr) *lsc.Expr {
	variable := s.quantifier.Var
	if call.Kind != "call" || !s.isFree(call.Fn) || !slices.Contains([]string{"int", "nat", "string"}, s.hidden[variable].Kind) {
		return nil
	}
	element := slices.IndexFunc(call.Args, func(arg *lsc.Expr) bool { return isNamed(arg, variable) })
	for haystack, arg := range call.Args {
		if element >= 0 && s.known(arg) && s.proves(membership{call.Fn.Name, element, haystack}, nil) {
			return arg
		}
	}
	return nil
}

func isNamed(e *lsc.Expr, name string) bool { return e.Kind == "var" && e.Name == name }

// maxAssumed bounds the chain of functions that a proof follows.
const maxAssumed = 8

func (m *module) proves(claim membership, assumed []membership) bool {
	if slices.Contains(assumed, claim) {
		return true
	}
	typed, raw := m.Info.Function(claim.function), m.Extract.Function(claim.function)
	if typed == nil || raw == nil || max(claim.element, claim.haystack) >= len(typed.Params) || len(assumed) == maxAssumed {
		return false
	}
	written := m.File.Functions[claim.function]
	isInside := func(line int) bool { return written.Line <= line && line <= written.EndLine }
	isDestructured := func(param lsc.TSParam) bool { return param.Kind != "simple" }
	if slices.ContainsFunc(m.File.Annotations["skip"], isInside) || slices.ContainsFunc(raw.TSParams, isDestructured) {
		return false // lsc's tree is then not the code that runs
	}
	haystack := typed.Params[claim.haystack]
	b := body{m, append(slices.Clip(assumed), claim), typed.Params[claim.element].Name, map[string]lsc.Ty{haystack.Name: haystack.Ty}}
	return b.returnsOnlyIfFound(raw.Body)
}

// body is a place in the function of a claim.
type body struct {
	*module
	assumed []membership
	element string
	parts   map[string]lsc.Ty // the variables that hold the haystack or a part of it
}

// binding returns the scope in which a name has a value of some type that is a part of the haystack,
// or else any value. It reports false if the name hides one that the proof relies on.
func (b body) binding(name string, ty lsc.Ty, isPart bool) (body, bool) {
	_, hidesPart := b.parts[name]
	if isPart {
		b.parts = maps.Clone(b.parts)
		b.parts[name] = ty
	}
	return b, name != b.element && !hidesPart && !b.File.Values[name]
}

// returnsOnlyIfFound reports whether a block can return true only where the element has been found.
func (b body) returnsOnlyIfFound(block []lsc.Stmt) bool {
	for _, s := range block {
		holds := false
		switch s.Kind {
		case "return":
			return s.Value != nil && b.showsFound(s.Value, true)
		case "if":
			foundIfTrue, foundIfFalse := b.showsFound(s.Cond, true), b.showsFound(s.Cond, false)
			holds = (foundIfTrue || b.returnsOnlyIfFound(s.Then)) && (foundIfFalse || b.returnsOnlyIfFound(s.Else))
			if holds && foundIfFalse && len(s.Then) > 0 && s.Then[len(s.Then)-1].Kind == "return" {
				return true // the rest runs only where it was found
			}
		case "let":
			ty, isPart := b.part(s.Init)
			b, holds = b.binding(s.Name, ty, isPart)
		case "forof":
			ty, isPart := b.elementOf(s.Iterable)
			inner, isFresh := b.binding(s.Names[0], ty, isPart)
			holds = len(s.Names) == 1 && isFresh && inner.returnsOnlyIfFound(s.Body)
		case "while":
			holds = b.returnsOnlyIfFound(s.Body)
		case "assign":
			_, changesPart := b.parts[s.Target]
			holds = s.Target != b.element && !changesPart
		case "assert", "ghostLet", "ghostAssign", "break", "continue":
			holds = true
		}
		if !holds {
			return false
		}
	}
	return true
}

// showsFound reports whether a condition has the given truth only where the element is in the haystack.
func (b body) showsFound(e *lsc.Expr, truth bool) bool {
	isFoundIn := func(element, other *lsc.Expr) bool {
		_, isPart := b.part(other)
		return isNamed(element, b.element) && isPart
	}
	switch {
	case e.Kind == "bool":
		return (e.Value == "true") != truth
	case e.Kind == "unop" && e.Op == "!":
		return b.showsFound(e.Expr, !truth)
	case e.Op == "&&" && truth, e.Op == "||" && !truth:
		return b.showsFound(e.Left, truth) || b.showsFound(e.Right, truth)
	case e.Op == "&&", e.Op == "||":
		return b.showsFound(e.Left, truth) && b.showsFound(e.Right, truth)
	case e.Op == "===" && truth, e.Op == "!==" && !truth:
		return isFoundIn(e.Left, e.Right) || isFoundIn(e.Right, e.Left)
	case e.Kind == "conditional":
		return (b.showsFound(e.Cond, true) || b.showsFound(e.Then, truth)) && (b.showsFound(e.Cond, false) || b.showsFound(e.Else, truth))
	}
	return e.Kind == "call" && truth && b.callShowsFound(e)
}

func (b body) callShowsFound(call *lsc.Expr) bool {
	element := slices.IndexFunc(call.Args, func(arg *lsc.Expr) bool { return isNamed(arg, b.element) })
	if call.Fn.Kind == "var" {
		for haystack, arg := range call.Args {
			_, isPart := b.part(arg)
			if element >= 0 && isPart && b.proves(membership{call.Fn.Name, element, haystack}, b.assumed) {
				return true
			}
		}
	}
	if call.Fn.Kind != "field" || len(call.Args) != 1 {
		return false
	}
	ty, isPart := b.elementOf(call.Fn.Obj)
	test := call.Args[0]
	if isPart && call.Fn.Field == "some" && len(test.Params) == 1 && test.Body.Expr != nil {
		inner, isFresh := b.binding(test.Params[0].Name, ty, true)
		return isFresh && inner.showsFound(test.Body.Expr, true)
	}
	return isPart && element == 0 && (call.Fn.Field == "includes" || call.Fn.Field == "has")
}

// part returns the type of an expression that can only be the haystack, something inside it, or a
// slice of an array inside it. A length, or a piece of a string, is none of those.
func (b body) part(e *lsc.Expr) (ty lsc.Ty, isPart bool) {
	switch {
	case e == nil:
	case e.Kind == "var":
		ty, isPart = b.parts[e.Name]
	case e.Kind == "nonNull":
		return b.part(e.Expr)
	case e.Kind == "index":
		return b.elementOf(e.Obj)
	case e.Kind == "call" && e.Fn.Field == "slice":
		ty, isPart = b.part(e.Fn.Obj)
		isPart = isPart && b.present(ty).Kind == "array"
	case e.Kind == "field":
		record, isInside := b.part(e.Obj)
		for _, field := range declaredFields(b.declaration(b.present(record))) {
			if field.Name == e.Field {
				return field.Type, isInside
			}
		}
	}
	return ty, isPart
}

// elementOf is like part, for an element of an array or a set.
func (b body) elementOf(container *lsc.Expr) (lsc.Ty, bool) {
	ty, isPart := b.part(container)
	element := b.present(ty).Elem
	if element == nil {
		return lsc.Ty{}, false
	}
	return *element, isPart
}
