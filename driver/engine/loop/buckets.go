package loop

import (
	"fmt"
	"slices"

	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/cause"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/shrink"
	"xcheck/driver/engine/space"
)

const (
	maxBuckets = 32
	// witnessesKept is how many of a bucket's smallest failures are shrunk.
	witnessesKept = 2
	// Once this many failures of a kind have been sorted, only one in sortedShare of the rest is.
	sortedInFull = 400
	sortedShare  = 32
	// maxEndlessRecursions is how many of them end the search. Each takes milliseconds.
	maxEndlessRecursions = 16
)

// witness is a failing input, as the search met it.
type witness struct {
	category  report.Category
	args      []value.Value
	rank      shrink.Rank
	position  int // among all that were sent
	event     runner.Event
	undecided bool
	accepted  bool // xcheck.toml may accept it
	isShrunk  bool // on the instrumented copy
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
	alike := func(b *bucket) bool { return b.first.category == w.category && b.first.accepted == w.accepted }
	if at < 0 && len(*all) >= maxBuckets && slices.ContainsFunc(*all, alike) {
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

// sort judges a call that did not pass in silence, and files it if it failed.
func (p *pass) sort(c *call, event *runner.Event, position int) (status, error) {
	p.noteUnevaluated(event.Unmet)
	isPlain := event.Flags&^runner.Mutated == runner.Returned && (c.role == counted || c.role == uncounted && c.rounded == nil)
	if isPlain && position%sortedShare != 0 && p.changesNoVerdict(c) {
		return compared, nil
	}
	o, err := p.judge(p.check, c, event, quickOrders)
	if err != nil || o.Category == "" {
		return o.status, err
	}
	w := witness{category: o.Category, args: c.args, position: position, event: *event, undecided: o.status == undecided}
	key := fmt.Sprint(o.Category, o.status, o.freedom, p.space.Magnitude(c.args) == space.Extreme, slices.ContainsFunc(p.space.Places(c.args, nil), isExplicitUndefined))
	if o.status == compared {
		key += p.reproducer.subject(&o).Sort(o.Observation) + p.separateFromAccepted(&o, &w)
		p.countFailure(&o, &w)
	}
	p.buckets.add(p.space, key, w)
	return o.status, nil
}

// changesNoVerdict reports whether so many failures are known that one more may go unread. Either the run
// fails whatever else is found, or this one could only be another low finding, which nothing accepts.
func (p *pass) changesNoVerdict(c *call) bool {
	return p.decisiveFailures > sortedInFull || p.lowFailures[p.space.Magnitude(c.args)] > sortedInFull
}

// separateFromAccepted returns the part of a bucket's key that keeps an accepted failure from
// standing for one that is not.
func (p *pass) separateFromAccepted(o *observation, w *witness) string {
	switch {
	case len(p.job.Accepted[o.Category]) == 0:
		return ""
	case o.event.Has(runner.TimedOut | runner.Died):
		// Asking would cost timeouts, and these are few, so each gets a bucket.
		w.accepted = true
		return fmt.Sprint(w.position)
	}
	w.accepted = p.reproducer.mayBeAccepted(o)
	return fmt.Sprint(w.accepted)
}

// isWrongAnswer reports whether an event of the batch in flight is a high failure that took no timeout or
// process. Where xcheck.toml accepts any finding, it leaves that for sort to tell.
func (p *pass) isWrongAnswer(event runner.Event) bool {
	if costly(&event) || len(p.job.Accepted) > 0 {
		return false
	}
	o, err := p.judge(p.check, p.inFlight.call(event.Index), &event, quickOrders)
	return err == nil && o.failed() && p.severity(&o) == report.High
}

// countFailure counts a failure that no exception and no lenient gate can excuse.
func (p *pass) countFailure(o *observation, w *witness) {
	// Whether these causes apply shows only once the witness has been run alone.
	accepted := p.job.Accepted[o.Category]
	mayBeState := slices.ContainsFunc(accepted, cause.NeedsRerun) || len(p.job.Accepted[report.OptionalPresence]) > 0
	if magnitude := p.space.Magnitude(o.Args); len(p.job.Accepted) == 0 && magnitude != space.Ordinary {
		p.lowFailures[magnitude]++
	}
	if w.accepted || mayBeState || p.severity(o) != report.High {
		return
	}
	p.decisiveFailures++
	p.hasWrongAnswer = p.hasWrongAnswer || !costly(&o.event)
	if o.StackOverflow && p.isSmall(o.Args) {
		p.endlessRecursions++
		if p.endlessRecursions >= maxEndlessRecursions {
			p.stopped = &o.event
		}
	}
}
