package facts

import (
	"maps"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"xcheck/codegen/dafny/syntax"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/numeric"
)

// meaning is what an expression stands for: nil when that is unknown, a linear for a number, a
// place for any other value, or one of the types below.
type meaning any

// suffix is a sequence without its first elements.
type suffix struct {
	of   place
	from linear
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
	if number, ok := m.(linear); ok && len(number.terms) == 1 && number.constant.IsZero() {
		t := number.sorted()[0]
		return t.place, t.factor.Equal(one)
	}
	p, ok := m.(place)
	return p, ok
}

func (r *reader) eval(e *expr, s scope, g guard) meaning {
	if !r.spend() {
		return nil
	}
	arg := func(i int) meaning { return r.eval(e.args[i], s, g) }
	switch e.op {
	case opNumber:
		return number(e.text)
	case opEmpty:
		return joined{}
	case opName, ".":
		return r.named(e, s, g)
	case opLength:
		return length(arg(0))
	case opIndex:
		return r.element(arg(0), arg(1))
	case opSuffix:
		rest, isSeq := asSuffix(arg(0))
		if from, ok := arg(1).(linear); ok && isSeq {
			return suffix{rest.of, rest.from.plus(from)}
		}
	case "as":
		if n, ok := arg(0).(linear); ok && (e.text == "real" || !n.real) {
			n.real = e.text == "real"
			return n
		}
	case "+", "-", "*", "/", "%":
		if !r.wraps {
			return arithmetic(e.op, arg(0), arg(1))
		}
	case opCall:
		if inner, ok := r.enter(e, s, g); ok && !slices.Contains(r.active, inner.decl) {
			return r.evalBody(inner, g)
		}
	}
	return nil
}

func (r *reader) evalBody(s scope, g guard) meaning {
	defer r.within(s.decl)()
	return r.eval(r.body(s.decl), s, g)
}

// number reads a literal. Only a whole real has a meaning, since a fact's offset is an integer.
func number(text string) meaning {
	digits, fraction, isReal := strings.Cut(strings.ReplaceAll(text, "_", ""), ".")
	base := 10
	if hex, ok := strings.CutPrefix(digits, "0x"); ok {
		digits, base = hex, 16
	}
	if len(digits) > maxBits/4 || strings.Trim(fraction, "0") != "" {
		return nil
	}
	n, ok := new(big.Int).SetString(digits, base)
	if !ok {
		return nil
	}
	return linear{constant: numeric.IntOfBig(n), real: isReal}
}

// maxBits is the size of the largest constant that is folded.
const maxBits = 4096

func arithmetic(op string, left, right meaning) meaning {
	a, isNumber := left.(linear)
	b, bothNumbers := right.(linear)
	if !isNumber || !bothNumbers {
		if first, second := parts(left), parts(right); op == "+" && first != nil && second != nil {
			return append(joined{}, slices.Concat(first, second)...)
		}
		return nil
	}
	if op == "*" && len(a.terms) == 0 {
		a, b = b, a
	}
	whole := len(a.terms)+len(b.terms) == 0 && !a.real && !b.real && !b.constant.IsZero()
	switch {
	case op == "+":
		return a.plus(b)
	case op == "-":
		return a.minus(b)
	case op == "*" && len(b.terms) == 0 && a.bits()+b.bits() <= maxBits:
		return a.times(b.constant).plus(linear{real: b.real})
	case op == "/" && whole:
		return linear{constant: a.constant.Div(b.constant)}
	case op == "%" && whole:
		return linear{constant: a.constant.Mod(b.constant)}
	}
	return nil
}

func (a linear) bits() int {
	bits := a.constant.BitLen()
	for _, t := range a.terms {
		bits = max(bits, t.factor.BitLen())
	}
	return bits
}

func parts(m meaning) joined {
	if p, ok := m.(place); ok && p.typ.Kind == value.Seq {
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
		if slices.Contains([]value.Kind{value.Seq, value.Set, value.Map, value.String}, m.typ.Kind) {
			return atom(m.length())
		}
	case suffix:
		return atom(m.of.length()).minus(m.from)
	case joined:
		var sum linear
		for _, part := range m {
			sum = sum.plus(atom(part.length()))
		}
		return sum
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
	at, isNumber := index.(linear)
	variable, shift, ok := rest.from.plus(at).position()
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

// declaration returns what a dotted name declares, unless a variable hides it.
func (r *reader) declaration(e *expr, s scope) *syntax.Decl {
	name := e.dotted()
	root, _, _ := strings.Cut(name, ".")
	if _, hidden := s.names[root]; hidden || name == "" {
		return nil
	}
	return r.program.Lookup(s.decl, name)
}

func (r *reader) named(e *expr, s scope, g guard) meaning {
	switch d := r.declaration(e, s); {
	case d != nil && d.Kind == syntax.Const && d.Parent.Kind == syntax.Module && !slices.Contains(r.active, d):
		return r.evalBody(scope{d, map[string]meaning{}}, g)
	case d != nil && d.Kind == syntax.Field && e.op == opName:
		return r.field(s.names["this"], e.text, g)
	case e.op == ".":
		return r.field(r.eval(e.args[0], s, g), e.text, g)
	}
	m := s.names[e.text]
	if p, ok := placeOf(m); ok && p.root < 0 {
		if member, ok := g.members[p.root]; ok {
			return meaningOf(member)
		}
	}
	return m
}

func (r *reader) field(owner meaning, name string, g guard) meaning {
	p, ok := owner.(place)
	if !ok {
		return nil
	}
	if index, err := strconv.Atoi(name); err == nil && p.typ.Kind == value.Tuple && index < len(p.typ.Items) {
		return meaningOf(p.then(step{Step: manifest.Step{Move: manifest.Item, Index: index}}, r.types[p.typ.Items[index]]))
	}
	if p.typ.Kind == value.Optional && name == "value" {
		return meaningOf(r.inside(p, 0, 0))
	}
	var found []place
	for variant := range p.typ.Variants {
		if index := r.fieldIndex(p.typ, variant, name); index >= 0 {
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
func (r *reader) enter(call *expr, s scope, g guard) (scope, bool) {
	callee := call.args[0]
	if callee.op == "." && callee.args[0].dotted() == "this" {
		callee = &expr{op: opName, text: callee.text}
	}
	d := r.declaration(callee, s)
	if d == nil || !d.IsFunction() || d.Has("least") || d.Has("greatest") || len(d.Params) != len(call.args)-1 {
		return scope{}, false
	}
	inner := scope{d, map[string]meaning{}}
	if d.Parent == s.decl.Parent && callee.op == opName {
		inner.names["this"] = s.names["this"]
	}
	for i, param := range d.Params {
		inner.names[param.Name] = r.eval(call.args[i+1], s, g)
	}
	return inner, true
}
