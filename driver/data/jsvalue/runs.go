package jsvalue

import (
	"fmt"
	"slices"
	"strings"

	"xcheck/driver/data/wtf8"
)

// longRun is the least number of equal neighbours that DisplayInput counts.
const longRun = 32

// DisplayInput is Display for an argument, which is shown whole so that it can be pasted. It
// counts the long runs in a string or array, where the length is what matters.
func DisplayInput(v Value) string {
	switch v.Kind {
	case String:
		pieces, counted := runs(wtf8.Runes(v.Text),
			func(chars []rune) string { return Quote(wtf8.FromRunes(chars)) },
			func(char rune, n int) string {
				return fmt.Sprintf("%s.repeat(%d)", Quote(wtf8.FromRunes([]rune{char})), n)
			})
		if counted {
			return strings.Join(pieces, " + ")
		}
	case Array:
		var items []string
		for _, item := range v.Items {
			items = append(items, DisplayInput(item))
		}
		// Each element is made afresh, since fill would share one object.
		pieces, _ := runs(items,
			func(items []string) string { return strings.Join(items, ", ") },
			func(item string, n int) string {
				return fmt.Sprintf("...Array.from({ length: %d }, () => (%s))", n, item)
			})
		return ofClass(v.Text, "["+strings.Join(pieces, ", ")+"]")
	}
	return Display(v)
}

// runs writes each long run of equal items with repeated, and what lies between them with plain.
func runs[T comparable](items []T, plain func([]T) string, repeated func(T, int) string) (pieces []string, counted bool) {
	for start := 0; start < len(items); {
		n := slices.IndexFunc(items[start:], func(item T) bool { return item != items[start] })
		if n < 0 {
			n = len(items) - start
		}
		if n < longRun {
			start += n
			continue
		}
		if start > 0 {
			pieces = append(pieces, plain(items[:start]))
		}
		pieces, counted = append(pieces, repeated(items[start], n)), true
		items, start = items[start+n:], 0
	}
	if len(items) > 0 {
		pieces = append(pieces, plain(items))
	}
	return pieces, counted
}
