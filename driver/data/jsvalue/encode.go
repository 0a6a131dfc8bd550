package jsvalue

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"

	"xcheck/numeric"
)

// MarshalJSON writes the value in lemmascript-crosscheck's encoding, as JSON.stringify would.
// An object's keys are sorted by code point.
func (v Value) MarshalJSON() ([]byte, error) { return appendJSON(nil, v), nil }

// Compact returns the JSON array of the values, byte for byte as JSON.stringify writes it.
func Compact(values ...Value) string { return string(appendList(nil, values)) }

// Equal reports whether two values have the same encoding. So NaN equals NaN, −0 differs from 0,
// and order matters in a Set or Map but not among an object's keys.
func Equal(a, b Value) bool {
	return a.Kind == b.Kind && bytes.Equal(appendJSON(nil, a), appendJSON(nil, b))
}

func appendJSON(out []byte, v Value) []byte {
	switch v.Kind {
	case Null:
		return append(out, "null"...)
	case Bool:
		return strconv.AppendBool(out, v.Bool)
	case String:
		return appendQuoted(out, v.Text, verbatimInJSON)
	case Array:
		return appendList(out, v.Items)
	case Number:
		if specialFloatName(v.Number) == "" {
			return append(out, numeric.FormatDouble(v.Number)...)
		}
	}
	out = appendField(append(out, '{'), "$", tags[v.Kind])
	return append(appendTaggedFields(out, v), '}')
}

// tags holds the `$` of each kind that plain JSON cannot always express.
var tags = [...]string{
	Undefined: "undefined", Number: "float", BigInt: "bigint", Rational: "rational", Sparse: "sparse-array",
	Set: "set", Map: "map", Object: "object", Token: "token", Function: "function", Other: "other",
}

func appendTaggedFields(out []byte, v Value) []byte {
	switch v.Kind {
	case Number:
		return appendField(out, "value", specialFloatName(v.Number))
	case BigInt, Token:
		return appendField(out, "value", v.Int.String())
	case Rational:
		out = appendField(out, "numerator", v.Real.Num().String())
		return appendField(out, "denominator", v.Real.Den().String())
	case Sparse:
		out = strconv.AppendInt(appendKey(out, "length"), int64(v.Length), 10)
		return appendEntries(out, pairs(v.Items))
	case Set:
		return appendList(appendKey(out, "values"), v.Items)
	case Map:
		return appendEntries(out, pairs(v.Items))
	case Object:
		entries := pairs(v.Items)
		slices.SortStableFunc(entries, func(a, b []Value) int { return strings.Compare(a[0].Text, b[0].Text) })
		out = appendEntries(out, entries)
		if v.Text != "" {
			out = appendField(out, "class", v.Text)
		}
	case Function:
		out = appendJSON(appendKey(out, "default"), v.Items[0])
		if v.Text != "" {
			out = appendField(out, "delays", v.Text)
		}
		return appendEntries(out, pairs(v.Items[1:]))
	case Other:
		return appendField(out, "text", v.Text)
	}
	return out
}

func pairs(items []Value) [][]Value { return slices.Collect(slices.Chunk(items, 2)) }

func specialFloatName(number float64) string {
	switch {
	case math.IsNaN(number):
		return "NaN"
	case math.IsInf(number, 1):
		return "+Infinity"
	case math.IsInf(number, -1):
		return "-Infinity"
	case number == 0 && math.Signbit(number):
		return "-0"
	}
	return ""
}

func appendKey(out []byte, key string) []byte {
	if out[len(out)-1] != '{' {
		out = append(out, ',')
	}
	return append(appendQuoted(out, key, verbatimInJSON), ':')
}

func appendField(out []byte, key, text string) []byte {
	return appendQuoted(appendKey(out, key), text, verbatimInJSON)
}

func appendList(out []byte, values []Value) []byte { return appendArray(out, values, appendJSON) }

func appendEntries(out []byte, entries [][]Value) []byte {
	return appendArray(appendKey(out, "entries"), entries, appendList)
}

func appendArray[T any](out []byte, items []T, appendItem func([]byte, T) []byte) []byte {
	out = append(out, '[')
	for i, item := range items {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendItem(out, item)
	}
	return append(out, ']')
}
