package model

import (
	"slices"

	"xcheck/driver/data/value"
	"xcheck/driver/rt"
)

// arrayToModel makes a new array. The rows of an array2 must have one length.
func (c *converter) arrayToModel(t *value.Type, items []value.Value) rt.Array {
	if t.Collection == value.Array {
		return rt.ArrayOwning(c.elements(t.Elem, items), len(items))
	}
	var cells []any
	columns := 0
	for i, row := range items {
		if i > 0 && len(row.Items) != columns {
			panic(outsideType{})
		}
		columns = len(row.Items)
		cells = append(cells, c.elements(c.types[t.Elem].Elem, row.Items)...)
	}
	return rt.ArrayOwning(cells, len(items), columns)
}

// arrayItems returns the elements of an array, or the rows of an array2 as sequences.
func arrayItems(t *value.Type, a rt.Array) []any {
	switch {
	case a == nil:
		panic("its result is a null array, for which xcheck has no JavaScript form")
	case t.Collection == value.Array:
		return a.Items()
	}
	rows, columns := make([]any, rt.ArrayLenInt(a, 0)), rt.ArrayLenInt(a, 1)
	rt.Charge(len(rows))
	for i := range rows {
		rows[i] = rt.SeqOwning(slices.Clip(a.Items()[i*columns : (i+1)*columns]))
	}
	return rows
}
