package syntax

import (
	"slices"
	"strings"
)

// Lookup finds what a name, with or without dots, means inside scope, which is any declaration
// or nil for the top level. A constructor's name gives its datatype, and an import the module that
// it names. The result is nil for a built-in name, and for one from a library that the program lacks.
func (p *Program) Lookup(scope *Decl, name string) *Decl {
	return firstOf(p.resolve(scope, strings.Split(name, "."), search{}))
}

// LookupType is Lookup for a name that stands where a type does. It cannot mean a constructor there.
func (p *Program) LookupType(scope *Decl, name string) *Decl {
	return firstOf(p.resolve(scope, strings.Split(name, "."), search{forType: true}))
}

// search is what a lookup is for, and how many imports it has gone through.
type search struct {
	forType bool
	imports int
}

func firstOf(found []*Decl) *Decl {
	if len(found) > 0 {
		return found[0]
	}
	return nil
}

// maxImportChain ends the search through imports that name each other.
const maxImportChain = 6

// resolve gives all that a path may mean, since datatypes can share the name of a constructor.
func (p *Program) resolve(scope *Decl, path []string, s search) []*Decl {
	if scope == nil {
		scope = p.Root
	}
	for ; scope != nil; scope = scope.Parent {
		found := p.descend(scope, path, s)
		if found != nil {
			return found
		}
		if s.imports > 0 {
			continue
		}
		for _, member := range scope.Members {
			if member.Kind != Import || !member.Has("opened") {
				continue
			}
			found = p.descend(p.imported(member, s.imports), path, s)
			if found != nil {
				return found
			}
		}
	}
	return nil
}

func (p *Program) descend(owner *Decl, path []string, s search) []*Decl {
	if owner == nil {
		return nil
	}
	found := owner.byName[path[0]]
	if s.forType {
		at := slices.IndexFunc(found, func(d *Decl) bool {
			return d.Name == path[0] && !d.IsCallable() && d.Kind != Const && d.Kind != Field
		})
		if at < 0 {
			return nil
		}
		found = found[at : at+1]
	}
	if found != nil && found[0].Kind == Import {
		module := p.imported(found[0], s.imports)
		if module == nil {
			return nil
		}
		found = []*Decl{module}
	}
	if found != nil && len(path) == 1 {
		return found
	}
	if found != nil {
		return p.descend(found[0], path[1:], s)
	}
	for _, variant := range owner.Variants {
		if len(path) == 1 && variant.Name == path[0] {
			return []*Decl{owner}
		}
	}
	return nil
}

// Imported returns the module that d imports or refines, or nil.
func (p *Program) Imported(d *Decl) *Decl { return p.imported(d, 0) }

func (p *Program) imported(d *Decl, imports int) *Decl {
	if imports >= maxImportChain {
		return nil
	}
	if d.Inherited && d.Kind == Import {
		module := p.imported(d.Refines, imports)
		if !module.isWithin(d.Refines.Parent) { // else d has a copy of that module beside it
			return module
		}
	}
	if d.Type == nil {
		return nil
	}
	path := strings.Split(d.Type.Name, ".")
	scope := d.Parent
	own := scope.byName[path[0]]
	if own != nil && own[0] == d {
		if len(own) > 1 && own[1].Kind == Module {
			return own[1]
		}
		scope = scope.Parent
		if scope == nil {
			return nil
		}
	}
	found := p.resolve(scope, path, search{forType: true, imports: imports + 1})
	if found != nil && found[0].Kind == Module {
		return found[0]
	}
	return nil
}
