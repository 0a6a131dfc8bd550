package syntax

import "strings"

// Lookup finds what a name, with or without dots, means inside scope, which is any declaration
// or nil for the top level. A constructor's name gives its datatype, and an import the module that
// it names. The result is nil for a built-in name, and for one from a library that the program lacks.
func (p *Program) Lookup(scope *Decl, name string) *Decl {
	found := p.resolve(scope, strings.Split(name, "."), 0)
	if len(found) > 0 {
		return found[0]
	}
	return nil
}

// maxImportChain ends the search through imports that name each other.
const maxImportChain = 6

// resolve gives all that a path may mean, since datatypes can share the name of a constructor.
func (p *Program) resolve(scope *Decl, path []string, imports int) []*Decl {
	if scope == nil {
		scope = p.Root
	}
	for ; scope != nil; scope = scope.Parent {
		found := p.descend(scope, path, imports)
		if found != nil {
			return found
		}
		if imports > 0 {
			continue
		}
		for _, member := range scope.Members {
			if member.Kind != Import || !member.Has("opened") {
				continue
			}
			found = p.descend(p.imported(member, imports), path, imports)
			if found != nil {
				return found
			}
		}
	}
	return nil
}

func (p *Program) descend(owner *Decl, path []string, imports int) []*Decl {
	if owner == nil {
		return nil
	}
	found := owner.byName[path[0]]
	if found != nil && found[0].Kind == Import {
		module := p.imported(found[0], imports)
		if module == nil {
			return nil
		}
		found = []*Decl{module}
	}
	if found != nil && len(path) == 1 {
		return found
	}
	if found != nil {
		return p.descend(found[0], path[1:], imports)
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
	found := p.resolve(scope, path, imports+1)
	if found != nil && found[0].Kind == Module {
		return found[0]
	}
	return nil
}
