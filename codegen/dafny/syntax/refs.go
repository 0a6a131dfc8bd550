package syntax

import (
	"cmp"
	"slices"
	"strings"
)

// Use is a name that may mean a declaration.
type Use struct {
	At   int // the index of the name's token
	Decl *Decl
}

// Uses lists the names in some nodes of scope that mean declarations. Where only types could tell,
// as in x.f(), it lists every member of that name, so it may hold too much and never too little.
func (p *Program) Uses(scope *Decl, nodes ...*Node) []Use {
	var uses []Use
	for n := range All(nodes...) {
		for _, decl := range p.Meanings(scope, n) {
			if decl.Kind != Module {
				uses = append(uses, Use{n.At, decl})
			}
		}
		for _, t := range n.Types {
			uses = append(uses, p.typeUses(scope, t)...)
		}
	}
	return uses
}

// Meanings returns the declarations that a name, a selection, a constructor's pattern or a `:-` may mean.
func (p *Program) Meanings(scope *Decl, n *Node) []*Decl {
	switch {
	case n.Form == Name && n.Binder == nil || n.Form == Pattern && n.Text != "":
		return p.resolve(scope, []string{n.Text}, search{})
	case n.Text == ":-": // which calls these on its right side
		return p.membersNamed(scope, "IsFailure", "PropagateFailure", "Extract")
	case n.Form != Select && n.Form != Frame:
		return nil
	}
	found := p.resolve(scope, strings.Split(n.Path(), "."), search{})
	if found != nil {
		return found
	}
	return p.membersNamed(scope, n.Text)
}

// membersNamed returns the members of all types that have one of some names, and that scope can use.
func (p *Program) membersNamed(scope *Decl, names ...string) (found []*Decl) {
	for _, decl := range p.Decls {
		if slices.Contains(names, decl.Name) && decl.Parent.Kind != Module && (!decl.IsAbstract() || scope.IsAbstract()) {
			found = append(found, decl)
		}
	}
	return found
}

func (p *Program) typeUses(scope *Decl, t *Type) []Use {
	if t == nil {
		return nil
	}
	var uses []Use
	if t.Kind == Named && !scope.IsTypeParam(t.Name) {
		name := strings.TrimSuffix(t.Name, "?")
		// In `new C.Make()` and in a pattern, the parser takes a constructor for a part of the type.
		if decl := cmp.Or(p.LookupType(scope, t.Name), p.LookupType(scope, name), p.Lookup(scope, name)); decl != nil {
			uses = append(uses, Use{t.NameAt, decl})
		}
	}
	for _, arg := range t.Args {
		uses = append(uses, p.typeUses(scope, arg)...)
	}
	return uses
}

// DeclUses lists the Uses in the signature, clauses and bodies of d, but not in its members.
func (p *Program) DeclUses(d *Decl) []Use {
	uses := p.typeUses(d, d.Type)
	for _, t := range d.Extends {
		uses = append(uses, p.typeUses(d, t)...)
	}
	for _, param := range d.allParams() {
		uses = append(uses, p.typeUses(d, param.Type)...)
	}
	return append(uses, p.Uses(d, d.Nodes()...)...)
}

// NodeRefs returns the declarations of Uses, each once.
func (p *Program) NodeRefs(scope *Decl, nodes ...*Node) []*Decl { return used(p.Uses(scope, nodes...)) }

// TypeRefs returns the declarations that a type written in scope names. The type may be nil.
func (p *Program) TypeRefs(scope *Decl, t *Type) []*Decl { return used(p.typeUses(scope, t)) }

func used(uses []Use) []*Decl {
	var decls []*Decl
	for _, use := range uses {
		decls = append(decls, use.Decl)
	}
	return distinct(decls)
}

// Refs returns the declarations that d's signature, clauses and bodies refer to. A member refers
// to its type, and a class to its fields and constructors but not to its other members.
func (p *Program) Refs(d *Decl) []*Decl {
	refs := used(p.DeclUses(d))
	if d.Parent != nil && d.Parent.Kind != Module {
		refs = append(refs, d.Parent)
	}
	for _, member := range d.Members {
		if member.Kind == Field || member.Kind == Constructor || member.Name == "Valid" && d.AddsContracts() {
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
