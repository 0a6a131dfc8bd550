package loop

import (
	"fmt"
	"slices"

	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/target/runner"
	"xcheck/driver/target/shrink"
	"xcheck/driver/target/space"
)

const (
	maxBuckets = 32
	// witnessesKept is how many of a bucket's smallest failures are shrunk.
	witnessesKept = 2
	// Once this many failures have been sorted, only one in sortedShare is.
	sortedInFull = 3000
	sortedShare  = 32
)

// witness is a failing input, as the search met it.
type witness struct {
	category  report.Category
	args      []value.Value
	rank      shrink.Rank
	position  int // among all that were sent
	event     runner.Event
	undecided bool
}

// bucket holds failures that look alike.
type bucket struct {
	key      string
	smallest []witness
	first    witness // the one with the fewest calls before it
}

type buckets []*bucket

func (all *buckets) add(in *space.Space, key string, w witness) {
	at := slices.IndexFunc(*all, func(b *bucket) bool { return b.key == key })
	if at < 0 && len(*all) >= maxBuckets && slices.ContainsFunc(*all, func(b *bucket) bool { return b.first.category == w.category }) {
		return
	}
	w.rank = shrink.RankOf(in, w.args)
	if at < 0 {
		w.args = value.CloneAll(w.args)
		*all = append(*all, &bucket{key: key, smallest: []witness{w}, first: w})
		return
	}
	b := (*all)[at]
	at, known := slices.BinarySearchFunc(b.smallest, w, func(a, b witness) int { return a.rank.Cmp(b.rank) })
	if !known && at < witnessesKept {
		w.args = value.CloneAll(w.args)
		b.smallest = slices.Insert(b.smallest, at, w)
		b.smallest = b.smallest[:min(len(b.smallest), witnessesKept)]
	}
}

// sort judges a trial that did not pass in silence, and files it if it failed.
func (p *pass) sort(t *trial, event *runner.Event, position int) (standing, error) {
	p.doubt(event.Doubts)
	// By now the verdict is an issue, so a failure that goes unread cannot make it a false one.
	if p.failures > sortedInFull && position%sortedShare != 0 && event.Flags&^runner.Mutated == runner.Returned && (t.role == counted || t.role == uncounted && t.rounded == nil) {
		return compared, nil
	}
	s, err := p.judge(p.check, t, event, quickOrders)
	if err != nil || s.Category == "" {
		return s.standing, err
	}
	if s.standing == compared && t.role != outside {
		p.failures++
	}
	key := fmt.Sprint(s.Category, s.standing, s.freedom, p.space.Extreme(t.args), slices.ContainsFunc(p.space.Places(t.args, nil), isExplicitUndefined))
	if s.standing == compared {
		key += p.subjectIn(nil).Sort(s.Observation)
	}
	p.buckets.add(p.space, key, witness{category: s.Category, args: t.args, position: position, event: *event, undecided: s.standing == undecided})
	return s.standing, nil
}
