package script

import (
	"slices"

	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
)

// Induction puts an Unknown in place of what a call returns or a loop carries. The objects inside the
// Unknown are borrowed, and stand for real ones that may have other names. This file keeps that honest: an
// object for which a borrowed one may stand can no longer be changed under any name.

// Share marks all the objects in a value as ones for which a borrowed object may now stand.
func (in *Interpreter) Share(v Value) { in.share(v) }

// ShareParts is Share for the objects inside a value, and not the value itself.
func (in *Interpreter) ShareParts(v Value) {
	if o, isObject := v.(*Object); isObject {
		in.share(o.parts()...)
	}
}

// share also looks into what is shared already, since ShareAll may have spared a part of that.
func (in *Interpreter) share(pending ...Value) {
	for seen := map[*Object]bool{}; len(pending) > 0; pending = pending[1:] {
		o, isObject := unboxed(pending[0]).(*Object)
		if !isObject || seen[o] || o.contents.IsOlderThan(in.sealed) {
			continue
		}
		if o.access() == owned || o.access() == frozen {
			in.Write(o.state, shared)
		}
		seen[o], pending = true, append(pending, o.parts()...)
	}
}

func (o *Object) parts() (parts []Value) {
	switch contents := o.contents.Value().(type) {
	case symbolic.Seq:
		for _, part := range contents.Parts {
			parts = append(parts, part.Item)
		}
	case symbolic.Table:
		for _, entry := range contents.Entries {
			parts = append(parts, entry.Value)
		}
	}
	return parts
}

// ShareAll shares every object of this run, but for some.
func (in *Interpreter) ShareAll(except []Value) {
	for _, o := range in.objects {
		isKept := slices.ContainsFunc(except, func(v Value) bool { kept, _ := v.(*Object); return kept == o })
		if !isKept && !o.isReceiver && (o.access() == owned || o.access() == frozen) {
			in.Write(o.state, shared)
		}
	}
}

// IsOwned reports whether a value is an object that this run may change.
func (in *Interpreter) IsOwned(v Value) bool {
	o, isObject := v.(*Object)
	return isObject && o.access() == owned && !o.isReceiver && !o.contents.IsOlderThan(in.sealed)
}

// Retire makes an owned object unusable, so that a new one can take its place without an alias seeing that.
func (in *Interpreter) Retire(v Value) { in.Write(v.(*Object).state, retired) }

// Borrow is Spell, and has onWrite called if the code then changes the value.
func (in *Interpreter) Borrow(u symbolic.Unknown, onWrite func()) Value {
	v := in.Spell(u)
	if o, isObject := v.(*Object); isObject {
		o.onWrite = onWrite
	}
	return v
}

// Refill gives an owned object the contents of an Unknown that it agrees with exactly.
func (in *Interpreter) Refill(holder Value, u symbolic.Unknown) {
	o, like := holder.(*Object), in.Spell(u)
	spelled := in.object(like, o.kind)
	o.declared, o.isUnordered = spelled.declared, spelled.isUnordered
	o.version++
	in.Write(o.contents, spelled.contents.Value())
}

// forgotten is in a slot that a loop changes, and that has no partner in the model.
type forgotten struct{}

// known returns what a cell holds, unless that is forgotten.
func (in *Interpreter) known(v Value) Value {
	if _, isForgotten := v.(forgotten); isForgotten {
		panic(in.Stuck("something that a loop changes, and that has no partner in the model"))
	}
	return v
}

// Forget makes what a slot holds unusable.
func (in *Interpreter) Forget(slot symbolic.Slot) {
	if o, isObject := slot.Holder.(*Object); isObject {
		o.version++
	}
	if slot.Cell.Value() != nil {
		in.Write(slot.Cell, forgotten{})
	}
}

// Snapshot returns a copy of an object with the contents that it has now, and any other value as it is.
func (in *Interpreter) Snapshot(v Value) Value {
	o, isObject := v.(*Object)
	if !isObject || o.contents.IsOlderThan(in.sealed) {
		return v
	}
	copied := *o
	copied.contents, copied.state = in.NewCell(o.contents.Value()), in.NewCell(o.access())
	return &copied
}

// Record returns a new plain object, as a caller writes for a destructured parameter.
func (in *Interpreter) Record(names []string, values []Value) Value {
	o := in.newObject(plainObject, symbolic.Table{})
	o.declared, o.isUnordered = &symbolic.Type{Variants: make([]symbolic.Variant, 1)}, true
	for i, name := range names {
		entry := symbolic.Entry{Key: in.propertyKey(in.Text(name)), Value: values[i], Present: smt.True}
		if u, isUnknown := values[i].(symbolic.Unknown); isUnknown {
			entry.Present = in.isThere(u)
		}
		in.change(o, in.table(o).With(entry))
	}
	in.Write(o.state, frozen) // it is the caller's
	return o
}

// Listed returns the items of an array that is spread into a call.
func (in *Interpreter) Listed(array Value) []Value { return in.arguments(in.spread(array)) }

// Method returns the function that an instance has under a name.
func (in *Interpreter) Method(instance Value, name string) Value {
	return in.get(instance, in.Text(name))
}

// IsThenable reports whether a promise would not simply resolve to a value.
func (in *Interpreter) IsThenable(v Value) bool {
	o, isObject := v.(*Object)
	if !isObject || o.kind != plainObject {
		return false
	}
	_, isThere := in.ownProperty(o, in.Text("then"))
	return isThere || in.methodOf(o, in.Text("then")) != nil
}
