// Package obligations proves with Dafny that the integer arithmetic of a model stays within
// JavaScript's safe integers.
//
// Each function that lsc generated gets a twin: a copy that asserts the result of every integer
// + - * to be safe, and assumes that of its operands. Twins call the originals. If some run computed
// an unsafe integer, the first one would come from safe operands, and a twin would fail there. So
// a function is proved when its twin and those of all that it can call verify.
package obligations

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/source/lsc"
	"xcheck/codegen/source/typescript"
)

// Input is one source and its model.
type Input struct {
	Model    *syntax.Program // the .dfy
	Metadata *lsc.Metadata
	Source   *typescript.File
	// Verified reports whether Dafny has proved a function's own contract, by its source name.
	// Only then may other proofs use that contract.
	Verified func(name string) bool

	TimeLimit time.Duration // for one proof
	Timeout   time.Duration // for one start of Dafny
	Fresh     bool          // do not answer from the cache
}

// Analysis holds the units of one source.
type Analysis struct {
	Input
	generated *syntax.Program
	units     []*Unit
	byDecl    map[*syntax.Decl]*Unit // by the generated declaration
	sites     []*site
	narrowed  bool   // see usesOnly
	prefix    string // of every name that is added; no name of the model contains it
}

// Unit is a function, method or constant of the generated model.
type Unit struct {
	Name string // as the source spells it
	// Unsupported names what puts the unit's own code outside the fragment.
	Unsupported string

	generated, model *syntax.Decl
	helper           bool // one of lsc's own, whose results are never larger than its inputs
	id               int
	addedRequires    []string // that the .dfy has and the source does not
	callees          []*Unit
	annotations      map[*syntax.Node]bool         // the generated statements that are only proof
	counterparts     map[*syntax.Node]*syntax.Node // from the generated code to the model's copy of it
	sites            map[*syntax.Node]*site        // by the model's node
}

// helperName matches the functions of lsc's preamble that stand for JavaScript's built-ins.
var helperName = regexp.MustCompile(`^(JS|Seq|Set|String|Math|(Max|Min)OfSeq|(Nat|Int)ToString$|SafeSlice$|NormalizeSliceIndex$|IsJSWhitespace$|Perm$)`)

// Analyze finds the units and their arithmetic, without starting Dafny.
func Analyze(in Input) (*Analysis, error) {
	generated, err := syntax.Parse(in.Metadata.Generated)
	if err != nil {
		return nil, fmt.Errorf("reading what lsc generates: %w", err)
	}
	a := &Analysis{Input: in, generated: generated, byDecl: map[*syntax.Decl]*Unit{}, narrowed: usesOnly(in.Model), prefix: "xc_"}
	for strings.Contains(in.Model.Text, a.prefix) {
		a.prefix = "x" + a.prefix
	}
	sourceNames := a.sourceNames()
	for _, d := range generated.Decls {
		if d.Kind == syntax.Const || d.IsCallable() && !d.IsGhost() {
			name, written := sourceNames[d.FullName()]
			u := &Unit{Name: cmp.Or(name, d.FullName()), generated: d, helper: !written && helperName.MatchString(d.Name), id: len(a.units)}
			a.units, a.byDecl[d] = append(a.units, u), u
		}
	}
	for _, u := range a.units {
		u.Unsupported = a.read(u)
	}
	return a, nil
}

func (a *Analysis) sourceNames() map[string]string {
	info := &a.Metadata.Info
	names := map[string]string{}
	all := info.Names()
	for _, constant := range info.Constants {
		all = append(all, constant.Name)
	}
	for _, extern := range info.Externs {
		all = append(all, extern.Flat)
	}
	for _, name := range all {
		parts := strings.Split(name, ".")
		for i, part := range parts {
			parts[i] = syntax.SanitizeName(cmp.Or(info.Dafny.EmittedNames[part], part))
		}
		names[strings.Join(parts, ".")] = name
	}
	return names
}

// read fills in a unit, and returns why it is unsupported, if it is.
func (a *Analysis) read(u *Unit) string {
	u.annotations = generatedProofs(u.generated)
	a.findCalls(u)
	if u.helper {
		return a.align(u)
	}
	why := cmp.Or(a.outsideFragment(u), u.unsupportedValue(), a.droppedArithmetic(u))
	if why == "" {
		why = a.align(u)
	}
	if why == "" {
		a.addSites(u)
	}
	return why
}

// Unit finds a unit by its name in the source. It returns nil for none.
func (a *Analysis) Unit(name string) *Unit {
	i := slices.IndexFunc(a.units, func(u *Unit) bool { return u.Name == name && !u.helper })
	if i >= 0 {
		return a.units[i]
	}
	return nil
}

// Reach returns the unit and all that its code can call or read, nearest first.
func (u *Unit) Reach() []*Unit {
	reached := []*Unit{u}
	for i := 0; i < len(reached); i++ {
		for _, callee := range reached[i].callees {
			if !slices.Contains(reached, callee) {
				reached = append(reached, callee)
			}
		}
	}
	return reached
}

// Recursive reports whether the unit can call itself.
func (u *Unit) Recursive() bool {
	return slices.ContainsFunc(u.Reach(), func(other *Unit) bool { return slices.Contains(other.callees, u) })
}

// Obligations counts the unit's own integer operations. It needs Type.
func (u *Unit) Obligations() int {
	count := 0
	for _, s := range u.sites {
		if s.integer && s.arithmetic() {
			count++
		}
	}
	return count
}

// IsConstant reports whether the unit is a constant of the module.
func (u *Unit) IsConstant() bool { return u.generated.Kind == syntax.Const }
