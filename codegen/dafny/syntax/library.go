package syntax

import (
	"slices"
	"strings"

	"xcheck/driver/host/dafnyproject"
)

const (
	// libraryRoot is the module that holds Dafny's standard library.
	libraryRoot = "Std"
	// libraryFile stands for the library where a place in a file is given.
	libraryFile = "standard-library.dfy"
)

// libraryPaths returns the dotted names in the text that start with libraryRoot.
func (p *Program) libraryPaths() (paths [][]string) {
	for i, token := range p.Tokens {
		if token.Text != libraryRoot || p.At(i-1).Text == "." || p.At(i+1).Text != "." {
			continue
		}
		path := []string{libraryRoot}
		for at := i + 1; p.At(at).Text == "."; at += 2 {
			path = append(path, p.At(at+1).Text)
		}
		paths = append(paths, path)
	}
	return paths
}

// NeedsLibrary reports whether the program names Dafny's standard library, and does not hold it.
func (p *Program) NeedsLibrary() bool {
	return p.Root.member(libraryRoot) == nil && p.libraryPaths() != nil
}

// WithLibrary returns the program followed by the modules of the standard library that it needs.
// The lines of the program keep their numbers.
func (p *Program) WithLibrary(library *Program) (*Program, error) {
	var named []*Decl
	for _, path := range p.libraryPaths() {
		module := library.Root
		for _, name := range path {
			inner := module.member(name)
			if inner == nil || inner.Kind != Module {
				break
			}
			module = inner
		}
		named = append(named, module)
	}
	needed := Closure(library.modulesNeededBy, named...)
	slices.SortFunc(needed, func(a, b *Decl) int { return a.Span.Start - b.Span.Start })
	var text strings.Builder
	end := 0
	for _, module := range needed {
		if !module.Inherited && !module.Span.Empty() && module.Span.Start >= end { // else it lies in the one before
			text.WriteString("\n" + module.Span.Text() + "\n")
			end = module.Span.End
		}
	}
	joined, err := p.Edited(nil, text.String())
	if err != nil {
		return nil, err
	}
	file := File{Path: libraryFile, FirstLine: strings.Count(p.Text, "\n") + 2, Role: dafnyproject.Library}
	joined.useFiles(append(slices.Clip(p.Files), file))
	return joined, nil
}

// modulesNeededBy returns the modules that one holds, imports or refines, and that whose text it lies in.
func (p *Program) modulesNeededBy(module *Decl) []*Decl {
	needed := []*Decl{module.Refines}
	for _, member := range module.Members {
		switch {
		case module.Parent == nil || module.Parent == p.Root: // a name that the library lacks
		case member.Kind == Module:
			needed = append(needed, member)
		case member.Kind == Import:
			needed = append(needed, p.Imported(member))
		}
	}
	if module.Parent != nil && module.Parent.Span.Holds(module.Span) {
		needed = append(needed, module.Parent)
	}
	return slices.DeleteFunc(needed, func(d *Decl) bool { return d == nil || d == p.Root })
}

// IsStandard reports whether a declaration is one of Dafny's standard library.
func (d *Decl) IsStandard() bool { return d.Library && d.File().Path == libraryFile }
