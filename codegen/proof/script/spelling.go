package script

import (
	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
	"xcheck/driver/data/value"
)

// Spell returns an Unknown as JavaScript holds it, and any other value as it is. The parts of an object
// are spelled when they are read.
func (in *Interpreter) Spell(v Value) Value {
	if char, isChar := v.(symbolic.Char); isChar {
		return symbolic.SeqOf(char)
	}
	u, isUnknown := v.(symbolic.Unknown)
	if !isUnknown {
		return v
	}
	u = u.Hold()
	switch t := u.Type; {
	case t.Unsupported != "" || t.Kind == value.Function:
		return u
	case t.Kind == value.Void:
		return Undefined{}
	case t.IsEnum():
		return in.tagOf(u)
	case t.BigInt:
		return BigInt{in.Integer(u)}
	case t.IsPrimitive():
		return in.Spell(in.Open(u))
	case t.Kind == value.Optional && in.Branch(in.Is(u, t.Some())):
		return in.Spell(u.Field(t.Some(), 0))
	case t.Kind == value.Optional && in.Branch(in.IsSpelled(u, value.Null)):
		return Null{}
	case t.Kind == value.Optional:
		return Undefined{}
	case t.Form == value.ArrayOrOther:
		return in.Spell(in.Open(u).(symbolic.Data).Fields[0])
	}
	o := &Object{kind: in.kindOf(u.Type), contents: in.NewCell(u), state: in.NewCell(borrowed), origin: u.Term}
	if u.Type.Kind == value.Data {
		o.declared, o.isUnordered = u.Type, true
	}
	return o
}

func (in *Interpreter) spellAll(values []Value) []Value {
	spelled := make([]Value, len(values))
	for i, v := range values {
		spelled[i] = in.Spell(v)
	}
	return spelled
}

func (in *Interpreter) kindOf(t *symbolic.Type) objectKind {
	switch {
	case t.Kind == value.Seq, t.Kind == value.Tuple:
		return arrayObject
	case t.Kind == value.Set:
		return setObject
	case t.Kind == value.Map && t.Container == value.MapContainer:
		return mapObject
	case t.Kind == value.Data, t.Kind == value.Map && t.Key.IsPrimitive():
		return plainObject
	}
	panic(in.Stuck("an input of this type"))
}

// tagOf returns the tag of an enumeration or a tagged union, without deciding which it is.
func (in *Interpreter) tagOf(u symbolic.Unknown) Value {
	in.Describe(u)
	return in.Open(symbolic.Unknown{Term: u.Tag(), Type: u.Type.Tag, Held: true})
}

// recordTable returns the properties of an unknown record that has a variant.
func (in *Interpreter) recordTable(u symbolic.Unknown, variant int) (table symbolic.Table) {
	if u.Type.Form == value.Tagged {
		table = table.Put(in.Text(u.Type.TagField), in.tagOf(u))
	}
	for i, field := range u.Type.Variants[variant].Fields {
		held := u.Field(variant, i)
		table = table.With(symbolic.Entry{Key: in.Text(field.Name), Value: held, Present: in.isThere(held)})
	}
	return table
}

func (in *Interpreter) isThere(field symbolic.Unknown) smt.Term {
	if field.Type.Kind != value.Optional || !field.Type.Admits(value.Omitted) {
		return smt.True
	}
	return in.IsSpelled(field, value.Omitted).Not()
}

// recordField is a lookup in recordTable that forks only on the variants which have the field.
func (in *Interpreter) recordField(u symbolic.Unknown, name string) (v Value, isThere bool) {
	if u.Type.Form == value.Tagged && name == u.Type.TagField {
		return in.tagOf(u), true
	}
	for variant, fields := range u.Type.Variants {
		for i, field := range fields.Fields {
			if field.Name == name && in.Branch(in.Is(u, variant)) {
				return u.Field(variant, i), in.Branch(in.isThere(u.Field(variant, i)))
			}
		}
	}
	return nil, false
}

// Own is Spell for an input that the call may change. No other input holds the same object.
func (in *Interpreter) Own(u symbolic.Unknown, class *Class) Value {
	const deepest = 4 // of the instances that one holds
	return in.own(u, class, deepest)
}

func (in *Interpreter) own(u symbolic.Unknown, class *Class, depth int) Value {
	if depth == 0 || u.Type.Kind == value.Optional || u.Type.Form == value.ArrayOrOther || !u.Type.HoldsObjects() {
		return u
	}
	spelled, isObject := in.Spell(u).(*Object)
	if !isObject {
		return u
	}
	o := in.newObject(spelled.kind, spelled.contents.Value())
	o.origin, o.declared, o.isUnordered, o.class = u.Term, spelled.declared, spelled.isUnordered, class
	if u.Type.Form == value.Class {
		table := in.table(o)
		for i, entry := range table.Entries {
			held := in.own(entry.Value.(symbolic.Unknown), nil, depth-1)
			if table.Entries[i].Value = held; entry.Present == smt.True {
				table.Entries[i].Value = in.NewCell(in.Spell(held))
			}
		}
		in.Write(o.contents, table)
		o.isReceiver = true
	}
	return o
}

func unboxed(v Value) Value {
	if field, isField := v.(*symbolic.Cell); isField {
		return field.Value()
	}
	return v
}

// primitiveFor returns a number, string or Boolean as the model has it, where it is looked up among the
// values of a type.
func (in *Interpreter) primitiveFor(v Value, t *symbolic.Type) Value {
	switch v := v.(type) {
	case BigInt:
		if t.BigInt {
			return symbolic.Int(v)
		}
	case symbolic.Int, symbolic.Seq, symbolic.Bool:
		if !t.BigInt {
			return v
		}
	}
	panic(in.Stuck("a key or element that is not a number, a string or a Boolean of the declared type"))
}

func isText(t *symbolic.Type) bool {
	return t.Kind == value.String || t.IsEnum() && t.Tag.Kind == value.String
}

func literal(v Value) (string, bool) {
	text, isText := v.(symbolic.Seq)
	if !isText {
		return "", false
	}
	return text.Literal()
}
