package facts

import "xcheck/codegen/dafny/syntax"

// The clauses are read in a small logic: !, &&, ||, the conditional and plain comparisons. The
// functions here restate the top of an expression in that logic.

func not(e *syntax.Node) *syntax.Node {
	return &syntax.Node{Form: syntax.Unary, Text: "!", Args: []*syntax.Node{e}}
}

func binary(operator string, left, right *syntax.Node) *syntax.Node {
	return &syntax.Node{Form: syntax.Binary, Text: operator, Args: []*syntax.Node{left, right}}
}

func implies(premise, conclusion *syntax.Node) *syntax.Node {
	return binary("||", not(premise), conclusion)
}

// connected joins expressions by && or ||.
func connected(operator string, all []*syntax.Node) *syntax.Node {
	if len(all) == 0 {
		return truthValue(operator == "&&")
	}
	whole := all[0]
	for _, e := range all[1:] {
		whole = binary(operator, whole, e)
	}
	return whole
}

func truthValue(truth bool) *syntax.Node {
	if truth {
		return &syntax.Node{Form: syntax.Literal, Text: "true"}
	}
	return &syntax.Node{Form: syntax.Literal, Text: "false"}
}

// simplified returns an equivalent expression whose outermost operator is in the small logic, where
// there is one.
func simplified(e *syntax.Node) *syntax.Node {
	switch e.Form {
	case syntax.Group:
		return simplified(e.Args[0])
	case syntax.Prefixed:
		return simplified(e.Body)
	case syntax.Chain:
		var links []*syntax.Node
		for i, operator := range e.Operators {
			links = append(links, binary(operator, e.Args[i], e.Args[i+1]))
		}
		return connected("&&", links)
	case syntax.Binary:
		return simplifiedBinary(e)
	default:
		return e
	}
}

func simplifiedBinary(e *syntax.Node) *syntax.Node {
	left, right := e.Args[0], e.Args[1]
	switch e.Text {
	case "==>":
		return implies(left, right)
	case "<==":
		return implies(right, left)
	case "<==>":
		return binary("&&", implies(left, right), implies(right, left))
	case "!=":
		return not(binary("==", left, right))
	case "!in":
		return not(binary("in", left, right))
	case "in":
		display := right.Ungrouped()
		if display.Is(syntax.Display, "seq", "set", "multiset") {
			var equalities []*syntax.Node
			for _, member := range display.Args {
				equalities = append(equalities, binary("==", left, member))
			}
			return connected("||", equalities)
		}
	}
	return e
}

// claim is an expression with a truth value.
type claim struct {
	expr  *syntax.Node
	truth bool
}

// alternatives lists the claims of which at least one holds when e has some truth value.
func alternatives(e *syntax.Node, truth bool) []claim {
	e = simplified(e)
	switch {
	case e.Is(syntax.Unary, "!"):
		return alternatives(e.Args[0], !truth)
	case e.Is(syntax.Binary, "||") && truth, e.Is(syntax.Binary, "&&") && !truth:
		return append(alternatives(e.Args[0], truth), alternatives(e.Args[1], truth)...)
	case e.Is(syntax.Literal, truthValue(!truth).Text):
		return nil
	}
	return []claim{{e, truth}}
}

// quantifiedBody returns the body of a quantifier together with the ranges of its variables.
func quantifiedBody(e *syntax.Node) *syntax.Node {
	var ranges []*syntax.Node
	for _, v := range e.Vars {
		for _, clause := range v.Clauses {
			condition := clause.Exprs[0]
			if clause.Keyword == "<-" {
				condition = binary("in", &syntax.Node{Form: syntax.Name, Text: v.Text, Binder: v}, condition)
			}
			ranges = append(ranges, condition)
		}
	}
	if e.Text == "forall" {
		return implies(connected("&&", ranges), e.Body)
	}
	return connected("&&", append(ranges, e.Body))
}
