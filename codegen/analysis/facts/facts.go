// Package facts reads from Dafny's clauses what the search can use to draw valid inputs.
//
// Every fact follows from the clauses. What the package does not understand yields none.
package facts

import (
	"regexp"
	"slices"

	"xcheck/codegen/dafny/syntax"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/numeric"
)

// Of returns facts that d's requires clauses imply. The params are d's, after the receiver if it
// has one.
func Of(program *syntax.Program, d *syntax.Decl, params []manifest.Param, types value.Table) []manifest.Fact {
	var names []string
	if len(params) == len(d.Params)+1 && d.Parent.Kind != syntax.Module {
		names = append(names, "this")
	}
	for _, param := range d.Params {
		names = append(names, param.Name)
	}
	if len(names) != len(params) {
		return nil
	}
	s := scope{d, map[string]meaning{}}
	for i, name := range names {
		s.names[name] = meaningOf(place{root: i, typ: types[params[i].Type]})
	}
	return read(program, types, s, d.Requires())
}

// Bounds returns the inclusive constant bounds that the constraint of an integer subset type or
// newtype implies, or nil for a side that has none. The constraint may say more.
func Bounds(program *syntax.Program, d *syntax.Decl) (low, high *numeric.Int) {
	s := scope{d, map[string]meaning{d.Variable: atom(place{typ: integer})}}
	for _, fact := range read(program, nil, s, []syntax.Span{d.Constraint}) {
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
		tokens := d.Span.Tokens()
		for i := 1; i < len(tokens); i++ {
			switch token, before := tokens[i], tokens[i-1].Text; token.Kind {
			case syntax.String, syntax.Char:
				literals.Strings = append(literals.Strings, token.Unquote())
			case syntax.Number:
				if n, ok := number(token.Text).(linear); ok && before != "." {
					if literals.Ints = append(literals.Ints, n.constant); before == "-" {
						literals.Ints = append(literals.Ints, n.constant.Neg())
					}
				}
			}
		}
	}
	slices.SortFunc(literals.Ints, numeric.Int.Cmp)
	slices.Sort(literals.Strings)
	return manifest.Literals{Ints: slices.CompactFunc(literals.Ints, numeric.Int.Equal), Strings: slices.Compact(literals.Strings)}
}

// maxSteps bounds the work on one declaration, which helpers that call helpers can multiply.
const maxSteps = 50_000

type reader struct {
	program *syntax.Program
	types   value.Table
	wraps   bool // the program has bit vectors, whose arithmetic is not linear
	bodies  map[*syntax.Decl]*expr

	facts []manifest.Fact
	known []linear // at least 0 for every input

	steps       int
	variables   int
	active      []*syntax.Decl // the helpers being read
	probing     bool
	recurrences []recurrence
}

var bitVector = regexp.MustCompile(`\bbv\d+\b`)

func read(program *syntax.Program, types value.Table, s scope, clauses []syntax.Span) []manifest.Fact {
	if len(clauses) == 0 {
		return nil
	}
	r := &reader{program: program, types: types, wraps: bitVector.MatchString(program.Text), bodies: map[*syntax.Decl]*expr{}}
	all := node("true")
	for _, clause := range clauses {
		all = node("&&", all, parse(clause))
	}
	r.learn(all, s)
	r.assume(all, true, s, guard{})
	return r.facts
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

func (r *reader) body(d *syntax.Decl) *expr {
	if r.bodies[d] == nil {
		span := d.Body
		if d.IsFunction() {
			span = span.Inner()
		}
		r.bodies[d] = parse(span)
	}
	return r.bodies[d]
}
