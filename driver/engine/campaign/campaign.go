// Package campaign is one check of one lane: cases go in, and failures come out. The cases come in phases:
//
//  1. Saved cases from the corpus.
//  2. A few inputs that are screened for endless loops (screen.go).
//  3. The counted cases: every input of a small domain, or else a sample (cover.go).
//  4. Further cases, while the search is still learning. They are not counted.
//  5. Cases for the branches of the JavaScript itself. They are not counted either.
//  6. Ordinary variations of the inputs that have failed only with large numbers (ordinary.go).
//  7. Boundary inputs, which only one of the two languages can hold (boundary.go).
//
// A phase ends early if it spends its share of the budget (pace.go). Each case goes through a stream to Node.
// Those that fail are sorted into buckets (review.go), from which package triage makes findings. Where the
// module keeps state, a second campaign follows (mix.go).
package campaign

import (
	"errors"

	"xcheck/driver/data/job"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/check"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/policy"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/search"
	"xcheck/driver/engine/space"
	"xcheck/driver/engine/subject"
)

// theoremCases is enough to see that a body which only returns true does so, and does nothing else.
const theoremCases = 500

// Examiner takes the closer looks at a failure that cannot wait for the end of the search.
type Examiner interface {
	// Sort returns a key under which failures of probably different causes fall apart.
	Sort(f *check.Failure) string
	// MayBeAccepted reports whether xcheck.toml accepts a cause that the failure's own evidence allows.
	MayBeAccepted(f *check.Failure) bool
	// FailsAlone reports whether a failure stays without the calls of other targets and those that overlap it.
	FailsAlone(f *check.Failure) bool
	// ConfirmHang is given an input on which the instrumented copy runs away. If that leads to a hang
	// which fails every gate, it keeps the finding and returns its event.
	ConfirmHang(args []value.Value) *runner.Event
}

// Runaways knows which kinds of value from outside the model's types make the call hang or fill the stack.
type Runaways interface {
	// Pursue is given an outside input on which the instrumented copy runs away, and keeps its finding.
	Pursue(args []value.Value)
	// HasLike reports whether it has kept one for the kind of outside value that an input holds.
	HasLike(args []value.Value) bool
}

// Config sets up a campaign.
type Config struct {
	Subject  *subject.Subject
	Check    *check.Check
	Gate     policy.Gate
	Node     execute.Node
	Examiner Examiner
	Runaways Runaways
	// Heir may take over the process at the end.
	Heir *execute.Executor
	// Result gets the counts and the warnings.
	Result   *job.LaneResult
	Progress func(cases int)

	Attempt policy.Attempt
	// IsScreened says that an earlier check has found no endless loop among the first inputs.
	IsScreened bool
}

// Failures is what a campaign hands to triage.
type Failures struct {
	Buckets []*Bucket
	History *execute.History
	// Stop is set if the campaign ended early.
	Stop *policy.Stop
	// LostProcess says that some call hung or ended the process.
	LostProcess bool
}

// Campaign feeds the cases of its phases to one stream.
type Campaign struct {
	Stopper *policy.Stopper
	// IsScreened says that this check or an earlier one has found no endless loop among the first inputs.
	IsScreened bool

	config   Config
	subject  *subject.Subject
	search   *search.Search
	stream   *execute.Stream
	reviewer *reviewer
	tally    *tally
	arena    value.Arena // holds the values of one attempt at a case
	wanted   int         // counted cases
	pace     *pace
}

// New returns a campaign that has not started.
func New(config Config) *Campaign {
	s := config.Subject
	c := &Campaign{
		Stopper: config.Gate.NewStopper(config.Check.Name, config.Attempt), IsScreened: config.IsScreened,
		config: config, subject: s, search: s.NewSearch(!config.Check.Compares), tally: newTally(s.Target),
	}
	lanes, cases := s.Job.LaneCount(), s.Job.CasesFor(config.Check.Name)
	c.wanted = cases / lanes
	if s.Lane < cases%lanes {
		c.wanted++
	}
	if s.Target.ContractOnly == manifest.Theorem && config.Check.Compares {
		c.wanted = min(c.wanted, theoremCases)
	}
	c.reviewer = &reviewer{
		subject: s, check: config.Check, gate: config.Gate, stopper: c.Stopper, examiner: config.Examiner,
		tally: c.tally, progress: config.Progress, isMixed: config.Node.IsMixed,
	}
	c.stream = execute.NewStream(config.Node, c.reviewer, config.Check.Compares, c.Stopper.MaxLosses())
	c.pace = &pace{budget: s.Budget, stream: c.stream}
	c.reviewer.pace = c.pace
	if s.Job.Hunt != nil {
		c.reviewer.hunt = &hunt{Hunt: *s.Job.Hunt, start: s.Budget.Spent.Work}
	}
	return c
}

// Run sends every case, and writes the counts into the lane's result. The failures are there even with an error.
func (c *Campaign) Run() (Failures, error) {
	err := c.runPhases(
		phase{c.saved, noLimit}, phase{c.screen, noLimit}, phase{c.cover, noLimit},
		phase{c.extend, wholeShare}, phase{c.explore, minorShare}, phase{c.seekOrdinary, halfShare},
	)
	unsought := report.High
	if err == nil {
		unsought, err = c.gravestAtBoundary(), c.runPhases(phase{c.boundary, minorShare})
	}
	if errors.Is(err, execute.ErrStopped) {
		err = nil
	}
	c.stream.Close(c.config.Heir, err == nil)
	c.record()
	failures := Failures{Buckets: c.reviewer.buckets, History: &c.stream.History, LostProcess: c.stream.Losses() > 0}
	if last := c.stream.Stopped; last != nil {
		failures.Stop = &policy.Stop{
			InClause: last.Has(runner.Rejected), Unsought: unsought, DroppedBatch: c.stream.DroppedBatch,
		}
	}
	return failures, err
}

// phase is one source of cases, with the size of its share of the budget.
type phase struct {
	run   func() error
	share float64
}

func (c *Campaign) runPhases(phases ...phase) error {
	for _, phase := range phases {
		if c.reviewer.hunt.isOver() {
			break
		}
		c.pace.begin(phase.share)
		err := phase.run()
		if err == nil || errors.Is(err, errSpent) {
			err = c.stream.Drain()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// offer takes the outcome of one attempt at a case.
func (c *Campaign) offer(found *search.Case, role execute.Role) error {
	if found != nil {
		return c.submit(&execute.Call{Args: found.Args, Result: found.Result, Fuel: found.Fuel, Role: role})
	}
	c.arena.Reset()
	return c.pace.afterAttempt()
}

func (c *Campaign) submit(call *execute.Call) error {
	isOrdinary := func() bool { return call.Rounded == nil && c.subject.Space.Magnitude(call.Args) == space.Ordinary }
	if c.config.Attempt.OrdinaryOnly && !isOrdinary() {
		return c.offer(nil, call.Role)
	}
	slots, units := c.stream.Add(call)
	c.tally.noteSent(call, slots, units)
	c.reviewer.hunt.noteSent(c.subject.Budget.Spent.Work)
	c.arena.Reset()
	if err := c.stream.SendIfFull(); err != nil {
		return err
	}
	if c.reviewer.hunt.isOver() {
		return errSpent
	}
	return c.pace.afterCall(call.Role)
}

func (c *Campaign) isMainCheck() bool { return c.config.Check.Name == c.subject.Job.MainCheck() }
