package syntax

import "strings"

// Lookup finds what a name, with or without dots, means inside scope, which is any declaration
// or nil for the top level. A constructor's name gives its datatype, and an import the module that
// it names. The result is nil for a built-in name and for one from the standard library.
func (p *Program) Lookup(scope *Decl, name string) *Decl {
	if found := p.resolve(scope, strings.Split(name, "."), 0); len(found) > 0 {
		return found[0]
	}
	return nil
}

// maxImportChain ends the search through imports that name each other.
const maxImportChain = 4

// resolve gives all that a path may mean, since datatypes can share the name of a constructor.
func (p *Program) resolve(scope *Decl, path []string, imports int) []*Decl {
	if scope == nil {
		scope = p.Root
	}
	for ; scope != nil; scope = scope.Parent {
		if found := p.descend(scope, path, imports); found != nil {
			return found
		}
		if imports > 0 {
			continue
		}
		for _, member := range scope.Members {
			if member.Kind != Import || !member.Has("opened") {
				continue
			}
			if found := p.descend(p.imported(member, imports), path, imports); found != nil {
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
	for length := 1; length <= len(path); length++ {
		found := owner.byName[strings.Join(path[:length], ".")]
		if found == nil {
			continue
		}
		if found[0].Kind == Import {
			module := p.imported(found[0], imports)
			if module == nil {
				return nil
			}
			found = []*Decl{module}
		}
		if length == len(path) {
			return found
		}
		return p.descend(found[0], path[length:], imports)
	}
	for _, variant := range owner.Variants {
		if len(path) == 1 && variant.Name == path[0] {
			return []*Decl{owner}
		}
	}
	if owner.Kind == Module && owner.Type != nil {
		return p.descend(p.imported(owner, imports), path, imports+1)
	}
	return nil
}

// imported returns the module that d imports or refines.
func (p *Program) imported(d *Decl, imports int) *Decl {
	if imports >= maxImportChain {
		return nil
	}
	path := strings.Split(d.Type.Name, ".")
	scope := d.Parent
	if own := scope.byName[path[0]]; own != nil && own[0] == d {
		if len(own) > 1 && own[1].Kind == Module {
			return own[1]
		}
		if scope = scope.Parent; scope == nil {
			return nil
		}
	}
	if found := p.resolve(scope, path, imports+1); found != nil && found[0].Kind == Module {
		return found[0]
	}
	return nil
}
