// Package rewrite turns the Go that Dafny wrote into a harness's model: it drops what no wrapper
// reaches, points the rest at xcheck's runtime and adds the probes. It never changes an answer.
package rewrite

import (
	"fmt"
	"go/ast"
	"maps"
	"slices"
)

// Runtime is the import path of the package that models and converters call.
const Runtime = "xcheck/driver/rt"

// Companion is the variable on which Dafny puts a package's top-level functions.
const Companion = "Companion_Default___"

// Input is one translated program.
type Input struct {
	Files  map[string][]byte // as Dafny wrote them, by path below its output folder
	Module string            // the Go module name that Dafny was given
	Path   string            // the import path that the result will have
	Header string            // the comment that opens each file

	Wrappers  []string            // the top-level functions that generated code calls
	Functions map[string]Function // by names.Key; any other function is a Helper
}

// Function says how to treat one function.
type Function struct {
	Role Role
	Name string // for people to read
}

// Role is what a function is to the check.
type Role int

// The roles.
const (
	Helper      Role = iota // gets fuel and probes
	Own                     // a Helper that stands for a function of the source, so its arms are listed
	Operator                // stands for one JavaScript operator, so its arithmetic is hidden
	Converter               // runs outside any case, and is left alone
	NoBody                  // only declared: it panics
	Extern                  // only declared: it calls JavaScript
	SortDefault             // sorts as JavaScript does without a comparator
	SortBy                  // sorts as JavaScript does with one
)

// Model is the rewritten program.
type Model struct {
	Files    map[string][]byte // by path below the model's folder
	Wrappers map[string]Wrapper
	Probes   map[string][]int // the real arms of each Own function, by its name
}

// Wrapper is the Go side of one wrapper.
type Wrapper struct {
	Params, Results []Type
	// Reaches lists, by names.Key, the functions that a call may run.
	Reaches []string
}

// Rewrite prunes and instruments a program.
func Rewrite(input Input) (*Model, error) {
	p := &program{Input: input, packages: map[string]*goPackage{}, selected: map[string]bool{}}
	root, err := p.load("")
	if err != nil {
		return nil, err
	}
	roots := map[string]*declaration{}
	for _, name := range input.Wrappers {
		wrapper := root.declarations[companionPrefix+"Default___."+name]
		if wrapper == nil {
			return nil, fmt.Errorf("the Go that Dafny wrote has no function %s", name)
		}
		roots[name] = wrapper
		p.keep(wrapper)
	}
	p.keep(root.declarations[Companion])
	err = p.prune()
	if err != nil {
		return nil, err
	}

	model := &Model{Files: map[string][]byte{}, Wrappers: map[string]Wrapper{}, Probes: map[string][]int{}}
	for name, wrapper := range roots {
		signature := wrapper.node.(*ast.FuncDecl).Type
		model.Wrappers[name] = Wrapper{
			Params:  p.types(root, signature.Params),
			Results: p.types(root, signature.Results),
			Reaches: functionKeys(wrapper.reach()),
		}
	}
	probes := &instrumenter{listed: model.Probes, counts: map[string]int{}}
	for _, folder := range slices.Sorted(maps.Keys(p.packages)) {
		for _, d := range p.packages[folder].kept() {
			probes.instrument(d, p.Functions[d.key])
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(p.packages)) {
		pkg := p.packages[folder]
		if len(pkg.kept()) == 0 && folder != "" {
			continue
		}
		model.Files[pkg.fileName()], err = p.print(pkg, probes.counts)
		if err != nil {
			return nil, err
		}
	}
	return model, nil
}

func functionKeys(declarations map[*declaration]bool) []string {
	var keys []string
	for d := range declarations {
		if d.key != "" {
			keys = append(keys, d.key)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}
