package script

import (
	"slices"

	"xcheck/codegen/proof/symbolic"
	"xcheck/js/tree"
)

// jump is how a statement ends: nil for the usual way, or else with a Break, Continue or Return.
type jump struct {
	statement *tree.Node
	result    Value
}

func (in *Interpreter) run(n *tree.Node, labels ...string) *jump {
	in.at(n)
	switch n.Kind {
	case tree.Empty, tree.Case:
	case tree.Block:
		defer in.enterBlock(n)()
		return in.runAll(n.Kids)
	case tree.Declare:
		in.declare(n)
	case tree.If:
		if in.decide(n.Kids[0], in.eval(n.Kids[0])) {
			return in.run(n.Kids[1])
		}
		return in.run(n.Kids[2])
	case tree.Switch:
		return in.runSwitch(n)
	case tree.Loop:
		return in.runLoop(n, labels)
	case tree.ForEach:
		return in.runForEach(n, labels)
	case tree.Labelled:
		end := in.run(n.Kids[0], append(labels, n.Text)...)
		if end == nil || end.statement.Kind != tree.Break || end.statement.Text != n.Text {
			return end
		}
	case tree.Break, tree.Continue:
		return &jump{statement: n}
	case tree.Return:
		return &jump{n, in.eval(n.Kids[0])}
	case tree.Throw:
		in.eval(n.Kids[0])
		in.at(n)
		in.Threw = true
		panic(in.Differs("a `throw`"))
	default:
		in.eval(n)
	}
	return nil
}

func (in *Interpreter) runAll(statements []*tree.Node) *jump {
	for _, statement := range statements {
		if end := in.run(statement); end != nil {
			return end
		}
	}
	return nil
}

// enterBlock opens the scope of a block, in which its functions are there from the start.
func (in *Interpreter) enterBlock(block *tree.Node) (leave func()) {
	leave = in.enter(block.Declares)
	for _, n := range block.Kids {
		if n.Kind == tree.Declare && n.Text == "function" {
			in.write(n.Kids[0], in.eval(n.Kids[1]), true)
		}
	}
	return leave
}

func (in *Interpreter) declare(n *tree.Node) {
	if n.Text != "function" && (n.Text != "var" || n.Kids[1].Kind != tree.Empty) {
		in.bind(n.Kids[0], in.eval(n.Kids[1]), true)
	}
}

func (in *Interpreter) runSwitch(n *tree.Node) *jump {
	subject, body := in.eval(n.Kids[0]), n.Kids[1]
	defer in.enterBlock(body)()
	start := slices.IndexFunc(body.Kids, func(label *tree.Node) bool {
		return label.Kind == tree.Case && label.Kids[0].Kind != tree.Empty &&
			in.decide(label, symbolic.Bool{Term: in.strictlyEqual(subject, in.eval(label.Kids[0]))})
	})
	if start < 0 {
		start = slices.IndexFunc(body.Kids, func(label *tree.Node) bool {
			return label.Kind == tree.Case && label.Kids[0].Kind == tree.Empty
		})
	}
	if start < 0 {
		return nil
	}
	end := in.runAll(body.Kids[start:])
	if end != nil && end.statement.Kind == tree.Break && end.statement.Text == "" {
		return nil
	}
	return end
}
