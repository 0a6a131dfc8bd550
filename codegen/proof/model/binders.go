package model

import (
	"slices"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
)

// A quantifier or comprehension in code is a loop over a collection or a range that its conditions give.
// Each round evaluates all the conditions, so that domain only has to be large enough.

// domain is the values that a bound variable takes.
type domain struct {
	length smt.Term
	at     func(index smt.Term) Value
	// source is the condition `x in s` that gave it, which every value meets.
	source *syntax.Node
}

// ranges returns the conditions after the bar of each variable.
func ranges(n *syntax.Node) (conditions []*syntax.Node) {
	for _, variable := range n.Vars {
		for _, clause := range variable.Clauses {
			if clause.Keyword == "|" {
				conditions = append(conditions, syntax.Conjuncts(clause.Exprs[0])...)
			}
		}
	}
	return conditions
}

// premises splits a quantifier into the conditions that a value must meet to count, and the rest, which is
// nil if there is none.
func premises(n *syntax.Node) (conditions []*syntax.Node, rest *syntax.Node) {
	conditions, rest = ranges(n), n.Body.Ungrouped()
	if n.Text == "exists" {
		return append(conditions, syntax.Conjuncts(rest)...), nil
	}
	for rest.Is(syntax.Binary, "==>") {
		conditions, rest = append(conditions, syntax.Conjuncts(rest.Args[0])...), rest.Args[1].Ungrouped()
	}
	return conditions, rest
}

// members returns the items of a sequence, or the keys of a set or map.
func (in *Interpreter) members(collection Value) symbolic.Seq {
	if table, isTable := in.Open(collection).(symbolic.Table); isTable {
		return in.Keys(table)
	}
	return as[symbolic.Seq](in, collection)
}

// evalBound evaluates an expression apart from the conditions that come before it.
func (in *Interpreter) evalBound(n *syntax.Node, isFirst bool) Value {
	defer func(was bool) { in.isUnverified = was }(in.isUnverified)
	in.isUnverified = in.isUnverified || !isFirst
	return in.eval(n)
}

// collectionOf returns the collection from which the first of some unbound variables is taken, or nil.
func (in *Interpreter) collectionOf(unbound, conditions []*syntax.Node) (items *symbolic.Seq, source *syntax.Node) {
	variable := unbound[0]
	if variable.Types != nil && !in.program.isWhole(in.frame.decl, variable.Types[0]) {
		return nil, nil // its type may leave out some of the items
	}
	if len(variable.Clauses) > 0 && variable.Clauses[0].Keyword == "<-" {
		return new(in.members(in.evalBound(variable.Clauses[0].Exprs[0], false))), nil
	}
	for i, condition := range conditions {
		if condition.Is(syntax.Binary, "in") && condition.Args[0].Binder == variable &&
			!mentions(condition.Args[1], unbound...) {
			return new(in.members(in.evalBound(condition.Args[1], i == 0))), condition
		}
	}
	return nil, nil
}

func (in *Interpreter) domainOf(unbound, conditions []*syntax.Node) domain {
	variable := unbound[0]
	if items, source := in.collectionOf(unbound, conditions); items != nil {
		at := func(index smt.Term) Value { return in.inferred(variable, in.item(*items, index)) }
		return domain{in.Len(*items), at, source}
	}
	low, hasLow := in.limit(variable, unbound, conditions, false)
	high, hasHigh := in.limit(variable, unbound, conditions, true)
	isNat := variable.Types != nil && variable.Types[0].Name == "nat"
	if isNat && hasLow {
		low = low.Max(smt.Zero)
	} else if isNat {
		low, hasLow = smt.Zero, true
	}
	// Without a type, Dafny may infer nat.
	isTyped := isNat || variable.Types != nil && variable.Types[0].Name == "int" ||
		variable.Types == nil && hasLow && in.Branch(smt.Zero.AtMost(low))
	if !hasLow || !hasHigh || !isTyped || !in.hasPlainType(variable) ||
		len(variable.Clauses) > 0 && variable.Clauses[0].Keyword == "<-" {
		panic(in.Stuck("a quantifier whose range is not understood"))
	}
	return domain{length: high.Sub(low).Add(smt.One), at: func(index smt.Term) Value { return integer(low.Add(index)) }}
}

// limit returns the greatest or least value that some conditions leave a variable, also through a later one.
func (in *Interpreter) limit(variable *syntax.Node, unbound, conditions []*syntax.Node, isUpper bool) (smt.Term, bool) {
	for _, condition := range conditions {
		operators := condition.Operators
		if condition.Form == syntax.Binary {
			operators = []string{condition.Text}
		}
		for i, operator := range operators {
			own, other := condition.Args[i].Ungrouped(), condition.Args[i+1].Ungrouped()
			if (operator[0] == '<') != isUpper {
				own, other = other, own
			}
			if own.Binder != variable || !slices.Contains([]string{"<", "<=", ">", ">="}, operator) {
				continue
			}
			step := smt.Int(2 - len(operator)) // a strict comparison leaves out the limit itself
			if isUpper {
				step = step.Neg()
			}
			if !mentions(other, unbound...) {
				return as[symbolic.Int](in, in.evalBound(other, false)).Add(step), true
			}
			if at := slices.Index(unbound, other.Binder); at > slices.Index(unbound, variable) {
				if limit, isFound := in.limit(other.Binder, unbound, conditions, isUpper); isFound {
					return limit.Add(step), true
				}
			}
		}
	}
	return smt.Term{}, false
}

// meets evaluates some conditions in order, but for those that gave a domain.
func (in *Interpreter) meets(conditions, sources []*syntax.Node) bool {
	return !slices.ContainsFunc(conditions, func(n *syntax.Node) bool {
		return !slices.Contains(sources, n) && !in.decide(n)
	})
}

func (in *Interpreter) quantify(n *syntax.Node) bool {
	conditions, rest := premises(n)
	var decides func(unbound, sources []*syntax.Node) bool // whether some value is an example, or a counterexample
	decides = func(unbound, sources []*syntax.Node) bool {
		if len(unbound) == 0 {
			return in.meets(conditions, sources) && (rest == nil || !in.decide(rest))
		}
		values := in.domainOf(unbound, conditions)
		_, isFound := in.search(in.siteOf(unbound[0]), values.length, func(index smt.Term) bool {
			in.declare(unbound[0], values.at(index))
			return decides(unbound[1:], append(sources, values.source))
		})
		return isFound
	}
	return decides(n.Vars, nil) == (n.Text == "exists")
}

// comprehend builds a set or map in two loops, as JavaScript does with filter and a constructor.
func (in *Interpreter) comprehend(n *syntax.Node) Value {
	conditions := ranges(n)
	if len(n.Vars) != 1 || n.Text != "set" && n.Text != "map" {
		panic(in.unknown(n))
	}
	if without := in.deletion(n, conditions); without != nil {
		return without
	}
	variable, values := n.Vars[0], in.domainOf(n.Vars, conditions)
	items := in.collect(n, values.length.Max(smt.Zero), false, func(index smt.Term) (kept symbolic.Seq) {
		item := values.at(index)
		in.declare(variable, item)
		if in.meets(conditions, []*syntax.Node{values.source}) {
			return symbolic.SeqOf(item)
		}
		return kept
	})
	return in.fold(in.siteOf(variable), items, symbolic.Table{}, func(sofar, item Value, _ smt.Term) Value {
		in.declare(variable, item)
		parts := append([]Value{item}, in.evalAll(n.Args)...)
		key := parts[len(parts)-1]
		if n.Text == "map" {
			key = parts[len(parts)-2]
		}
		return as[symbolic.Table](in, sofar).Put(key, parts[len(parts)-1])
	})
}

// deletion evaluates `map k | k in m && k != x :: m[k]`, which is how lsc deletes a key. It returns nil for
// any other comprehension.
func (in *Interpreter) deletion(n *syntax.Node, conditions []*syntax.Node) Value {
	k := n.Vars[0]
	if n.Text != "map" || len(n.Args) != 1 || len(conditions) != 2 || k.Types != nil || len(k.Clauses) != 1 {
		return nil
	}
	member, unequal, v := conditions[0], conditions[1], n.Args[0].Ungrouped()
	isDeletion := member.Is(syntax.Binary, "in") && unequal.Is(syntax.Binary, "!=") && v.Form == syntax.Index &&
		member.Args[0].Binder == k && unequal.Args[0].Binder == k && len(v.Args) == 2 && v.Args[1].Binder == k &&
		v.Args[0].String() == member.Args[1].String() && !mentions(member.Args[1], k) && !mentions(unequal.Args[1], k)
	if !isDeletion {
		return nil
	}
	table, isTable := in.Open(in.eval(member.Args[1])).(symbolic.Table)
	if !isTable {
		return nil
	}
	key := in.evalBound(unequal.Args[1], false)
	if in.mayNarrow(k, key) {
		return nil
	}
	return table.Remove(key)
}
