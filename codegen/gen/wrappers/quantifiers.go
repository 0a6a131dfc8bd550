package wrappers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
)

// Dafny compiles a forall only if it finds a range for each variable among the premises of the body.
// Specifications often state the range less directly, as in
//
//	forall id :: id in cards <==> OccursInLanes(lanes, id)
//
// Such a quantifier is restated as several, each of them one implication:
//
//  1. The body is split at `<==>` and `&&`, and a premise at `||`.
//  2. A premise that calls a predicate of the same module is replaced by that predicate's body.
//  3. The variables of an `exists` in a premise join those of the forall.

// maxExpansions bounds the predicates that are put in place for one quantifier.
const maxExpansions = 8

// premise is one way in which the left side of an implication can hold.
type premise struct {
	variables  []string
	conditions []string
}

// splitter restates one quantifier.
type splitter struct {
	expansions int
	variables  int // how many have been renamed
}

// boundedQuantifiers returns the edits that restate the quantifiers in a ghost function's body.
func (p *Program) boundedQuantifiers(d *syntax.Decl) (edits []syntax.Edit) {
	d.Body.Inspect(func(n *syntax.Node) bool {
		text := speller{Program: p, scope: d}.splitQuantifier(n)
		if text != "" {
			edits = append(edits, replace(n.Span, text))
		}
		return text == ""
	})
	return edits
}

// splitQuantifier returns a forall as several that Dafny can bound. It returns "" for any other node,
// and for a forall that already is one implication with plain premises.
func (in speller) splitQuantifier(n *syntax.Node) string {
	if !n.Is(syntax.Quantifier, "forall") || slices.ContainsFunc(n.Vars, func(v *syntax.Node) bool { return v.Clauses != nil }) {
		return ""
	}
	s := &splitter{}
	var own, parts []string
	for _, v := range n.Vars {
		own = append(own, in.declaration(v))
	}
	changed := false
	for _, implication := range implications(n.Body) {
		if implication[0] == nil {
			return ""
		}
		for _, way := range s.premises(implication[0], in) {
			changed = changed || way.variables != nil
			parts = append(parts, fmt.Sprintf("(forall %s :: %s ==> (%s))",
				list(slices.Concat(way.variables, own)), strings.Join(way.conditions, " && "), in.spell(implication[1])))
		}
	}
	if !changed && len(parts) == 1 && s.expansions == 0 {
		return ""
	}
	return "(" + strings.Join(parts, " && ") + ")"
}

// declaration writes a bound variable with its type, unless that is a type parameter.
func (in speller) declaration(variable *syntax.Node) string {
	name := cmp.Or(in.names[variable], variable.Text)
	if variable.Types == nil || in.scope.IsTypeParam(variable.Types[0].Name) {
		return name
	}
	return name + ": " + variable.Types[0].String()
}

// implications returns pairs of a premise, which is nil for none, and a conclusion. Together they
// say what e says.
func implications(e *syntax.Node) [][2]*syntax.Node {
	e = e.Ungrouped()
	switch {
	case e.Is(syntax.Binary, "==>"):
		return [][2]*syntax.Node{{e.Args[0], e.Args[1]}}
	case e.Is(syntax.Binary, "<=="):
		return [][2]*syntax.Node{{e.Args[1], e.Args[0]}}
	case e.Is(syntax.Binary, "<==>"), e.Is(syntax.Binary, "==") && slices.ContainsFunc(e.Args, isMembership):
		return [][2]*syntax.Node{{e.Args[0], e.Args[1]}, {e.Args[1], e.Args[0]}}
	case e.Is(syntax.Binary, "&&"):
		return append(implications(e.Args[0]), implications(e.Args[1])...)
	}
	return [][2]*syntax.Node{{nil, e}}
}

func isMembership(e *syntax.Node) bool { return e.Ungrouped().Is(syntax.Binary, "in") }

// premises returns the ways in which e can hold. Each keeps the order in which e is evaluated, since
// its later parts may be undefined unless the earlier ones hold.
func (s *splitter) premises(e *syntax.Node, in speller) []premise {
	e = e.Ungrouped()
	plain := []premise{{conditions: []string{"(" + in.spell(e) + ")"}}}
	switch {
	case e.Is(syntax.Binary, "||"):
		ways := s.premises(e.Args[0], in)
		for _, way := range s.premises(e.Args[1], in) {
			way.conditions = slices.Insert(way.conditions, 0, "!("+in.spell(e.Args[0])+")")
			ways = append(ways, way)
		}
		return ways
	case e.Is(syntax.Binary, "&&") && !statesRange(e):
		left, right := s.premises(e.Args[0], in), s.premises(e.Args[1], in)
		if len(left) == 1 && len(right) == 1 {
			return []premise{{append(left[0].variables, right[0].variables...), append(left[0].conditions, right[0].conditions...)}}
		}
	case e.Is(syntax.Quantifier, "exists"):
		return s.existential(e, in)
	case e.Form == syntax.Call:
		body, inCallee := s.expand(e, in)
		if body != nil {
			return s.premises(body, inCallee)
		}
	}
	return plain
}

// statesRange reports whether a conjunction has only parts that Dafny reads by itself.
func statesRange(e *syntax.Node) bool {
	return !slices.ContainsFunc(syntax.Conjuncts(e), func(part *syntax.Node) bool { return part.Form == syntax.Quantifier })
}

func (s *splitter) existential(e *syntax.Node, in speller) []premise {
	var own premise
	in = in.extended()
	for _, v := range e.Vars {
		s.variables++
		in.names[v] = fmt.Sprint(in.prefix, "Bound", e.At, "_", s.variables)
		own.variables = append(own.variables, in.declaration(v))
		for _, clause := range v.Clauses {
			condition := "(" + in.spell(clause.Exprs[0]) + ")"
			if clause.Keyword == "<-" {
				condition = in.names[v] + " in " + condition
			}
			own.conditions = append(own.conditions, condition)
		}
	}
	ways := s.premises(e.Body, in)
	for i, way := range ways {
		ways[i] = premise{slices.Concat(own.variables, way.variables), slices.Concat(own.conditions, way.conditions)}
	}
	return ways
}

// expand returns the body of a called predicate, and how to spell it with the arguments in place.
func (s *splitter) expand(call *syntax.Node, in speller) (*syntax.Node, speller) {
	callee, arguments := in.source.Lookup(in.scope, call.Args[0].Path()), call.Args[1:]
	module := in.scope
	for module.Kind != syntax.Module {
		module = module.Parent
	}
	if callee == nil || !callee.IsFunction() || callee.Body == nil || callee.Parent != module || callee.IsExtreme() ||
		len(arguments) != len(callee.Params) || s.expansions == maxExpansions {
		return nil, in
	}
	s.expansions++
	names := map[*syntax.Node]string{}
	for i, param := range callee.Params {
		names[param.Variable] = "(" + in.spell(arguments[i]) + ")"
	}
	// Its own variables get new names, so that none captures a name in an argument.
	for n := range syntax.All(callee.Body) {
		if n.Form == syntax.Variable && n.Text != "_" {
			names[n] = fmt.Sprint(in.prefix, "Local", n.At, "_", s.expansions)
		}
	}
	return callee.Body, speller{Program: in.Program, scope: callee, names: names}
}
