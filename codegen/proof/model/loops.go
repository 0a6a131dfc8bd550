package model

import (
	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
)

// repeat hands a loop to the partner. Within bounds it drops the inputs on which the loop goes round too often.
func (in *Interpreter) repeat(site string, loop symbolic.Loop) {
	round, rounds, forks, at := loop.Round, 0, in.Forks(), in.At
	loop.Site, loop.Round = site, func() bool {
		if in.IsBounded() && rounds > in.Rounds() && (in.Forks() > forks || in.Steps > mostSteps) {
			panic(in.OutOfBounds())
		}
		rounds++
		in.Steps++
		again := round()
		if again {
			in.At = at
		}
		return again
	}
	switch {
	case !in.inFact:
		in.partner.Loop(loop)
	case !in.IsBounded():
		panic(in.Stuck("a loop in a clause"))
	default:
		for loop.Round() {
		}
	}
}

func (in *Interpreter) runLoop(n *syntax.Node) (end *jump) {
	if n.Body == nil {
		panic(in.unknown(n))
	}
	var invariants []*syntax.Node
	for _, clause := range n.Clauses {
		if clause.Keyword == "invariant" {
			invariants = append(invariants, clause.Exprs...)
		}
	}
	count := counter{passes: func() bool { return in.decide(n.Args[0]) }, next: func() {}, assume: func() {}}
	if n.Form == syntax.For {
		count = in.counter(n)
	}
	in.repeat(in.siteOf(n), symbolic.Loop{
		Slots:     in.slots,
		Invariant: func() { count.assume(); in.assumeLengths(); in.assumeAll(invariants) },
		Round: func() bool {
			if !count.passes() {
				return false
			}
			left := in.run(n.Body)
			if left != nil && left.keyword != "continue" {
				if left.keyword == "return" {
					end = left
				}
				return false
			}
			count.next()
			return true
		},
	})
	return end
}

// counter is what a loop does around its body.
type counter struct {
	passes       func() bool
	next, assume func()
}

// counter reads `for i := a to b` and `for i := a downto b`. The second lowers i before the body.
func (in *Interpreter) counter(n *syntax.Node) counter {
	first, last := in.integer(n.Args[0]), in.integer(n.Args[1])
	in.declare(n.Vars[0], integer(first))
	cell := in.frame.cells[n.Vars[0]]
	now := func() smt.Term { return in.Integer(cell.Value()) }
	low, high := first, last
	isDown := in.program.At(n.Args[1].Span.Start-1).Text == "downto"
	if isDown {
		low, high = last, first
	}
	in.verified(low.AtMost(high))
	return counter{
		assume: func() { in.Assume(in.Fact(func() smt.Term { return now().Between(low, high) })) },
		passes: func() bool {
			if !isDown {
				return in.Branch(now().Less(high))
			}
			passes := in.Branch(low.Less(now()))
			if passes {
				in.Write(cell, integer(now().Sub(smt.One)))
			}
			return passes
		},
		next: func() {
			if !isDown {
				in.Write(cell, integer(now().Add(smt.One)))
			}
		},
	}
}

// walk is the loop of an expression. It calls visit with each index below a length, until that returns
// false. The invariant, which may be nil, is true of the index at the head.
func (in *Interpreter) walk(
	site string, length smt.Term, state *symbolic.Cell, visit func(index smt.Term) bool,
	invariant func(index smt.Term) smt.Term,
) {
	loop := in.Walk(func() smt.Term { return length }, state, visit)
	slots := loop.Slots()
	loop.Invariant = func() {
		index := func() smt.Term { return in.Integer(slots[len(slots)-1].Cell.Value()) }
		in.Assume(in.Fact(func() smt.Term { return index().AtMost(length.Max(smt.Zero)) }))
		if invariant != nil {
			in.Assume(in.Fact(func() smt.Term { return invariant(index()) }))
		}
	}
	in.repeat(site, loop)
}

// fold returns what a step makes of a first value and each item in turn.
func (in *Interpreter) fold(
	site string, items symbolic.Seq, first Value, step func(sofar, item Value, index smt.Term) Value,
) Value {
	state := in.NewCell(first)
	in.walk(site, in.Len(items), state, func(index smt.Term) bool {
		in.Write(state, step(in.load(state), in.item(items, index), index))
		return true
	}, nil)
	return in.load(state)
}

// collect joins what a function gives for each index, which is at most one item, and with isFull just one.
func (in *Interpreter) collect(
	site *syntax.Node, length smt.Term, isFull bool, give func(index smt.Term) symbolic.Seq,
) symbolic.Seq {
	state := in.NewCell(symbolic.Seq{})
	sofar := func() symbolic.Seq { return as[symbolic.Seq](in, in.load(state)) }
	in.verified(smt.Zero.AtMost(length))
	in.walk(in.siteOf(site), length, state, func(index smt.Term) bool {
		given := give(index)
		in.Write(state, sofar().Concat(given))
		return true
	}, func(index smt.Term) smt.Term {
		if isFull {
			return in.Len(sofar()).Equals(index)
		}
		return in.Len(sofar()).AtMost(index)
	})
	return sofar()
}

// generate is seq(length, function).
func (in *Interpreter) generate(site *syntax.Node, length smt.Term, function Value) Value {
	return in.collect(site, length, true, func(index smt.Term) symbolic.Seq {
		return symbolic.SeqOf(in.apply(function, []Value{integer(index)}, site)...)
	})
}

// search returns the first index below a length that passes a test, and whether there is one.
func (in *Interpreter) search(
	site string, length smt.Term, passes func(index smt.Term) bool,
) (found smt.Term, isFound bool) {
	in.walk(site, length, nil, func(index smt.Term) bool {
		found, isFound = index, passes(index)
		return !isFound
	}, nil)
	return found, isFound
}
