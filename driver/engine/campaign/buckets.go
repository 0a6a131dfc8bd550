package campaign

import (
	"cmp"
	"slices"

	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/shrink"
)

const (
	maxBuckets = 32
	// witnessesKept is how many of a bucket's smallest failures are shrunk.
	witnessesKept = 2
)

// Witness is a failing input, as the search met it.
type Witness struct {
	Category  report.Category
	Severity  report.Severity
	Args      []value.Value
	Rank      shrink.Rank
	Position  int // among all that were sent
	Event     runner.Event
	Undecided bool

	accepted bool   // xcheck.toml may accept it
	kind     string // its category and likely cause
	// isLarge says that it is low only for the size of its input, and isInexact that doubles do not hold
	// every step of the model on it.
	isLarge, isInexact bool
}

// Cmp returns a negative number if w is the better witness: the more severe, and then the simpler.
func (w Witness) Cmp(other Witness) int {
	return cmp.Or(w.Severity.Cmp(other.Severity), w.Rank.Cmp(other.Rank))
}

// Bucket holds failures that look alike.
type Bucket struct {
	Smallest []Witness
	First    Witness // the one with the fewest calls before it
	key      string
}

type buckets []*Bucket

// add keeps none of the witness's values.
func (all *buckets) add(key string, w Witness) {
	at := slices.IndexFunc(*all, func(b *Bucket) bool { return b.key == key })
	standsForIt := func(b *Bucket) bool {
		best := &b.Smallest[0]
		return best.Category == w.Category && best.accepted == w.accepted && best.Undecided == w.Undecided &&
			best.Severity.Reaches(w.Severity)
	}
	if at < 0 && len(*all) >= maxBuckets && slices.ContainsFunc(*all, standsForIt) {
		return
	}
	if at < 0 {
		w.Args = value.CloneAll(w.Args)
		*all = append(*all, &Bucket{key: key, Smallest: []Witness{w}, First: w})
		return
	}
	b := (*all)[at]
	at, known := slices.BinarySearchFunc(b.Smallest, w, Witness.Cmp)
	if !known && at < witnessesKept {
		w.Args = value.CloneAll(w.Args)
		b.Smallest = slices.Insert(b.Smallest, at, w)
		b.Smallest = b.Smallest[:min(len(b.Smallest), witnessesKept)]
	}
}

// onlyLarge returns witnesses of each kind of failure that has shown only on large inputs.
func (all buckets) onlyLarge() (large []Witness) {
	for _, b := range all {
		best := &b.Smallest[0]
		isOrdinaryToo := func(other *Bucket) bool {
			return other.First.kind == best.kind && other.First.accepted == best.accepted && !other.Smallest[0].isLarge
		}
		if best.isLarge && !slices.ContainsFunc(all, isOrdinaryToo) {
			large = append(append(large, b.Smallest...), b.First)
		}
	}
	return large
}
