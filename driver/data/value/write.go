package value

import (
	"strconv"
	"strings"

	"xcheck/driver/data/jsvalue"
	"xcheck/numeric"
)

// Formal returns v as saved cases and reports encode a model's value: integers are BigInt, reals
// Rational, every map a Map, and an omitted property is there as undefined.
func (t Table) Formal(id ID, v Value) jsvalue.Value { return writer{t, formal}.write(id, v) }

// Runtime returns v as JavaScript holds it. A number that no double holds stays BigInt or Rational.
func (t Table) Runtime(id ID, v Value) jsvalue.Value { return writer{t, runtime}.write(id, v) }

// Display returns v as JavaScript source. An integer has all its digits, even if no double holds it.
func (t Table) Display(id ID, v Value) string {
	return jsvalue.Display(writer{t, display}.write(id, v))
}

// DisplayInput is Display for an argument: see jsvalue.DisplayInput. A huge integer that a double
// holds is written as that double, which pastes to the same value.
func (t Table) DisplayInput(id ID, v Value) string {
	return jsvalue.DisplayInput(writer{t, input}.write(id, v))
}

// notation is one of the ways to write a Value as a jsvalue.Value.
type notation uint8

const (
	formal notation = iota
	runtime
	display
	input
)

type writer struct {
	Table
	notation notation
}

func (w writer) write(id ID, v Value) jsvalue.Value {
	switch v.Tag {
	case Double:
		if w.Table[id].Date {
			return jsvalue.DateOf(jsNumber(v.AsDouble()))
		}
		return jsNumber(v.AsDouble())
	case Foreign:
		return jsvalue.Value{Kind: jsvalue.Other, Text: v.Text, Bool: w.notation >= display}
	}
	//exhaustive:enforce
	switch typ := &w.Table[id]; typ.Kind {
	case Bool:
		return jsvalue.Value{Kind: jsvalue.Bool, Bool: v.Tag == 1}
	case Int, Real:
		if typ.Date && w.notation != formal {
			return jsvalue.DateOf(w.number(typ, v))
		}
		return w.number(typ, v)
	case Char, String:
		return jsString(v.Text)
	case Seq, Tuple:
		array := w.collection(jsvalue.Array, id, v)
		array.Text = typ.Array
		return array
	case Set:
		return w.collection(jsvalue.Set, id, v)
	case Map:
		if w.notation == formal || !w.isPlainObject(typ) {
			return w.collection(jsvalue.Map, id, v)
		}
		object := w.collection(jsvalue.Object, id, v)
		for i := 0; i < len(v.Items); i += 2 {
			object.Items[i] = jsString(propertyName(w.Runtime(typ.Key, v.Items[i])))
		}
		return object
	case Optional:
		if len(v.Items) > 0 {
			return w.write(typ.Elem, v.Items[0])
		}
		if Spelling(v.Tag) == Null {
			return jsvalue.Value{Kind: jsvalue.Null}
		}
	case Data:
		return w.data(typ, v)
	case Token:
		return jsvalue.Value{Kind: jsvalue.Token, Int: v.Int}
	case Function:
		function := w.collection(jsvalue.Function, id, v)
		if typ.Promises {
			function.Text = v.Delays()
		}
		return function
	case Void:
	}
	return jsvalue.Value{Kind: jsvalue.Undefined}
}

func (w writer) number(typ *Type, v Value) jsvalue.Value {
	exact := v.AsReal()
	rational := jsvalue.Value{Kind: jsvalue.Rational, Real: exact}
	switch {
	case typ.Kind == Int && !typ.BigInt && (w.notation == display || w.notation == input && !exact.IsDouble()):
		return rational // which shows as bare digits
	case w.notation != formal && !typ.BigInt && exact.IsDouble():
		return jsNumber(v.AsDouble())
	case typ.Kind == Int:
		return jsvalue.Value{Kind: jsvalue.BigInt, Int: v.Int}
	}
	return rational
}

func (w writer) collection(kind jsvalue.Kind, id ID, v Value) jsvalue.Value {
	items := make([]jsvalue.Value, len(v.Items))
	for i, item := range v.Items {
		child := w.Child(id, v, i)
		if child != NoID {
			items[i] = w.write(child, item)
			continue
		}
		items[i].Kind = jsvalue.Array
		for j, param := range w.Table[id].Items {
			items[i].Items = append(items[i].Items, w.write(param, item.Items[j]))
		}
	}
	return jsvalue.Value{Kind: kind, Items: items}
}

func (w writer) data(typ *Type, v Value) jsvalue.Value {
	variant := typ.Variants[v.Tag]
	object := jsvalue.Value{Kind: jsvalue.Object}
	switch typ.Form {
	case Enum:
		return variant.jsTag()
	case Untagged, ArrayOrOther:
		return w.untagged(variant, v)
	case Tagged:
		object.Items = append(object.Items, jsString(typ.TagField), variant.jsTag())
	case Class:
		if w.notation != formal {
			object.Text, object.Bool = typ.Name, typ.Constructed
		}
	}
	for i, field := range variant.Fields {
		item := v.Items[i]
		omitted := w.Table[field.Type].Kind == Optional && len(item.Items) == 0 && item.Tag == int(Omitted)
		if !omitted || w.notation == formal {
			object.Items = append(object.Items, jsString(field.Name), w.write(field.Type, item))
		}
	}
	return object
}

// isPlainObject reports whether a Map is passed as an object, which needs keys that have a text.
func (t Table) isPlainObject(typ *Type) bool {
	if typ.Container != EitherContainer {
		return typ.Container == ObjectContainer
	}
	switch key := &t[typ.Key]; key.Kind {
	case Bool, Int, Real, Char, String:
		return true
	default:
		return key.Form == Enum
	}
}

// propertyName is JavaScript's String(key).
func propertyName(key jsvalue.Value) string {
	switch key.Kind {
	case jsvalue.String:
		return key.Text
	case jsvalue.Number:
		return numeric.FormatDouble(key.Number)
	case jsvalue.BigInt:
		return key.Int.String()
	case jsvalue.Bool:
		return strconv.FormatBool(key.Bool)
	case jsvalue.Other: // a Foreign key, which shows the name in quotes
		return strings.Trim(key.Text, `"`)
	}
	return jsvalue.Display(key)
}

func (variant Variant) jsTag() jsvalue.Value {
	switch tag := variant.Tag.(type) {
	case string:
		return jsString(tag)
	case bool:
		return jsvalue.Value{Kind: jsvalue.Bool, Bool: tag}
	case float64:
		return jsNumber(tag)
	}
	return jsString(variant.Name)
}

func jsString(text string) jsvalue.Value { return jsvalue.Value{Kind: jsvalue.String, Text: text} }

func jsNumber(f float64) jsvalue.Value { return jsvalue.Value{Kind: jsvalue.Number, Number: f} }
