package search

import (
	"math/bits"

	"xcheck/driver/data/value"
	"xcheck/driver/rt"
	"xcheck/numeric"
)

const (
	// The first features are the two results of a predicate, whose last test has no probe.
	firstProbe = 2
	noResult   = -1
	// A feature is rare while under one run in rareShare has it.
	rareShare = 16
)

// feature is something that a run of the model may do.
type feature struct {
	runs    int
	buckets uint16        // a bit for each order of magnitude of its hits in one run
	example []value.Value // a recent input that has it, while it is rare
}

// novelty remembers what the model has been seen to do.
type novelty struct {
	features []feature
	examples []int // the features that have an example
	runs     int
	bits     uint64 // the lengths of the largest intermediate integers
}

// note takes in the latest run, with its result if that is a boolean. It reports whether the run
// did anything new, and returns its rarest feature if that is rare.
func (n *novelty) note(result int) (isNew bool, rarest int) {
	n.runs++
	rarest, least := noResult, n.runs/rareShare+2
	count := func(index int, hits uint32) {
		if index >= len(n.features) {
			n.features = append(n.features, make([]feature, index+1-len(n.features))...)
		}
		f, bucket := &n.features[index], uint16(1)<<min(bits.Len32(hits)-1, 15)
		isNew = isNew || f.buckets&bucket == 0
		f.buckets |= bucket
		if f.runs++; f.runs < least {
			rarest, least = index, f.runs
		}
	}
	if result != noResult {
		count(result, 1)
	}
	for _, probe := range rt.Touched() {
		count(firstProbe+probe, rt.Hits(probe))
	}
	// Keeping each new length lets edits climb toward 2^31, 2^32 and 2^53.
	if length := uint64(1) << min(rt.Traced().Bits, 56); n.bits&length == 0 {
		n.bits |= length
		isNew = true
	}
	return isNew, rarest
}

// exemplify now and then replaces a feature's example, so that edits wander within the feature.
func (n *novelty) exemplify(index int, args []value.Value, random *numeric.Random) {
	f, size := &n.features[index], value.Parts(args)
	switch {
	case size > largestKept:
		return
	case f.example == nil:
		n.examples = append(n.examples, index)
	case size > value.Parts(f.example)+8 || !random.OneIn(4):
		return
	}
	f.example = value.CloneAll(args)
}

// rare returns the example of the rarest of a few features, if there is any.
func (n *novelty) rare(random *numeric.Random) []value.Value {
	if len(n.examples) == 0 {
		return nil
	}
	chosen := &n.features[numeric.Pick(random, n.examples)]
	for range bits.Len(uint(len(n.examples))) {
		if other := &n.features[numeric.Pick(random, n.examples)]; other.runs < chosen.runs {
			chosen = other
		}
	}
	return chosen.example
}

func (n *novelty) runsWith(index int) int {
	if index >= len(n.features) {
		return 0
	}
	return n.features[index].runs
}

// reached lists the probes that some run has passed.
func (n *novelty) reached() []int {
	var probes []int
	for index := firstProbe; index < len(n.features); index++ {
		if n.features[index].runs > 0 {
			probes = append(probes, index-firstProbe)
		}
	}
	return probes
}
