package prove

import (
	"slices"

	"xcheck/codegen/analysis/obligations"
	"xcheck/driver/data/job"
	"xcheck/driver/data/report"
	"xcheck/driver/host/schedule"
)

// Schema names the JSON form of a Report.
const Schema = "xcheck.proof/v1"

// Report is the result of one `xcheck prove`.
type Report struct {
	Schema  string   `json:"schema"`
	Results []Result `json:"results"`

	options Options
	plan    *schedule.Plan
}

// Status is the verdict on a function's integer arithmetic.
type Status string

// The statuses.
const (
	Proved      Status = "proved"
	Disproved   Status = "disproved"
	Unknown     Status = "unknown"
	Unsupported Status = "unsupported"
)

// Result is the verdict on one function, with all that it calls.
type Result struct {
	Source string `json:"source"` // relative to the working directory
	Target string `json:"target"`
	Line   int    `json:"line,omitempty"`
	Status Status `json:"status"`
	// Vacuous is set when no safe input meets requires. False does not show that one does.
	Vacuous     bool `json:"vacuous"`
	Obligations int  `json:"obligations"`

	Counterexample  *job.Overflow `json:"counterexample,omitempty"`
	report.Obstacle               // for Unknown and Unsupported
	// Open lists the operations that the solver could not prove, each after its function.
	Open  []string           `json:"open,omitempty"`
	Bound *obligations.Bound `json:"suggestedBound,omitempty"`

	Assumptions []string `json:"assumptions,omitempty"` // of a proof
	Warnings    []string `json:"warnings,omitempty"`
	Waiver      string   `json:"waiver,omitempty"`
}

// ExitCode is 1 if anything is disproved. With strict it is 2 if anything is left open and not waived.
// As for a run, it is 2 for a model that is stale or unproved.
func (r *Report) ExitCode(strict bool) int {
	if slices.ContainsFunc(r.plan.Tasks, r.plan.Distrusts) {
		return report.ExitNotChecked
	}
	code := report.ExitClean
	for _, result := range r.Results {
		switch {
		case result.Status == Disproved:
			code = max(code, report.ExitIssue)
		case result.Status != Proved && strict && result.Waiver == "":
			code = report.ExitNotChecked
		}
	}
	return code
}

func (r *Result) leave(status Status, reason, nextStep string) {
	r.Status, r.Obstacle = status, report.Obstacle{ReasonCode: report.ProofUnknown, Reason: reason, NextStep: nextStep}
	if status == Unsupported {
		r.ReasonCode = report.ProofUnsupported
	}
}
