package script

import (
	"strings"
	"unicode/utf8"

	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
	"xcheck/js/tree"
)

func (in *Interpreter) eval(n *tree.Node) Value {
	in.at(n)
	switch n.Kind {
	case tree.Empty:
		return Undefined{}
	case tree.Name:
		return in.read(n)
	case tree.Number:
		return double(n.Number)
	case tree.BigInt:
		return BigInt{smt.Big(n.BigInt)}
	case tree.String:
		in.LongestText = max(in.LongestText, utf8.RuneCountInString(n.Text))
		return in.Text(n.Text)
	case tree.Keyword:
		return in.keyword(n.Text)
	case tree.Pattern:
		return Opaque("a regular expression")
	case tree.Template:
		var text symbolic.Seq
		for _, piece := range n.Kids {
			text = text.Concat(in.text(in.eval(piece)))
		}
		return text
	case tree.Array:
		return in.asWritten(n, in.array(in.list(n.Kids)))
	case tree.Object:
		return in.asWritten(n, in.objectLiteral(n))
	case tree.Function:
		return &Function{node: n, scope: in.scope, IsLoaded: in.module.isLoading}
	case tree.Class:
		return in.class(n)
	case tree.Named:
		defer in.enter(n.Declares)()
		made := in.eval(n.Kids[0])
		in.Write(in.cellOf(n.Declares[0]), made)
		return made
	case tree.Member, tree.Call:
		v, _ := in.link(n)
		return v
	case tree.Chain:
		if v, _ := in.link(n.Kids[0]); v != nil {
			return v
		}
		return Undefined{}
	case tree.New:
		return in.construct(n)
	case tree.Unary:
		return in.unary(n)
	case tree.Update:
		return in.update(n)
	case tree.Binary:
		return in.binary(n, n.Text, in.eval(n.Kids[0]))
	case tree.Assign:
		return in.assign(n)
	case tree.Conditional:
		if in.decide(n.Kids[0], in.eval(n.Kids[0])) {
			return in.eval(n.Kids[1])
		}
		return in.eval(n.Kids[2])
	case tree.Other:
		panic(in.Stuck("%s", n.Text))
	}
	panic(in.Stuck("an expression of this kind"))
}

// key evaluates the name of a property, which is no text that the code works with.
func (in *Interpreter) key(n *tree.Node) Value {
	if n.Kind == tree.String {
		return in.Text(n.Text)
	}
	return in.eval(n)
}

func (in *Interpreter) keyword(word string) Value {
	switch {
	case word == "true", word == "false":
		return boolean(word == "true")
	case word == "null":
		return Null{}
	case in.scope.this == nil:
		panic(in.Stuck("`this` outside a method"))
	}
	return in.scope.this
}

// list evaluates the items of an array or the arguments of a call.
func (in *Interpreter) list(nodes []*tree.Node) (items symbolic.Seq) {
	for _, n := range nodes {
		switch n.Kind {
		case tree.Empty:
			panic(in.Stuck("an array with a hole"))
		case tree.Spread:
			items = items.Concat(in.spread(in.eval(n.Kids[0])))
		default:
			items.Parts = append(items.Parts, symbolic.Part{Item: in.eval(n)})
		}
	}
	return items
}

// link evaluates a part of a chain of members and calls. It returns nil where a ?. has cut the chain
// short, and with a member also the object that has it.
func (in *Interpreter) link(n *tree.Node) (v, holder Value) {
	if n.Kind != tree.Member && n.Kind != tree.Call {
		return in.eval(n), nil
	}
	before, this := in.link(n.Kids[0])
	if before == nil || n.IsOptional && in.isNullish(before) {
		return nil, nil
	}
	if n.Kind == tree.Member {
		key := in.key(n.Kids[1])
		in.at(n)
		return in.get(before, key), before
	}
	args := in.list(n.Kids[1:])
	in.at(n)
	return in.call(before, this, args, n), nil
}

// binary applies an operator, and evaluates the right operand of a node if that is needed.
func (in *Interpreter) binary(n *tree.Node, operator string, left Value) Value {
	if operator == "," || isLogical(operator) {
		if operator != "," && in.isSettled(n, operator, left) {
			return left
		}
		return in.eval(n.Kids[1])
	}
	right := in.eval(n.Kids[1])
	in.at(n)
	switch operator {
	case "===", "!==":
		return symbolic.Bool{Term: in.strictlyEqual(left, right).Iff(smt.Bool(operator == "==="))}
	case "==", "!=":
		return symbolic.Bool{Term: in.looselyEqual(left, right).Iff(smt.Bool(operator == "=="))}
	case "<", "<=", ">", ">=":
		return symbolic.Bool{Term: in.compare(operator, left, right)}
	case "in":
		return symbolic.Bool{Term: in.hasProperty(right, left)}
	}
	return in.arithmetic(n, operator, left, right)
}

func isLogical(operator string) bool { return operator == "&&" || operator == "||" || operator == "??" }

// isSettled reports whether the left operand of a logical operator is its result.
func (in *Interpreter) isSettled(n *tree.Node, operator string, left Value) bool {
	if operator == "??" {
		return !in.isNullish(left)
	}
	return in.decide(n.Kids[0], left) == (operator == "||")
}

func (in *Interpreter) unary(n *tree.Node) Value {
	if n.Text == "delete" {
		return in.deleteMember(n.Kids[0])
	}
	operand := in.eval(n.Kids[0])
	switch n.Text {
	case "void":
		return Undefined{}
	case "!":
		return symbolic.Bool{Term: in.truthy(operand).Not()}
	case "typeof":
		kind := strings.Replace(in.typeOf(operand), "null", "object", 1)
		if strings.Contains(kind, " or ") {
			panic(in.Stuck("the type of a built-in"))
		}
		return in.Text(kind)
	}
	return in.signed(n.Text, operand)
}
