package script

import (
	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
	"xcheck/driver/data/value"
)

// The methods of arrays that go through their items. Each is a loop like any other, so it can be paired
// with a loop of the model or with one of Dafny's own functions.

func init() {
	register("Array.prototype.", map[string]builtin{
		"forEach":       {1, 1, forEach},
		"map":           {1, 1, mapItems},
		"filter":        {1, 1, filter},
		"reduce":        {2, 2, reduce},
		"flat":          {0, 0, flat},
		"join":          {0, 1, join},
		"indexOf":       {1, 2, indexOf},
		"some":          {1, 1, func(c call) Value { return boolean(c.search(true, false).item != nil) }},
		"every":         {1, 1, func(c call) Value { return boolean(c.search(false, false).item == nil) }},
		"find":          {1, 1, func(c call) Value { return c.search(true, false).itemOrUndefined() }},
		"findLast":      {1, 1, func(c call) Value { return c.search(true, true).itemOrUndefined() }},
		"findIndex":     {1, 1, func(c call) Value { return integer(c.search(true, false).index) }},
		"findLastIndex": {1, 1, func(c call) Value { return integer(c.search(true, true).index) }},
	})
}

// checkCallable refuses a callback that is no function, which throws even for an empty array.
func (in *Interpreter) checkCallable(v Value) {
	u, isInput := v.(symbolic.Unknown)
	builtin, _ := v.(Builtin)
	if _, isFunction := v.(*Function); !isFunction && builtin != "Boolean" &&
		(!isInput || u.Type.Kind != value.Function) {
		panic(in.Stuck("a callback that is not one of the module's functions"))
	}
}

// visitor returns a function that calls the callback on an item, after any arguments that come first.
func (c call) visitor() func(item Value, index smt.Term, first ...Value) Value {
	c.checkCallable(c.args[0])
	array := c.receiver()
	version := array.version
	return func(item Value, index smt.Term, first ...Value) Value {
		result := c.callback(c.args[0], append(first, item, integer(index), array)...)
		c.checkUnchanged(array, version)
		return result
	}
}

func forEach(c call) Value {
	visit := c.visitor()
	c.walk(c.elements(), nil, func(item Value, index smt.Term) bool {
		visit(item, index)
		return true
	})
	return Undefined{}
}

// collect returns the array of all that a function gives for the items.
func (c call) collect(give func(item Value, index smt.Term) symbolic.Seq) Value {
	collected := c.newCollector()
	c.walk(c.elements(), collected.Cell, func(item Value, index smt.Term) bool {
		collected.add(give(item, index))
		return true
	})
	return c.array(collected.all())
}

func mapItems(c call) Value {
	visit := c.visitor()
	return c.collect(func(item Value, index smt.Term) symbolic.Seq { return symbolic.SeqOf(visit(item, index)) })
}

func filter(c call) Value {
	visit := c.visitor()
	return c.collect(func(item Value, index smt.Term) (kept symbolic.Seq) {
		if c.decide(c.site, visit(item, index)) {
			return symbolic.SeqOf(item)
		}
		return kept
	})
}

func flat(c call) Value {
	return c.collect(func(item Value, _ smt.Term) symbolic.Seq { return c.flattened(item) })
}

// fold returns what a step makes of a first value and each item in turn.
func (c call) fold(first Value, step func(sofar, item Value, index smt.Term) Value) Value {
	state := c.NewCell(first)
	c.walk(c.elements(), state, func(item Value, index smt.Term) bool {
		c.Write(state, step(c.known(state.Value()), item, index))
		return true
	})
	return c.known(state.Value())
}

func reduce(c call) Value {
	visit := c.visitor()
	return c.fold(c.args[1], func(sofar, item Value, index smt.Term) Value { return visit(item, index, sofar) })
}

func join(c call) Value {
	separator := c.Text(",")
	if c.typeOf(c.arg(0)) != "undefined" {
		separator = c.text(c.args[0])
	}
	return c.fold(symbolic.Seq{}, func(sofar, item Value, index smt.Term) Value {
		text := c.text(sofar)
		if c.Branch(smt.Zero.Less(index)) {
			text = text.Concat(separator)
		}
		if c.isNullish(item) {
			return text
		}
		return text.Concat(c.text(item))
	})
}

// finding is the item at which a search has stopped, which is nil if there is none.
type finding struct {
	item  Value
	index smt.Term
}

func (f finding) itemOrUndefined() Value {
	if f.item == nil {
		return Undefined{}
	}
	return f.item
}

// search looks for the first or last item for which the callback gives some answer.
func (c call) search(answer, fromEnd bool) finding {
	visit, items, found := c.visitor(), c.elements(), finding{index: smt.Int(-1)}
	length := c.Len(items)
	c.repeat(c.Walk(func() smt.Term { return length }, nil, func(index smt.Term) bool {
		if fromEnd {
			index = length.Sub(index).Sub(smt.One)
		}
		if item := c.Spell(c.Item(items, index)); c.decide(c.site, visit(item, index)) == answer {
			found = finding{item, index}
		}
		return found.item == nil
	}))
	return found
}

func indexOf(c call) Value {
	items, found := c.elements(), smt.Int(-1)
	length := c.Len(items)
	from := c.clamp(c.fromEnd(c.index(1, smt.Zero), length), length)
	c.walk(c.Slice(items, from, length), nil, func(item Value, index smt.Term) bool {
		isIt := c.Branch(c.strictlyEqual(item, c.args[0]))
		if isIt {
			found = from.Add(index)
		}
		return !isIt
	})
	return integer(found)
}
