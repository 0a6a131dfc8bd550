package script

import (
	"fmt"
	"maps"
	"slices"

	"xcheck/codegen/proof/symbolic"
	"xcheck/js/tree"
)

// scope holds the variables of one run of a block or function. A cell holds nil before its declaration
// has run, and wherever its value is not known.
type scope struct {
	outer    *scope
	declares []*tree.Variable
	cells    map[*tree.Variable]*symbolic.Cell
	this     Value // nil unless the code is a method's
}

// enter opens a scope, and returns the function that closes it.
func (in *Interpreter) enter(declares []*tree.Variable) (leave func()) {
	outer := in.scope
	in.scope = &scope{outer: outer, declares: declares, cells: map[*tree.Variable]*symbolic.Cell{}}
	if outer != nil {
		in.scope.this = outer.this
	}
	for _, v := range declares {
		var initial Value
		if v.Kind == "var" {
			initial = Undefined{}
		}
		in.scope.cells[v] = in.NewCell(initial)
	}
	return func() { in.scope = outer }
}

// renew gives a `for` loop the variables of its next round. The cells move on, so that induction can
// follow them, and the closures of the last round are left with copies.
func (in *Interpreter) renew() {
	last, next := in.scope, *in.scope
	next.cells = maps.Clone(last.cells)
	for _, v := range last.declares {
		last.cells[v] = in.NewCell(next.cells[v].Value())
	}
	in.scope = &next
}

func (in *Interpreter) cellOf(v *tree.Variable) *symbolic.Cell {
	for s := in.scope; s != nil; s = s.outer {
		if cell := s.cells[v]; cell != nil {
			return cell
		}
	}
	panic(in.Stuck("the variable %s, which is not in scope", v.Name))
}

func (in *Interpreter) read(n *tree.Node) Value {
	if n.Variable == nil {
		return in.global(n.Text)
	}
	cell := in.cellOf(n.Variable)
	switch {
	case n.Variable.IsReassigned && (cell.IsOlderThan(in.sealed) || cell.IsOlderThan(in.module.loaded)):
		panic(in.Stuck("%s, which other calls can assign to", n.Text))
	case cell.Value() == nil && cell.IsOlderThan(in.sealed):
		panic(in.Stuck("%s, which is imported from a package or computed by code that is not understood", n.Text))
	case cell.Value() == nil:
		panic(in.Stuck("%s, which has no known value here", n.Text))
	}
	return in.known(cell.Value())
}

// write assigns to a variable or, at its declaration, gives it its first value.
func (in *Interpreter) write(n *tree.Node, v Value, declares bool) {
	if n.Variable == nil {
		panic(in.Stuck("an assignment to the global %s", n.Text))
	}
	cell := in.cellOf(n.Variable)
	switch {
	case cell.IsOlderThan(in.sealed) && len(in.running) > 0:
		panic(in.Stuck("an assignment to %s, which outlasts the call", n.Text))
	case !declares && n.Variable.Kind == "const":
		panic(in.Stuck("an assignment to the constant %s", n.Text))
	case !declares && cell.Value() == nil:
		panic(in.Stuck("an assignment to %s, which may not be declared yet", n.Text))
	}
	in.Write(cell, v)
}

// slots lists what a loop here may change: the variables in scope, and the objects of this run that they hold.
func (in *Interpreter) slots() (slots []symbolic.Slot) {
	var scopes []*scope
	for s := in.scope; s != nil; s = s.outer {
		scopes = append(scopes, s)
	}
	slots = in.slotsInside(slots, "this", "this", in.scope.this, deepestSlot)
	for _, s := range slices.Backward(scopes) {
		for _, v := range s.declares {
			cell := s.cells[v]
			if cell.IsOlderThan(in.sealed) {
				break
			}
			name := fmt.Sprintf("%p", v)
			if v.Kind != "const" {
				slots = append(slots, symbolic.Slot{Name: name, Label: v.Name, Cell: cell})
			}
			slots = in.slotsInside(slots, name, v.Name, cell.Value(), deepestSlot)
		}
	}
	return slots
}

// deepestSlot reaches the array in a field of an instance.
const deepestSlot = 2

func (in *Interpreter) slotsInside(slots []symbolic.Slot, name, label string, v Value, depth int) []symbolic.Slot {
	o, isObject := v.(*Object)
	if depth == 0 || !isObject || o.access() != owned || o.contents.IsOlderThan(in.sealed) ||
		slices.ContainsFunc(slots, func(slot symbolic.Slot) bool { return slot.Cell == o.contents }) {
		return slots
	}
	if !o.isReceiver {
		return append(slots, symbolic.Slot{Name: name + ".", Label: label, Cell: o.contents, Holder: o})
	}
	table, _ := o.contents.Value().(symbolic.Table)
	for _, entry := range table.Entries {
		if field, isField := entry.Value.(*symbolic.Cell); isField {
			key, _ := entry.Key.(symbolic.Seq).Literal()
			slots = append(slots, symbolic.Slot{Name: name + "." + key, Label: key, Cell: field})
			slots = in.slotsInside(slots, name+"."+key, key, field.Value(), depth-1)
		}
	}
	return slots
}
