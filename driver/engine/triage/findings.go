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
	// Signature names the branches that the witness of an unexplained finding takes, which path lists.
	Signature string
	path      path
	// AcceptedWitness is the ID of the one that excuses such a finding. It takes the place of the Signature.
	AcceptedWitness string
}

// ForGate returns what the policy looks at.
func (f Finding) ForGate() policy.Finding {
	if f.AcceptedWitness != "" {
		return policy.Finding{Category: f.Category, Cause: policy.Excused, Severity: f.Severity}
	}
	return policy.Finding{Category: f.Category, Cause: f.Diagnosis.Cause, Severity: f.Severity}
}

// cmp returns a negative number if f has the better witness: the more severe, and then the simpler.
func (f Finding) cmp(other Finding) int {
	return cmp.Or(f.Severity.Cmp(other.Severity), f.EarlierCalls-other.EarlierCalls, f.Rank.Cmp(other.Rank))
}

// findings keeps the best witness of each category and cause.
type findings []Finding

func (all findings) has(test func(Finding) bool) bool { return slices.ContainsFunc(all, test) }

func (all *findings) add(f Finding) {
	at := slices.IndexFunc(*all, func(known Finding) bool {
		return known.Category == f.Category && known.Diagnosis.Cause == f.Diagnosis.Cause &&
			known.AcceptedWitness == f.AcceptedWitness
	})
	if at < 0 {
		*all = append(*all, f)
	} else if f.cmp((*all)[at]) < 0 {
		(*all)[at] = f
	}
}

// explain gives a failure its cause.
func (l *Lab) explain(failure check.Failure) Finding {
	f := Finding{Failure: failure, Diagnosis: l.diagnose(&failure), Rank: shrink.RankOf(l.subject.Space, failure.Args)}
	if f.Diagnosis.Cause == cause.Unexplained {
		f.path = l.pathsOf(failure.Seen.Call.Sent())[0]
		if f.AcceptedWitness = l.excuseFor(f.Category, f.Severity, f.path); f.AcceptedWitness == "" {
			f.Signature = signature(l.subject, f.path)
		}
	}
	return f
}
