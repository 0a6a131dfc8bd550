// Package policy decides how severe a failure is, whether a finding fails the run, and when a search
// may stop. It is the only part of the engine that reads fail-on, strict and the accepted findings.
// It does no I/O, and runs neither the model nor the JavaScript.
package policy

import (
	"slices"

	"xcheck/driver/data/job"
	"xcheck/driver/data/report"
)

// Gate is the settings that turn findings into an exit status.
type Gate struct {
	failOn    report.Severity
	accepted  map[report.Category][]string
	witnesses []job.AcceptedWitness
	// isStrict makes findings of the inputs that would be notes.
	isStrict bool
}

// GateOf returns the gate of a job. A replay is strict, since its one case was asked for.
func GateOf(j *job.Job) Gate {
	return Gate{
		failOn: j.Settings.FailOn, accepted: j.Accepted, witnesses: j.AcceptedWitnesses,
		isStrict: j.Settings.Strict || j.Replay != nil,
	}
}

// Finding is all that the gate looks at.
type Finding struct {
	Category report.Category
	Cause    string
	Severity report.Severity
}

// Excused stands for the cause of an unexplained finding that takes the branches of an accepted witness.
const Excused = "excused"

// Standing says what a finding does to the run.
func (g Gate) Standing(f Finding) job.Standing {
	switch {
	case g.IsNote(f.Category):
		return job.Note
	case g.Accepts(f) || !g.Stops(f.Severity):
		return job.Passes
	}
	return job.Fails
}

// IsNote reports whether the findings of a category are only notes: an input that just one of the two
// languages can hold, and that does no harm.
func (g Gate) IsNote(category report.Category) bool {
	return (category == report.InputDomain || category == report.ProofDomainGap) && !g.isStrict
}

// Stops reports whether a severity fails the run, unless its finding is accepted.
func (g Gate) Stops(severity report.Severity) bool { return severity.Reaches(g.failOn) }

// Accepts reports whether xcheck.toml accepts a finding.
func (g Gate) Accepts(f Finding) bool {
	return f.Cause == Excused || slices.Contains(g.accepted[f.Category], f.Cause)
}

// Fails reports whether a finding fails the run.
func (g Gate) Fails(f Finding) bool { return g.Standing(f) == job.Fails }

// IsDecisive reports whether a finding fails the run whatever fail-on is.
func (g Gate) IsDecisive(f Finding) bool { return !g.Accepts(f) && f.Severity == report.High }

// AcceptedCauses lists those of a category.
func (g Gate) AcceptedCauses(category report.Category) []string { return g.accepted[category] }

// WitnessesOf lists the accepted witnesses of a category.
func (g Gate) WitnessesOf(category report.Category) []job.AcceptedWitness {
	isOther := func(w job.AcceptedWitness) bool { return w.Category != category }
	return slices.DeleteFunc(slices.Clone(g.witnesses), isOther)
}

func (g Gate) acceptsNothing() bool { return len(g.accepted) == 0 && len(g.witnesses) == 0 }

// MayAccept reports whether any cause or witness of a category is accepted.
func (g Gate) MayAccept(category report.Category) bool {
	return len(g.accepted[category]) > 0 || len(g.WitnessesOf(category)) > 0
}
