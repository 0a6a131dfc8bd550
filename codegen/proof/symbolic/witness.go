package symbolic

import (
	"fmt"
	"maps"
	"slices"

	"xcheck/codegen/proof/smt"
	"xcheck/driver/data/value"
	"xcheck/driver/data/wtf8"
	"xcheck/numeric"
)

// sample is what a path remembers in order to turn a solution into an input.
type sample struct {
	described    map[Unknown]bool // those whose facts hold on the whole path
	touched      map[smt.Term]bool
	texts        map[smt.Term]use
	scalars      []Unknown
	applications []application
}

// application is one call of a function that is an input.
type application struct {
	function smt.Term
	args     []Unknown
	result   Unknown
}

func (s sample) clone() sample {
	return sample{
		maps.Clone(s.described), maps.Clone(s.touched), maps.Clone(s.texts), slices.Clip(s.scalars),
		slices.Clip(s.applications),
	}
}

func (p *Path) mark(u Unknown) {
	if p.described == nil {
		p.described, p.touched = map[Unknown]bool{}, map[smt.Term]bool{}
	}
	p.described[u] = p.Guard() == smt.True
}

func (p *Path) touch(u Unknown) {
	p.mark(u)
	if !p.touched[u.Term] && u.Type.IsPrimitive() {
		p.scalars = append(p.scalars, u)
	}
	p.touched[u.Term] = true
}

// plainness returns wishes for an input that is easy to read.
func (p *Path) plainness() []smt.Term {
	numbers, texts := smt.True, smt.True
	for _, u := range p.scalars {
		switch u.Type.Kind {
		case value.Int:
			numbers = numbers.And(u.Term.Between(smt.Int(-100), smt.Int(100)))
		case value.Char:
			texts = texts.And(u.Term.Between(smt.Int('a'), smt.Int('z')))
		case value.String:
			if u.Type.Members == nil {
				texts = texts.And(u.Term.Equals(smt.Zero).Or(smt.Int('a').Less(u.Term)))
			}
		}
	}
	return []smt.Term{numbers, texts}
}

// Witness returns values of some inputs that take this path, within its bounds. They meet as many
// of the wishes as they can.
func (p *Path) Witness(inputs []Unknown, wishes ...smt.Term) (values []value.Value, answer smt.Answer) {
	read := func() {
		r := reader{Path: p, invented: map[string]string{}}
		values = make([]value.Value, len(inputs))
		for i, input := range inputs {
			values[i] = r.read(input)
		}
	}
	condition := smt.True
	answer = p.Solver.Check(condition, read)
	if answer == smt.Impossible {
		return nil, answer
	}
	for _, wish := range slices.Concat(wishes, p.plainness()) {
		if wish != smt.True && p.Solver.Check(condition.And(wish), read) == smt.Possible {
			condition, answer = condition.And(wish), smt.Possible
		}
	}
	return values, answer
}

// reader reads a solution. Nothing constrains a part that the path never looked at, so it may have any value.
type reader struct {
	*Path
	invented map[string]string // strings for the IDs that spell none
}

func (r reader) small(t smt.Term) int {
	n, _ := r.Solver.Value(t).Int64()
	return int(n)
}

func (r reader) read(u Unknown) value.Value {
	t := u.Type
	if t.Unsupported != "" || !t.IsPrimitive() && t.Kind != value.Function && !r.touched[u.Term] {
		v, _ := simplest(t, nil)
		return v
	}
	switch t.Kind {
	case value.Bool:
		return value.OfBool(r.small(u.Term) == 1)
	case value.Int:
		return value.OfInt(t.Held.nearest(r.Solver.Value(u.Term)))
	case value.Char:
		return value.Value{Text: r.text(u.Term.Add(smt.One), t)}
	case value.String:
		return value.Value{Text: r.text(r.idOf(u), t)}
	case value.Seq, value.Set, value.Map:
		return r.collection(u)
	case value.Function:
		return r.function(u)
	}
	tag := smt.Big(r.Solver.Value(u.Tag()))
	variant := max(slices.IndexFunc(t.Variants, func(v Variant) bool { return v.Code == tag }), 0)
	v := value.Value{Tag: variant}
	if t.Kind == value.Optional {
		spelling, _ := tag.Small()
		if tag != present {
			return value.Value{Tag: int(t.Absent[max(slices.Index(t.Absent, value.Spelling(spelling)), 0)])}
		}
		v.Tag = 0
	}
	for i := range t.Variants[variant].Fields {
		v.Items = append(v.Items, r.read(u.Field(variant, i)))
	}
	return v
}

func (r reader) collection(u Unknown) (v value.Value) {
	t := u.Type
	for i := range max(min(r.small(u.length()), r.mostItems(t)), t.Length) {
		if t.Kind == value.Seq {
			v.Items = append(v.Items, r.read(u.part(t.Elem, "item", smt.Int(i))))
			continue
		}
		key := u.keys().Base.part(t.Key, "item", smt.Int(i))
		v.Items = append(v.Items, r.read(key))
		if t.Kind == value.Map {
			id := key.Term
			if t.Key.Kind == value.Bool {
				id = smt.If(id.Equals(smt.One), smt.One, smt.Zero)
			}
			v.Items = append(v.Items, r.read(u.part(t.Elem, "value", id)))
		}
	}
	return v
}

func (r reader) function(u Unknown) value.Value {
	v, _ := simplest(u.Type, nil)
	for _, call := range r.applications {
		if call.function == u.Term {
			var args value.Value
			for _, arg := range call.args {
				args.Items = append(args.Items, r.read(arg))
			}
			v.Items = append(v.Items, args, r.read(call.result))
		}
	}
	return v
}

// idOf goes by the characters of a string that has been looked into.
func (r reader) idOf(u Unknown) smt.Term {
	if r.texts[u.Term]&lookedInto == 0 || r.texts[u.Term]&compared != 0 {
		return u.Term
	}
	return r.digitsOf(u)
}

func (r reader) text(id smt.Term, t *Type) string {
	number := r.Solver.Value(id)
	var runes []rune
	isValid := number.Sign() >= 0
	for rest := number; isValid && !rest.IsZero(); rest = rest.Div(radix) {
		digit, _ := rest.Mod(radix).Int64()
		runes, isValid = append(runes, rune(digit-1)), r.isCharacter(smt.Int(int(digit-1))) == smt.True
	}
	text := wtf8.FromRunes(runes)
	switch {
	case t.Members != nil && !slices.Contains(t.Members, text):
		return t.Members[0]
	case t.Kind == value.Char && (!isValid || len(runes) != 1):
		return "a"
	case !isValid && r.invented[number.String()] == "":
		r.invented[number.String()] = fmt.Sprint("s", len(r.invented))
	}
	if !isValid {
		return r.invented[number.String()]
	}
	return text
}

func (r Range) nearest(n numeric.Int) numeric.Int {
	if r.Min != nil && n.Less(*r.Min) {
		return *r.Min
	}
	if r.Max != nil && r.Max.Less(n) {
		return *r.Max
	}
	return n
}

// simplest returns a small value of a type that holds no value of the types around it.
func simplest(t *Type, around []*Type) (v value.Value, exists bool) {
	if t.behind != nil {
		t = t.behind
	}
	if slices.Contains(around, t) {
		return v, false
	}
	fill := func(types ...*Type) (items []value.Value, exist bool) {
		for _, part := range types {
			item, exists := simplest(part, append(slices.Clip(around), t))
			if items = append(items, item); !exists {
				return nil, false
			}
		}
		return items, true
	}
	exists = true
	switch t.Kind {
	case value.Int:
		v.Int = t.Held.nearest(v.Int)
	case value.Char:
		v.Text = "a"
	case value.String:
		if t.Members != nil {
			v.Text = t.Members[0]
		}
	case value.Seq:
		v.Items, exists = fill(slices.Repeat([]*Type{t.Elem}, t.Length)...)
	case value.Function:
		v.Items, exists = fill(t.Elem)
	case value.Optional:
		if t.Absent != nil {
			v.Tag = int(t.Absent[0])
		}
	case value.Tuple, value.Data:
		for tag, variant := range t.Variants {
			v.Tag = tag
			if v.Items, exists = fill((&Type{Variants: []Variant{variant}}).Parts()...); exists {
				break
			}
		}
	}
	return v, exists
}
