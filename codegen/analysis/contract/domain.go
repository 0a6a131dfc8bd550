package contract

import (
	"slices"

	"xcheck/codegen/source/lsc"
	"xcheck/driver/data/jsvalue"
)

// A quantifier is decided by the values that make the body of a forall false, or that of an
// exists true. Its domain is any list that holds all of those: the body is evaluated whole, so a
// value too many does no harm.

// fact is an expression with the truth that it has at every deciding value.
type fact struct {
	*lsc.Expr
	truth bool
}

// maxAlternatives bounds the case split over the disjunctions of a body.
const maxAlternatives = 16

// search finds the domain of one quantifier.
type search struct {
	*clause
	quantifier *lsc.Expr
	// hidden holds the variables that have no value yet: the quantifier's, and those bound inside it.
	hidden map[string]lsc.Ty
	splits bool // whether disjunctions are split, or passed over
}

func (c *clause) domain(quantifier *lsc.Expr) string {
	ty := c.resolve(quantifier.VarTy)
	declaration := c.declaration(ty)
	if declaration != nil {
		ty.Values = declaration.Values
	}
	switch {
	case ty.Kind == "bool":
		return "[false, true]"
	case ty.Values != nil:
		var members []string
		for _, value := range ty.Values {
			members = append(members, jsvalue.Quote(value))
		}
		return "[" + commas(members) + "]"
	}
	for _, splits := range []bool{false, true} {
		s := &search{c, quantifier, map[string]lsc.Ty{quantifier.Var: ty}, splits}
		var lists []string
		for _, facts := range s.alternatives(quantifier.Body.Expr, quantifier.Kind == "exists") {
			lists = append(lists, s.values(facts))
		}
		switch {
		case slices.Contains(lists, ""):
		case len(lists) == 1:
			return lists[0]
		default:
			return "[" + commas(slices.Compact(lists)) + "].flat()"
		}
	}
	if c.standalone != nil || !slices.Contains([]string{"int", "nat", "real", "string"}, ty.Kind) {
		return c.skip("nothing in it bounds " + quantifier.Var)
	}
	// A sample can still refute a forall, or bear out an exists.
	var inScope []string
	for _, name := range c.locals {
		inScope = append(inScope, local(name))
	}
	return support("sample", jsvalue.Quote(ty.Kind), "["+commas(inScope)+"]")
}

var noFacts = [][]fact{nil}

// alternatives lists sets of facts of which one holds whenever e has the given truth.
func (s *search) alternatives(e *lsc.Expr, truth bool) [][]fact {
	isBool := func(e *lsc.Expr) bool { return s.is(e, "bool") || e.Op == "==>" }
	switch {
	case e.Kind == "bool" && (e.Value == "true") != truth:
		return nil
	case e.Kind == "unop" && e.Op == "!":
		return s.alternatives(e.Expr, !truth)
	case e.Op == "&&" && truth, e.Op == "||" && !truth:
		return product(s.alternatives(e.Left, truth), s.alternatives(e.Right, truth))
	case e.Op == "&&", e.Op == "||":
		return s.either(s.alternatives(e.Left, truth), s.alternatives(e.Right, truth))
	case e.Op == "==>" && truth:
		return s.either(s.alternatives(e.Left, false), s.alternatives(e.Right, true))
	case e.Op == "==>":
		return product(s.alternatives(e.Left, true), s.alternatives(e.Right, false))
	case e.Op == "<==>", (e.Op == "===" || e.Op == "!==") && isBool(e.Left) && isBool(e.Right):
		agree := truth != (e.Op == "!==")
		return s.branches(e.Left, e.Right, agree, e.Right, !agree)
	case (e.Op == "===" || e.Op == "!==") && truth == (e.Op == "!==") && s.is(e.Left, "optional") && s.is(e.Right, "optional"):
		return s.either([][]fact{{{isPresent(e.Left), true}}}, [][]fact{{{isPresent(e.Right), true}}})
	case e.Kind == "conditional":
		return s.branches(e.Cond, e.Then, truth, e.Else, truth)
	case e.Kind == "someMatch" && s.hide(e.Binder, lsc.Ty{}):
		return s.branches(isPresent(e.Scrutinee), e.SomeBody, truth, e.NoneBody, truth)
	case (e.Kind == "forall" && !truth || e.Kind == "exists" && truth) && s.hide(e.Var, s.resolve(e.VarTy)):
		return s.alternatives(e.Body.Expr, truth)
	}
	return [][]fact{{{e, truth}}}
}

func (s *search) branches(condition, yes *lsc.Expr, yesTruth bool, no *lsc.Expr, noTruth bool) [][]fact {
	return s.either(
		product(s.alternatives(condition, true), s.alternatives(yes, yesTruth)),
		product(s.alternatives(condition, false), s.alternatives(no, noTruth)))
}

func isPresent(e *lsc.Expr) *lsc.Expr {
	return &lsc.Expr{Kind: "binop", Op: "!==", Left: e, Right: undefined}
}

// hide reports false for a name that is taken, since facts could not tell the two apart.
func (s *search) hide(name string, ty lsc.Ty) bool {
	_, taken := s.hidden[name]
	if taken || slices.Contains(s.locals, name) {
		return false
	}
	s.hidden[name] = ty
	return true
}

func (s *search) either(a, b [][]fact) [][]fact {
	all := slices.Concat(a, b)
	if len(all) <= 1 || s.splits && len(all) <= maxAlternatives {
		return all
	}
	return noFacts
}

func product(a, b [][]fact) [][]fact {
	if len(a)*len(b) > maxAlternatives {
		return a
	}
	var all [][]fact
	for _, first := range a {
		for _, second := range b {
			all = append(all, slices.Concat(first, second))
		}
	}
	return all
}

// known reports whether e can be evaluated before the quantifier's variable has a value.
func (s *search) known(e *lsc.Expr) bool {
	for name := range s.hidden {
		if mentions(e, name) {
			return false
		}
	}
	return true
}

// values lists what the variable can be under the facts, or returns "" if they do not bound it.
func (s *search) values(facts []fact) string {
	for used := 1; used <= len(facts); used++ {
		list := s.listed(facts[used-1])
		if list == "" && s.interval(facts[:used]) != "" {
			list = s.interval(facts[:s.lastComparison(facts, used)])
		}
		if list == "" {
			continue
		}
		// The bounds may be undefined unless the facts before them hold.
		for _, guard := range slices.Backward(facts[:used]) {
			if s.known(guard.Expr) && guard.truth {
				list = choice(s.at(guard.Expr, precedenceOr), list, "[]")
			} else if s.known(guard.Expr) {
				list = choice("!"+s.at(guard.Expr, precedenceUnary), list, "[]")
			}
		}
		return list
	}
	return ""
}

// lastComparison extends a prefix of the facts over the comparisons of hidden variables that
// follow it at once, which may narrow an interval that is too wide to walk.
func (s *search) lastComparison(facts []fact, used int) int {
	for used < len(facts) && !s.known(facts[used].Expr) && s.inequalities(facts[used]) != nil {
		used++
	}
	return used
}

// listed reads a fact that puts the variable in a container, or equates it with a known value.
func (s *search) listed(f fact) string {
	kind := jsvalue.Quote(s.hidden[s.quantifier.Var].Kind)
	haystack := s.searched(f.Expr)
	if f.truth && haystack != nil {
		return support("scalars", s.at(haystack, precedenceObject), kind)
	}
	isVariable := func(e *lsc.Expr) bool { return isNamed(e, s.quantifier.Var) }
	lookUp := func(e *lsc.Expr, methods ...string) *lsc.Expr {
		switch {
		case e.Kind == "call" && len(e.Args) == 1 && isVariable(e.Args[0]) && slices.Contains(methods, e.Fn.Field) && !s.is(e.Fn.Obj, "string"):
			return e.Fn.Obj
		case e.Kind == "index" && isVariable(e.Idx) && s.is(e.Obj, "map"):
			return e.Obj
		}
		return nil
	}
	equal, unequal := f.Op == "===" && f.truth || f.Op == "!==" && !f.truth, f.Op == "!==" && f.truth || f.Op == "===" && !f.truth
	var container *lsc.Expr
	switch {
	case f.Op == "in" && f.truth && isVariable(f.Left):
		container = f.Right
	case unequal && f.Right.Name == undefined.Name:
		container = lookUp(f.Left, "get")
	case equal && isVariable(f.Left):
		container = &lsc.Expr{Kind: "arrayLiteral", Elems: []*lsc.Expr{f.Right}}
	case equal && isVariable(f.Right):
		container = &lsc.Expr{Kind: "arrayLiteral", Elems: []*lsc.Expr{f.Left}}
	case f.truth:
		container = lookUp(f.Expr, "has", "includes")
	}
	if container == nil || !s.known(container) {
		return ""
	}
	return support("members", s.at(container, precedenceObject), kind)
}
