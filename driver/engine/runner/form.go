package runner

import "xcheck/driver/data/value"

// HasExactForm reports whether JavaScript can hold a value without rounding.
func HasExactForm(types value.Table, id value.ID, v value.Value) bool {
	scratch := Batch{types: types}
	scratch.write(id, &v)
	return !scratch.inexact
}
