package model

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"xcheck/driver/data/value"
	"xcheck/driver/data/wtf8"
	"xcheck/driver/rt"
	"xcheck/numeric"
)

// converter moves values between the driver's form and the model's.
type converter struct {
	types    value.Table
	bindings []Binding // by value.ID
	fields   []any     // a stack, so that nested datatypes need no allocation
	// isPlainInt marks the integer types that need no binding. Most values have one, so they get a short path.
	isPlainInt []bool
	// parts counts those that have been converted, either way, in this run.
	parts int
}

// outsideType is the panic of a value that breaks the constraint of its subset type or newtype.
type outsideType struct{}

func newConverter(types value.Table, bindings map[int]Binding) converter {
	c := converter{types: types, bindings: make([]Binding, len(types)), isPlainInt: make([]bool, len(types))}
	for id := range c.bindings {
		binding := bindings[id]
		c.bindings[id] = binding
		c.isPlainInt[id] = types[id].Kind == value.Int && binding.Holds == nil && binding.Narrow == nil && binding.Widen == nil
	}
	return c
}

func (c *converter) toModel(id value.ID, v *value.Value) any {
	if c.isPlainInt[id] {
		return rt.BoxInt(v.Int)
	}
	binding := &c.bindings[id]
	base := c.baseToModel(&c.types[id], binding, v)
	if binding.Holds != nil && !binding.Holds(base) {
		panic(outsideType{})
	}
	if binding.Narrow != nil {
		return binding.Narrow(base)
	}
	return base
}

func (c *converter) baseToModel(t *value.Type, binding *Binding, v *value.Value) any {
	c.parts += len(v.Items) + len(v.Text)
	//exhaustive:enforce
	switch t.Kind {
	case value.Bool:
		return v.Tag == 1
	case value.Int:
		return rt.BoxInt(v.Int)
	case value.Real:
		return rt.BoxReal(v.AsReal())
	case value.Char:
		if t.UTF16 {
			return codeUnit(v.Text)
		}
		r, _ := utf8.DecodeRuneInString(v.Text)
		return rt.CodePoint(r)
	case value.String:
		if t.UTF16 {
			return rt.BoxSequence(rt.SeqOfUTF16(v.Text))
		}
		return rt.BoxSequence(rt.SeqOfText(v.Text))
	case value.Seq:
		if t.IsArray() {
			return c.arrayToModel(t, v.Items)
		}
		return rt.BoxSequence(rt.SeqOwning(c.elements(t.Elem, v.Items)))
	case value.Set:
		return rt.Box(rt.SetOwning(c.elements(t.Elem, v.Items)))
	case value.Map:
		if t.Collection == value.Multiset {
			return rt.MultiSetOwning(c.mapToModel(t, v.Items))
		}
		return rt.Box(c.mapToModel(t, v.Items))
	case value.Tuple:
		return rt.TupleOf(c.tuple(t.Items, v.Items)...)
	case value.Token:
		return binding.Make(0, []any{rt.BoxInt(v.Int)})
	case value.Function:
		return binding.Wrap(c.table(t, v.Items))
	case value.Optional, value.Data:
		mark, variant := len(c.fields), v.Tag
		if t.Kind == value.Optional {
			variant = t.OptionalVariant(v)
		}
		for i := range v.Items {
			field := c.toModel(fieldType(t, variant, i), &v.Items[i])
			c.fields = append(c.fields, field)
		}
		made := binding.Make(variant, c.fields[mark:])
		c.fields = c.fields[:mark]
		return made
	case value.Void:
	}
	return rt.TupleOf()
}

func codeUnit(text string) any {
	units := rt.SeqOfUTF16(text).Items()
	if len(units) != 1 {
		panic(outsideType{})
	}
	return units[0]
}

func fieldType(t *value.Type, variant, index int) value.ID {
	if t.Kind == value.Optional {
		return t.Elem
	}
	return t.Variants[variant].Fields[index].Type
}

func (c *converter) elements(id value.ID, items []value.Value) []any {
	elements := rt.NewItems(len(items))
	if c.isPlainInt[id] {
		for i := range items {
			elements[i] = rt.BoxInt(items[i].Int)
		}
		return elements
	}
	for i := range items {
		elements[i] = c.toModel(id, &items[i])
	}
	return elements
}

func (c *converter) tuple(ids []value.ID, items []value.Value) []any {
	elements := rt.NewItems(len(items))
	for i := range items {
		elements[i] = c.toModel(ids[i], &items[i])
	}
	return elements
}

// mapToModel keeps JavaScript's order, in which a plain object lists its index keys first.
func (c *converter) mapToModel(t *value.Type, items []value.Value) rt.Map {
	var few [16]int
	order := few[:0]
	for i := 0; i < len(items); i += 2 {
		order = append(order, i)
	}
	if t.Container != value.MapContainer {
		key := &c.types[t.Key]
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(arrayIndex(key, &items[a]), arrayIndex(key, &items[b])) })
	}
	pairs := rt.NewItems(len(items))[:0]
	for _, i := range order {
		pairs = append(pairs, c.toModel(t.Key, &items[i]), c.toModel(t.Elem, &items[i+1]))
	}
	return rt.MapOwning(pairs)
}

// arrayIndex returns the index that a property key spells, or a number above every index.
func arrayIndex(t *value.Type, key *value.Value) uint64 {
	text := key.Text
	if t.Kind == value.Int {
		text = key.Int.String()
	}
	if text != "" && text[0] >= '0' && text[0] <= '9' && (text[0] != '0' || text == "0") {
		index, err := strconv.ParseUint(text, 10, 32)
		if err == nil {
			return index
		}
	}
	return math.MaxUint32
}

func (c *converter) table(t *value.Type, items []value.Value) func(args ...any) any {
	fallback := c.toModel(t.Elem, &items[0])
	var keys, results []any
	for i := 1; i < len(items); i += 2 {
		keys = append(keys, rt.TupleOf(c.tuple(t.Items, items[i].Items)...))
		results = append(results, c.toModel(t.Elem, &items[i+1]))
	}
	return func(args ...any) any {
		rt.Step()
		given := rt.TupleOf(args...)
		for i, key := range keys {
			if rt.AreEqual(key, given) {
				return results[i]
			}
		}
		return fallback
	}
}

// fromModel charges fuel, because a small run can build a vast value out of shared parts.
func (c *converter) fromModel(id value.ID, from any, into *value.Value, arena *value.Arena, depth int) {
	rt.Step()
	if depth > maxResultDepth {
		panic(rt.OutOfFuel{})
	}
	if c.isPlainInt[id] {
		into.Int = from.(rt.Int).Exact()
		return
	}
	c.parts++
	t, binding := &c.types[id], &c.bindings[id]
	if binding.Widen != nil {
		from = binding.Widen(from)
	}
	var parts []any
	mark := len(c.fields)
	//exhaustive:enforce
	switch t.Kind {
	case value.Bool:
		into.Tag = value.OfBool(from.(bool)).Tag
	case value.Int:
		into.Int = from.(rt.Int).Exact()
	case value.Real:
		into.Items = arena.RealItems(from.(rt.Real).Exact())
	case value.Char:
		into.Text = wtf8.FromRunes([]rune{rune(from.(rt.CodePoint))})
	case value.String:
		into.Text, _ = textIn(arena, from)
		rt.Charge(len(into.Text) / 4)
	case value.Seq:
		if t.IsArray() {
			parts = arrayItems(t, from.(rt.Array))
		} else {
			parts = from.(rt.Sequence).Items()
		}
	case value.Set:
		parts = from.(rt.Set).Items()
	case value.Map:
		if t.Collection == value.Multiset {
			from = from.(rt.MultiSet).Counts()
		}
		parts = from.(rt.Map).Pairs()
	case value.Tuple:
		parts = from.(rt.Tuple).Items()
	case value.Token:
		_, identity := binding.Split(from, nil)
		into.Int = identity[0].(rt.Int).Exact()
	case value.Data:
		into.Tag, c.fields = binding.Split(from, c.fields)
		parts = c.fields[mark:]
	case value.Optional:
		var variant int
		variant, c.fields = binding.Split(from, c.fields)
		parts = c.fields[mark:]
		if len(parts) == 0 {
			into.Tag = int(absentSpelling(t, variant))
		}
	case value.Void, value.Function:
	}
	if len(parts) > 0 {
		into.Items = arena.Take(len(parts))
		for i, part := range parts {
			child := t.Part(into.Tag, i)
			if c.isPlainInt[child] { // which spares most parts a call
				rt.Step()
				into.Items[i].Int = part.(rt.Int).Exact()
			} else {
				c.fromModel(child, part, &into.Items[i], arena, depth+1)
			}
		}
	}
	c.fields = c.fields[:mark]
}

func absentSpelling(t *value.Type, variant int) value.Spelling {
	switch {
	case variant == 2:
		return value.Null
	case len(t.Absent) == 0 || t.TellsNull() && t.Absent[0] == value.Null:
		return value.Undefined
	}
	return t.Absent[0]
}

// TextOf returns a model value as text, if it is a string or an empty sequence.
func TextOf(operand any) (string, bool) { return textIn(nil, operand) }

func textIn(arena *value.Arena, operand any) (string, bool) {
	sequence, ok := operand.(rt.Sequence)
	if !ok {
		return "", false
	}
	var short [64]byte
	text := short[:0]
	for _, item := range sequence.Items() {
		char, ok := item.(rt.CodePoint)
		if !ok {
			return "", false
		}
		if char < utf8.RuneSelf {
			text = append(text, byte(char))
		} else {
			text = wtf8.AppendRune(text, rune(char))
		}
	}
	return arena.Text(text), true
}

// NumberOf returns a model value as a rational, if it is a number.
func NumberOf(operand any) (numeric.Real, bool) {
	switch number := operand.(type) {
	case rt.Int:
		return numeric.RealOfInt(number.Exact()), true
	case rt.Real:
		return number.Exact(), true
	}
	return numeric.Real{}, false
}

// MembersOf returns what a membership test looks through: elements, or a map's keys.
func MembersOf(collection any) []any {
	switch collection := collection.(type) {
	case rt.Sequence:
		return collection.Items()
	case rt.Set:
		return collection.Items()
	case rt.Map:
		var keys []any
		for pair := range slices.Chunk(collection.Pairs(), 2) {
			keys = append(keys, pair[0])
		}
		return keys
	}
	return nil
}
