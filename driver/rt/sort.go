package rt

import (
	"math/bits"
	"slices"
	"strconv"
	"unicode/utf16"

	"xcheck/numeric"
)

// SortDefault is JavaScript's sort without a comparator: stable, by String(x) in UTF-16 order. It
// keeps the order of items whose JavaScript text it cannot know. The model promises only a
// permutation, so the run's chooser can reach any.
func SortDefault(s Sequence) Sequence {
	items := duplicate(s.items)
	sortByText(items)
	permute(items)
	return Sequence{items}
}

func sortByText(items []any) {
	type keyed struct {
		key  []uint16
		item any
	}
	Charge(len(items) * bits.Len(uint(len(items))))
	entries := make([]keyed, len(items))
	for i, item := range items {
		text, known := javaScriptText(item)
		if !known {
			return
		}
		entries[i] = keyed{utf16.Encode([]rune(text)), item}
	}
	slices.SortStableFunc(entries, func(a, b keyed) int { return slices.Compare(a.key, b.key) })
	for i, entry := range entries {
		items[i] = entry.item
	}
}

func javaScriptText(item any) (string, bool) {
	switch item := item.(type) {
	case bool:
		return strconv.FormatBool(item), true
	case Int:
		return item.String(), true
	case Real:
		f, _ := item.r.Double()
		return numeric.FormatDouble(f), true
	case CodePoint:
		return string(rune(item)), true
	case Sequence:
		if len(item.items) > 0 {
			_, isString := item.items[0].(CodePoint)
			if !isString {
				return "", false
			}
		}
		return item.VerbatimString(false), true
	}
	return "", false
}

// SortBy is JavaScript's sort with a comparator: stable, with compare(a, b) <= 0 whenever a comes
// before b. The model leaves the order of ties open, so the run's chooser can reach any.
func SortBy(s Sequence, compare func(any, any) Int) Sequence {
	sign := func(a, b any) int {
		Step()
		return compare(a, b).n.Sign()
	}
	items := duplicate(s.items)
	slices.SortStableFunc(items, func(a, b any) int {
		order := sign(a, b)
		if order != 0 {
			return order
		}
		// A comparator that never returns a negative number still orders the model's result.
		return -max(sign(b, a), 0)
	})
	for start := 0; chooser != nil && start < len(items); {
		end := start + 1
		for end < len(items) && sign(items[end], items[start]) <= 0 {
			end++
		}
		permute(items[start:end])
		start = end
	}
	return Sequence{items}
}

// permute lets the chooser fill each position from the distinct items that remain. The rest keep
// their order, so answers of 0 change nothing.
func permute(items []any) {
	if chooser == nil {
		return
	}
	for ; len(items) > 1; items = items[1:] {
		options := SetOf(items...).items
		at := find(items, 1, options[choose(len(options))])
		chosen := items[at]
		copy(items[1:], items[:at])
		items[0] = chosen
	}
}
