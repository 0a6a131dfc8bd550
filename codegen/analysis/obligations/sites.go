package obligations

import (
	"fmt"
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
	"xcheck/numeric"
)

// site is a binary operation in the model's copy of the generated code.
type site struct {
	*syntax.Node
	unit    *Unit
	id      int
	integer bool // set by Type
}

func (s *site) arithmetic() bool { return syntax.IsArithmetic(s.Text) }

// isProduct reports whether the site multiplies two variables.
func (s *site) isProduct() bool { return s.Text == "*" && !slices.ContainsFunc(s.Args, isLiteral) }

func isLiteral(n *syntax.Node) bool {
	return !n.Contains(func(part *syntax.Node) bool {
		return !slices.Contains([]syntax.Form{syntax.Literal, syntax.Group, syntax.Unary, syntax.Binary}, part.Form)
	})
}

var siteOperators = []string{"+", "-", "*", "/", "%", "<", "<=", ">", ">="}

// operations returns the binary operations in the generated code that JavaScript computes too. lsc
// puts each of those in parentheses. Without them, it writes only its own steps through an array.
func (u *Unit) operations() []*syntax.Node {
	var all []*syntax.Node
	parenthesized := map[*syntax.Node]bool{}
	u.inspectGenerated(func(n *syntax.Node) {
		switch {
		case n.Is(syntax.Group, "("):
			parenthesized[n.Args[0]] = true
		case n.Is(syntax.Binary, siteOperators...) && (parenthesized[n] || syntax.IsArithmetic(n.Text) && !u.walksArray(n)):
			all = append(all, n)
		}
	})
	return all
}

// walksArray recognises |s|-2, a position from the end, and the `i := i + 1;` of a for-of loop.
func (u *Unit) walksArray(operation *syntax.Node) bool {
	left, right := operation.Args[0], operation.Args[1]
	if operation.Text == "-" {
		return left.Form == syntax.Length && right.Form == syntax.Literal
	}
	return operation.Text == "+" && left.Form == syntax.Name && right.Is(syntax.Literal, "1") && u.generated.Body.Contains(func(n *syntax.Node) bool {
		return n.Form == syntax.Assign && n.Args[0] == operation && n.Vars[0].Binder == left.Binder
	})
}

// addSites finds the unit's operations in the model, once the two are aligned.
func (a *Analysis) addSites(u *Unit) {
	u.sites = map[*syntax.Node]*site{}
	for _, operation := range u.operations() {
		s := &site{Node: u.counterparts[operation], unit: u, id: len(a.sites)}
		u.sites[s.Node], a.sites = s, append(a.sites, s)
	}
}

const (
	realArithmetic = "arithmetic on fractions"
	havoc          = "a value that the model leaves open (havoc)"
)

// unsupportedValue names the first value in the generated code that is no safe integer by nature.
func (u *Unit) unsupportedValue() (why string) {
	u.inspectGenerated(func(n *syntax.Node) {
		isNumber := n.Form == syntax.Literal && n.Token().Kind == syntax.Number
		switch {
		case why != "":
		case n.Form == syntax.Wildcard:
			why = havoc
		case slices.ContainsFunc(n.Types, mentionsReal) || isNumber && strings.Contains(n.Text, "."):
			why = realArithmetic
		case isNumber:
			literal, ok := numeric.ParseInt(n.Text)
			if !ok || !literal.IsSafe() {
				why = fmt.Sprintf("the literal %.40s, which is no safe integer", n.Text)
			}
		}
	})
	return why
}

func mentionsReal(t *syntax.Type) bool {
	return t.Name == "real" || slices.ContainsFunc(t.Args, mentionsReal)
}
