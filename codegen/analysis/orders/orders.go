// Package orders finds the models whose result cannot depend on the order in which they go through
// a set or a map. A difference from such a model is a finding at once, with no other order to try.
//
// lsc writes `for (const x of set)` as a list in any order, and a loop over that list:
//
//	var items := SetToSeq(set); var i := 0;
//	while i < |items| { var x := items[i]; ...; i := i + 1; }
//
// The turns of the loop commute if none leaves it early, and each variable from outside that they
// change is only summed into, only added to, only removed from, or only set to one literal.
package orders

import (
	"slices"

	"xcheck/codegen/dafny/syntax"
)

// lister is the method by which lsc lists a set.
const lister = "SetToSeq"

// AreImmaterial reports whether the declarations that a call runs, which lsc has generated, have
// loops over sets and no choice that can change the result.
func AreImmaterial(program *syntax.Program, runs []*syntax.Decl) bool {
	lists := false
	for _, decl := range runs {
		if decl.Name == lister {
			lists = true
		} else if !(analysis{program, decl}).choosesOnlyOrdersThatCommute() {
			return false
		}
	}
	return lists
}

// analysis looks at one declaration.
type analysis struct {
	program *syntax.Program
	decl    *syntax.Decl
}

func (a analysis) choosesOnlyOrdersThatCommute() bool {
	if a.decl.ByMethod != nil || slices.ContainsFunc(a.decl.Clauses, func(c syntax.Clause) bool { return c.Keyword == "modifies" }) {
		return false
	}
	lists, commuting := 0, 0
	for _, n := range a.compiled(a.decl.Body) {
		switch {
		case n.Text == ":|" || n.Is(syntax.BindingGuard) || n.Is(syntax.Alternatives):
			return false
		case n.Is(syntax.Name, lister) || n.Is(syntax.Select, lister):
			lists++
		case n.Is(syntax.Block):
			statements := slices.DeleteFunc(slices.Clone(n.Args), a.isProof)
			for at := 0; at+2 < len(statements); at++ {
				if a.isLoopOverList(statements[at], statements[at+1], statements[at+2]) && a.commutes(statements[at+2].Body) {
					commuting++
				}
			}
		}
	}
	return lists == commuting
}

// compiled returns some nodes and those below them, without the proofs.
func (a analysis) compiled(roots ...*syntax.Node) (nodes []*syntax.Node) {
	for _, root := range roots {
		root.Inspect(func(n *syntax.Node) bool {
			if a.isProof(n) {
				return false
			}
			nodes = append(nodes, n)
			if n.Is(syntax.While) { // whose clauses are invariants
				nodes = append(nodes, a.compiled(n.Args[0], n.Body)...)
			}
			return !n.Is(syntax.While)
		})
	}
	return nodes
}

func (a analysis) isProof(n *syntax.Node) bool {
	if n.Is(syntax.Invoke) && n.Args[0].Is(syntax.Call) {
		callees := a.program.Meanings(a.decl, n.Args[0].Args[0])
		return len(callees) == 1 && callees[0].Kind == syntax.Lemma
	}
	return n.Is(syntax.Var) && n.Ghost || n.Is(syntax.Assertion, "assert", "assume") || n.Is(syntax.Calc) || n.Is(syntax.Reveal)
}

// isLoopOverList reports whether three statements have the form above, and nothing else sees the list
// or the index.
func (a analysis) isLoopOverList(list, start, loop *syntax.Node) bool {
	if !declaresOne(list) || !list.Args[0].Is(syntax.Call) || !list.Args[0].Args[0].Is(syntax.Name, lister) ||
		!declaresOne(start) || !start.Args[0].Is(syntax.Literal, "0") || !loop.Is(syntax.While) || !loop.Body.Is(syntax.Block) {
		return false
	}
	items, index := list.Vars[0], start.Vars[0]
	turn := slices.DeleteFunc(slices.Clone(loop.Body.Args), a.isProof)
	if len(turn) < 2 || !declaresOne(turn[0]) {
		return false
	}
	whole := a.compiled(a.decl.Body)
	return loop.Args[0].String() == index.Text+" < |"+items.Text+"|" &&
		turn[0].Args[0].String() == items.Text+"["+index.Text+"]" &&
		turn[len(turn)-1].String() == index.Text+" := "+index.Text+" + 1;" &&
		mentions(whole, items) == 2 && mentions(whole, index) == 4
}

func declaresOne(n *syntax.Node) bool {
	return n.Is(syntax.Var, ":=") && len(n.Vars) == 1 && len(n.Args) == 1
}

func mentions(nodes []*syntax.Node, variable *syntax.Node) (count int) {
	for _, n := range nodes {
		if n.Is(syntax.Name) && n.Binder == variable {
			count++
		}
	}
	return count
}

// commutes reports whether the turns of a loop over a list give one outcome in any order.
func (a analysis) commutes(body *syntax.Node) bool {
	statements := slices.DeleteFunc(slices.Clone(body.Args), a.isProof)
	nodes := a.compiled(statements[:len(statements)-1]...)
	ways, uses := map[*syntax.Node]string{}, map[*syntax.Node]int{}
	for _, n := range nodes {
		leaves := n.Is(syntax.Return) || n.Is(syntax.Jump) || n.Is(syntax.Assertion) || n.Text == ":-"
		if leaves || n.Is(syntax.Forall) || n.Is(syntax.Invoke) {
			return false
		}
		if !n.Is(syntax.Assign) {
			continue
		}
		if len(n.Vars) != 1 || !n.Vars[0].Is(syntax.Name) || n.Vars[0].Binder == nil {
			return false
		}
		variable := n.Vars[0].Binder
		if slices.Contains(nodes, variable) {
			continue // it lives for one turn
		}
		way, mentioned := a.wayOfChanging(variable, n.Args[0].Ungrouped())
		if way == "" || ways[variable] != "" && ways[variable] != way {
			return false
		}
		ways[variable] = way
		uses[variable] += mentioned
	}
	for variable, count := range uses {
		if mentions(nodes, variable) != count {
			return false // some turn reads it
		}
	}
	return true
}

// wayOfChanging names the way in which an assignment changes a variable, where any two changes of
// that way commute. It also says how often such an assignment mentions the variable.
func (a analysis) wayOfChanging(variable, value *syntax.Node) (way string, mentioned int) {
	switch {
	case value.Is(syntax.Literal):
		return "setting to " + value.Text, 1
	case !value.Is(syntax.Binary, "+", "-") || value.Args[0].Ungrouped().Binder != variable:
		return "", 0
	}
	switch a.kindOf(variable) {
	case "int", "nat", "real":
		return "summing", 2
	case "set":
		return "set " + value.Text, 2
	}
	return "", 0
}

// kindOf returns the name of a variable's type, as far as its declaration shows it.
func (a analysis) kindOf(variable *syntax.Node) string {
	if len(variable.Types) == 1 {
		return variable.Types[0].Name
	}
	for n := range syntax.All(a.decl.Body) {
		if declaresOne(n) && n.Vars[0] == variable && n.Args[0].Is(syntax.Literal) && n.Args[0].Token().Kind == syntax.Number {
			return "int" // or real, which sums alike
		}
	}
	return ""
}
