package facts

import (
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"xcheck/codegen/analysis/linear"
	"xcheck/codegen/dafny/syntax"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/numeric"
)

// meaning is what an expression stands for: nil when that is unknown, a sum for a number, a
// place for any other value, or one of the types below.
type meaning any

// suffix is a sequence without its first elements.
type suffix struct {
	of   place
	from sum
}

// joined is a concatenation of sequences. That of none is the empty sequence.
type joined []place

// scope gives names their meaning.
type scope struct {
	decl  *syntax.Decl
	names map[string]meaning
}

func (s scope) with(name string, m meaning) scope {
	s.names = maps.Clone(s.names)
	s.names[name] = m
	return s
}

func meaningOf(p place) meaning {
	if p.typ.Kind == value.Int || p.typ.Kind == value.Real {
		return atom(p)
	}
	return p
}

// placeOf undoes meaningOf.
func placeOf(m meaning) (place, bool) {
	number, ok := m.(sum)
	if ok && len(number.Terms) == 1 && number.Constant.IsZero() {
		t := number.Sorted()[0]
		return t.Unknown, t.Factor.Equal(one)
	}
	p, ok := m.(place)
	return p, ok
}

func (r *reader) eval(e *syntax.Node, s scope, g guard) meaning {
	if !r.spend() {
		return nil
	}
	arg := func(i int) meaning { return r.eval(e.Args[i], s, g) }
	switch {
	case e.Form == syntax.Group, e.Is(syntax.Slice, ".."):
		return arg(0)
	case e.Form == syntax.Prefixed:
		return r.eval(e.Body, s, g)
	case e.Is(syntax.Literal, `""`), e.Is(syntax.Display, "seq") && len(e.Args) == 0:
		return joined{}
	case e.Form == syntax.Literal:
		return number(e.Text)
	case e.Form == syntax.Name, e.Form == syntax.This, e.Form == syntax.Select:
		return r.named(e, s, g)
	case e.Form == syntax.Length:
		return length(arg(0))
	case e.Form == syntax.Index && len(e.Args) == 2:
		return r.element(arg(0), arg(1))
	case e.Form == syntax.Index && len(e.Args) == 3:
		return r.element(r.element(arg(0), arg(1)), arg(2))
	case e.Is(syntax.Slice, "low.."):
		rest, isSeq := asSuffix(arg(0))
		from, isNumber := arg(1).(sum)
		if isSeq && isNumber {
			return suffix{rest.of, rest.from.Plus(from)}
		}
	case e.Is(syntax.Conversion, "as"):
		return converted(arg(0), e.Types[0].Name)
	case e.Is(syntax.Unary, "-") && !r.wraps:
		return arithmetic("-", sum{}, arg(0))
	case e.Is(syntax.Binary, "+", "-", "*", "/", "%") && !r.wraps:
		return arithmetic(e.Text, arg(0), arg(1))
	case e.Form == syntax.Call:
		inner, ok := r.enter(e, s, g)
		if ok && !slices.Contains(r.active, inner.decl) {
			return r.evalBody(inner, g)
		}
	}
	return nil
}

func converted(m meaning, to string) meaning {
	n, isNumber := m.(sum)
	if !isNumber || to != "real" && (n.Real || to != "int" && to != "nat") {
		return nil
	}
	n.Real = to == "real"
	return n
}

func (r *reader) evalBody(s scope, g guard) meaning {
	defer r.within(s.decl)()
	return r.eval(s.decl.Body, s, g)
}

// number reads a literal. Only a whole real has a meaning, since a fact's offset is an integer.
func number(text string) meaning {
	digits, fraction, isReal := strings.Cut(strings.ReplaceAll(text, "_", ""), ".")
	base := 10
	if hex, ok := strings.CutPrefix(digits, "0x"); ok {
		digits, base = hex, 16
	}
	if len(digits) > linear.MaxBits/4 || strings.Trim(fraction, "0") != "" {
		return nil
	}
	n, ok := new(big.Int).SetString(digits, base)
	if !ok {
		return nil
	}
	return sum{Constant: numeric.IntOfBig(n), Real: isReal}
}

func arithmetic(op string, left, right meaning) meaning {
	a, isNumber := left.(sum)
	b, bothNumbers := right.(sum)
	if !isNumber || !bothNumbers {
		first, second := parts(left), parts(right)
		if op == "+" && first != nil && second != nil {
			return append(joined{}, slices.Concat(first, second)...)
		}
		return nil
	}
	whole := len(a.Terms)+len(b.Terms) == 0 && !a.Real && !b.Real && !b.Constant.IsZero()
	switch {
	case op == "+":
		return a.Plus(b)
	case op == "-":
		return a.Minus(b)
	case op == "*":
		product, isLinear := a.Times(b)
		if isLinear {
			return product
		}
	case op == "/" && whole:
		return sum{Constant: a.Constant.Div(b.Constant)}
	case op == "%" && whole:
		return sum{Constant: a.Constant.Mod(b.Constant)}
	}
	return nil
}

func parts(m meaning) joined {
	p, ok := m.(place)
	if ok && p.typ.Kind == value.Seq {
		return joined{p}
	}
	all, _ := m.(joined)
	return all
}

func asSuffix(m meaning) (suffix, bool) {
	if p, ok := m.(place); ok && p.typ.Kind == value.Seq {
		return suffix{of: p}, true
	}
	rest, ok := m.(suffix)
	return rest, ok
}

func length(m meaning) meaning {
	switch m := m.(type) {
	case place:
		// The size of a multiset, and the length of a string in code units, are not what a Length counts.
		countsOtherwise := m.typ.Collection == value.Multiset || m.typ.UTF16
		if slices.Contains([]value.Kind{value.Seq, value.Set, value.Map, value.String}, m.typ.Kind) && !countsOtherwise {
			return atom(m.length())
		}
	case suffix:
		return atom(m.of.length()).Minus(m.from)
	case joined:
		var total sum
		for _, part := range m {
			total = total.Plus(atom(part.length()))
		}
		return total
	}
	return nil
}

func (r *reader) element(collection, index meaning) meaning {
	if m, ok := collection.(place); ok && m.typ.Kind == value.Map {
		key, ok := placeOf(index)
		if !ok || len(key.steps) == 0 {
			return nil
		}
		last := key.steps[len(key.steps)-1]
		if last.Move != manifest.EachKey || m.then(last, key.typ).key() != key.key() {
			return nil
		}
		last.Move = manifest.Each
		return meaningOf(m.then(last, r.types[m.typ.Elem]))
	}
	rest, isSeq := asSuffix(collection)
	at, isNumber := index.(sum)
	variable, shift, ok := asPosition(rest.from.Plus(at))
	switch {
	case !isSeq || !isNumber || !ok:
		return nil
	case variable < 0 && !slices.Contains(rest.of.variables(), variable):
		each := step{Step: manifest.Step{Move: manifest.Each}, variable: variable, shift: shift, byPosition: true, partial: true}
		return meaningOf(rest.of.then(each, r.types[rest.of.typ.Elem]))
	case variable == 0 && shift >= 0:
		item := step{Step: manifest.Step{Move: manifest.Item, Index: shift}, partial: true}
		return meaningOf(rest.of.then(item, r.types[rest.of.typ.Elem]))
	}
	return nil
}

func (r *reader) named(e *syntax.Node, s scope, g guard) meaning {
	d := r.program.Lookup(s.decl, e.Path())
	switch {
	case d != nil && d.Kind == syntax.Const && d.Parent.Kind == syntax.Module && d.Body != nil && !slices.Contains(r.active, d):
		return r.evalBody(scope{d, map[string]meaning{}}, g)
	case d != nil && d.Kind == syntax.Field && e.Form == syntax.Name:
		return r.field(s.names["this"], e.Text, g)
	case e.Form == syntax.Select:
		return r.field(r.eval(e.Args[0], s, g), e.Text, g)
	}
	m := s.names[e.Text]
	p, isPlace := placeOf(m)
	member, ranges := g.members[p.root]
	if isPlace && ranges {
		return meaningOf(member)
	}
	return m
}

func (r *reader) field(owner meaning, name string, g guard) meaning {
	p, ok := owner.(place)
	if !ok {
		return nil
	}
	switch {
	case p.typ.IsArray() && (name == "Length" || name == "Length0"):
		return length(p)
	case p.typ.IsArray() && name == "Length1":
		return length(r.element(p, sum{}))
	}
	index, err := strconv.Atoi(name)
	if err == nil && p.typ.Kind == value.Tuple && index < len(p.typ.Items) {
		return meaningOf(p.then(step{Step: manifest.Step{Move: manifest.Item, Index: index}}, r.types[p.typ.Items[index]]))
	}
	if p.typ.Kind == value.Optional && name == "value" {
		return meaningOf(r.inside(p, 0, 0))
	}
	var found []place
	for variant := range p.typ.Variants {
		index := r.fieldIndex(p.typ, variant, name)
		if index >= 0 {
			found = append(found, r.inside(p, variant, index))
		}
	}
	if len(found) > 1 { // variants share the field, and only a guard can choose
		found = slices.DeleteFunc(found, func(f place) bool { return !slices.ContainsFunc(g.variants, f.isOf) })
	}
	if len(found) != 1 {
		return nil
	}
	return meaningOf(found[0])
}

// enter returns the scope of the body of a called function.
func (r *reader) enter(call *syntax.Node, s scope, g guard) (scope, bool) {
	callee, arguments := call.Args[0], call.Args[1:]
	if callee.Form == syntax.Select && callee.Args[0].Form == syntax.This {
		callee = &syntax.Node{Form: syntax.Name, Text: callee.Text}
	}
	d := r.program.Lookup(s.decl, callee.Path())
	if d == nil || !d.IsFunction() || d.Body == nil || d.IsExtreme() || len(d.Params) != len(arguments) {
		return scope{}, false
	}
	inner := scope{d, map[string]meaning{}}
	if d.Parent == s.decl.Parent && callee.Form == syntax.Name {
		inner.names["this"] = s.names["this"]
	}
	for i, param := range d.Params {
		inner.names[param.Name] = r.eval(arguments[i], s, g) // unknown for one that is passed by name
	}
	return inner, true
}
