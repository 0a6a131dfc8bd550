package triage

import (
	"cmp"
	"slices"

	"xcheck/driver/engine/cause"
	"xcheck/driver/engine/check"
	"xcheck/driver/engine/policy"
	"xcheck/driver/engine/shrink"
)

// Finding is a confirmed failure with its cause.
type Finding struct {
	check.Failure
	Diagnosis cause.Diagnosis
	Rank      shrink.Rank
}

// ForGate returns what the policy looks at.
func (f Finding) ForGate() policy.Finding {
	return policy.Finding{Category: f.Category, Cause: f.Diagnosis.Cause, Severity: f.Severity}
}

// findings keeps the smallest witness of each category and cause.
type findings []Finding

func (all findings) has(test func(Finding) bool) bool { return slices.ContainsFunc(all, test) }

func (all *findings) add(f Finding) {
	at := slices.IndexFunc(*all, func(known Finding) bool {
		return known.Category == f.Category && known.Diagnosis.Cause == f.Diagnosis.Cause
	})
	if at < 0 {
		*all = append(*all, f)
	} else if cmp.Or(cmp.Compare(f.EarlierCalls, (*all)[at].EarlierCalls), f.Rank.Cmp((*all)[at].Rank)) < 0 {
		(*all)[at] = f
	}
}
