// Package offsets holds sets of positions in a text, such as the parts of a script that ran.
package offsets

import (
	"iter"
	"slices"
)

// Set lists the start and the end of each of its spans, in order. An end is not part of its span.
type Set []int

// Has reports whether an offset is in the set.
func (s Set) Has(offset int) bool {
	boundariesUpTo, _ := slices.BinarySearch(s, offset+1)
	return boundariesUpTo%2 == 1
}

// Spans yields the start and the end of each span.
func (s Set) Spans() iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for i := 0; i+1 < len(s) && yield(s[i], s[i+1]); i += 2 {
		}
	}
}

// Mark adds a span to the set, or takes it out.
func (s *Set) Mark(start, end int, member bool) {
	if start >= end {
		return
	}
	first, _ := slices.BinarySearch(*s, start)
	last, _ := slices.BinarySearch(*s, end+1)
	var boundaries []int
	memberBefore, memberAfter := first%2 == 1, last%2 == 1
	if memberBefore != member {
		boundaries = append(boundaries, start)
	}
	if memberAfter != member {
		boundaries = append(boundaries, end)
	}
	*s = slices.Replace(*s, first, last, boundaries...)
}

// Add puts the offsets of another set into this one.
func (s *Set) Add(other Set) {
	for start, end := range other.Spans() {
		s.Mark(start, end, true)
	}
}

// With returns the union of two sets.
func (s Set) With(other Set) Set {
	s = slices.Clone(s)
	s.Add(other)
	return s
}

// Without returns the offsets that the other set lacks.
func (s Set) Without(other Set) Set {
	s = slices.Clone(s)
	for start, end := range other.Spans() {
		s.Mark(start, end, false)
	}
	return s
}
