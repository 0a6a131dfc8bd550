package rt

import "slices"

// Set is Dafny's set and iset, in insertion order. The zero value is empty.
type Set struct {
	items []any // distinct; spare capacity belongs to extend
}

// EmptySet is {}.
var EmptySet Set

// SetOwning returns a set of distinct items, which the caller must not change while it is in use.
func SetOwning(items []any) Set { return Set{slices.Clip(items)} }

// SetOf returns the set of the given items.
func SetOf(items ...any) Set {
	if len(items) < 2 {
		return Set{copyItems(items)}
	}
	distinct := make([]any, 0, len(items))
	for _, item := range items {
		if !has(distinct, item) {
			distinct = append(distinct, item)
		}
	}
	return Set{distinct}
}

// Items returns the elements of s, which must not be changed.
func (s Set) Items() []any { return slices.Clip(s.items) }

// Elements returns what a bound variable ranges over.
func (s Set) Elements() Set { return s }

// Cardinality returns |s|.
func (s Set) Cardinality() Int { return IntOf(len(s.items)) }

// CardinalityInt returns |s|.
func (s Set) CardinalityInt() int { return len(s.items) }

// Contains returns needle in s.
func (s Set) Contains(needle any) bool {
	if watching {
		logComparison(needle, s, true)
	}
	return has(s.items, needle)
}

// Union returns s + t, with the elements that only t has at the end.
func (s Set) Union(t Set) Set {
	if len(s.items) == 0 {
		return t
	}
	return Set{extend(s.items, t.Difference(s).items...)}
}

// Intersection returns s * t.
func (s Set) Intersection(t Set) Set { return s.filter(t, true) }

// Difference returns s - t.
func (s Set) Difference(t Set) Set { return s.filter(t, false) }

// filter keeps the elements of s whose presence in t is as wanted. It copies only when it drops one
// from after the start, so taking a set apart in order allocates nothing.
func (s Set) filter(t Set, wanted bool) Set {
	chargeItems(len(s.items))
	drop := func(item any) bool { return has(t.items, item) != wanted }
	items := s.items
	for len(items) > 0 && drop(items[0]) {
		items = items[1:]
	}
	for i := 1; i < len(items); i++ {
		if drop(items[i]) {
			kept := append(make([]any, 0, len(items)-1), items[:i]...)
			for _, item := range items[i+1:] {
				if !drop(item) {
					kept = append(kept, item)
				}
			}
			return Set{kept}
		}
	}
	return Set{items}
}

// IsDisjointFrom returns s !! t.
func (s Set) IsDisjointFrom(t Set) bool { return len(s.Intersection(t).items) == 0 }

// IsSubsetOf returns s <= t.
func (s Set) IsSubsetOf(t Set) bool {
	if len(s.items) > len(t.items) {
		return false
	}
	chargeItems(len(s.items) + 3)
	for i, item := range s.items {
		// Related sets are mostly in the same order.
		if !equal(item, t.items[i]) && !has(t.items, item) {
			return false
		}
	}
	return true
}

// IsProperSubsetOf returns s < t.
func (s Set) IsProperSubsetOf(t Set) bool { return len(s.items) < len(t.items) && s.IsSubsetOf(t) }

// Equals returns s == t.
func (s Set) Equals(t Set) bool {
	if watching {
		logComparison(s, t, false)
	}
	return s.equal(t)
}

func (s Set) equal(t Set) bool { return len(s.items) == len(t.items) && s.IsSubsetOf(t) }

// AllSubsets yields every subset of s, counting in binary with the first element as lowest bit.
func (s Set) AllSubsets() Iterator {
	next := uint64(0)
	return func() (any, bool) {
		if next>>len(s.items) != 0 {
			return nil, false
		}
		Charge(1 + len(s.items)/4)
		var subset []any
		for i, item := range s.items {
			if next>>i&1 != 0 {
				subset = append(subset, item)
			}
		}
		next++
		return SetOwning(subset), true
	}
}

// Builder collects the elements of a comprehension.
type Builder []any

// NewBuilder returns an empty Builder.
func NewBuilder() *Builder { return new(Builder) }

// Add appends an element.
func (b *Builder) Add(item any) { *b = append(*b, item) }

// ToSet returns the set of the elements.
func (b *Builder) ToSet() Set { return SetOf(*b...) }
