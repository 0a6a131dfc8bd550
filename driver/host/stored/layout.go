package stored

import (
	"slices"
	"strings"
)

// lineWidth is the most that a list or object may take to be kept on one line.
const lineWidth = 140

// spacedKeys hold what different branches may change. Git merges two changes only if an unchanged line
// lies between them. So each member of these starts with a line that names it, ends with a blank one,
// and bears the comma before it, so that adding a member changes no other.
var spacedKeys = strings.Fields("targets declarations helpers functions callees methods types inputs files parts paragraphs")

// layOut indents a document for review, with short values on one line each.
func (n *node) layOut() []byte {
	var out strings.Builder
	n.layOutAt(&out, "\n", false)
	return []byte(out.String() + "\n")
}

func (n *node) holdsSpaced() bool {
	return slices.ContainsFunc(n.keys, func(key string) bool { return slices.Contains(spacedKeys, key) }) ||
		slices.ContainsFunc(n.items, (*node).holdsSpaced)
}

// isShort does not count an anchor's digits, so that the source's layout cannot change this one.
func (n *node) isShort() bool {
	return len(n.items) == 0 || !n.holdsSpaced() && len(withoutDistances(n.String())) <= lineWidth
}

func (n *node) layOutAt(out *strings.Builder, newline string, isSpaced bool) {
	if len(n.items) == 0 || !isSpaced && n.isShort() {
		n.write(out)
		return
	}
	hasBlanks, inner := isSpaced || n.holdsSpaced(), newline+"  "
	out.WriteString(n.text)
	for i, item := range n.items {
		switch {
		case i == 0:
			out.WriteString(inner)
		case hasBlanks:
			out.WriteString(inner + ", ")
		default:
			out.WriteString("," + inner)
		}
		if n.keys != nil {
			out.WriteString(compact(n.keys[i]) + ":")
		}
		switch {
		case isSpaced && item.isShort() && n.keys != nil:
			out.WriteString(inner + "  " + item.String())
		case isSpaced && item.isShort() && len(item.items) > 1:
			first := node{item.text, item.keys, item.items[:1]}
			cut := len(first.String()) - len(closers[item.text]) + len(",")
			out.WriteString(item.String()[:cut] + inner + "  " + item.String()[cut:])
		case n.keys != nil:
			out.WriteString(" ")
			item.layOutAt(out, inner, slices.Contains(spacedKeys, n.keys[i]))
		default:
			item.layOutAt(out, inner, false)
		}
		if hasBlanks {
			out.WriteString("\n")
		}
	}
	out.WriteString(newline + closers[n.text])
}
