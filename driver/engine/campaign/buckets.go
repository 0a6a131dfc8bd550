package campaign

import (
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
	Args      []value.Value
	Rank      shrink.Rank
	Position  int // among all that were sent
	Event     runner.Event
	Undecided bool
	accepted  bool // xcheck.toml may accept it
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
	alike := func(b *Bucket) bool { return b.First.Category == w.Category && b.First.accepted == w.accepted }
	if at < 0 && len(*all) >= maxBuckets && slices.ContainsFunc(*all, alike) {
		return
	}
	if at < 0 {
		w.Args = value.CloneAll(w.Args)
		*all = append(*all, &Bucket{key: key, Smallest: []Witness{w}, First: w})
		return
	}
	b := (*all)[at]
	at, known := slices.BinarySearchFunc(b.Smallest, w, func(a, b Witness) int { return a.Rank.Cmp(b.Rank) })
	if !known && at < witnessesKept {
		w.Args = value.CloneAll(w.Args)
		b.Smallest = slices.Insert(b.Smallest, at, w)
		b.Smallest = b.Smallest[:min(len(b.Smallest), witnessesKept)]
	}
}
