package syntax

import (
	"slices"
	"strings"
)

// Modules are brought into one form after parsing, so that no reader need know of the others:
//
//  1. `module A.B` becomes a module B inside a module A.
//  2. A module that refines another gets a copy of each member that it inherits. The copy shares its
//     text and its nodes with the original, and its names are looked up in the refining module.
//  3. A member that refines another gets the clauses, and any signature or body, that it leaves out.

// nestModules moves each module that has a dotted name into its parent, which it makes if need be.
func (p *Program) nestModules() {
	dotted := slices.DeleteFunc(slices.Clone(p.Decls), func(d *Decl) bool { return d.Kind != Module || !strings.Contains(d.Name, ".") })
	slices.SortStableFunc(dotted, func(a, b *Decl) int { return strings.Count(a.Name, ".") - strings.Count(b.Name, ".") })
	for _, d := range dotted {
		parent, path := d.Parent, strings.Split(d.Name, ".")
		parent.Members = slices.DeleteFunc(parent.Members, func(member *Decl) bool { return member == d })
		delete(parent.byName, d.Name)
		for _, name := range path[:len(path)-1] {
			inner := parent.member(name)
			if inner == nil || inner.Kind != Module {
				inner = &Decl{Kind: Module, Name: name, Parent: parent, Span: Span{Program: p}}
				p.Decls = append(p.Decls, inner)
				parent.adopt(inner)
			}
			parent = inner
		}
		d.Name, d.Parent = path[len(path)-1], parent
		parent.adopt(d)
	}
}

// member returns the member of a name, or nil. Unlike a lookup, it passes over constructors.
func (d *Decl) member(name string) *Decl {
	for _, member := range d.byName[name] {
		if member.Name == name {
			return member
		}
	}
	return nil
}

// maxDecls stops a chain of refinements that doubles the program at each link.
const maxDecls = 1 << 20

func (p *Program) refineModules() {
	done := map[*Decl]bool{}
	var refine func(module *Decl)
	refine = func(module *Decl) {
		if done[module] || module.Kind != Module {
			return
		}
		done[module] = true
		if module.Type != nil {
			module.Refines = p.Imported(module)
		}
		if module.Refines != nil && !module.isWithin(module.Refines) && !module.Refines.isWithin(module) {
			refine(module.Refines)
			p.inherit(module, module.Refines)
		}
		for _, member := range module.Members {
			refine(member)
		}
	}
	refine(p.Root)
}

func (d *Decl) isWithin(outer *Decl) bool {
	return d != nil && (d == outer || d.Parent.isWithin(outer))
}

// inherit gives d all the members of base.
func (p *Program) inherit(d, base *Decl) {
	for _, original := range base.Members {
		own := d.member(original.Name)
		if own == nil && len(p.Decls) < maxDecls {
			own = new(*original)
			own.Parent, own.Inherited, own.Members, own.byName = d, true, nil, nil
			if own.Kind == Module {
				own.Type = nil // its original has inherited already
			}
			p.Decls = append(p.Decls, own)
			d.adopt(own)
		}
		if own == nil || own.Kind == Module && !own.Inherited {
			continue
		}
		own.Refines = original
		if !own.Inherited {
			own.complete(original)
		}
		p.inherit(own, original)
	}
}

// complete fills in what d leaves to the declaration that it refines.
func (d *Decl) complete(base *Decl) {
	switch {
	case d.IsCallable():
		if d.ParamList.Compact() == "..." {
			d.TypeParams, d.Params, d.Results = base.TypeParams, base.Params, base.Results
		}
		shareVariables(d.Params, base.Params)
		shareVariables(d.Results, base.Results)
		d.Clauses = slices.Concat(base.Clauses, d.Clauses)
		if d.Body == nil {
			d.Body, d.ByMethod = base.Body, base.ByMethod
		}
	case d.Kind == Const && d.Body == nil, d.Header.Program.At(d.Header.End-1).Text == "...":
		own := *d
		*d = *base
		d.Parent, d.Refines, d.Inherited, d.Members, d.byName = own.Parent, base, true, own.Members, own.byName
	}
}

// shareVariables lets the inherited clauses and the new ones speak of the same parameters.
func shareVariables(own, base []Param) {
	for i := range min(len(own), len(base)) {
		if own[i].Name == base[i].Name || own[i].Name == "" {
			own[i].Name, own[i].Variable = base[i].Name, base[i].Variable
		}
	}
}

// PathTo returns the name of a module from the innermost module that holds both it and d. A longer
// name would make d depend on a module around it, which Dafny takes for a cycle.
func (d *Decl) PathTo(module *Decl) string {
	if d.isWithin(module.Parent) {
		return module.Name
	}
	return d.PathTo(module.Parent) + "." + module.Name
}

// IsAbstract reports whether d, which may be nil, is or lies in a module that Dafny does not compile.
func (d *Decl) IsAbstract() bool { return d != nil && (d.Has("abstract") || d.Parent.IsAbstract()) }

// Lineage returns d and all that it refines, nearest first.
func (d *Decl) Lineage() []*Decl {
	var all []*Decl
	for ; d != nil && !slices.Contains(all, d); d = d.Refines {
		all = append(all, d)
	}
	return all
}
