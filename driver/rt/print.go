package rt

import (
	"fmt"
	"strings"

	"github.com/dafny-lang/DafnyRuntimeGo/v4/dafny"
)

// Print does nothing: a model's output is no part of its result.
func Print(any) {}

// String writes x as Dafny prints it.
func String(x any) string {
	Step()
	// Dafny's own goes through fmt, which would swallow the panic that ends a run.
	if x, ok := x.(fmt.Stringer); ok && !IsDafnyNull(x) {
		return x.String()
	}
	return dafny.String(x)
}

func list(opening string, items []any, closing string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = String(item)
	}
	return opening + strings.Join(texts, ", ") + closing
}

func (s Sequence) String() string { return list("[", s.items, "]") }

func (t Tuple) String() string { return list("(", t.items, ")") }

func (s Set) String() string { return list("{", s.items, "}") }

func (m Map) String() string {
	return list("map[", m.project(func(pair []any) any { return String(pair[0]) + " := " + String(pair[1]) }), "]")
}

func (m MultiSet) String() string {
	var items []any
	for item, count := range m.all {
		for range (Int{count}).count() {
			Step()
			items = append(items, item)
		}
	}
	return list("multiset{", items, "}")
}

// VerbatimString writes a string as its text, or as a quoted literal.
func (s Sequence) VerbatimString(asLiteral bool) string {
	chargeItems(len(s.items))
	var text strings.Builder
	for _, item := range s.items {
		if asLiteral {
			text.WriteString(item.(CodePoint).Escape())
		} else {
			text.WriteRune(rune(item.(CodePoint)))
		}
	}
	if asLiteral {
		return `"` + text.String() + `"`
	}
	return text.String()
}
