package triage

import (
	"xcheck/driver/engine/cause"
	"xcheck/driver/engine/check"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/shrink"
)

// Likeness is what a simpler case must have in common with a witness in order to take its place.
type Likeness struct {
	start *check.Failure
	// lab is nil where causes do not matter.
	lab          *Lab
	diagnosis    cause.Diagnosis
	isUnaccepted bool
	// isNew, if set, keeps a witness off the paths of the findings so far.
	isNew func(path) bool
}

// Like returns the likeness of a failure, whatever its cause.
func Like(start *check.Failure) Likeness { return Likeness{start: start} }

// likeness is Like with the cause too, where that is cheap to tell.
func (l *Lab) likeness(start *check.Failure, in execute.Isolation) Likeness {
	like := Likeness{start: start, lab: l}
	if !start.Seen.Event.IsCostly() && !in.Fresh && in.Repeats == 0 {
		like.diagnosis = l.diagnose(start)
	}
	like.isUnaccepted = !l.mayBeAccepted(start)
	return like
}

// Find is the one gate of all shrinking. It returns the candidate's failure that is still the same one.
// That has the witness's category, is no less severe, and has its cause once the witness itself shows one.
// A failure that is not accepted never shrinks into one that is, nor one that needs other calls into one that
// does not.
func (like Likeness) Find(candidate *check.Judgement) (same check.Failure, isFound bool) {
	start := like.start
	for i := range candidate.Failures {
		switch f := &candidate.Failures[i]; {
		case f.Category != start.Category || f.Returned != start.Returned || f.Undecided && !start.Undecided:
		case !f.Severity.Reaches(start.Severity):
		case f.StackOverflow && start.Seen.Event.Has(runner.Died): // it would hide the death
		case like.diagnosis.Firm && like.lab.diagnose(f).Cause != like.diagnosis.Cause:
		case like.isUnaccepted && like.lab.mayBeAccepted(f):
		case start.EarlierCalls > 0 && !shrink.Same(like.lab.subject.Space, f.Args, start.Args) &&
			like.lab.failsAlone(f):
		case like.isNew != nil && !like.isNew(like.lab.pathsOf(f.Args)[0]):
		default:
			return *f, true
		}
	}
	return same, false
}
