package report

import (
	"iter"
	"slices"
)

// The exit codes. A higher one outranks a lower.
const (
	ExitClean      = 0
	ExitIssue      = 1
	ExitNotChecked = 2
)

// ExitCode is the gate: the highest exit code of any target.
func (run *Run) ExitCode() int {
	code := ExitClean
	for _, target := range run.Targets() {
		code = max(code, target.ExitCode())
	}
	return code
}

// ExitCode is what the target alone would exit with. It is clean only when no finding fails the
// gate, and the check was whole or its gap is waived. A waiver never covers a finding, and a
// finding that passes the gate never covers a gap.
func (t *Target) ExitCode() int {
	waived := t.Waiver != ""
	switch {
	case t.Conclusion == NotChecked && !waived:
		return ExitNotChecked
	case slices.ContainsFunc(t.Issues, t.Fails):
		return ExitIssue
	case t.Incomplete != nil && !waived:
		return ExitNotChecked
	case t.Conclusion == NoIssue, t.Conclusion == NotChecked, t.Conclusion == IssueFound && len(t.Issues) > 0:
		return ExitClean
	}
	return ExitNotChecked
}

// Fails reports whether a finding of the target fails the gate.
func (t *Target) Fails(issue Issue) bool {
	return issue.Accepted == "" && issue.Severity.Reaches(t.FailOn)
}

// Targets yields every target with its report. Both can be changed in place.
func (run *Run) Targets() iter.Seq2[*Report, *Target] {
	return func(yield func(*Report, *Target) bool) {
		for r := range run.Reports {
			for t := range run.Reports[r].Targets {
				if !yield(&run.Reports[r], &run.Reports[r].Targets[t]) {
					return
				}
			}
		}
	}
}

// Path returns the source's path, which is relative where the report has a relative one.
func (r *Report) Path() string {
	if r.Source == "" && r.Provenance != nil {
		return r.Provenance.Source
	}
	return r.Source
}
