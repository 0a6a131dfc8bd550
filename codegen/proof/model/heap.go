package model

import (
	"slices"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
	"xcheck/driver/data/value"
)

// Instance is an object of a class. It has a cell for each field that is not ghost.
type Instance struct {
	class  *syntax.Decl
	fields []*symbolic.Cell
}

// Array is an array of one dimension.
type Array struct {
	contents *symbolic.Cell
	length   smt.Term
}

func (in *Interpreter) newArray(items Value) *Array {
	array := &Array{in.NewCell(items), in.Len(as[symbolic.Seq](in, items))}
	in.arrays = append(in.arrays, array)
	return array
}

// assumeLengths assumes that no loop has changed the length of an array.
func (in *Interpreter) assumeLengths() {
	for _, array := range in.arrays {
		in.Assume(in.Fact(func() smt.Term { return in.Len(in.contents(array)).Equals(array.length) }))
	}
}

// unset is an element of a new array.
type unset struct{}

func isReference(v Value) bool {
	switch v.(type) {
	case *Instance, *Array:
		return true
	}
	return false
}

// state returns the fields of a class that JavaScript has too, in the order of its type.
func state(class *syntax.Decl) []*syntax.Decl {
	return slices.DeleteFunc(slices.Clone(class.Members), func(member *syntax.Decl) bool {
		isState := member.Kind == syntax.Field || member.Kind == syntax.Const && member.Body == nil
		return !isState || member.Type == nil || member.IsGhost() || member.Has("static")
	})
}

// Input returns an input as the model holds it: an object or an array becomes one that can be changed.
func (in *Interpreter) Input(u symbolic.Unknown) Value {
	const deepest = 4
	return in.input(u, deepest)
}

func (in *Interpreter) input(u symbolic.Unknown, depth int) Value {
	switch {
	case depth > 0 && u.Type.IsArray:
		return in.newArray(in.Open(u))
	case depth == 0 || u.Type.Form != value.Class || u.Type.Decl == nil || u.Type.Decl.Kind != syntax.Class:
		return u
	}
	o := &Instance{class: u.Type.Decl}
	for _, field := range as[symbolic.Data](in, u).Fields {
		o.fields = append(o.fields, in.NewCell(in.input(field.(symbolic.Unknown), depth-1)))
	}
	if len(o.fields) != len(state(o.class)) {
		panic(in.Stuck("a class whose fields are not those of its type"))
	}
	return o
}

// Freeze returns what an object or an array holds now, and any other value as it is.
func (in *Interpreter) Freeze(v Value) Value {
	const deepest = 6
	return in.freeze(v, deepest)
}

func (in *Interpreter) freeze(v Value, depth int) Value {
	switch v := v.(type) {
	case nil:
		panic(in.Stuck("a result that has no known value"))
	case *Array:
		return in.contents(v)
	case *Instance:
		data := symbolic.Data{Decl: v.class}
		for i := 0; i < len(v.fields) && depth > 0; i++ {
			data.Fields = append(data.Fields, in.freeze(v.fields[i].Value(), depth-1))
		}
		return data
	}
	return v
}

// load reads the heap.
func (in *Interpreter) load(cell *symbolic.Cell) Value {
	if cell.Value() == nil || in.since != nil && in.Written(*in.since)[cell] {
		panic(in.Stuck("a field or array that has no known value here"))
	}
	return cell.Value()
}

func (in *Interpreter) contents(array *Array) symbolic.Seq {
	return as[symbolic.Seq](in, in.load(array.contents))
}

func (o *Instance) cellOf(name string) *symbolic.Cell {
	at := slices.IndexFunc(state(o.class), func(field *syntax.Decl) bool { return field.Name == name })
	if at < 0 {
		return nil
	}
	return o.fields[at]
}

func (in *Interpreter) memberOfInstance(o *Instance, name string) Value {
	if cell := o.cellOf(name); cell != nil {
		return in.load(cell)
	}
	member := ownMember(o.class, name)
	if member == nil {
		panic(in.Stuck("the member %s", syntax.Restore(name)))
	}
	return in.bound(member, o)
}

func (in *Interpreter) fieldSetter(owner Value, n *syntax.Node) func(Value) {
	o := as[*Instance](in, owner)
	if cell := o.cellOf(n.Text); cell != nil {
		return func(v Value) { in.Write(cell, v) }
	}
	if member := ownMember(o.class, n.Text); member == nil || !member.IsGhost() {
		panic(in.unknown(n))
	}
	return func(Value) {}
}

// allocate makes an array.
func (in *Interpreter) allocate(n *syntax.Node) Value {
	if n.Text == "new" || len(n.Args) == 0 {
		panic(in.unknown(n))
	}
	var items Value
	switch last := n.Span.Tokens()[len(n.Span.Tokens())-1]; {
	case n.Text == "[" && len(n.Args) == 1:
		items = in.collect(n, in.integer(n.Args[0]), true, func(smt.Term) symbolic.Seq {
			return symbolic.SeqOf(unset{})
		})
	case n.Text == "[]" && len(n.Args) == 2 && last.Text == ")":
		items = in.generate(n, in.integer(n.Args[0]), in.eval(n.Args[1]))
	default:
		panic(in.unknown(n))
	}
	return in.newArray(items)
}

// slots lists what a loop here may change.
func (in *Interpreter) slots() (slots []symbolic.Slot) {
	var inside func(name, label string, v Value, depth int)
	add := func(name, label string, cell *symbolic.Cell, depth int) {
		if !slices.ContainsFunc(slots, func(slot symbolic.Slot) bool { return slot.Cell == cell }) {
			slots = append(slots, symbolic.Slot{Name: name, Label: syntax.Restore(label), Cell: cell})
			inside(name, label, cell.Value(), depth)
		}
	}
	inside = func(name, label string, v Value, depth int) {
		if array, isArray := v.(*Array); isArray {
			add(name+".", label, array.contents, 0)
		} else if o, isInstance := v.(*Instance); isInstance && depth > 0 {
			for i, field := range state(o.class) {
				add(name+"."+field.Name, field.Name, o.fields[i], depth-1)
			}
		}
	}
	inside("this", "this", in.frame.this, 1)
	for _, variable := range in.frame.order {
		name, cell := in.siteOf(variable), in.frame.cells[variable]
		if slices.ContainsFunc(in.frame.decl.Params, func(p syntax.Param) bool { return p.Variable == variable }) {
			inside(name, variable.Text, cell.Value(), 1)
		} else {
			add(name, variable.Text, cell, 1)
		}
	}
	return slots
}
