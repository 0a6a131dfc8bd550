package campaign

import (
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
	// workPerCase bounds a search whose cases are costly or hard to come by, and fruitlessWorkPerCase one
	// that has found no case at all.
	workPerCase          = 20_000
	fruitlessWorkPerCase = 6000
	// LeastWork is what a search may take however few its cases are.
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
			return c.repeat(listing)
		}
		listed = false
	}
	// Sampling comes first for a larger domain: it is quicker to a finding, and shows the cost.
	err := c.runPhases(c.sample)
	if err != nil || !listed || c.Stopper.ExpectsFailure() || c.tally.skipped+c.search.Spent > 0 {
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
	sampled, skipped, limit := t.cases, t.skipped, c.search.Work()+exhaustiveWork+50*listing.Count()
	complete := true
	for index := 0; index < listing.Count() && complete; index++ {
		found, status := c.search.Try(listing.At(index, &c.arena), &c.arena)
		complete = (status == model.Done || status == model.Rejected) && c.search.Work() < limit
		err := c.offer(found, execute.Counted)
		if err != nil {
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
	limit := c.search.Work() + LeastWork/10
	for turn := 0; turn < max(repeatedCalls, listing.Count()) && c.search.Work() < limit; turn++ {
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
	limit := c.search.Work() + max(c.budget*workPerCase, LeastWork)
	fruitlessWork := max(c.budget, job.DefaultCases) * fruitlessWorkPerCase
	for attempt := 0; c.search.Fault == nil; attempt++ {
		switch work := c.search.Work(); {
		case t.cases == 0 && t.opaque >= hopelessOpaque:
			return nil
		case !deadline.IsZero():
			if attempt%64 == 0 && time.Now().After(deadline) && (t.offered > 0 || work > fruitlessWork) {
				return nil
			}
		case t.offered >= c.budget:
			return nil
		case work > limit || t.offered == 0 && work > fruitlessWork:
			t.cutShort = true
			return nil
		}
		err := c.offer(c.search.Next(&c.arena), execute.Counted)
		if err != nil {
			return err
		}
	}
	return nil
}
