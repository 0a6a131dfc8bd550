package regression

import (
	"math"
	"slices"

	"xcheck/driver/data/jsvalue"
)

func isAbsent(v jsvalue.Value) bool { return v.Kind == jsvalue.Null || v.Kind == jsvalue.Undefined }

func isPrimitive(v jsvalue.Value) bool {
	return slices.Contains([]jsvalue.Kind{jsvalue.Bool, jsvalue.Number, jsvalue.BigInt, jsvalue.String}, v.Kind)
}

func isInstance(v jsvalue.Value) bool {
	_, isDate := v.Time()
	return v.Kind == jsvalue.Object && v.Text != "" && !isDate
}

// holds reports whether a value or some part of it is of a kind.
func holds(v jsvalue.Value, kind jsvalue.Kind) bool {
	return v.Kind == kind || slices.ContainsFunc(v.Items, func(item jsvalue.Value) bool { return holds(item, kind) })
}

// isJSON reports whether JSON has a notation for a value.
func isJSON(v jsvalue.Value) bool {
	switch v.Kind {
	case jsvalue.Number:
		return !math.IsNaN(v.Number) && !math.IsInf(v.Number, 0) && (v.Number != 0 || !math.Signbit(v.Number))
	case jsvalue.Array, jsvalue.Object:
		return v.Text == "" && !slices.ContainsFunc(v.Items, func(item jsvalue.Value) bool { return !isJSON(item) })
	}
	return v.Kind == jsvalue.Bool || v.Kind == jsvalue.String || v.Kind == jsvalue.Null
}

// isPlain reports whether a value has one spelling only. An absent value has several, an instance may
// have fields that the model lacks, and under a tolerance a number may be another.
func isPlain(v jsvalue.Value, tolerance int64) bool {
	switch {
	case isAbsent(v), isInstance(v), v.Kind == jsvalue.Other, v.Kind == jsvalue.Function:
		return false
	case v.Kind == jsvalue.Number, v.Kind == jsvalue.Rational:
		return tolerance == 0
	}
	return !slices.ContainsFunc(v.Items, func(item jsvalue.Value) bool { return !isPlain(item, tolerance) })
}

// literalOf writes a value without the classes of its instances, which the test may not be able to import.
func literalOf(v jsvalue.Value) string { return jsvalue.DisplayInput(withoutClasses(v)) }

func withoutClasses(v jsvalue.Value) jsvalue.Value {
	switch {
	case isInstance(v):
		v.Text = ""
	case v.Kind == jsvalue.Other:
		return jsvalue.Value{Kind: jsvalue.String, Text: v.Text}
	}
	v.Items = slices.Clone(v.Items)
	for i, item := range v.Items {
		v.Items[i] = withoutClasses(item)
	}
	return v
}

func withoutNull(v jsvalue.Value) jsvalue.Value {
	if v.Kind == jsvalue.Null {
		v.Kind = jsvalue.Undefined
	}
	v.Items = slices.Clone(v.Items)
	for i, item := range v.Items {
		v.Items[i] = withoutNull(item)
	}
	return v
}
