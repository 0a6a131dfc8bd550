package syntax

import (
	"slices"
	"strings"
)

// Use is a name in a span that may mean a declaration.
type Use struct {
	At   int // the index of the name's token
	Decl *Decl
}

// Uses lists the names in a span of scope that mean declarations. Parameters, bound variables and
// the fields of datatypes are left out. Where only types could tell, as in x.f(), it lists every
// member of that name, so it may hold too much and never too little.
func (p *Program) Uses(scope *Decl, span Span) []Use {
	bound := p.bindings(scope, span)
	var uses []Use
	for i := span.Start; i < span.End; i++ {
		token, before, after := p.At(i), p.At(i-1).Text, p.At(i+1).Text
		if !token.IsName() || before == "{:" || after == ":=" && before != ":" && before != "." || bound.covers(p, i) {
			continue
		}
		found := p.resolve(scope, []string{token.Text}, 0)
		if before == "." {
			found = p.selected(scope, i)
		}
		for _, decl := range found {
			if decl.Kind != Module {
				uses = append(uses, Use{i, decl})
			}
		}
	}
	return uses
}

// selected returns what the name at index, which follows a dot, may mean.
func (p *Program) selected(scope *Decl, index int) []*Decl {
	name := p.At(index).Text
	path := []string{name}
	for i := index; p.At(i-1).Text == "." && p.At(i-2).IsName() && len(path) < maxQualifiers; i -= 2 {
		path = slices.Insert(path, 0, p.At(i-2).Text)
	}
	if len(path) > 1 {
		if found := p.resolve(scope, path, 0); found != nil {
			return found
		}
	}
	var members []*Decl
	for _, decl := range p.Decls {
		if decl.Name == name && decl.Parent.Kind != Module {
			members = append(members, decl)
		}
	}
	return members
}

const maxQualifiers = 16

// SpanRefs returns the declarations of Uses, each once.
func (p *Program) SpanRefs(scope *Decl, span Span) []*Decl {
	var refs []*Decl
	for _, use := range p.Uses(scope, span) {
		refs = append(refs, use.Decl)
	}
	return distinct(refs)
}

// TypeRefs returns the declarations that a type written in scope names. The type may be nil.
func (p *Program) TypeRefs(scope *Decl, t *Type) []*Decl {
	if t == nil {
		return nil
	}
	var refs []*Decl
	if t.Kind == Named && !isTypeParam(scope, t.Name) {
		if decl := p.Lookup(scope, strings.TrimSuffix(t.Name, "?")); decl != nil {
			refs = append(refs, decl)
		}
	}
	for _, arg := range t.Args {
		refs = append(refs, p.TypeRefs(scope, arg)...)
	}
	return refs
}

func isTypeParam(scope *Decl, name string) bool {
	return scope != nil && (isTypeParam(scope.Parent, name) ||
		slices.ContainsFunc(scope.TypeParams, func(t TypeParam) bool { return t.Name == name }))
}

// Refs returns the declarations that d's signature, clauses and bodies refer to. A member refers
// to its type, and a class to its fields and constructors but not to its other members.
func (p *Program) Refs(d *Decl) []*Decl {
	refs := p.TypeRefs(d, d.Type)
	params := slices.Concat(d.Params, d.Results)
	for _, variant := range d.Variants {
		params = append(params, variant.Fields...)
	}
	spans := []Span{d.Body, d.ByMethod}
	if !d.Constraint.Empty() { // with the witness
		spans = append(spans, Span{p, d.Constraint.Start, d.Span.End})
	}
	for _, param := range params {
		refs = append(refs, p.TypeRefs(d, param.Type)...)
		spans = append(spans, param.Default)
	}
	for _, clause := range d.Clauses {
		spans = append(spans, clause.Expr)
	}
	for _, span := range spans {
		refs = append(refs, p.SpanRefs(d, span)...)
	}
	if d.Parent != nil && d.Parent.Kind != Module {
		refs = append(refs, d.Parent)
	}
	for _, member := range d.Members {
		if member.Kind == Field || member.Kind == Constructor {
			refs = append(refs, member)
		}
	}
	return distinct(refs)
}

// Reach returns the roots and all that they refer to at any remove, nearest first.
func (p *Program) Reach(roots ...*Decl) []*Decl { return Closure(p.Refs, roots...) }

// Closure returns the roots and all that next leads to from them, nearest first.
func Closure(next func(*Decl) []*Decl, roots ...*Decl) []*Decl {
	reached := distinct(roots)
	seen := map[*Decl]bool{}
	for _, root := range reached {
		seen[root] = true
	}
	for i := 0; i < len(reached); i++ {
		for _, decl := range next(reached[i]) {
			if !seen[decl] {
				seen[decl] = true
				reached = append(reached, decl)
			}
		}
	}
	return reached
}

func distinct(decls []*Decl) []*Decl {
	var kept []*Decl
	seen := map[*Decl]bool{}
	for _, decl := range decls {
		if !seen[decl] {
			seen[decl] = true
			kept = append(kept, decl)
		}
	}
	return kept
}
