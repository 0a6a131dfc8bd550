package loop

import (
	"errors"
	"time"

	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/rt"
	"xcheck/driver/target/model"
	"xcheck/driver/target/runner"
	"xcheck/driver/target/search"
	"xcheck/driver/target/space"
)

const (
	// exhaustiveLimit is the largest domain that is enumerated, and listingLimit the most inputs
	// that are put to requires in order to find it.
	exhaustiveLimit = 1_000_000
	listingLimit    = 4 * exhaustiveLimit
	// exhaustiveWork is the fuel that an enumeration may use: a few seconds.
	exhaustiveWork = 300_000_000
	// workPerCase bounds a search whose cases are costly or hard to come by, and fruitlessWork one
	// that has found no case at all.
	workPerCase   = 20_000
	leastWork     = 100_000_000
	fruitlessWork = 60_000_000
	// While a branch has under one in fairShare of the cases, the search makes up to persistence
	// times as many attempts, within mostAttempts and persistentWork for each case.
	fairShare      = 20
	persistence    = 20
	mostAttempts   = 200_000
	persistentWork = 2500
	// repeatedCalls is how long a small domain is run again, for state that shows only later.
	repeatedCalls = 2000
	// probeCount is how many inputs are tried with values that only one side can hold.
	probeCount = 1500
)

// errEnough ends a search early, with findings enough to explain why.
var errEnough = errors.New("enough")

// pass is one check of a lane.
type pass struct {
	*lane
	check  report.Check
	search *search.Search
	budget int

	pipeline
	tally
	history history
	buckets buckets
}

func newPass(l *lane, check report.Check) *pass {
	p := &pass{lane: l, check: check, search: l.newSearch(check == report.Contract)}
	lanes, budget := l.job.LaneCount(), l.job.Settings.Budget()
	if p.budget = budget / lanes; l.result.Lane < budget%lanes {
		p.budget++
	}
	p.pipeline = pipeline{worker: l.newWorker(check), filling: newLoad(l), flying: newLoad(l), limit: firstBatch}
	if check == report.Contract {
		p.mode = l.contractMode()
	}
	return p
}

func (p *pass) run() error {
	defer p.worker.Stop()
	err := p.feed()
	if errors.Is(err, errEnough) {
		err = nil
	}
	patched := p.worker.Patched()
	p.worker.Stop()
	p.record()
	lab := newLab(p.lane, p.check)
	defer lab.worker.Stop()
	return errors.Join(err, p.triage(lab), p.obstacle(patched))
}

// feed sends every case of the pass through the pipeline.
func (p *pass) feed() error {
	phases := []func() error{p.saved, p.cover, p.persist, p.probe}
	for _, phase := range phases {
		if err := phase(); err != nil {
			return err
		}
		if err := p.drain(); err != nil {
			return err
		}
	}
	return nil
}

// cover enumerates a small domain, and samples any other.
func (p *pass) cover() error {
	limit := exhaustiveLimit
	if given := p.job.Settings.Cases; given > 0 {
		limit = min(given, limit)
	}
	listing, listed := p.space.List(min(listingLimit, max(100*limit, 100_000)))
	listed = listed && p.result.Lane == 0 && p.acceptsAtMost(listing, limit)
	if listed && listing.Count() <= p.job.Settings.Budget() {
		if err := p.enumerate(listing); err != nil || p.exhaustive {
			return errors.Join(err, p.repeat(listing, err))
		}
		listed = false
	}
	// Sampling comes first for a larger domain: it is quicker to a finding, and gauges the cost.
	if err := p.sample(); err != nil {
		return err
	}
	if err := p.drain(); err != nil || !listed || p.failures > 0 || p.skipped+p.search.Spent > 0 ||
		p.search.Work()/max(p.cases, 1) > 8*exhaustiveWork/listing.Count() {
		return err
	}
	return p.enumerate(listing)
}

func (p *pass) acceptsAtMost(listing *space.Listing, limit int) bool {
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
		outcome := p.machine.Accept(listing.At(index, &arena), rt.Options{Fuel: model.MaxFuel})
		if work += outcome.Fuel; outcome.Status != model.Rejected {
			accepted++
		}
		arena.Reset()
	}
	return accepted <= limit && work < exhaustiveWork
}

// enumerate runs the whole domain. The claim holds only if no case was skipped.
func (p *pass) enumerate(listing *space.Listing) error {
	before, work := p.tally, p.search.Work()
	complete := true
	for index := 0; index < listing.Count() && complete; index++ {
		found, status := p.search.Try(listing.At(index, p.filling.arena), p.filling.arena)
		complete = (status == model.Done || status == model.Rejected) && p.search.Work()-work < exhaustiveWork+50*listing.Count()
		if err := p.offer(found, status == model.Done, counted); err != nil {
			return err
		}
	}
	if err := p.drain(); err != nil {
		return err
	}
	if p.exhaustive = complete && p.skipped == before.skipped; p.exhaustive {
		p.cases -= before.cases
	}
	return nil
}

// repeat runs a small domain again, so that a result which depends on earlier calls can show.
func (p *pass) repeat(listing *space.Listing, failed error) error {
	if failed != nil || p.cases == 0 || p.failures > 0 {
		return nil
	}
	work := p.search.Work()
	for turn := 0; turn < max(repeatedCalls, listing.Count()) && p.search.Work()-work < leastWork/10; turn++ {
		args := listing.At(listing.Count()-1-turn%listing.Count(), p.filling.arena)
		found, ok := p.search.Again(args, p.filling.arena)
		if err := p.offer(found, ok, uncounted); err != nil {
			return err
		}
	}
	return nil
}

func (p *pass) sample() error {
	var deadline time.Time
	if duration := p.job.Settings.Time; duration > 0 {
		deadline = time.Now().Add(duration / time.Duration(len(p.job.Lanes)*len(p.job.Checks())))
	}
	limit := p.search.Work() + max(p.budget*workPerCase, leastWork)
	for attempt := 0; p.search.Fault == nil; attempt++ {
		switch work := p.search.Work(); {
		case !deadline.IsZero():
			if attempt%64 == 0 && p.offered > 0 && time.Now().After(deadline) || p.offered == 0 && work > fruitlessWork {
				return nil
			}
		case p.offered >= p.budget:
			return nil
		case work > limit || p.offered == 0 && work > fruitlessWork:
			p.cutShort = true
			return nil
		}
		found, ok := p.search.Next(p.filling.arena)
		if err := p.offer(found, ok, counted); err != nil {
			return err
		}
	}
	return nil
}

// persist goes on past the cases while some branch has been taken by few of them, or by none. What
// it runs is not counted.
func (p *pass) persist() error {
	if p.exhaustive || p.cutShort || p.cases == 0 || p.job.Settings.Time > 0 {
		return nil
	}
	spent, work := p.search.Spent, p.search.Work()
	defer func() { p.search.Spent = spent }()
	for attempt := p.budget; attempt < min(persistence*p.budget, mostAttempts) && p.search.Fault == nil; attempt++ {
		if attempt%64 == 0 && (p.search.LeastTaken(p.target.Branches)*fairShare >= p.budget || p.search.Work()-work > p.budget*persistentWork) {
			break
		}
		found, ok := p.search.Next(p.filling.arena)
		if err := p.offer(found, ok, uncounted); err != nil {
			return err
		}
	}
	return nil
}

// probe tries the inputs that only one side can hold.
func (p *pass) probe() error {
	settings := p.job.Settings
	if settings.SafeDomain || p.exhaustive && p.check == report.Differential || p.check == report.Contract && !p.job.ContractAsked() {
		return nil
	}
	if p.check == report.Contract && len(p.target.Requires) > len(p.target.Contract.Requires) {
		p.warn("Fractions, NaN and the like were not tried, since only the model can evaluate some of the requires clauses.")
		return nil
	}
	work := p.search.Work()
	p.mode &^= runner.Vouched
	for range probeCount {
		if p.search.Work()-work > leastWork/4 {
			break
		}
		var err error
		if p.check == report.Contract {
			args, ok := p.search.Outside(p.filling.arena)
			p.exhaustive = p.exhaustive && !ok
			err = p.offer(search.Case{Args: args, Result: &value.Value{}}, ok, outside)
		} else {
			args, ok := p.search.Inexact(p.filling.arena)
			err = p.offerInexact(args, ok)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// offerInexact notes an accepted input that JavaScript cannot hold, and runs it if the model says
// that rounding it matters.
func (p *pass) offerInexact(args []value.Value, ok bool) error {
	var t trial
	if ok {
		t, ok = p.prepare(args, report.Differential, probeFuel)
	}
	if ok && t.rounded != nil {
		p.buckets.add(p.space, string(report.InputDomain), witness{category: report.InputDomain, args: args})
	}
	if !ok || t.rounded == nil || t.harmless {
		return p.offer(search.Case{}, false, uncounted)
	}
	return p.submit(&t)
}
