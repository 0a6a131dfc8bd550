package value

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/wtf8"
	"xcheck/numeric"
)

// FromRuntime reads what JavaScript holds. A part of the wrong shape becomes Foreign, as do an
// array with holes and a required field that is missing. A number outside its type becomes Double.
// Equal objects in a Set, or among the keys of a Map, stay repeated, since JavaScript counts each.
func (t Table) FromRuntime(id ID, js jsvalue.Value) Value {
	return reader{Table: t, notation: runtime}.read(id, js)
}

// FromDeclared is FromRuntime for a value whose type the source declares. A bigint for a number is
// then Foreign too, and so are the reverse and an array of another class.
func (t Table) FromDeclared(id ID, js jsvalue.Value) Value {
	return reader{Table: t, notation: runtime, declared: true}.read(id, js)
}

// FromClosed is FromRuntime for a result. An object with a property that its Closed type lacks is then
// Foreign too. It also returns the quoted name of the first such property, if there is one.
func (t Table) FromClosed(id ID, js jsvalue.Value) (v Value, extra string) {
	v = reader{Table: t, notation: runtime, extra: &extra}.read(id, js)
	return v, extra
}

// FromFormal reads an input that Formal wrote, and any other spelling of it. An undefined field
// is omitted where its type allows that. It fails unless the value Fits.
func (t Table) FromFormal(id ID, js jsvalue.Value) (Value, error) {
	v := reader{Table: t, notation: formal}.read(id, js)
	var err error
	t.Walk(id, &v, "", func(id ID, part *Value, path string) {
		typ := &t[id]
		if err == nil && !typ.admits(part) {
			if path != "" {
				path = " at " + jsvalue.Printable(path)
			}
			name := jsvalue.Printable(cmp.Or(typ.Name, typ.Kind.String()))
			err = fmt.Errorf("%s%s does not fit the type %s", t.Display(id, *part), path, name)
		}
	})
	if err != nil {
		return Value{}, err
	}
	t.Dedupe(id, &v)
	return v, nil
}

type reader struct {
	Table
	notation notation
	declared bool
	extra    *string // set by FromClosed
}

func foreign(js jsvalue.Value) Value { return Value{Tag: Foreign, Text: jsvalue.Display(js)} }

func (r reader) read(id ID, js jsvalue.Value) Value {
	liberal := r.notation == formal
	//exhaustive:enforce
	switch typ := &r.Table[id]; typ.Kind {
	case Void:
		return Value{}
	case Bool:
		if js.Kind == jsvalue.Bool {
			return OfBool(js.Bool)
		}
	case Int, Real:
		if typ.Date && !liberal {
			return r.date(js)
		}
		if !r.declared || typ.BigInt == (js.Kind == jsvalue.BigInt) {
			return ReadNumber(typ.Kind, js)
		}
	case Char, String:
		if js.Kind == jsvalue.String && (typ.Kind == String || len(wtf8.Runes(js.Text)) == 1) {
			return Value{Text: js.Text}
		}
	case Seq, Tuple:
		if typ.View && !liberal {
			return r.view(id, js)
		}
		hasClass := !r.declared || js.Text == typ.Array || js.Text == "Buffer" && typ.Array == "Uint8Array"
		if js.Kind == jsvalue.Array && hasClass && js.Text != "DataView" && (typ.Kind == Seq || len(js.Items) == len(typ.Items)) {
			return r.collection(id, js)
		}
	case Set:
		if js.Kind == jsvalue.Set || liberal && js.Kind == jsvalue.Array {
			return r.collection(id, js)
		}
	case Map:
		if js.Kind == jsvalue.Map && (liberal || typ.Container != ObjectContainer) ||
			js.Kind == jsvalue.Object && (liberal || typ.Container != MapContainer) {
			return r.collection(id, js)
		}
	case Optional:
		return r.optional(typ, js)
	case Data:
		return r.data(typ, js)
	case Token:
		if js.Kind == jsvalue.Token {
			return Value{Int: js.Int}
		}
	case Function:
		if js.Kind == jsvalue.Function {
			function := r.collection(id, js)
			if typ.Promises && function.Tag != Foreign {
				function.SetDelays(js.Text)
			}
			return function
		}
	}
	return foreign(js)
}

func (r reader) date(js jsvalue.Value) Value {
	milliseconds, isDate := js.Time()
	if milliseconds.Kind != jsvalue.Number || r.declared && !isDate {
		return foreign(js)
	}
	return ReadNumber(Int, milliseconds)
}

// ReadNumber is FromRuntime for a value of an Int or a Real.
func ReadNumber(kind Kind, js jsvalue.Value) Value {
	exact := js.Real
	switch js.Kind {
	case jsvalue.Number:
		var finite bool
		exact, finite = numeric.RealOfDouble(js.Number)
		if !finite || js.Number == 0 && math.Signbit(js.Number) || kind == Int && !exact.IsInt() {
			return OfDouble(js.Number)
		}
	case jsvalue.BigInt:
		exact = numeric.RealOfInt(js.Int)
	case jsvalue.Rational:
	default:
		return foreign(js)
	}
	switch {
	case kind == Real:
		return OfReal(exact)
	case exact.IsInt():
		return OfInt(exact.Num())
	}
	return foreign(js)
}

func (r reader) collection(id ID, js jsvalue.Value) Value {
	v := Value{Items: make([]Value, len(js.Items))}
	for i, item := range js.Items {
		switch child, params := r.Child(id, v, i), r.Table[id].Items; {
		case js.Kind == jsvalue.Object && i%2 == 0:
			// A property's name is a string whatever the key's type.
			v.Items[i] = reader{Table: r.Table, notation: r.notation}.read(child, r.Table[child].keyNamed(item.Text))
		case child != NoID:
			v.Items[i] = r.read(child, item)
		case len(item.Items) != len(params):
			return foreign(js)
		default:
			for j, param := range params {
				v.Items[i].Items = append(v.Items[i].Items, r.read(param, item.Items[j]))
			}
		}
	}
	return v
}

// keyNamed undoes propertyName. Any other spelling, such as "01", stays a string: it is another key.
func (typ *Type) keyNamed(name string) jsvalue.Value {
	var candidates []jsvalue.Value
	switch typ.Kind {
	case Bool:
		candidates = append(candidates, jsvalue.Value{Kind: jsvalue.Bool, Bool: name == "true"})
	case Int, Real:
		// A large number's name is padded with zeros, so its digits are not its value.
		f, err := strconv.ParseFloat(name, 64)
		if err == nil && !typ.BigInt {
			candidates = append(candidates, jsNumber(f))
		}
		n, ok := numeric.ParseInt(name)
		if ok {
			candidates = append(candidates, jsvalue.Value{Kind: jsvalue.BigInt, Int: n})
		}
	case Data:
		for _, variant := range typ.Variants {
			candidates = append(candidates, variant.jsTag())
		}
	}
	for _, key := range candidates {
		if propertyName(key) == name {
			return key
		}
	}
	return jsString(name)
}

func (r reader) optional(typ *Type, js jsvalue.Value) Value {
	var spelling Spelling
	switch js.Kind {
	case jsvalue.Undefined:
		spelling = Undefined
	case jsvalue.Null:
		spelling = Null
	default:
		return Value{Items: []Value{r.read(typ.Elem, js)}}
	}
	admitted := typ.spellings()
	if r.notation == formal {
		if spelling == Undefined && slices.Contains(admitted, Omitted) {
			spelling = Omitted
		} else if !slices.Contains(admitted, spelling) && !typ.TellsNull() {
			spelling = admitted[0]
		}
	}
	return Value{Tag: int(spelling)}
}

func (r reader) data(typ *Type, js jsvalue.Value) Value {
	var v Value
	switch {
	case typ.Form == Enum:
		v.Tag = typ.variantTagged(js)
	case typ.IsUntagged():
		return r.untagged(typ, js)
	case js.Kind != jsvalue.Object:
		return foreign(js)
	case typ.Form == Tagged:
		tag, _ := js.Property(typ.TagField)
		v.Tag = typ.variantTagged(tag)
	}
	if v.Tag < 0 {
		return foreign(js)
	}
	if r.extra != nil {
		if name, hasExtra := typ.extraProperty(v.Tag, js); hasExtra {
			*r.extra = cmp.Or(*r.extra, jsvalue.Quote(name))
			return foreign(js)
		}
	}
	for _, field := range typ.Variants[v.Tag].Fields {
		property, present := js.Property(field.Name)
		item := r.read(field.Type, property)
		if !present && r.notation == runtime && r.Table[field.Type].Kind == Optional {
			item.Tag = int(Omitted)
		}
		v.Items = append(v.Items, item)
	}
	return v
}

// extraProperty finds a property with data that a plain object of a Closed type should not have. An instance
// of a class may keep what it likes behind an interface.
func (typ *Type) extraProperty(variant int, object jsvalue.Value) (name string, isFound bool) {
	if !typ.Closed || object.Text != "" {
		return "", false
	}
	for entry := range slices.Chunk(object.Items, 2) {
		name, held := entry[0].Text, entry[1]
		isField := slices.ContainsFunc(typ.Variants[variant].Fields, func(f Field) bool { return f.Name == name })
		if !isField && name != typ.TagField && !slices.Contains(typ.Others, name) && held.HoldsData() {
			return name, true
		}
	}
	return "", false
}

// variantTagged returns the variant whose tag is === to the one given, or −1.
func (typ *Type) variantTagged(tag jsvalue.Value) int {
	return slices.IndexFunc(typ.Variants, func(variant Variant) bool {
		own := variant.jsTag()
		isTag := !typ.IsUntagged() || variant.Shape == ConstantShape
		return isTag && own.Kind == tag.Kind && own.Text == tag.Text && own.Bool == tag.Bool && own.Number == tag.Number
	})
}
