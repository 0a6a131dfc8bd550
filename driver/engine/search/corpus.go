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
	smallMargin = 12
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

// corpus holds the inputs that strategies build on.
type corpus struct {
	novel                ring // they did anything new
	firsts               ring // they took a new branch
	hardToFind           ring // they took steering or solving
	small                ring // a sample of those with at most smallMargin parts more than the smallest
	smallest, nextSample int
	// latest holds hashes of light inputs, each in the slot that it picks.
	latest [1 << 12]uint32
}

func newCorpus() corpus {
	recent := ring{size: recentSize}
	return corpus{novel: ring{size: corpusSize}, firsts: recent, hardToFind: recent, small: recent, smallest: largestKept}
}

func (c *corpus) isSmall(parts int) bool { return parts <= c.smallest+smallMargin }

// sample keeps an accepted input if it is small: at first any, and then ever fewer.
func (c *corpus) sample(args []value.Value, runs int) {
	if len(c.small.items) == c.small.size && runs < c.nextSample {
		return
	}
	parts := value.Parts(args)
	if c.smallest = min(c.smallest, parts); c.isSmall(parts) {
		c.small.add(args)
		c.nextSample = runs + smallMargin + runs/corpusSize
	}
}

// isRepeat reports whether the same light input was made lately.
func (c *corpus) isRepeat(args []value.Value) bool {
	hash := uint32(value.Hash(1, args) >> 32)
	slot := &c.latest[hash>>20]
	was := *slot
	*slot = hash
	return was == hash
}

// keptOrDrawn picks an input to build on, half of the time that of a rare branch. It draws one if none is kept.
func (s *Search) keptOrDrawn() []value.Value {
	if s.OneIn(2) {
		example := s.coverage.rare(s.Random)
		if example != nil && (!s.isLight || s.kept.isSmall(value.Parts(example)/2)) {
			return example
		}
	}
	switch k := &s.kept; {
	case s.isLight && len(k.small.items) > 0:
		return numeric.Pick(s.Random, k.small.items)
	case len(k.hardToFind.items) > 0 && s.OneIn(2):
		return k.hardToFind.recent(s.Random)
	case len(k.novel.items) > 0:
		return k.novel.recent(s.Random)
	}
	return s.draw()
}
