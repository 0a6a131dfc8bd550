package policy

import (
	"slices"

	"xcheck/driver/data/report"
	"xcheck/driver/engine/cause"
	"xcheck/driver/engine/space"
)

const (
	// maxLosses is how many calls may hang or end the process before the search stops.
	maxLosses = 2
	// maxAcceptedLosses takes its place where xcheck.toml accepts such calls.
	maxAcceptedLosses = 8
	// maxEndlessRecursions is how many of them end the search. Each takes milliseconds.
	maxEndlessRecursions = 16
	// ReadInFull is how many failures of a kind are read before only a sample of the rest is.
	ReadInFull = 400
)

// Sighting is a failure as the search met it, before it has been run alone.
type Sighting struct {
	Category  report.Category
	Severity  report.Severity
	Magnitude space.Magnitude
	// MayBeAccepted says that its evidence allows a cause which xcheck.toml accepts.
	MayBeAccepted bool
	// IsCostly says that it takes a timeout or a process to see again.
	IsCostly bool
	// IsEndlessRecursion says that it filled the stack on a small input.
	IsEndlessRecursion bool
}

// Attempt says how a check is searched. The zero value is its first attempt.
type Attempt struct {
	// IsPatient says that no failure is taken to fail the run before it has been confirmed.
	IsPatient bool
	// OrdinaryOnly leaves out the inputs on which any finding would be low.
	OrdinaryOnly bool
}

// Stopper follows the failures of one search, and says when more work would not change the exit status.
// It goes by failures that have not been confirmed yet, so Again has the last word.
type Stopper struct {
	gate          Gate
	attempt       Attempt
	acceptsLosses bool

	decisive, endlessRecursions int
	hasWrongAnswer              bool // a decisive failure that was not costly
	// low counts, by magnitude, the failures that are sure to be low findings.
	low [space.Extreme + 1]int
}

// NewStopper returns the stopper for one attempt at a check.
func (g Gate) NewStopper(check report.Check, attempt Attempt) *Stopper {
	ofLosses := []report.Category{report.RuntimeTimeout, report.RuntimeThrew, report.PostconditionViolation}
	isAccepted := func(category report.Category) bool { return category.Check() == check && g.MayAccept(category) }
	return &Stopper{gate: g, attempt: attempt, acceptsLosses: slices.ContainsFunc(ofLosses, isAccepted)}
}

// Note takes in a failure.
func (s *Stopper) Note(seen Sighting) {
	if s.gate.acceptsNothing() && !s.gate.IsNote(seen.Category) && seen.Magnitude != space.Ordinary {
		s.low[seen.Magnitude]++
	}
	// Whether these causes apply shows only once the witness has been run alone.
	mayBeState := slices.ContainsFunc(s.gate.accepted[seen.Category], cause.NeedsRerun) ||
		s.gate.MayAccept(report.OptionalPresence)
	if s.attempt.IsPatient || seen.MayBeAccepted || mayBeState || seen.Severity != report.High {
		return
	}
	s.decisive++
	s.hasWrongAnswer = s.hasWrongAnswer || !seen.IsCostly
	if seen.IsEndlessRecursion {
		s.endlessRecursions++
	}
}

// NoteDecisive takes in a hang that has been confirmed already, and that Gate.IsDecisive holds of.
func (s *Stopper) NoteDecisive() { s.decisive++ }

// ExpectsFailure reports whether some failure looks as if it will fail the run whatever fail-on is.
func (s *Stopper) ExpectsFailure() bool { return s.decisive > 0 }

// HasEnough reports whether the search should end now.
func (s *Stopper) HasEnough() bool { return s.endlessRecursions >= maxEndlessRecursions }

// MaySkip reports whether so many failures are known that one more may go unread. Either the run fails
// whatever else is found, or this one could only be another low finding, which nothing accepts.
func (s *Stopper) MaySkip(magnitude func() space.Magnitude) bool {
	return s.decisive > ReadInFull || s.low[magnitude()] > ReadInFull
}

// MaxLosses returns how many calls may hang or end the process.
func (s *Stopper) MaxLosses() int {
	if s.acceptsLosses {
		return maxAcceptedLosses
	}
	return maxLosses
}

// OneLossDecides reports whether a hang on a small, cheap input fails the run, so that a second one is
// not worth its wait.
func (s *Stopper) OneLossDecides() bool { return !s.acceptsLosses && !s.attempt.IsPatient }

// SparesLosses reports whether the run fails in any case, so that no hang or death is worth waiting for.
func (s *Stopper) SparesLosses() bool { return !s.acceptsLosses && s.hasWrongAnswer }

// TrustsSeverity reports whether a high failure is decisive without a look at its cause.
func (s *Stopper) TrustsSeverity() bool { return s.gate.acceptsNothing() }

// Again says whether the check needs another attempt, given whether any of its findings fails the run, and
// whether hangs or deaths have kept it from its end.
//
// Work that was saved for a failure which then did not fail the run is made up for. And hangs on extreme
// numbers, which are common, must not keep a gate that lets them pass from deciding.
func (s *Stopper) Again(fails, wasStopped bool) (next Attempt, isNeeded bool) {
	switch {
	case fails:
		return next, false
	case s.decisive > 0:
		return Attempt{IsPatient: true, OrdinaryOnly: s.attempt.OrdinaryOnly}, true
	}
	next = Attempt{IsPatient: s.attempt.IsPatient, OrdinaryOnly: true}
	return next, wasStopped && !s.attempt.OrdinaryOnly && !s.gate.Stops(report.Low)
}

// Stop says how a search ended early.
type Stop struct {
	InClause bool // the call that ended it hung in a clause, and not in the function
	// Unsought is the gravest failure that the inputs which were left could give. It is less than high where
	// only boundary inputs were.
	Unsought     report.Severity
	DroppedBatch bool // a batch filled the heap, and its call is not known
}

// Unfinished keeps a search that ended early from passing for a whole one. It returns an obstacle, or a
// warning, or neither.
func (g Gate) Unfinished(stop Stop, found []Finding) (obstacle *report.Obstacle, warning string) {
	isOfCall := func(f Finding) bool { return f.Category != report.InputDomain && !g.IsNote(f.Category) }
	isExplained, atBoundary := slices.ContainsFunc(found, isOfCall), stop.Unsought != report.High
	isSettled := !g.Stops(stop.Unsought) || slices.ContainsFunc(found, g.Fails)
	switch {
	case isExplained && atBoundary && isSettled && !stop.DroppedBatch:
		return nil, ""
	case stop.InClause && atBoundary:
		return nil, "The search stopped early, because a clause is too slow to evaluate."
	case stop.InClause:
		return &report.Obstacle{
			ReasonCode: report.UnsupportedClause,
			Reason:     "The search stopped before it had run its cases, because a clause is too slow to evaluate.",
			NextStep:   "Bound the clause's quantifiers or the inputs, or give a longer --timeout.",
		}, ""
	case isExplained:
		return &report.Obstacle{
			ReasonCode: report.SearchStopped,
			Reason: "The search stopped before it had run its cases, after calls that hung, ended the process, " +
				"recursed without end or returned huge values.",
			NextStep: "Repair those calls, or keep their inputs out with a requires clause.",
		}, ""
	}
	return &report.Obstacle{
		ReasonCode: report.WorkerFailed,
		Reason: "The search stopped early, after calls that hung, ended the process or returned huge values. " +
			"None of them could be confirmed as a failure.",
		NextStep: "Run again on a quieter machine, or with a longer --timeout.",
	}, ""
}
