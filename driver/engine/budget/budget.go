// Package budget keeps one account of what a target costs, so that none can stall a run. Every stage pays
// into it, and each may spend a fixed share.
//
// Work is counted, so a search that it ends has the same cases on every machine. Time is counted only for
// calls of JavaScript that are slow, which no count of xcheck's own can see.
package budget

import (
	"time"

	"xcheck/driver/data/job"
)

// The prices, in the model's fuel, of which a unit takes some twenty nanoseconds.
const (
	PerRun     = 40      // of the model
	PerPart    = 4       // of an input that is drawn and converted, or of a result
	PerSlot    = 4       // sent to Node, or read from there
	PerRequest = 10_000  // to Node, whatever its calls
	PerStart   = 500_000 // of a new instance of the module
)

const (
	// A whole share has so much for each case that was asked for.
	workPerCase = 30_000
	waitPerCase = 800 * time.Microsecond
	// leastWait is for a job that searches for a given time.
	leastWait = 2 * time.Second
	// brisk is how long a call of JavaScript may take without counting as a wait.
	brisk = 50 * time.Microsecond
)

// Cost is an amount of work and of waiting for JavaScript.
type Cost struct {
	Work int
	Wait time.Duration
}

// Budget is the account of one lane.
type Budget struct {
	Spent Cost
	whole Cost
}

// New returns the budget of one of a job's lanes. To ask for few cases, or for a short time, is no reason to
// give up on them sooner.
func New(j *job.Job) *Budget {
	cases := max(j.Settings.Budget()/j.LaneCount(), job.DefaultCases)
	whole := Cost{Work: cases * workPerCase, Wait: time.Duration(cases) * waitPerCase}
	if j.Settings.Time > 0 {
		whole.Wait = max(j.Settings.Time/time.Duration(j.LaneCount()), leastWait)
	}
	return &Budget{whole: whole}
}

// NoteCalls takes in the time that some calls of JavaScript have taken together, and returns their wait.
func (b *Budget) NoteCalls(count int, took time.Duration) time.Duration {
	wait := max(took-time.Duration(count)*brisk, 0)
	b.Spent.Wait += wait
	return wait
}

// Share is what one stage may spend. The zero value has no limit.
type Share struct {
	budget       *Budget
	start, limit Cost
}

// Share starts a stage that may spend so many whole shares.
func (b *Budget) Share(size float64) Share {
	limit := Cost{Work: int(size * float64(b.whole.Work)), Wait: time.Duration(size * float64(b.whole.Wait))}
	return Share{budget: b, start: b.Spent, limit: limit}
}

// Half starts a part of the stage that may spend half of what is left, so that later parts get some too.
func (s Share) Half() Share {
	if s.budget == nil {
		return s
	}
	used := s.used()
	limit := Cost{Work: (s.limit.Work - used.Work) / 2, Wait: (s.limit.Wait - used.Wait) / 2}
	return Share{budget: s.budget, start: s.budget.Spent, limit: limit}
}

func (s Share) used() Cost {
	return Cost{Work: s.budget.Spent.Work - s.start.Work, Wait: s.budget.Spent.Wait - s.start.Wait}
}

// IsWorkSpent reports whether the stage has done all its work.
func (s Share) IsWorkSpent() bool { return s.budget != nil && s.used().Work > s.limit.Work }

// IsSpent reports whether the stage has done all its work or all its waiting.
func (s Share) IsSpent() bool {
	return s.IsWorkSpent() || s.budget != nil && s.used().Wait > s.limit.Wait
}

// Affords reports whether the stage may wait so long in all.
func (s Share) Affords(wait time.Duration) bool { return s.budget == nil || wait <= s.limit.Wait }
