package campaign

import (
	"errors"
	"time"

	"xcheck/driver/data/job"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/space"
	"xcheck/driver/engine/subject"
	"xcheck/driver/rt"
)

const (
	// exhaustiveLimit is the largest domain that is enumerated, and listingLimit the most inputs
	// that are put to requires in order to find it.
	exhaustiveLimit = 1_000_000
	listingLimit    = 4 * exhaustiveLimit
	// exhaustiveWork is the fuel that an enumeration may use: a few seconds.
	exhaustiveWork = 300_000_000
	// fruitlessWorkPerCase bounds a search that has found no case at all.
	fruitlessWorkPerCase = 6000
	// LeastWork is about a second of drawing inputs.
	LeastWork = 100_000_000
	// hopelessOpaque cases that all needed a real value in place of an opaque one end the search.
	hopelessOpaque = 2000
	// repeatedCalls is how long a small domain is run again, for state that shows only later.
	repeatedCalls = 2000
)

// cover enumerates a small domain, and samples any other.
func (c *Campaign) cover() error {
	s, limit := c.subject, exhaustiveLimit
	if s.Job.Settings.Cases > 0 {
		limit = min(s.Job.Settings.Cases, limit)
	}
	listing, listed := s.Space.List(min(listingLimit, max(100*limit, 100_000)))
	listed = listed && s.Lane == 0 && !c.config.Attempt.OrdinaryOnly && acceptsAtMost(s, listing, limit)
	if listed && listing.Count() <= s.Job.Settings.Budget() {
		err := c.enumerate(listing)
		if err != nil {
			return err
		}
		if c.tally.exhaustive {
			return c.runPhases(phase{func() error { return c.repeat(listing) }, minorShare / 4})
		}
		listed = false
	}
	// Sampling comes first for a larger domain: it is quicker to a finding, and shows the cost.
	share := float64(wholeShare)
	if s.Job.Settings.Time > 0 {
		share = noLimit
	}
	err := c.runPhases(phase{c.sample, share})
	if err != nil || !listed || c.tally.cutShort || c.Stopper.ExpectsFailure() || c.tally.skipped+c.search.Spent > 0 {
		return err
	}
	if c.search.Work()/max(c.tally.cases, 1) > 8*exhaustiveWork/listing.Count() {
		return nil
	}
	return c.enumerate(listing)
}

func acceptsAtMost(s *subject.Subject, listing *space.Listing, limit int) bool {
	if listing.Count() <= limit {
		return true
	}
	var arena value.Arena
	accepted, work := 0, 0
	for index := 0; index < listing.Count() && accepted <= limit && work < exhaustiveWork; index++ {
		// With no rejection in a long stretch of a domain that is too large, the bounds were exact.
		if accepted == index && index > max(listing.Count()/16, 1000) {
			return false
		}
		outcome := s.Machine.Accept(listing.At(index, &arena), rt.Options{Fuel: model.MaxFuel})
		work += outcome.Fuel
		if outcome.Status != model.Rejected {
			accepted++
		}
		arena.Reset()
	}
	return accepted <= limit && work < exhaustiveWork
}

// enumerate runs the whole domain. The claim holds only if no case was skipped.
func (c *Campaign) enumerate(listing *space.Listing) error {
	t := c.tally
	sampled, skipped, complete := t.cases, t.skipped, true
	c.pace.begin(listingShare)
	for index := 0; index < listing.Count() && complete; index++ {
		found, status := c.search.Try(listing.At(index, &c.arena), &c.arena)
		complete = status == model.Done || status == model.Rejected
		if err := c.offer(found, execute.Counted); errors.Is(err, errSpent) {
			complete = complete && index == listing.Count()-1
		} else if err != nil {
			return err
		}
	}
	err := c.stream.Drain()
	if err != nil {
		return err
	}
	t.exhaustive = complete && t.skipped == skipped
	if t.exhaustive {
		t.cases -= sampled
	}
	return nil
}

// repeat runs a small domain again, so that a result which depends on earlier calls can show.
func (c *Campaign) repeat(listing *space.Listing) error {
	if c.tally.cases == 0 || c.Stopper.ExpectsFailure() || c.stream.Losses() > 0 {
		return nil
	}
	for turn := range max(repeatedCalls, listing.Count()) {
		args := listing.At(listing.Count()-1-turn%listing.Count(), &c.arena)
		err := c.offer(c.search.Again(args, &c.arena), execute.Uncounted)
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *Campaign) sample() error {
	j, t := c.subject.Job, c.tally
	var deadline time.Time
	if j.Settings.Time > 0 {
		deadline = time.Now().Add(j.Settings.Time / time.Duration(len(j.Lanes)*len(j.Checks())))
	}
	fruitlessWork := max(c.wanted, job.DefaultCases) * fruitlessWorkPerCase
	for attempt := 0; c.search.Fault == nil; attempt++ {
		switch work := c.search.Work(); {
		case t.cases == 0 && t.opaque >= hopelessOpaque:
			return nil
		case !deadline.IsZero():
			if attempt%16 == 0 && time.Until(deadline) < c.stream.Backlog() && (t.offered > 0 || work > fruitlessWork) {
				return nil
			}
		case t.offered >= c.wanted:
			return nil
		case t.offered == 0 && work > fruitlessWork:
			t.cutShort = true
			return nil
		}
		err := c.offer(c.search.Next(&c.arena), execute.Counted)
		if err != nil {
			t.cutShort = errors.Is(err, errSpent) && t.offered < c.wanted
			return err
		}
	}
	return nil
}
