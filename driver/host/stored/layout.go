package stored

import (
	"slices"
	"strings"
)

// lineWidth is the most that a list or object may take to be kept on one line.
const lineWidth = 140

// spacedKeys hold what different branches may change. Git merges two changes only if an unchanged
// line lies between them, so blank lines separate the members of these, and of all that holds them.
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

func (n *node) layOutAt(out *strings.Builder, newline string, isSpaced bool) {
	isSpaced = isSpaced || n.holdsSpaced()
	// An anchor's digits are not counted, so that the source's layout cannot change this one.
	if len(n.items) == 0 || !isSpaced && len(withoutDistances(n.String())) <= lineWidth {
		n.write(out)
		return
	}
	out.WriteString(n.text)
	for i, item := range n.items {
		if i > 0 {
			out.WriteString(",")
		}
		if i > 0 && isSpaced {
			out.WriteString("\n")
		}
		out.WriteString(newline + "  ")
		if n.keys != nil {
			out.WriteString(compact(n.keys[i]) + ": ")
		}
		item.layOutAt(out, newline+"  ", n.keys != nil && slices.Contains(spacedKeys, n.keys[i]))
	}
	out.WriteString(newline + closers[n.text])
}
