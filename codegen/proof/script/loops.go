package script

import (
	"slices"

	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
	"xcheck/js/tree"
)

// repeat hands a loop to the partner, with the variables in scope as further slots.
func (in *Interpreter) repeat(loop symbolic.Loop) {
	own, round, at := loop.Slots, loop.Round, in.At
	loop.Slots = func() []symbolic.Slot {
		if own == nil {
			return in.slots()
		}
		return append(in.slots(), own()...)
	}
	loop.Round = func() bool {
		in.spend()
		again := round()
		if again {
			in.At = at
		}
		return again
	}
	in.partner.Loop(loop)
}

// walk is the loop of a built-in. It calls visit with each item of a sequence until that returns false.
func (in *Interpreter) walk(items symbolic.Seq, state *symbolic.Cell, visit func(item Value, index smt.Term) bool) {
	in.repeat(in.Walk(func() smt.Term { return in.Len(items) }, state, func(index smt.Term) bool {
		return visit(in.Spell(in.Item(items, index)), index)
	}))
}

// runBody runs the body of a loop. It reports whether the loop goes on, and else how its statement ends.
func (in *Interpreter) runBody(body *tree.Node, labels []string) (goesOn bool, end *jump) {
	end = in.run(body)
	if end == nil {
		return true, nil
	}
	switch kind, label := end.statement.Kind, end.statement.Text; {
	case kind == tree.Continue && (label == "" || slices.Contains(labels, label)):
		return true, nil
	case kind == tree.Break && label == "":
		return false, nil
	}
	return false, end
}

func (in *Interpreter) runLoop(n *tree.Node, labels []string) (end *jump) {
	start, test, update, body := n.Kids[0], n.Kids[1], n.Kids[2], n.Kids[3]
	defer in.enter(n.Declares)()
	in.run(start)
	in.renew()
	in.at(n)
	passes := func() bool { return test.Kind == tree.Empty || in.decide(test, in.eval(test)) }
	in.repeat(symbolic.Loop{Round: func() (again bool) {
		if n.Text != "do" && !passes() {
			return false
		}
		if again, end = in.runBody(body, labels); !again {
			return false
		}
		in.renew()
		in.eval(update)
		return n.Text != "do" || passes()
	}})
	return end
}

func (in *Interpreter) runForEach(n *tree.Node, labels []string) (end *jump) {
	target, body := n.Kids[0], n.Kids[2]
	leave := in.enter(n.Declares) // the subject sees the variables, before their declaration
	over := in.subject(n)
	leave()
	in.at(n)
	in.each(over, nil, func(item Value) (goesOn bool) {
		defer in.enter(n.Declares)()
		if target.Kind == tree.Declare {
			in.bind(target.Kids[0], item, true)
		} else {
			in.bind(target, item, false)
		}
		goesOn, end = in.runBody(body, labels)
		return goesOn
	})
	return end
}

// subject returns what a for…of or for…in goes through.
func (in *Interpreter) subject(loop *tree.Node) Value {
	n := loop.Kids[1]
	if loop.Text == "in" {
		return in.iterator(in.object(in.eval(n), plainObject), "keys")
	}
	// Nothing else can see the array of Object.values(o), so the loop can go through o itself, as the model's does.
	if n.Kind == tree.Call && len(n.Kids) == 2 && n.Kids[1].Kind != tree.Spread {
		view, _ := n.Kids[0].Key()
		if (view == "values" || view == "entries") && n.Kids[0].Kids[0].IsGlobal("Object") {
			return in.iterator(in.object(in.eval(n.Kids[1]), plainObject), view)
		}
	}
	return in.eval(n)
}
