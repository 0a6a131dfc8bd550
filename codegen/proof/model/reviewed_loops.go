package model

import (
	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
)

// The reviewed helpers that go through a sequence.

func extreme(choose func(a, b smt.Term) smt.Term) intrinsic {
	return func(c call) Value {
		items := c.items(0)
		step := func(best, item Value, _ smt.Term) Value { return integer(choose(c.Integer(best), c.Integer(item))) }
		best := c.item(items, smt.Zero)
		if !items.IsListed() {
			return c.fold(c.siteOf(c.site), items, c.Open(best), step)
		}
		for _, item := range c.Items(items)[1:] {
			best = step(best, item, smt.Zero)
		}
		return best
	}
}

func seqIndexOf(c call) Value {
	items, from := c.items(0), smt.Zero
	if len(c.args) > 2 {
		from = c.number(2)
	}
	c.verified(from.Between(smt.Zero, c.Len(items)))
	index, isFound := c.search(c.siteOf(c.site), c.Len(items).Sub(from), func(index smt.Term) bool {
		return c.Branch(c.equal(c.item(items, from.Add(index)), c.args[1]))
	})
	if !isFound {
		return integer(smt.Int(-1))
	}
	return integer(from.Add(index))
}

// find returns the first or last item that passes the second argument, or −1 and nil.
func (c call) find(fromEnd bool) (index smt.Term, item Value) {
	items := c.items(0)
	_, isFound := c.search(c.siteOf(c.site), c.Len(items), func(count smt.Term) bool {
		if index = count; fromEnd {
			index = c.Len(items).Sub(count).Sub(smt.One)
		}
		item = c.item(items, index)
		return c.passes(c.args[1], item)
	})
	if !isFound {
		return smt.Int(-1), nil
	}
	return index, item
}

func (c call) found(_ smt.Term, item Value) Value {
	option := c.program.LookupType(c.decl, "Option")
	if option == nil || variantNamed(option, "None") < 0 || variantNamed(option, "Some") < 0 {
		panic(c.unknown(c.site))
	}
	if item == nil {
		return c.construct(constructor{option, variantNamed(option, "None")}, nil)
	}
	return c.construct(constructor{option, variantNamed(option, "Some")}, []Value{item})
}

// each collects at most one value for each item of an argument.
func (c call) each(arg int, isFull bool, give func(item Value) []Value) Value {
	items := c.items(arg)
	return c.collect(c.site, c.Len(items), isFull, func(index smt.Term) symbolic.Seq {
		return symbolic.SeqOf(give(c.item(items, index))...)
	})
}

func filterSome(c call) Value {
	return c.each(0, false, func(item Value) []Value {
		option := datatypeOf(item)
		if option == nil {
			panic(c.unknown(c.site))
		}
		if !c.Branch(as[symbolic.Bool](c.Interpreter, c.memberOfData(item, option, "Some?")).Term) {
			return nil
		}
		return []Value{c.memberOfData(item, option, "value")}
	})
}

func filter(c call) Value {
	return c.each(1, false, func(item Value) []Value {
		if c.passes(c.args[0], item) {
			return []Value{item}
		}
		return nil
	})
}

func mapItems(c call) Value {
	return c.each(1, true, func(item Value) []Value { return c.apply(c.args[0], []Value{item}, c.site) })
}

func all(c call) Value {
	items := c.items(0)
	_, hasFailed := c.search(c.siteOf(c.site), c.Len(items), func(index smt.Term) bool {
		return !c.passes(c.args[1], c.item(items, index))
	})
	return truth(smt.Bool(!hasFailed))
}

func foldLeft(c call) Value {
	return c.fold(c.siteOf(c.site), c.items(2), c.args[1], func(sofar, item Value, _ smt.Term) Value {
		return c.apply(c.args[0], []Value{sofar, item}, c.site)[0]
	})
}

func flatten(c call) Value {
	return c.fold(c.siteOf(c.site), c.items(0), symbolic.Seq{}, func(sofar, item Value, _ smt.Term) Value {
		return c.operate("+", sofar, item)
	})
}

func join(c call) Value {
	return c.fold(c.siteOf(c.site), c.items(0), symbolic.Seq{}, func(sofar, item Value, index smt.Term) Value {
		if c.Branch(smt.Zero.Less(index)) {
			sofar = c.operate("+", sofar, c.args[1])
		}
		return c.operate("+", sofar, item)
	})
}

func setFromSeq(c call) Value {
	items := c.items(0)
	add := func(sofar, item Value, _ smt.Term) Value {
		return as[symbolic.Table](c.Interpreter, sofar).Put(item, item)
	}
	if !items.IsListed() {
		return c.fold(c.siteOf(c.site), items, symbolic.Table{}, add)
	}
	var set Value = symbolic.Table{}
	for _, item := range c.Items(items) {
		set = add(set, item, smt.Zero)
	}
	return set
}
