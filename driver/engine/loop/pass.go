// A pass is one check of one lane. Its cases come in these phases:
//
//  1. Saved cases from the corpus.
//  2. A few inputs that are screened for endless loops (runaway.go).
//  3. The budget: every input of a small domain, or else a sample.
//  4. Further cases, while the search is still learning. They are not counted.
//  5. Cases for the branches of the JavaScript itself (explore.go). They are not counted either.
//  6. Boundary inputs, which only one of the two languages can hold.
//
// Triage then turns the failures into findings.

package loop

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"xcheck/driver/data/job"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/search"
	"xcheck/driver/engine/space"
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
	leastWork            = 100_000_000
	fruitlessWorkPerCase = 6000
	// A branch that was reached is rare while it has under one in rareShare of the cases. The search
	// counts as still learning for one in quietShare of its budget after each new branch, and for
	// longer in a target with more than fewBranches.
	fewBranches = 32
	rareShare   = 50
	quietShare  = 4
	// The search goes on past its budget by at most these factors in attempts and in work, and by mostAttempts.
	longestExtension   = 20
	costliestExtension = 5
	mostAttempts       = 200_000
	// hopelessOpaque cases that all needed a real value in place of an opaque one end the search.
	hopelessOpaque = 2000
	// theoremCases is enough to see that a body which only returns true does so, and does nothing else.
	theoremCases = 500
	// longSearch cases repay the optimisation of all the code that they run.
	longSearch = 200_000
	// repeatedCalls is how long a small domain is run again, for state that shows only later.
	repeatedCalls = 2000
	// boundaryAttempts is how many inputs are tried with values that only one side can hold.
	boundaryAttempts = 1500
)

// errEnough ends a search early, with findings enough to explain why.
var errEnough = errors.New("enough")

// pass is one check of a lane.
type pass struct {
	*lane
	check   oracle
	search  *search.Search
	budget  int
	patched string // a built-in that the code has changed
	// ordinaryOnly leaves out the inputs on which any finding would be low.
	ordinaryOnly bool

	pipeline
	tally
	history    history
	buckets    buckets
	found      findings // before triage
	reproducer *reproducer
}

func newPass(l *lane, check oracle) *pass {
	p := &pass{lane: l, check: check, search: l.newSearch(check), reproducer: newReproducer(l, check)}
	lanes, budget := l.job.LaneCount(), l.job.Settings.Budget()
	p.budget = budget / lanes
	if l.result.Lane < budget%lanes {
		p.budget++
	}
	if l.target.ContractOnly == manifest.Theorem && check.comparesResults() {
		p.budget = min(p.budget, theoremCases)
	}
	p.pipeline = pipeline{
		worker: l.newWorker(check), mode: check.workerMode(counted), expectsResults: check.comparesResults(),
		filling: newBatch(l), inFlight: newBatch(l), limit: firstBatch,
	}
	p.worker.MaxHangs, p.worker.Spare = maxHangs, l.spare
	p.worker.Options.Brief = l.isBrief()
	for _, category := range []report.Category{report.RuntimeTimeout, report.RuntimeThrew, report.PostconditionViolation} {
		if category.Check() == check.name() && len(l.job.Accepted[category]) > 0 {
			p.worker.MaxHangs = maxAcceptedHangs
		}
	}
	if p.worker.MaxHangs == maxHangs {
		// A hang on a small, cheap input fails any gate, as a wrong answer does. A second hang is then not worth its wait.
		p.worker.IsLast = func(index int) bool {
			c := p.inFlight.call(index)
			return c.role == counted && c.fuel <= longRun && p.isSmall(c.args)
		}
		p.worker.FailsAnyway = func(events []runner.Event) bool {
			return p.hasWrongAnswer || slices.ContainsFunc(events, p.isWrongAnswer)
		}
	}
	return p
}

// isBrief reports whether the search is too short to repay the optimisation of all the code that it runs.
func (l *lane) isBrief() bool {
	return l.job.Settings.Budget() < longSearch && l.job.Settings.Time == 0
}

func (p *pass) run() error {
	defer p.reproducer.stop()
	if !p.ordinaryOnly {
		p.result.Checks = append(p.result.Checks, p.check.name())
	}
	p.startCounting()
	err := p.feed()
	if errors.Is(err, errEnough) {
		err = nil
	}
	p.patched = cmp.Or(p.patched, p.worker.Patched())
	if err == nil && p.patched == "" && p.stopped == nil {
		p.reproducer.inherit(p.worker)
	}
	p.reproducer.searchLostProcess = p.worker.Hangs > 0
	p.worker.Stop()
	p.stopCounting()
	p.record()
	err = errors.Join(err, p.triage(), p.obstacle())
	if err == nil {
		p.result.Completed = append(p.result.Completed, p.check.name())
	} else if p.canFinishOnOrdinaryInputs(err) {
		p.warn("Calls that hung or ended the process stopped the first search. A second one left out extreme inputs, whose findings pass the gate.")
		again := newPass(p.lane, p.check)
		again.ordinaryOnly = true
		return again.run()
	}
	return err
}

// canFinishOnOrdinaryInputs reports whether a search that was stopped may yet give a verdict. Hangs
// on extreme numbers are common, and must not keep a gate that lets them pass from deciding.
func (p *pass) canFinishOnOrdinaryInputs(err error) bool {
	obstacle, isObstacle := errors.AsType[*report.Obstacle](err)
	wasStopped := isObstacle && obstacle.ReasonCode == report.SearchStopped
	return wasStopped && !p.ordinaryOnly && p.decisiveFailures == 0 && !report.Low.Reaches(p.job.Settings.FailOn)
}

// feed sends every case of the pass through the pipeline.
func (p *pass) feed() error {
	err := p.runPhases(p.saved, p.screen, p.cover)
	if err != nil {
		return err
	}
	p.budgetSpent = true
	return p.runPhases(p.extend, p.explore, p.boundary)
}

func (p *pass) runPhases(phases ...func() error) error {
	for _, phase := range phases {
		err := phase()
		if err == nil {
			err = p.drain()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// cover enumerates a small domain, and samples any other.
func (p *pass) cover() error {
	limit := exhaustiveLimit
	if p.job.Settings.Cases > 0 {
		limit = min(p.job.Settings.Cases, limit)
	}
	listing, listed := p.space.List(min(listingLimit, max(100*limit, 100_000)))
	listed = listed && p.result.Lane == 0 && !p.ordinaryOnly && p.acceptsAtMost(listing, limit)
	if listed && listing.Count() <= p.job.Settings.Budget() {
		err := p.enumerate(listing)
		if err != nil {
			return err
		}
		if p.exhaustive {
			p.budgetSpent = true
			return p.repeat(listing)
		}
		listed = false
	}
	// Sampling comes first for a larger domain: it is quicker to a finding, and shows the cost.
	err := p.runPhases(p.sample)
	if err != nil || !listed || p.decisiveFailures > 0 || p.skipped+p.search.Spent > 0 {
		return err
	}
	if p.search.Work()/max(p.cases, 1) > 8*exhaustiveWork/listing.Count() {
		return nil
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
		work += outcome.Fuel
		if outcome.Status != model.Rejected {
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
		found, status := p.search.Try(listing.At(index, &p.arena), &p.arena)
		complete = (status == model.Done || status == model.Rejected) && p.search.Work()-work < exhaustiveWork+50*listing.Count()
		err := p.offer(found, counted)
		if err != nil {
			return err
		}
	}
	err := p.drain()
	if err != nil {
		return err
	}
	p.exhaustive = complete && p.skipped == before.skipped
	if p.exhaustive {
		p.cases -= before.cases
	}
	return nil
}

// repeat runs a small domain again, so that a result which depends on earlier calls can show.
func (p *pass) repeat(listing *space.Listing) error {
	if p.cases == 0 || p.decisiveFailures > 0 || p.worker.Hangs > 0 {
		return nil
	}
	work := p.search.Work()
	for turn := 0; turn < max(repeatedCalls, listing.Count()) && p.search.Work()-work < leastWork/10; turn++ {
		args := listing.At(listing.Count()-1-turn%listing.Count(), &p.arena)
		err := p.offer(p.search.Again(args, &p.arena), uncounted)
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *pass) sample() error {
	var deadline time.Time
	if p.job.Settings.Time > 0 {
		deadline = time.Now().Add(p.job.Settings.Time / time.Duration(len(p.job.Lanes)*len(p.job.Checks())))
	}
	limit := p.search.Work() + max(p.budget*workPerCase, leastWork)
	fruitlessWork := max(p.budget, job.DefaultCases) * fruitlessWorkPerCase
	for attempt := 0; p.search.Fault == nil; attempt++ {
		switch work := p.search.Work(); {
		case p.cases == 0 && p.opaque >= hopelessOpaque:
			return nil
		case !deadline.IsZero():
			if attempt%64 == 0 && time.Now().After(deadline) && (p.offered > 0 || work > fruitlessWork) {
				return nil
			}
		case p.offered >= p.budget:
			return nil
		case work > limit || p.offered == 0 && work > fruitlessWork:
			p.cutShort = true
			return nil
		}
		err := p.offer(p.search.Next(&p.arena), counted)
		if err != nil {
			return err
		}
	}
	return nil
}

// extend goes on past the budget while the search is still finding branches, and for a limited time
// while it has taken one too rarely. It does not wait for a branch that it has never reached, since in
// real code some always are out of reach, such as the guards of a callee.
func (p *pass) extend() error {
	if p.exhaustive || p.cutShort || p.cases == 0 || p.job.Settings.Time > 0 || p.check.name() != p.job.MainCheck() {
		return nil
	}
	spent := p.search.Spent
	defer func() { p.search.Spent = spent }()
	// The more branches a function has, the longer the wait for its next one.
	quiet := p.budget / quietShare * max(len(p.target.Branches), fewBranches) / fewBranches
	work := p.search.Work()
	endOfLearning, endOfRare := work+costliestExtension*max(work, leastWork/100), work+max(work/2, leastWork/100)
	for attempt := 0; attempt < min(longestExtension*p.budget, mostAttempts) && p.search.Fault == nil; attempt++ {
		if attempt%64 == 0 {
			learning := p.search.RunsSinceNewBranch() < quiet && p.search.Work() < endOfLearning
			hasRare := p.search.LeastTaken(p.target.Branches)*rareShare < p.budget && p.search.Work() < endOfRare
			if !learning && !hasRare {
				break
			}
		}
		err := p.offer(p.search.NextFromRare(&p.arena), uncounted)
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *pass) boundary() error {
	if p.job.Settings.SafeDomain {
		return nil
	}
	return p.check.tryBoundary(p)
}

// attemptBoundary repeats an attempt at a boundary input, within a limit of work.
func (p *pass) attemptBoundary(attempt func() error) (err error) {
	limit := p.search.Work() + leastWork/4
	for i := 0; i < boundaryAttempts && p.search.Work() <= limit && err == nil; i++ {
		err = attempt()
		p.arena.Reset()
	}
	return err
}
