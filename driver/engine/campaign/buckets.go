package campaign

import (
	"cmp"
	"slices"

	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/shrink"
	"xcheck/numeric"
)

const (
	maxBuckets = 32
	// witnessesKept is how many of a bucket's smallest failures are shrunk.
	witnessesKept = 2
	// The samples of a bucket are its first failures, and then up to mostSamples that may take other branches.
	firstSamples = 64
	mostSamples  = 2000
	// largestSample is in parts. A large input takes too many branches to tell anything.
	largestSample = 300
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

	// isLarge says that it is low only for the size of its input.
	isLarge bool
	strain  strain
}

// strain is how far the steps of the model go beyond what doubles hold.
type strain int

const (
	exact strain = iota
	inexact
	infinite
)

func strainOf(bits int, isInexact bool) strain {
	switch {
	case bits > numeric.MaxExponent:
		return infinite
	case isInexact:
		return inexact
	}
	return exact
}

// Cmp returns a negative number if w is the better witness: the more severe, and then the simpler.
func (w Witness) Cmp(other Witness) int {
	return cmp.Or(w.Severity.Cmp(other.Severity), w.Rank.Cmp(other.Rank))
}

// look is what the failures of one bucket have in common. Triage pursues only a few of them, so it holds
// all that can tell two faults apart without an experiment.
type look struct {
	category    report.Category
	likelyCause string
	undecided   bool
	freedom     model.Freedom
	// The input holds a number beyond the safe integers, or a property that is set to undefined.
	isExtreme, hasUndefined bool
	mayBeAccepted           bool // by xcheck.toml
	needsCompany            bool // it does not fail without the calls that were mixed in
	position                int  // is set to give a failure a bucket of its own
}

// Bucket holds failures that look alike.
type Bucket struct {
	Smallest []Witness
	// First is, of the most severe, the one with the fewest calls before it.
	First Witness
	// Samples are further failures, among which triage looks for other faults.
	Samples []Witness

	key look
	// smallestOnPath has the parts of the smallest sample for each path through the model.
	smallestOnPath map[uint64]int
}

// sample keeps a failure if it may show another fault. isProposed says that it was made for a branch of
// the JavaScript.
func (b *Bucket) sample(w Witness, modelPath uint64, isProposed bool) {
	smallest, isKnown := b.smallestOnPath[modelPath]
	isWanted := len(b.Samples) < firstSamples || isProposed || !isKnown || w.Rank.Parts < smallest
	if !isWanted || len(b.Samples) >= mostSamples || w.Rank.Parts > largestSample || w.Event.IsCostly() {
		return
	}
	if !isKnown || w.Rank.Parts < smallest {
		b.smallestOnPath[modelPath] = w.Rank.Parts
	}
	w.Args, w.Event = value.CloneAll(w.Args), runner.Event{Flags: w.Event.Flags}
	b.Samples = append(b.Samples, w)
}

type buckets []*Bucket

func (all buckets) index(key look) int {
	return slices.IndexFunc(all, func(b *Bucket) bool { return b.key == key })
}

// add keeps none of the witness's values. It returns the bucket, or nil if there is no room for another.
func (all *buckets) add(key look, w Witness) *Bucket {
	at := all.index(key)
	standsForIt := func(b *Bucket) bool {
		return b.key.category == key.category && b.key.mayBeAccepted == key.mayBeAccepted &&
			b.key.undecided == key.undecided && b.First.Severity.Reaches(w.Severity)
	}
	if at < 0 && len(*all) >= maxBuckets && slices.ContainsFunc(*all, standsForIt) {
		return nil
	}
	if at < 0 {
		w.Args = value.CloneAll(w.Args)
		*all = append(*all, &Bucket{key: key, Smallest: []Witness{w}, First: w, smallestOnPath: map[uint64]int{}})
		return (*all)[len(*all)-1]
	}
	b := (*all)[at]
	if !b.First.Severity.Reaches(w.Severity) {
		b.First = w
		b.First.Args = value.CloneAll(w.Args)
	}
	at, known := slices.BinarySearchFunc(b.Smallest, w, Witness.Cmp)
	if !known && at < witnessesKept {
		w.Args = value.CloneAll(w.Args)
		b.Smallest = slices.Insert(b.Smallest, at, w)
		b.Smallest = b.Smallest[:min(len(b.Smallest), witnessesKept)]
	}
	return b
}

func (all buckets) has(category report.Category) bool {
	return slices.ContainsFunc(all, func(b *Bucket) bool { return b.First.Category == category })
}

// onlyLarge returns witnesses of each kind of failure that has shown only on large inputs.
func (all buckets) onlyLarge() (large []Witness) {
	for _, b := range all {
		best := &b.Smallest[0]
		isOrdinaryToo := func(other *Bucket) bool {
			return other.key.category == b.key.category && other.key.likelyCause == b.key.likelyCause &&
				other.key.mayBeAccepted == b.key.mayBeAccepted && !other.Smallest[0].isLarge
		}
		if best.isLarge && !slices.ContainsFunc(all, isOrdinaryToo) {
			large = append(append(large, b.Smallest...), b.First)
		}
	}
	return large
}
