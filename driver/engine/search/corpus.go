package search

import (
	"slices"

	"xcheck/driver/data/value"
	"xcheck/numeric"
)

const (
	// largestKept is the size of the largest input that is kept for editing.
	largestKept = 600
	corpusSize  = 512
	recentSize  = 32
)

// ring keeps the latest inputs, up to a size, so that memory does not grow with the cases.
type ring struct {
	items [][]value.Value
	size  int
	added int
	// hashes are those of the latest items that addUnlessKnown has kept.
	hashes [recentSize]uint64
}

func (r *ring) add(values []value.Value) (isKept bool) {
	if value.Parts(values) > largestKept {
		return false
	}
	kept := value.CloneAll(values)
	if len(r.items) < r.size {
		r.items = append(r.items, kept)
	} else {
		r.items[r.added%r.size] = kept
	}
	r.added++
	return true
}

func (r *ring) addUnlessKnown(values []value.Value) {
	hash, slot := value.Hash(1, values), r.added%len(r.hashes)
	if !slices.Contains(r.hashes[:], hash) && r.add(values) {
		r.hashes[slot] = hash
	}
}

// recent picks an item, as often from the last few as from all: the newest have got furthest.
func (r *ring) recent(random *numeric.Random) []value.Value {
	span := len(r.items)
	if random.OneIn(2) {
		span = min(span, 4)
	}
	return r.items[(r.added-1-random.Below(span))%r.size]
}
