// Package facts reads from Dafny's clauses what the search can use to draw valid inputs.
//
// Every fact follows from the clauses. What the package does not understand yields none.
//
// The reader goes down a clause with the truth value that each part must have (assume.go), and
// gathers on the way the conditions under which it must (guard.go). At a comparison it turns both
// sides into sums of places in the arguments (eval.go). The comparison becomes a fact if the
// conditions hold wherever those places have a value (state.go). It enters the bodies of helpers,
// and reads a recursive one by induction (induction.go).
package facts

import (
	"reflect"
	"regexp"
	"slices"

	"xcheck/codegen/dafny/syntax"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/numeric"
)

// Of returns facts that d's requires clauses imply. The params are d's, after the receiver if it
// has one. They may end before those that have defaults.
func Of(program *syntax.Program, d *syntax.Decl, params []manifest.Param, types value.Table) []manifest.Fact {
	var names []string
	for _, param := range d.Params {
		if !param.Ghost {
			names = append(names, param.Name)
		}
	}
	if d.Parent.Kind != syntax.Module && !d.Has("static") && d.Kind != syntax.Constructor {
		names = slices.Insert(names, 0, "this")
	}
	if len(names) < len(params) {
		return nil
	}
	s := scope{d, map[string]meaning{}}
	for i, name := range names[:len(params)] {
		s.names[name] = meaningOf(place{root: i, typ: types[params[i].Type]})
	}
	return append(rectangles(params, types), read(program, types, s, d.Requires())...)
}

// OfPredicate returns the facts that hold where a predicate does, which takes the params at some positions.
func OfPredicate(
	program *syntax.Program, d *syntax.Decl, positions []int, params []manifest.Param, types value.Table,
) []manifest.Fact {
	if d.Body == nil {
		return nil
	}
	s := scope{d, map[string]meaning{}}
	for i, at := range positions {
		s.names[d.Params[i].Name] = meaningOf(place{root: at, typ: types[params[at].Type]})
	}
	return read(program, types, s, []*syntax.Node{d.Body})
}

// rectangles says that the rows of each array2 have one length.
func rectangles(params []manifest.Param, types value.Table) (facts []manifest.Fact) {
	for i, param := range params {
		rowLength := func(move manifest.Move) manifest.Path {
			return manifest.Path{Param: i, Steps: []manifest.Step{{Move: move}, {Move: manifest.Length}}}
		}
		if types[param.Type].Collection == value.Array2 {
			facts = append(facts, manifest.Fact{Subject: rowLength(manifest.Each), Relation: manifest.Equal, Terms: []manifest.Path{rowLength(manifest.Item)}})
		}
	}
	return facts
}

// Bounds returns the inclusive constant bounds that the constraint of an integer subset type or
// newtype implies, or nil for a side that has none. The constraint may say more.
func Bounds(program *syntax.Program, d *syntax.Decl) (low, high *numeric.Int) {
	s := scope{d, map[string]meaning{d.Variable: atom(place{typ: integer})}}
	for _, fact := range read(program, nil, s, []*syntax.Node{d.Constraint}) {
		if fact.Relation != manifest.AtMost && (low == nil || low.Cmp(fact.Offset) < 0) {
			low = &fact.Offset
		}
		if fact.Relation != manifest.AtLeast && (high == nil || high.Cmp(fact.Offset) > 0) {
			high = &fact.Offset
		}
	}
	return low, high
}

// Literals returns the whole numbers, strings and characters in some declarations, sorted and each
// once. A number after a minus sign is given with both signs.
func Literals(decls []*syntax.Decl) manifest.Literals {
	var literals manifest.Literals
	for _, d := range decls {
		for n := range syntax.All(d.Nodes()...) {
			addLiteral(&literals, n)
		}
	}
	slices.SortFunc(literals.Ints, numeric.Int.Cmp)
	slices.Sort(literals.Strings)
	return manifest.Literals{Ints: slices.CompactFunc(literals.Ints, numeric.Int.Equal), Strings: slices.Compact(literals.Strings)}
}

func addLiteral(literals *manifest.Literals, n *syntax.Node) {
	subtracts := n.Is(syntax.Unary, "-") || n.Is(syntax.Binary, "-")
	if subtracts {
		n = n.Args[len(n.Args)-1]
	}
	if n.Form != syntax.Literal {
		return
	}
	whole, isWhole := number(n.Text).(sum)
	switch token := n.Token(); {
	case token.Kind == syntax.String || token.Kind == syntax.Char:
		literals.Strings = append(literals.Strings, token.Unquote())
	case isWhole && subtracts:
		literals.Ints = append(literals.Ints, whole.Constant.Neg())
	case isWhole:
		literals.Ints = append(literals.Ints, whole.Constant)
	}
}

// maxSteps bounds the work on one declaration, which helpers that call helpers can multiply.
const maxSteps = 50_000

type reader struct {
	program *syntax.Program
	types   value.Table
	wraps   bool // the program has bit vectors, whose arithmetic is not linear

	found []finding
	known []sum // at least 0 for every input
	// rowLimits are the upper bounds on lengths that quantified clauses give.
	rowLimits []finding
	// inequalities are like known, but come from helpers too, and only after the guards are judged.
	inequalities []sum

	steps       int
	variables   int
	active      []*syntax.Decl // the helpers being read
	listing     bool           // whether only recursive calls are wanted, and no facts
	recurrences []recurrence
}

var bitVector = regexp.MustCompile(`\bbv\d+\b`)

func read(program *syntax.Program, types value.Table, s scope, clauses []*syntax.Node) []manifest.Fact {
	if len(clauses) == 0 {
		return nil
	}
	r := &reader{program: program, types: types, wraps: bitVector.MatchString(program.Text)}
	all := connected("&&", clauses)
	r.learn(all, s)
	r.assume(all, true, s, guard{})
	r.propagate()
	var facts []manifest.Fact
	for _, f := range r.found {
		if !slices.ContainsFunc(facts, func(known manifest.Fact) bool { return reflect.DeepEqual(known, f.Fact) }) {
			facts = append(facts, f.Fact)
		}
	}
	return facts
}

func (r *reader) spend() bool {
	r.steps++
	return r.steps <= maxSteps
}

// fresh returns the identity of a new bound variable. Later ones are lower.
func (r *reader) fresh() int {
	r.variables--
	return r.variables
}

func (r *reader) within(d *syntax.Decl) (leave func()) {
	r.active = append(r.active, d)
	return func() { r.active = r.active[:len(r.active)-1] }
}
