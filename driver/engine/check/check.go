// Package check turns an observation into failures. The differential check compares it with the model.
// The contract check holds it to the source's clauses, or to those of a hand-written model.
package check

import (
	"fmt"
	"slices"

	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/cause"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/policy"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/space"
	"xcheck/driver/engine/subject"
	"xcheck/driver/rt"
)

// Orders is how many of the model's free choices a judgement may try.
type Orders int

// A quick look covers sets of four, and a thorough one sets of seven.
const (
	Quick    Orders = 24
	Thorough Orders = 5040
)

// BoundaryFuel keeps an input that puts 2^53 into a loop bound cheap.
const BoundaryFuel = 20_000

// oracle is what differs between the checks. All share one search, one way to shrink and confirm a
// failure, and one form of finding.
type oracle interface {
	// covers reports whether the check has anything to say about a call.
	covers(c *execute.Call) bool
	// mode returns how the worker runs the calls of a role.
	mode(role execute.Role) runner.Mode
	// judge fills in a failure that has no category yet, by the result or the lack of one. It leaves it
	// without a category if that is right.
	judge(f *Failure, orders Orders) Status
	// gap says why a search that found nothing shows nothing, if the check has a reason of its own.
	gap(calls Calls, warn func(string)) *report.Obstacle
}

// Check is one question about each call of a target.
type Check struct {
	Name report.Check
	// Compares says that the model's result is expected of JavaScript. If not, the model runs only to
	// guide the search.
	Compares bool

	subject *subject.Subject
	oracle  oracle
	// readsEffects is unset only where the differential check follows, which reports them.
	readsEffects bool
}

// New returns the check that answers for a name on a target.
func New(s *subject.Subject, name report.Check) *Check {
	hasOneResult := s.Target.ContractOnly == ""
	isCompared := slices.Contains(s.Job.Checks(), report.Differential)
	if name == report.Differential && (hasOneResult || isCompared && !s.Target.ModelContract) {
		return Differential(s)
	}
	// Such a check also answers for the differential one when a side effect is replayed.
	c := &Check{Name: name, subject: s, readsEffects: name == report.Differential || !isCompared}
	if s.Target.ModelContract && (!hasOneResult || len(s.Target.Ensures) > 0) {
		c.oracle = newPostconditions(s)
	} else {
		c.oracle = contract{subject: s, isAlone: c.readsEffects}
	}
	return c
}

// Differential returns the check that JavaScript gives the model's result, and does nothing else.
func Differential(s *subject.Subject) *Check {
	return &Check{Name: report.Differential, Compares: true, subject: s, oracle: differential{s}, readsEffects: true}
}

// SourceContract returns the check that the source's clauses hold of what JavaScript returns, and of no more.
func SourceContract(s *subject.Subject) *Check {
	return &Check{Name: report.Contract, subject: s, oracle: contract{subject: s}}
}

// Mode returns how the worker runs the calls of a role.
func (c *Check) Mode(role execute.Role) runner.Mode { return c.oracle.mode(role) }

// CoversOutside reports whether the check judges inputs that the model cannot hold.
func (c *Check) CoversOutside() bool { return c.oracle.covers(&execute.Call{Role: execute.Outside}) }

// Calls is what a search has learnt of the clauses.
type Calls struct {
	Judged int
	// Unevaluated counts how often each clause had no value in JavaScript, numbered as in runner.UnmetClause.
	Unevaluated map[int]int
	// Mendable marks those that had none for another reason than a stack filled by a large or outside input.
	Mendable map[int]bool
}

// Gap says why a search that found nothing shows nothing, if the check has a reason of its own.
func (c *Check) Gap(calls Calls, warn func(string)) *report.Obstacle {
	return c.oracle.gap(calls, warn)
}

// Prepare runs the model on any input, and reports whether it is one that the check covers.
func (c *Check) Prepare(args []value.Value, fuel int) (execute.Call, bool) {
	s, call := c.subject, execute.Call{Args: args, Result: &value.Value{}, Role: execute.Uncounted}
	if s.IsOutside(args) {
		call.Role = execute.Outside
		return call, c.oracle.covers(&call)
	}
	run := func(args []value.Value, result *value.Value) bool {
		if !s.Accepts(args, fuel) {
			return false
		}
		var outcome model.Outcome
		if c.Compares {
			outcome = s.Machine.Call(rt.Options{Fuel: fuel}, result, nil)
		} else {
			outcome = s.Machine.RunForGuidance(rt.Options{Fuel: fuel})
		}
		call.Fuel = max(call.Fuel, outcome.Fuel)
		return outcome.Status == model.Done
	}
	if !run(args, call.Result) {
		return call, false
	}
	if !s.Space.IsExact(args) {
		var other value.Value
		call.Rounded = s.Space.Rounded(args)
		call.Harmless = !run(call.Rounded, &other) || s.Types.Equal(s.Target.Result, *call.Result, other)
	}
	return call, c.oracle.covers(&call)
}

// Judge says what an observation shows. The error is an obstacle to the whole check.
func (c *Check) Judge(seen execute.Observation, orders Orders) (Judgement, error) {
	s, event := c.subject, &seen.Event
	if lack := execute.LackOf(&s.Job.Runtime, event); lack != nil {
		reason := fmt.Sprintf("The code uses %s.", lack.Thing)
		return Judgement{}, &report.Obstacle{ReasonCode: report.ImportFailed, Reason: reason, NextStep: lack.Remedy}
	}
	f := Failure{Seen: seen, Compared: c.Compares, Symptoms: cause.Symptoms{
		Args: seen.Call.Args, Model: *seen.Call.Result, EarlierCalls: len(seen.Case) - 1, Varies: seen.Varies,
		Returned: event.Has(runner.Returned), Result: event.Result, Error: event.Error, Console: event.Console,
		UsedRandom: event.Has(runner.UsedRandom), UsedClock: event.Has(runner.UsedClock),
		StackOverflow: event.Has(runner.StackOverflow), Overlapped: len(seen.Case.BesideLast()) > 0,
	}}
	if f.Returned {
		f.Runtime = s.Types.FromRuntime(s.Target.Result, event.Result)
	}
	j := Judgement{Status: c.oracle.judge(&f, orders)}
	j.Symptoms, j.Freedom, j.Event = f.Symptoms, f.Freedom, f.Seen.Event
	if j.Status == Rejected {
		return j, nil
	}
	if f.Category != "" {
		f.Undecided = j.Status == Undecided
		j.Failures = append(j.Failures, f)
	}
	if c.readsEffects {
		j.Failures = withEffects(s, f, j.Failures)
	}
	isHarmful := len(j.Failures) > 0 && f.Category != report.ProofDomainGap
	if isHarmful && (event.Has(runner.OpenedToken) || usedStandIn(s, &seen)) {
		return Judgement{Status: Opaque, Event: j.Event}, nil
	}
	for i := range j.Failures {
		j.Failures[i].Severity, j.Symptoms = severity(s, &j.Failures[i]), j.Failures[0].Symptoms
	}
	return j, nil
}

func severity(s *subject.Subject, f *Failure) report.Severity {
	ranOut := f.Seen.Event.Has(runner.StackOverflow | runner.TimedOut)
	return policy.Severity(policy.Failure{
		Category: f.Category, Rounded: f.Seen.Call.Rounded != nil, Outside: f.Seen.Call.Role == execute.Outside,
		Magnitude: s.Space.Magnitude(f.Args), EarlierCalls: f.EarlierCalls,
		RanOut: ranOut, HasCountingNumber: ranOut && s.Space.HasCountingNumber(f.Args), Steps: f.Steps,
	})
}

// Unrepresentable returns the failure of an accepted input that JavaScript cannot hold. It needs no call.
func Unrepresentable(s *subject.Subject, args []value.Value) Failure {
	f := Failure{
		Symptoms: cause.Symptoms{Args: args, Category: report.InputDomain},
		Seen:     execute.Observation{Case: subject.Alone(args)},
	}
	f.Severity = severity(s, &f)
	return f
}

// usedStandIn reports whether the call may have failed only because an argument stands in for a
// real value. The worker cannot see a call of a token, a look for a #private field, nor any use of
// a record that is declared without fields, which is how users make a type opaque.
func usedStandIn(s *subject.Subject, seen *execute.Observation) bool {
	isToBlame := func(p space.Place) bool {
		switch {
		case p.Kind == value.Token:
			return seen.Event.Has(runner.NotCallable)
		case p.Form == value.Class:
			return seen.Event.Has(runner.NoPrivateField)
		}
		return p.Form == value.Record && len(p.Variants[0].Fields) == 0
	}
	return seen.Event.Has(runner.TypeError) && slices.ContainsFunc(s.Space.Places(seen.Call.Args, nil), isToBlame)
}

// Steps returns how often the model's latest run passed its busiest branch: the turns of its
// longest loop, or the calls of its recursion.
func Steps() int {
	var most uint32
	for _, probe := range rt.Touched() {
		most = max(most, rt.Hits(probe))
	}
	return int(most)
}

// noteRun records how the model's latest run went, as evidence of a failure's cause.
func (f *Failure) noteRun() {
	f.Trace, f.Steps, f.ModelPath = rt.Traced(), Steps(), 0
	for _, probe := range rt.Touched() {
		f.ModelPath += mix(uint64(probe))
	}
}

// noteGuidance is noteRun for a check that does not compare.
func (f *Failure) noteGuidance(s *subject.Subject) {
	if s.Accepts(f.Args, model.MaxFuel) {
		s.Machine.RunForGuidance(rt.Options{Fuel: model.MaxFuel})
	}
	f.noteRun()
}
