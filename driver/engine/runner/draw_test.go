package runner

import (
	"fmt"
	"slices"

	"xcheck/driver/data/value"
	"xcheck/numeric"
)

// The types that every table starts with.
const (
	void value.ID = iota
	integer
	text
	boolean
	bigint
	fraction
	char
	colour
	token
	firstComposite
)

// drawer makes random types, and values of them that JavaScript can hold.
type drawer struct {
	*numeric.Random
	types value.Table
}

var names = []string{"a", "b", "0", "length", "toString", "__proto__", "constructor", "then", `"\`, "😀", ""}

// newDrawer makes a table whose last type is a union of all the others, so that one worker serves them all.
func newDrawer(seed uint64, composites int) *drawer {
	d := &drawer{Random: numeric.NewRandom(seed, 0), types: value.Table{
		void: {Kind: value.Void}, integer: {Kind: value.Int}, text: {Kind: value.String}, boolean: {Kind: value.Bool},
		bigint: {Kind: value.Int, BigInt: true}, fraction: {Kind: value.Real}, char: {Kind: value.Char}, token: {Kind: value.Token},
		colour: {Kind: value.Data, Form: value.Enum, Variants: []value.Variant{{Name: "red"}, {Name: "zero", Tag: 0.0}, {Name: "no", Tag: false}}},
	}}
	union := value.Type{Kind: value.Data, Form: value.Tagged, TagField: "which"}
	for range composites {
		id := d.add(d.composite())
		union.Variants = append(union.Variants, value.Variant{Name: fmt.Sprint(id), Fields: []value.Field{{Name: "it", Type: id}}})
	}
	d.add(union)
	return d
}

func (d *drawer) add(t value.Type) value.ID {
	d.types = append(d.types, t)
	return d.last()
}

func (d *drawer) last() value.ID { return value.ID(len(d.types) - 1) }

// pick returns a type so far that is none of the kinds.
func (d *drawer) pick(not ...value.Kind) value.ID {
	for {
		id := 1 + d.Below(int(firstComposite)-1)
		if d.OneIn(2) {
			id = 1 + d.Below(len(d.types)-1)
		}
		if t := d.types[id]; !slices.Contains(not, t.Kind) && !slices.Contains(t.Absent, value.Omitted) {
			return value.ID(id)
		}
	}
}

func (d *drawer) fields() (fields []value.Field) {
	first := d.Below(len(names))
	for i := range d.Below(4) {
		id := d.pick()
		if d.OneIn(3) {
			id = d.add(value.Type{Kind: value.Optional, Elem: d.pick(value.Optional), Absent: []value.Spelling{value.Omitted, value.Undefined}})
		}
		fields = append(fields, value.Field{Name: names[(first+i)%len(names)], Type: id})
	}
	return fields
}

func (d *drawer) composite() value.Type {
	switch d.Below(11) {
	case 0:
		return value.Type{Kind: value.Seq, Elem: d.pick()}
	case 1:
		return value.Type{Kind: value.Set, Elem: d.pick()}
	case 2:
		return value.Type{Kind: value.Tuple, Items: []value.ID{d.pick(), d.pick()}}
	case 3:
		return value.Type{Kind: value.Optional, Elem: d.pick(value.Optional), Absent: []value.Spelling{value.Undefined, value.Null}}
	case 4:
		return value.Type{Kind: value.Map, Key: d.pick(), Elem: d.pick(), Container: value.MapContainer}
	case 5:
		return value.Type{Kind: value.Map, Key: d.pick(), Elem: d.pick()}
	case 6:
		return value.Type{Kind: value.Map, Key: numeric.Pick(d.Random, []value.ID{integer, text, colour}), Elem: d.pick(), Container: value.ObjectContainer}
	case 7:
		return value.Type{Kind: value.Data, Form: value.Tagged, TagField: "kind", Variants: []value.Variant{{Tag: "", Fields: d.fields()}, {Tag: 1.0, Fields: d.fields()}}}
	case 8:
		many := d.add(value.Type{Kind: value.Seq, Elem: d.pick()})
		return value.Type{Kind: value.Data, Form: value.ArrayOrOther, Variants: []value.Variant{{Fields: []value.Field{{Type: many}}}, {Fields: []value.Field{{Type: text}}}}}
	}
	form := numeric.Pick(d.Random, []value.Form{value.Record, value.Record, value.Class})
	return value.Type{Kind: value.Data, Form: form, Variants: []value.Variant{{Fields: d.fields()}}}
}

var integers = []numeric.Int{{}, {}, numeric.IntOf(1), numeric.IntOf(-1), numeric.IntOf(1<<53 - 1), numeric.Pow2(60), numeric.Pow2(80).Neg()}

func (d *drawer) value(id value.ID) (v value.Value) {
	count := 0
	switch t := &d.types[id]; t.Kind {
	case value.Bool:
		return value.OfBool(d.OneIn(2))
	case value.Int:
		return value.OfInt(numeric.Pick(d.Random, integers))
	case value.Token:
		return value.OfInt(numeric.IntOf(int64(d.Below(3))))
	case value.Real:
		return value.OfReal(numeric.RealOf(numeric.Pick(d.Random, integers), numeric.Pow2(d.Below(70))))
	case value.Char:
		return value.Value{Text: numeric.Pick(d.Random, []string{"a", "0", "😀", "\x00"})}
	case value.String:
		return value.Value{Text: numeric.Pick(d.Random, names)}
	case value.Optional:
		if count = d.Below(2); count == 0 {
			v.Tag = int(numeric.Pick(d.Random, t.Absent))
		}
	case value.Data:
		v.Tag = d.Below(len(t.Variants))
		count = len(t.Variants[v.Tag].Fields)
	case value.Tuple:
		count = len(t.Items)
	case value.Seq, value.Set:
		count = d.Below(4)
	case value.Map:
		count = 2 * d.Below(4)
	}
	for i := range count {
		v.Items = append(v.Items, d.value(d.types.Child(id, v, i)))
	}
	d.types.Dedupe(id, &v)
	return v
}
