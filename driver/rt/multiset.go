package rt

import "xcheck/numeric"

// MultiSet is Dafny's multiset. The zero value is empty.
type MultiSet struct {
	counts Map // from each element to a positive Int
}

// EmptyMultiSet is multiset{}.
var EmptyMultiSet MultiSet

// MultiSetOf returns the multiset of the given items.
func MultiSetOf(items ...any) MultiSet {
	chargeItems(len(items))
	var counts Map
	for _, item := range items {
		at := counts.find(item)
		if at >= 0 {
			counts.pairs[at+1] = BoxInt(counts.pairs[at+1].(Int).n.Add(One.n))
		} else {
			counts.pairs = append(counts.pairs, item, BoxInt(One.n))
		}
	}
	return MultiSet{counts}
}

// MultiSetOwning returns the multiset with the positive multiplicities in a map.
func MultiSetOwning(counts Map) MultiSet { return MultiSet{counts} }

// Counts returns the multiplicity of each element.
func (m MultiSet) Counts() Map { return m.counts }

// MultiSetFromSeq returns multiset(s).
func MultiSetFromSeq(s Sequence) MultiSet { return MultiSetOf(s.items...) }

// MultiSetFromSet returns multiset(s).
func MultiSetFromSet(s Set) MultiSet { return MultiSetOf(s.items...) }

// all yields each element with its multiplicity.
func (m MultiSet) all(yield func(item any, count numeric.Int) bool) {
	pairs := m.counts.pairs
	chargeItems(len(pairs))
	for i := 0; i < len(pairs); i += 2 {
		if !yield(pairs[i], pairs[i+1].(Int).n) {
			return
		}
	}
}

// Multiplicity returns m[item].
func (m MultiSet) Multiplicity(item any) Int {
	at := m.counts.find(item)
	if at >= 0 {
		return m.counts.pairs[at+1].(Int)
	}
	return Zero
}

// Contains returns item in m.
func (m MultiSet) Contains(item any) bool { return m.counts.find(item) >= 0 }

// Update returns m[item := multiplicity]. It takes the Int in an interface, as a Map does.
func (m MultiSet) Update(item, multiplicity any) MultiSet {
	count := multiplicity.(Int)
	switch count.n.Sign() {
	case -1:
		panic("negative multiplicity " + count.String())
	case 0:
		return MultiSet{m.counts.Subtract(SetOf(item))}
	}
	return MultiSet{m.counts.Update(item, multiplicity)}
}

// Cardinality returns |m|.
func (m MultiSet) Cardinality() Int {
	var total numeric.Int
	for _, count := range m.all {
		total = total.Add(count)
	}
	return Int{total}
}

// CardinalityInt returns |m|.
func (m MultiSet) CardinalityInt() int { return m.Cardinality().Int() }

// UniqueElements returns what a bound variable ranges over.
func (m MultiSet) UniqueElements() Set { return m.counts.Keys() }

// Elements is UniqueElements, since Dafny asks for it only where repeats change nothing.
func (m MultiSet) Elements() Set { return m.UniqueElements() }

// combine gives each element of m the multiplicity that mix makes of its two, if that is positive.
func (m MultiSet) combine(n MultiSet, mix func(inM, inN numeric.Int) numeric.Int) MultiSet {
	var pairs []any
	for item, count := range m.all {
		mixed := mix(count, n.Multiplicity(item).n)
		if mixed.Sign() > 0 {
			pairs = append(pairs, item, BoxInt(mixed))
		}
	}
	return MultiSet{Map{pairs}}
}

// Union returns m + n.
func (m MultiSet) Union(n MultiSet) MultiSet {
	return MultiSet{m.counts.Merge(n.combine(m, numeric.Int.Add).counts)}
}

// Intersection returns m * n.
func (m MultiSet) Intersection(n MultiSet) MultiSet {
	return m.combine(n, func(inM, inN numeric.Int) numeric.Int { return Int{inM}.Min(Int{inN}).n })
}

// Difference returns m - n.
func (m MultiSet) Difference(n MultiSet) MultiSet { return m.combine(n, numeric.Int.Sub) }

// IsDisjointFrom returns m !! n.
func (m MultiSet) IsDisjointFrom(n MultiSet) bool { return len(m.Intersection(n).counts.pairs) == 0 }

// IsSubsetOf returns m <= n.
func (m MultiSet) IsSubsetOf(n MultiSet) bool { return len(m.Difference(n).counts.pairs) == 0 }

// IsProperSubsetOf returns m < n.
func (m MultiSet) IsProperSubsetOf(n MultiSet) bool { return m.IsSubsetOf(n) && !m.equal(n) }

// Equals returns m == n.
func (m MultiSet) Equals(n MultiSet) bool {
	if watching {
		logComparison(m, n, false)
	}
	return m.equal(n)
}

func (m MultiSet) equal(n MultiSet) bool { return m.counts.equal(n.counts) }
