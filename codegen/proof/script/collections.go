package script

import (
	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
)

func init() {
	for prefix, kind := range map[string]objectKind{"Map.prototype.": mapObject, "Set.prototype.": setObject} {
		view := func(name string) builtin {
			return builtin{0, 0, func(c call) Value { return c.iterator(c.object(c.this, kind), name) }}
		}
		register(prefix, map[string]builtin{
			"has":    {1, 1, func(c call) Value { return truth(c.Has(c.lookUp(kind))) }},
			"delete": {1, 1, func(c call) Value { return c.deleteKey(kind) }},
			"clear": {0, 0, func(c call) Value {
				c.change(c.object(c.this, kind), symbolic.Table{})
				return Undefined{}
			}},
			"keys": view("keys"), "values": view("values"), "entries": view("entries"),
		})
	}
	register("", map[string]builtin{
		"Map.prototype.get": {1, 1, getValue},
		"Map.prototype.set": {2, 2, func(c call) Value {
			return c.put(c.object(c.this, mapObject), c.args[0], c.args[1])
		}},
		"Set.prototype.add": {1, 1, func(c call) Value {
			return c.put(c.object(c.this, setObject), c.args[0], c.args[0])
		}},
	})
	register("Object.", map[string]builtin{
		"keys": objectView("keys"), "values": objectView("values"), "entries": objectView("entries"),
		"freeze": {1, 1, freeze},
		"hasOwn": {2, 2, func(c call) Value {
			return boolean(c.hasOwnProperty(c.args[0], c.args[1]))
		}},
		"prototype.hasOwnProperty": {1, 1, func(c call) Value {
			return boolean(c.hasOwnProperty(c.this, c.args[0]))
		}},
		"prototype.hasOwnProperty.call": {2, 2, borrowedHasOwnProperty},
	})
}

// keyFor returns a key of a Map or Set. It refuses objects, which count by their identity.
func (in *Interpreter) keyFor(table symbolic.Table, key Value) Value {
	if table.HasBase() && table.Base.Type.Key.BigInt {
		panic(in.Stuck("a map or set of bigints"))
	}
	return in.primitiveFor(key, symbolic.Number)
}

func (c call) lookUp(kind objectKind) (symbolic.Table, Value) {
	table := c.table(c.object(c.this, kind))
	return table, c.keyFor(table, c.args[0])
}

func getValue(c call) Value {
	if v, has := c.Get(c.lookUp(mapObject)); has {
		return c.Spell(v)
	}
	return Undefined{}
}

func (in *Interpreter) put(o *Object, key, v Value) Value {
	table := in.table(o)
	key = in.keyFor(table, key)
	in.changeIf(func() smt.Term { return in.lacks(table, key, v) }, o, table.Put(key, v))
	return o
}

// lacks tells whether a table has no such entry.
func (in *Interpreter) lacks(table symbolic.Table, key, v Value) smt.Term {
	held, has := in.Get(table, key)
	if !has {
		return smt.True
	}
	return in.strictlyEqual(in.Spell(held), v).Not()
}

func (c call) deleteKey(kind objectKind) Value {
	table, key := c.lookUp(kind)
	had := c.Has(table, key)
	c.changeIf(func() smt.Term { return had }, c.object(c.this, kind), table.Remove(key))
	return truth(had)
}

// newTable is `new Map` or `new Set`.
func (in *Interpreter) newTable(kind objectKind, args []Value) *Object {
	if len(args) == 0 || in.isNullish(args[0]) {
		return in.newObject(kind, symbolic.Table{})
	}
	if source, isObject := args[0].(*Object); isObject && source.kind == kind {
		return in.newObject(kind, in.table(source))
	}
	// Each round makes a new object, as the model's does, so that the state holds a value.
	state := in.NewCell(in.newObject(kind, symbolic.Table{}))
	add := func(item Value) {
		next := in.newObject(kind, in.table(in.object(state.Value(), kind)))
		if kind == setObject {
			in.put(next, item, item)
		} else {
			pair := in.items(in.object(item, arrayObject))
			in.put(next, in.itemAt(pair, smt.Zero), in.itemAt(pair, smt.One))
		}
		in.Write(state, next)
	}
	if items := in.spread(args[0]); items.IsListed() {
		for _, item := range in.arguments(items) {
			add(item)
		}
	} else {
		in.walk(items, state, func(item Value, _ smt.Term) bool { add(item); return true })
	}
	return in.newObject(kind, in.table(in.object(state.Value(), kind)))
}

func objectView(name string) builtin {
	return builtin{1, 1, func(c call) Value {
		return c.array(c.spread(c.iterator(c.object(c.args[0], plainObject), name)))
	}}
}

func borrowedHasOwnProperty(c call) Value {
	if holder, _ := c.this.(Builtin); holder != "Object.prototype.hasOwnProperty" {
		panic(c.Stuck("`call` without its function"))
	}
	return boolean(c.hasOwnProperty(c.args[0], c.args[1]))
}

func freeze(c call) Value {
	o, isObject := c.args[0].(*Object)
	if !isObject || o.kind == mapObject || o.kind == setObject || o.origin != (smt.Term{}) {
		panic(c.Stuck("Object.freeze on something other than a new plain object or array"))
	}
	c.checkChangeable(o)
	c.Write(o.state, frozen)
	return o
}
