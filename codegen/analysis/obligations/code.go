package obligations

import (
	"slices"

	"xcheck/codegen/dafny/syntax"
)

// inspectCode calls visit on the nodes of a body that stand for JavaScript. It leaves out clauses,
// attributes, and what isProof accepts.
func inspectCode(n *syntax.Node, isProof func(*syntax.Node) bool, visit func(*syntax.Node)) {
	if n == nil || isProof(n) {
		return
	}
	visit(n)
	below := slices.Concat(n.Vars, n.Args)
	if n.Form == syntax.Variable { // the range of a comprehension
		below = n.Children()
	}
	for _, child := range append(below, n.Body) {
		inspectCode(child, isProof, visit)
	}
}

// generatedProofs returns the statements in a generated body that come from annotations.
func generatedProofs(d *syntax.Decl) map[*syntax.Node]bool {
	proofs, ghosts := map[*syntax.Node]bool{}, map[*syntax.Node]bool{}
	for n := range syntax.All(d.Body) {
		switch {
		case n.Form == syntax.Var && n.Ghost:
			proofs[n], ghosts[n.Vars[0]] = true, true
		case n.Form == syntax.Assign && len(n.Vars) == 1 && ghosts[n.Vars[0].Binder], n.Is(syntax.Assertion, "assert", "assume"):
			proofs[n] = true
		}
	}
	return proofs
}

// inspectGenerated visits the code that lsc generates for the unit.
func (u *Unit) inspectGenerated(visit func(*syntax.Node)) {
	inspectCode(u.generated.Body, func(n *syntax.Node) bool { return u.annotations[n] }, visit)
}

// findCalls errs toward too many callees, since a missed one would go unproved.
func (a *Analysis) findCalls(u *Unit) {
	u.inspectGenerated(func(n *syntax.Node) {
		for _, d := range a.generated.Meanings(u.generated, n) {
			callee := a.byDecl[d]
			if callee != nil && !slices.Contains(u.callees, callee) {
				u.callees = append(u.callees, callee)
			}
		}
	})
}

// calledBy returns the unit that a call in u names, or nil.
func (a *Analysis) calledBy(u *Unit, call *syntax.Node) *Unit {
	if !call.Args[0].Is(syntax.Name) {
		return nil
	}
	return a.byDecl[a.generated.Lookup(u.generated, call.Args[0].Path())]
}
