package script

import (
	"slices"

	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
	"xcheck/driver/data/value"
)

func init() {
	register("Array.prototype.", map[string]builtin{
		"push":       {0, anyNumber, func(c call) Value { return c.grow(c.elements().Concat(c.all)) }},
		"unshift":    {0, anyNumber, func(c call) Value { return c.grow(c.all.Concat(c.elements())) }},
		"pop":        {0, 0, func(c call) Value { return c.takeOut(c.Len(c.elements()).Sub(smt.One)) }},
		"shift":      {0, 0, func(c call) Value { return c.takeOut(smt.Zero) }},
		"slice":      {0, 2, func(c call) Value { return c.array(c.slice(c.elements())) }},
		"splice":     {2, 4, splice},
		"concat":     {0, 4, concat},
		"at":         {1, 1, func(c call) Value { return c.itemAt(c.elements(), c.position()) }},
		"with":       {2, 2, with},
		"includes":   {1, 2, includes},
		"fill":       {1, 1, fill},
		"reverse":    {0, 0, reverse},
		"toReversed": {0, 0, func(c call) Value { return c.array(c.reversed()) }},
		"sort":       {0, 1, sort},
	})
	register("Array", map[string]builtin{
		"":         {1, 1, func(c call) Value { return c.holes(c.args[0]) }},
		".isArray": {1, 1, isArray},
		".from":    {1, 2, arrayFrom},
	})
}

func (c call) receiver() *Object { return c.object(c.this, arrayObject) }

func (c call) elements() symbolic.Seq { return c.items(c.receiver()) }

// position returns the first argument as an index that may count from the end.
func (c call) position() smt.Term { return c.fromEnd(c.integer(c.args[0]), c.Len(c.elements())) }

func (c call) grow(items symbolic.Seq) Value {
	c.changeIf(func() smt.Term { return smt.Zero.Less(c.Len(c.all)) }, c.receiver(), items)
	return integer(c.safeLength(c.Len(items)))
}

func (c call) takeOut(index smt.Term) Value {
	items := c.elements()
	length := c.Len(items)
	if !c.Branch(smt.Zero.Less(length)) {
		if c.receiver().access() != borrowed {
			c.checkChangeable(c.receiver()) // a frozen array throws even so
		}
		return Undefined{}
	}
	taken := c.itemAt(items, index)
	c.change(c.receiver(), c.Slice(items, smt.Zero, index).Concat(c.Slice(items, index.Add(smt.One), length)))
	return taken
}

func splice(c call) Value {
	items := c.elements()
	length := c.Len(items)
	from := c.clamp(c.position(), length)
	to := from.Add(c.clamp(c.integer(c.args[1]), length.Sub(from)))
	added := symbolic.SeqOf(c.args[2:]...)
	differs := func() smt.Term { return from.Less(to).Or(smt.Bool(len(added.Parts) > 0)) }
	c.changeIf(differs, c.receiver(), c.Slice(items, smt.Zero, from).Concat(added).Concat(c.Slice(items, to, length)))
	return c.array(c.Slice(items, from, to))
}

// flattened returns the items of an array, or else the one value.
func (in *Interpreter) flattened(v Value) symbolic.Seq {
	if o, isObject := v.(*Object); isObject && o.kind == arrayObject {
		return in.items(o)
	}
	in.typeOf(v) // which refuses an input that might be an array
	if _, isOpaque := v.(Opaque); isOpaque {
		panic(in.Stuck("%s", v))
	}
	return symbolic.SeqOf(v)
}

func concat(c call) Value {
	items := c.elements()
	for _, arg := range c.args {
		items = items.Concat(c.flattened(arg))
	}
	return c.array(items)
}

func with(c call) Value {
	index := c.position()
	if !c.Branch(index.Indexes(c.Len(c.elements()))) {
		panic(c.throws("the index of `with` is out of range"))
	}
	return c.array(c.Update(c.elements(), index, c.args[1]))
}

func includes(c call) Value {
	items, wanted := c.elements(), c.args[0]
	if len(c.args) > 1 {
		items = call{Interpreter: c.Interpreter, args: c.args[1:]}.slice(items)
	}
	if isDouble(wanted) { // NaN is found, although it is not === to itself
		panic(c.Stuck("a search for a number that is no safe integer"))
	}
	found := smt.False
	for _, part := range items.Parts {
		sought := wanted
		if part.Item == nil && !c.IsBounded() && part.Base.Type.Elem != symbolic.Never {
			sought = c.primitiveFor(wanted, part.Base.Type.Elem)
		}
		found = found.Or(c.Contains(symbolic.Seq{Parts: []symbolic.Part{part}}, sought, func(a, b Value) smt.Term {
			return c.Fact(func() smt.Term { return c.strictlyEqual(c.Spell(a), b) })
		}))
	}
	return truth(found)
}

// unfilled is the contents of `new Array(n)`, on which only fill is understood.
type unfilled struct{ length smt.Term }

func (in *Interpreter) holes(length Value) *Object {
	n, isInteger := length.(symbolic.Int)
	if !isInteger || !in.Branch(smt.Zero.AtMost(n.Term)) {
		panic(in.Stuck("an array of a length that is no natural number"))
	}
	if !in.Branch(n.AtMost(symbolic.Longest)) {
		panic(in.throws("no array is that long"))
	}
	return in.newObject(arrayObject, unfilled{n.Term})
}

// generate returns the items that a function gives for each index below a length.
func (in *Interpreter) generate(length smt.Term, item func(index smt.Term) Value) symbolic.Seq {
	collected := in.newCollector()
	in.repeat(in.Walk(func() smt.Term { return length }, collected.Cell, func(index smt.Term) bool {
		collected.add(symbolic.SeqOf(item(index)))
		return true
	}))
	return collected.all()
}

func fill(c call) Value {
	empty, isNew := c.contentsOf(c.receiver()).(unfilled)
	if !isNew {
		empty.length = c.Len(c.elements())
	}
	c.change(c.receiver(), c.generate(empty.length, func(smt.Term) Value { return c.args[0] }))
	return c.this
}

func (c call) reversed() symbolic.Seq {
	items := c.Items(c.elements())
	slices.Reverse(items)
	return symbolic.SeqOf(items...)
}

func reverse(c call) Value {
	before, after := c.Items(c.elements()), c.reversed()
	c.changeIf(func() smt.Term {
		isSame := smt.True
		for i, item := range before {
			isSame = isSame.And(c.strictlyEqual(c.Spell(item), c.Spell(after.Parts[i].Item)))
		}
		return isSame.Not()
	}, c.receiver(), after)
	return c.this
}

// sort is understood only as far as to say that it changes an argument.
func sort(c call) Value {
	items := c.Items(c.elements())
	if len(items) > 1 && c.Branch(c.Fact(func() smt.Term {
		return c.compare(">", c.Spell(items[0]), c.Spell(items[1]))
	})) {
		c.checkChangeable(c.receiver())
	}
	panic(c.Stuck("sorting"))
}

func isArray(c call) Value {
	if u, isUnknown := c.args[0].(symbolic.Unknown); isUnknown && u.Type.Kind != value.Function {
		c.Describe(u)
	}
	if _, isOpaque := c.args[0].(Opaque); isOpaque {
		panic(c.Stuck("%s", c.args[0]))
	}
	o, isObject := c.args[0].(*Object)
	return boolean(isObject && o.kind == arrayObject)
}

func arrayFrom(c call) Value {
	o, isObject := c.args[0].(*Object)
	switch {
	case len(c.args) == 1:
		return c.array(c.spread(c.args[0]))
	case !isObject || o.kind != plainObject || o.class != nil || o.declared != nil:
		panic(c.Stuck("Array.from with a function, on anything but { length }"))
	}
	table, length := c.table(o), c.getProperty(o, c.Text("length"))
	if table.HasBase() || len(table.Entries) != 1 {
		panic(c.Stuck("Array.from with a function, on anything but { length }"))
	}
	c.holes(length)
	version := o.version
	c.checkCallable(c.args[1])
	return c.array(c.generate(c.integer(length), func(index smt.Term) Value {
		item := c.callback(c.args[1], Undefined{}, integer(index))
		c.checkUnchanged(o, version)
		return item
	}))
}
