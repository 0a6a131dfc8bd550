package search

import (
	"math/bits"
	"slices"

	"xcheck/driver/data/value"
	"xcheck/driver/rt"
	"xcheck/numeric"
)

const (
	// The first features are the two results of a predicate, whose last test has no probe. The next are an
	// integer at the end of the safe ones, and a step that no double holds. JavaScript's result can differ
	// only after the second, which edits of the first lead to.
	largeStep   = 2
	inexactStep = 3
	firstProbe  = 4
	noResult    = -1
	// A feature is rare while under one run in rareShare has it.
	rareShare = 16
)

// feature is something that a run of the model may do.
type feature struct {
	runs    int
	buckets uint16        // a bit for each order of magnitude of its hits in one run
	example []value.Value // a recent input that has it, while it is rare
}

// coverage remembers what the model has been seen to do.
type coverage struct {
	features []feature
	examples []int // the features that have an example
	runs     int
	lastNew  int    // the run that last took a branch for the first time
	bits     uint64 // the lengths of the largest intermediate integers
}

// note takes in the latest run, with its result if that is a boolean. It reports whether the run
// did anything new, and returns its rarest feature if that is rare.
func (c *coverage) note(result int) (isNew bool, rarest int) {
	c.runs++
	rarest, least := noResult, c.runs/rareShare+2
	count := func(index int, hits uint32) {
		if index >= len(c.features) {
			c.features = append(c.features, make([]feature, index+1-len(c.features))...)
		}
		f, bucket := &c.features[index], uint16(1)<<min(bits.Len32(hits)-1, 15)
		isNew = isNew || f.buckets&bucket == 0
		f.buckets |= bucket
		if f.runs == 0 {
			c.lastNew = c.runs
		}
		f.runs++
		if f.runs < least {
			rarest, least = index, f.runs
		}
	}
	if result != noResult {
		count(result, 1)
	}
	longest, isInexact := rt.TraceSummary()
	if longest >= 53 {
		count(largeStep, 1)
	}
	if isInexact {
		count(inexactStep, 1)
	}
	for _, probe := range rt.Touched() {
		count(firstProbe+probe, rt.Hits(probe))
	}
	// Keeping each new length lets edits climb toward 2^31, 2^32 and 2^53.
	length := uint64(1) << min(longest, 56)
	if c.bits&length == 0 {
		c.bits |= length
		isNew = true
	}
	return isNew, rarest
}

// tookNewBranch reports whether the latest run took a branch that no noted run has.
func (c *coverage) tookNewBranch() bool {
	return slices.ContainsFunc(rt.Touched(), func(probe int) bool { return c.runsWith(firstProbe+probe) == 0 })
}

// keepExample now and then replaces a feature's example, so that edits wander within the feature.
func (c *coverage) keepExample(index int, args []value.Value, random *numeric.Random) {
	f, size := &c.features[index], value.Parts(args)
	switch {
	case size > largestKept:
		return
	case f.example == nil:
		c.examples = append(c.examples, index)
	case size > value.Parts(f.example)+8 || !random.OneIn(4):
		return
	}
	f.example = value.CloneAll(args)
}

// rare returns the example of the rarest of a few features, if there is any.
func (c *coverage) rare(random *numeric.Random) []value.Value {
	if len(c.examples) == 0 {
		return nil
	}
	chosen := &c.features[numeric.Pick(random, c.examples)]
	for range bits.Len(uint(len(c.examples))) {
		other := &c.features[numeric.Pick(random, c.examples)]
		if other.runs < chosen.runs {
			chosen = other
		}
	}
	return chosen.example
}

func (c *coverage) runsWith(index int) int {
	if index >= len(c.features) {
		return 0
	}
	return c.features[index].runs
}

// reached lists the probes that some run has passed.
func (c *coverage) reached() []int {
	var probes []int
	for index := firstProbe; index < len(c.features); index++ {
		if c.features[index].runs > 0 {
			probes = append(probes, index-firstProbe)
		}
	}
	return probes
}
