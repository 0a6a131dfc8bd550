package script

import (
	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
)

// iterator is what keys(), values() and entries() return. It is understood only if it is used once, and
// while its object stays as it was.
type iterator struct {
	over    *Object
	view    string
	version int
	isUsed  *symbolic.Cell
}

func (in *Interpreter) iterator(over *Object, view string) *iterator {
	if over.kind == setObject && view == "values" {
		view = "keys"
	}
	return &iterator{over, view, over.version, in.NewCell(false)}
}

// start returns the iterator of a Map, a Set or an iterator, which is then used up.
func (in *Interpreter) start(v Value) *iterator {
	it, isIterator := v.(*iterator)
	if o, isObject := v.(*Object); isObject && o.kind == mapObject {
		return in.iterator(o, "entries")
	} else if isObject && o.kind == setObject {
		return in.iterator(o, "keys")
	}
	if !isIterator || it.isUsed.Value() == true || it.isUsed.IsOlderThan(in.sealed) {
		panic(in.Stuck("going through something other than an array, a string, a map, a set or a new iterator"))
	}
	in.Write(it.isUsed, true)
	in.checkUnchanged(it.over, it.version)
	return it
}

func (in *Interpreter) checkUnchanged(o *Object, version int) {
	if o.version != version {
		panic(in.Stuck("a change to a collection while a loop goes through it"))
	}
}

// keys lists the keys of an object in JavaScript's order.
func (in *Interpreter) keys(o *Object) symbolic.Seq {
	table := in.table(o)
	if o.kind != plainObject {
		return in.Keys(table)
	}
	// An object puts keys that look like indexes first, and an input may have its fields in any order.
	isOrdered := !o.isUnordered && !o.hasHidden &&
		(!table.HasBase() || table.Entries == nil && isText(table.Base.Type.Key))
	for _, entry := range table.Entries {
		name, isKnown := literal(entry.Key)
		isOrdered = isOrdered && isKnown && !looksLikeIndex.MatchString(name)
	}
	if !isOrdered {
		panic(in.Stuck("the order of an object's keys"))
	}
	return in.Keys(table)
}

// each calls visit with what for…of would give, until that returns false.
func (in *Interpreter) each(v Value, state *symbolic.Cell, visit func(item Value) bool) {
	if text, isText := v.(symbolic.Seq); isText {
		in.walk(in.codePoints(text), state, func(char Value, _ smt.Term) bool { return visit(char) })
		return
	}
	if array, isObject := v.(*Object); isObject && array.kind == arrayObject { // which the loop may change
		length := func() smt.Term { return in.Len(in.items(array)) }
		in.repeat(in.Walk(length, state, func(index smt.Term) bool {
			return visit(in.Spell(in.Item(in.items(array), index)))
		}))
		return
	}
	it := in.start(v)
	table := in.table(it.over)
	in.walk(in.keys(it.over), state, func(key Value, _ smt.Term) bool {
		item := key
		if it.view != "keys" && it.over.isDescribed {
			panic(in.Stuck("the values of an object that has getters"))
		} else if it.view != "keys" {
			item = in.Spell(in.ValueOf(table, key))
		}
		if it.view == "entries" {
			item = in.array(symbolic.SeqOf(key, item))
		}
		goesOn := visit(item)
		if goesOn {
			in.checkUnchanged(it.over, it.version)
		}
		return goesOn
	})
}

// spread returns the items of `...v`.
func (in *Interpreter) spread(v Value) symbolic.Seq {
	switch v := v.(type) {
	case symbolic.Seq:
		return symbolic.SeqOf(in.spellAll(in.Items(in.codePoints(v)))...)
	case *Object:
		if v.kind == arrayObject {
			return in.items(v)
		}
		if v.kind == setObject {
			return in.keys(v)
		}
	case *iterator:
		if v.view == "keys" {
			return in.keys(in.start(v).over)
		}
	}
	collected := in.newCollector()
	in.each(v, collected.Cell, func(item Value) bool {
		collected.add(symbolic.SeqOf(item))
		return true
	})
	return collected.all()
}

// collector is the state of a loop that builds an array.
type collector struct {
	*symbolic.Cell
	in *Interpreter
}

func (in *Interpreter) newCollector() collector {
	return collector{in.NewCell(in.array(symbolic.Seq{})), in}
}

func (c collector) all() symbolic.Seq { return c.in.items(c.in.object(c.Value(), arrayObject)) }

func (c collector) add(items symbolic.Seq) { c.in.Write(c.Cell, c.in.array(c.all().Concat(items))) }
