package obligations

import (
	"slices"

	"xcheck/codegen/dafny/syntax"
)

const differs = "code in the .dfy that differs from what lsc generates, and is more than a proof"

// align checks that the .dfy holds the generated unit with nothing added but specification and
// proof, and pairs the nodes of the two bodies.
func (a *Analysis) align(u *Unit) string {
	g := u.generated
	m := a.Model.Lookup(nil, g.FullName())
	if m == nil || m.Kind != g.Kind || m.FullName() != g.FullName() || !sameTokens(g.ParamList, m.ParamList) {
		return differs
	}
	u.model = m
	if g.Body == nil {
		return ""
	}
	if m.Body == nil || m.ByMethod != nil {
		return differs
	}
	if slices.ContainsFunc(a.Model.Reach(m), skipsVerification) || a.narrowed {
		return "a model that tells Dafny to skip proofs, with {:verify false} or {:only}"
	}
	for _, clause := range m.Requires() {
		if !containsClause(g.Requires(), clause) {
			u.addedRequires = append(u.addedRequires, syntax.Restore(clause.String()))
		}
	}
	al := aligner{program: a.Model, unit: u, proofVariables: map[*syntax.Node]bool{}}
	u.counterparts = map[*syntax.Node]*syntax.Node{}
	if !al.match(g.Body, m.Body) {
		return differs
	}
	return ""
}

func skipsVerification(d *syntax.Decl) bool {
	return d.SkipsVerification() || d.NarrowingAttribute() != ""
}

// usesOnly reports whether the model has Dafny verify some declarations alone, and assume the others.
func usesOnly(p *syntax.Program) bool {
	return slices.ContainsFunc(p.Decls, func(d *syntax.Decl) bool { return slices.ContainsFunc(d.Attributes, syntax.Attribute.IsOnly) })
}

func sameTokens(a, b syntax.Span) bool {
	return slices.EqualFunc(a.Tokens(), b.Tokens(), func(x, y syntax.Token) bool { return x.Text == y.Text })
}

func containsClause(clauses []*syntax.Node, clause *syntax.Node) bool {
	return slices.ContainsFunc(clauses, func(other *syntax.Node) bool { return sameTokens(other.Span, clause.Span) })
}

// aligner compares a generated body with the model's, node by node.
type aligner struct {
	program        *syntax.Program // the model
	unit           *Unit
	proofVariables map[*syntax.Node]bool
}

// match reports whether a node of the model is a generated one, apart from proofs. A match that
// fails may leave counterparts behind, which the one that succeeds then overwrites.
func (al *aligner) match(generated, model *syntax.Node) bool {
	switch {
	case generated == nil:
		return al.isProof(model) // an added else, or `by { ... }`
	case model == nil:
		return false
	case generated.Form == syntax.Group:
		return al.match(generated.Args[0], model)
	case model.Form == syntax.Group:
		return al.match(generated, model.Args[0])
	case generated.Form == syntax.Prefixed && al.unit.annotations[generated.Args[0]]:
		return al.match(generated.Body, model)
	case model.Form == syntax.Prefixed && al.isProof(model.Args[0]):
		return al.match(generated, model.Body)
	case al.matchParts(generated, model):
		al.unit.counterparts[generated] = model
		return true
	case model.Is(syntax.Let, ":=", ":|"):
		al.declareForProof(model)
		return al.match(generated, model.Body)
	}
	return false
}

func (al *aligner) matchParts(generated, model *syntax.Node) bool {
	sameType := func(a, b *syntax.Type) bool { return a.String() == b.String() }
	switch {
	case generated.Form != model.Form || generated.Text != model.Text || generated.Ghost != model.Ghost:
		return false
	case !slices.Equal(generated.Operators, model.Operators) || !slices.EqualFunc(generated.Types, model.Types, sameType):
		return false
	case generated.Form == syntax.Name:
		return al.sameVariable(generated.Binder, model.Binder)
	case generated.Form == syntax.Variable:
		al.unit.counterparts[generated] = model // its range may mention it, as in `set x | x in s`
		return slices.EqualFunc(generated.Children(), model.Children(), al.match)
	case generated.Form == syntax.Jump:
		return sameTokens(generated.Span, model.Span)
	case generated.Form == syntax.Block:
		return al.matchStatements(generated.Args, model.Args)
	}
	args := generated.Args
	if generated.Form == syntax.If && len(args) < len(model.Args) {
		args = append(slices.Clip(args), nil)
	}
	return slices.EqualFunc(generated.Vars, model.Vars, al.match) && slices.EqualFunc(args, model.Args, al.match) && al.match(generated.Body, model.Body)
}

// sameVariable keeps the code from reading a variable that a proof declared under the same name.
func (al *aligner) sameVariable(generated, model *syntax.Node) bool {
	isParam := func(d *syntax.Decl, variable *syntax.Node) bool {
		return slices.ContainsFunc(slices.Concat(d.Params, d.Results), func(p syntax.Param) bool { return p.Variable == variable })
	}
	if generated != nil && isParam(al.unit.generated, generated) {
		return model != nil && isParam(al.unit.model, model)
	}
	return al.unit.counterparts[generated] == model && !al.proofVariables[model]
}

func (al *aligner) matchStatements(generated, model []*syntax.Node) bool {
	generated = slices.DeleteFunc(slices.Clone(generated), func(n *syntax.Node) bool { return al.unit.annotations[n] })
	for _, statement := range model {
		if len(generated) > 0 && al.match(generated[0], statement) {
			generated = generated[1:]
		} else if !al.isProof(statement) {
			return false
		}
	}
	return len(generated) == 0
}
