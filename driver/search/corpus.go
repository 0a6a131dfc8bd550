package search

import (
	"math/bits"

	"xcheck/driver/rt"
	"xcheck/driver/value"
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
}

func (r *ring) add(values []value.Value) {
	if value.Parts(values) > largestKept {
		return
	}
	if kept := value.CloneAll(values); len(r.items) < r.size {
		r.items = append(r.items, kept)
	} else {
		r.items[r.added%r.size] = kept
	}
	r.added++
}

// recent picks an item, as often from the last few as from all: the newest have got furthest.
func (r *ring) recent(random *numeric.Random) []value.Value {
	span := len(r.items)
	if random.OneIn(2) {
		span = min(span, 4)
	}
	return r.items[(r.added-1-random.Below(span))%r.size]
}

// novelty remembers what the model has been seen to do.
type novelty struct {
	counts []uint16 // by probe: a bit for each order of magnitude of its hits
	bits   uint64   // the lengths of the largest intermediate integers
}

// note takes in the latest run. It reports whether that took a new branch, and whether it did
// anything new at all.
func (n *novelty) note() (newBranch, isNew bool) {
	for _, probe := range rt.Touched() {
		if probe >= len(n.counts) {
			n.counts = append(n.counts, make([]uint16, probe+1-len(n.counts))...)
		}
		if bucket := uint16(1) << min(bits.Len32(rt.Hits(probe))-1, 15); n.counts[probe]&bucket == 0 {
			newBranch, isNew = newBranch || n.counts[probe] == 0, true
			n.counts[probe] |= bucket
		}
	}
	// Keeping each new length lets edits climb toward 2^31, 2^32 and 2^53.
	if length := uint64(1) << min(rt.Traced().Bits, 56); n.bits&length == 0 {
		n.bits |= length
		isNew = true
	}
	return newBranch, isNew
}

// reached lists the probes that some run has passed.
func (n *novelty) reached() []int {
	var probes []int
	for probe, counts := range n.counts {
		if counts != 0 {
			probes = append(probes, probe)
		}
	}
	return probes
}
