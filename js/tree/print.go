package tree

import (
	"strconv"
	"strings"

	"xcheck/numeric"
)

// String writes an expression for a message. It leaves out all but the simplest parts.
func (n *Node) String() string {
	operand := func(i int) string {
		if kind := n.Kids[i].Kind; kind == Binary || kind == Conditional {
			return "(" + n.Kids[i].String() + ")"
		}
		return n.Kids[i].String()
	}
	switch n.Kind {
	case Name, Keyword:
		return n.Text
	case Number:
		return numeric.FormatDouble(n.Number)
	case BigInt:
		return n.BigInt.String() + "n"
	case String:
		return strconv.Quote(n.Text)
	case Member:
		if key, isWritten := n.Key(); isWritten {
			return operand(0) + "." + key
		}
		return operand(0) + "[" + n.Kids[1].String() + "]"
	case Call:
		return operand(0) + "(…)"
	case Chain:
		return n.Kids[0].String()
	case Unary:
		return n.Text + strings.Repeat(" ", count(len(n.Text) > 1)) + operand(0)
	case Update:
		return strings.Replace(n.Text, "x", operand(0), 1)
	case Binary, Assign:
		return operand(0) + " " + n.Text + " " + operand(1)
	}
	return "…"
}
