package prove

import (
	"slices"

	"xcheck/codegen/proof/relate"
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

// Status is the verdict on a function, as the exit code takes it.
type Status string

// The statuses.
const (
	Proved      Status = "proved"
	Disproved   Status = "disproved"
	Unknown     Status = "unknown"
	Unsupported Status = "unsupported"
)

// premises are what every proof takes for granted.
var premises = []string{
	"the input has the declared types, with safe integers, well-formed strings, and no object in it twice",
	"no object of the input has a property that the model lacks",
	"−0 counts as 0",
	"no other code changes the built-ins or the module's classes",
	"stack and memory suffice",
}

// Result is the verdict on one function, with all that it calls.
type Result struct {
	Source string `json:"source"` // relative to the working directory
	Target string `json:"target"`
	Line   int    `json:"line,omitempty"`
	Status Status `json:"status"`
	// Equivalence is what is known of the JavaScript and the model, and Proof says for which inputs.
	Equivalence report.Equivalence `json:"equivalence"`
	Proof       *report.Proof      `json:"proof,omitempty"`
	// IsTheorem is set for a function that only returns true, and is there for its clauses.
	IsTheorem bool `json:"theorem,omitempty"`
	// Vacuous is set when no safe input meets requires. False does not show that one does.
	Vacuous bool `json:"vacuous"`
	// Obligations counts the operations that could make an unsafe integer of safe ones.
	Obligations int `json:"obligations"`

	// Counterexample has an Operation where it shows an overflow. Otherwise it is the gist of Issue.
	Counterexample  *job.Overflow `json:"counterexample,omitempty"`
	Issue           *report.Issue `json:"issue,omitempty"`
	report.Obstacle               // for Unknown and Unsupported
	// Open lists the obligations that the solver could not prove, each after its place.
	Open  []string      `json:"open,omitempty"`
	Bound *relate.Bound `json:"suggestedBound,omitempty"`

	Assumptions []string `json:"assumptions,omitempty"` // of a proof
	Warnings    []string `json:"warnings,omitempty"`
	Waiver      string   `json:"waiver,omitempty"`
}

// ExitCode is 1 if anything is disproved, and with strict 2 if anything is left open, unless xcheck.toml excuses it.
// As for a run, it is 2 for a model that is stale or unproved.
func (r *Report) ExitCode(strict bool) int {
	if slices.ContainsFunc(r.plan.Tasks, r.plan.Distrusts) {
		return report.ExitNotChecked
	}
	code := report.ExitClean
	for _, result := range r.Results {
		switch {
		case result.Waiver != "":
		case result.Status == Disproved:
			code = max(code, report.ExitIssue)
		case result.Status != Proved && strict:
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
