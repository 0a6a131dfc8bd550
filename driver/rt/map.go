package rt

import "slices"

// Map is Dafny's map and imap, in insertion order. The zero value is empty.
type Map struct {
	pairs []any // distinct keys, each followed by its value; spare capacity belongs to extend
}

// EmptyMap is map[].
var EmptyMap Map

// MapOwning returns a map of alternating distinct keys and their values, which the caller must not
// change while it is in use.
func MapOwning(pairs []any) Map { return Map{slices.Clip(pairs)} }

// Pairs returns the alternating keys and values of m, which must not be changed.
func (m Map) Pairs() []any { return slices.Clip(m.pairs) }

// Cardinality returns |m|.
func (m Map) Cardinality() Int { return IntOf(m.CardinalityInt()) }

// CardinalityInt returns |m|.
func (m Map) CardinalityInt() int { return len(m.pairs) / 2 }

func (m Map) find(key any) int { return find(m.pairs, 2, key) }

// Contains returns key in m.
func (m Map) Contains(key any) bool {
	if watching {
		logComparison(key, m, true)
	}
	return m.find(key) >= 0
}

// Get returns m[key].
func (m Map) Get(key any) any {
	at := m.find(key)
	if at < 0 {
		panic("the map has no key " + String(key))
	}
	return m.pairs[at+1]
}

// Update returns m[key := v]. A key that m has keeps its position.
func (m Map) Update(key, v any) Map {
	at := m.find(key)
	if at < 0 {
		return Map{extend(m.pairs, key, v)}
	}
	pairs := duplicate(m.pairs)
	pairs[at+1] = v
	return Map{pairs}
}

// UpdateUnsafe is Update for a map that is still being built, whose memory it reuses.
func (m Map) UpdateUnsafe(key, v any) Map {
	at := m.find(key)
	if at < 0 {
		return Map{append(m.pairs, key, v)}
	}
	m.pairs[at+1] = v
	return m
}

// Merge returns m + n, with the keys that only n has at the end.
func (m Map) Merge(n Map) Map {
	merged := Map{duplicate(m.pairs)}
	chargeItems(len(n.pairs))
	for i := 0; i < len(n.pairs); i += 2 {
		merged = merged.UpdateUnsafe(n.pairs[i], n.pairs[i+1])
	}
	return merged
}

// Subtract returns m - keys.
func (m Map) Subtract(keys Set) Map {
	chargeItems(len(m.pairs))
	kept := make([]any, 0, len(m.pairs))
	for i := 0; i < len(m.pairs); i += 2 {
		if !has(keys.items, m.pairs[i]) {
			kept = append(kept, m.pairs[i], m.pairs[i+1])
		}
	}
	return Map{kept}
}

// Keys returns m.Keys.
func (m Map) Keys() Set { return Set{m.project(func(pair []any) any { return pair[0] })} }

// Values returns m.Values.
func (m Map) Values() Set { return SetOf(m.project(func(pair []any) any { return pair[1] })...) }

// Items returns m.Items.
func (m Map) Items() Set { return Set{m.project(func(pair []any) any { return Tuple{pair} })} }

func (m Map) project(part func(pair []any) any) []any {
	chargeItems(len(m.pairs))
	parts := make([]any, m.CardinalityInt())
	for i := range parts {
		parts[i] = part(m.pairs[2*i : 2*i+2])
	}
	return parts
}

// Equals returns m == n.
func (m Map) Equals(n Map) bool {
	if watching {
		logComparison(m, n, false)
	}
	return m.equal(n)
}

func (m Map) equal(n Map) bool {
	if len(m.pairs) != len(n.pairs) {
		return false
	}
	chargeItems(len(m.pairs) + 3)
	for i := 0; i < len(m.pairs); i += 2 {
		at := i // related maps are mostly in the same order
		if !equal(m.pairs[i], n.pairs[i]) {
			at = n.find(m.pairs[i])
		}
		if at < 0 || !equal(m.pairs[i+1], n.pairs[at+1]) {
			return false
		}
	}
	return true
}

// MapBuilder collects the entries of a comprehension.
type MapBuilder struct{ built Map }

// NewMapBuilder returns an empty MapBuilder.
func NewMapBuilder() *MapBuilder { return new(MapBuilder) }

// Add sets an entry. Unlike Dafny's own builder, it never keeps a key twice.
func (b *MapBuilder) Add(key, v any) *MapBuilder {
	b.built = b.built.UpdateUnsafe(key, v)
	return b
}

// ToMap returns the map, and ends the use of b.
func (b *MapBuilder) ToMap() Map { return b.built }
