package triage

import (
	"slices"

	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/campaign"
	"xcheck/driver/engine/cause"
	"xcheck/driver/engine/check"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/subject"
)

// outsideFailure is the category of any harm that an input from outside the model's types does.
const outsideFailure = report.PostconditionViolation

// Runaways implements campaign.Runaways, and adds its findings to those of a triage.
type Runaways struct {
	triage *Triage
	// isFound says, for each kind of outside value that has been pursued, whether it has a finding.
	isFound map[string]bool
}

// NewRunaways returns those of a triage.
func NewRunaways(t *Triage) *Runaways { return &Runaways{t, map[string]bool{}} }

// Pursue implements campaign.Runaways.
func (r *Runaways) Pursue(args []value.Value) {
	t, kind := r.triage, r.kindOf(args)
	if _, isKnown := r.isFound[kind]; isKnown || kind == cause.Unexplained || t.gate.MayAccept(outsideFailure) {
		return
	}
	f, failed := t.lab.failing(subject.Alone(args), execute.Isolation{}, outsideFailure)
	if !failed || !f.Seen.Event.IsCostly() {
		return
	}
	before := slices.Clone(t.found)
	t.pursue(campaign.Witness{Category: outsideFailure, Args: args, Event: f.Seen.Event})
	r.isFound[kind] = t.found.has(func(f Finding) bool { return f.Category == outsideFailure && f.Diagnosis.Cause == kind })
	if !r.isFound[kind] {
		t.found = before // the search will pick a better witness
	}
}

// HasLike implements campaign.Runaways.
func (r *Runaways) HasLike(args []value.Value) bool {
	return len(r.isFound) > 0 && r.isFound[r.kindOf(args)]
}

// kindOf returns the cause that a failure on an outside input is likely to get.
func (r *Runaways) kindOf(args []value.Value) string {
	return r.triage.Sort(&check.Failure{Symptoms: cause.Symptoms{Args: args, Category: outsideFailure}})
}
