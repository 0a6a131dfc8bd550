package jsvalue

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"xcheck/numeric"
)

// UnmarshalJSON reads what MarshalJSON writes, and what lemmascript-crosscheck writes.
func (v *Value) UnmarshalJSON(data []byte) error {
	if !json.Valid(data) {
		return errors.New("a value is not valid JSON")
	}
	plain, err := parse(data)
	if err != nil {
		return err
	}
	var d decoder
	*v = d.value(plain)
	return d.err
}

// decoder interprets the `$` objects in plain JSON, and keeps the first fault.
type decoder struct{ err error }

func (d *decoder) require(ok bool, format string, args ...any) bool {
	if !ok && d.err == nil {
		d.err = fmt.Errorf(format, args...)
	}
	return ok
}

func (d *decoder) value(plain Value) Value {
	switch plain.Kind {
	case Array:
		return Value{Kind: Array, Items: d.values(plain.Items)}
	case Object:
		return d.tagged(plain)
	}
	return plain
}

func (d *decoder) values(plain []Value) []Value {
	for i, item := range plain {
		plain[i] = d.value(item)
	}
	return plain
}

func (d *decoder) tagged(object Value) Value {
	tag := d.field(object, "$", String).Text
	index := slices.Index(tags[:], tag)
	if !d.require(tag != "" && index >= 0, "%s is no known kind of value", Quote(tag)) {
		return Value{}
	}
	v := Value{Kind: Kind(index)}
	switch v.Kind {
	case Number:
		v.Number = d.specialFloat(d.field(object, "value", String).Text)
	case BigInt, Token:
		v.Int = d.integer(object, "value")
	case Rational:
		numerator, denominator := d.integer(object, "numerator"), d.integer(object, "denominator")
		if d.require(denominator.Sign() > 0, "the denominator of a rational is not positive") {
			v.Real = numeric.RealOf(numerator, denominator)
		}
	case Sparse:
		v = d.sparse(object)
	case Set:
		v.Items = d.values(d.field(object, "values", Array).Items)
	case Map:
		v.Items = d.entries(object)
	case Object:
		v.Items = d.entriesKeyedBy(object, String)
		_, ok := object.Property("class")
		if ok {
			v.Text = d.field(object, "class", String).Text
		}
	case Function:
		fallback, ok := object.Property("default")
		d.require(ok, `a function lacks its "default"`)
		v.Items = append([]Value{d.value(fallback)}, d.entriesKeyedBy(object, Array)...)
		if _, isAsync := object.Property("delays"); isAsync {
			v.Text = d.field(object, "delays", String).Text
			d.require(v.Text != "" && strings.Trim(v.Text, "0123456789") == "", "the delays of a function are not digits")
		}
	case Other:
		v.Text = d.field(object, "text", String).Text
	}
	return v
}

func (d *decoder) field(object Value, key string, kind Kind) Value {
	field, _ := object.Property(key)
	if !d.require(field.Kind == kind, "the %q of an encoded value is missing or of the wrong type", key) {
		return Value{}
	}
	return field
}

func (d *decoder) specialFloat(name string) float64 {
	specials := []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1)}
	index := slices.IndexFunc(specials, func(number float64) bool { return specialFloatName(number) == name })
	if !d.require(index >= 0, "the float %s is none of NaN, +Infinity, -Infinity and -0", Quote(name)) {
		return 0
	}
	return specials[index]
}

func (d *decoder) integer(object Value, key string) numeric.Int {
	text := d.field(object, key, String).Text
	integer, ok := numeric.ParseInt(text)
	d.require(ok, "%s is not a decimal integer", Quote(text))
	return integer
}

func (d *decoder) entries(object Value) []Value {
	var items []Value
	for _, entry := range d.field(object, "entries", Array).Items {
		if d.require(entry.Kind == Array && len(entry.Items) == 2, "an entry is not a pair") {
			items = append(items, d.values(entry.Items)...)
		}
	}
	return items
}

func (d *decoder) entriesKeyedBy(object Value, kind Kind) []Value {
	items := d.entries(object)
	for entry := range slices.Chunk(items, 2) {
		d.require(entry[0].Kind == kind, "the key %s is of the wrong type", Display(entry[0]))
	}
	return items
}

func (d *decoder) sparse(object Value) Value {
	length := d.field(object, "length", Number).Number
	v, err := OfSparse(length, d.entriesKeyedBy(object, Number))
	d.require(err == nil, "%w", err)
	return v
}

// Property returns what an Object holds under a key.
func (v Value) Property(key string) (Value, bool) {
	for entry := range slices.Chunk(v.Items, 2) {
		if entry[0].Text == key {
			return entry[1], true
		}
	}
	return Value{}, false
}
