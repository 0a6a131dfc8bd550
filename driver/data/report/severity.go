package report

import "slices"

// Severity says how soon a real caller can meet a finding.
type Severity string

// The severities.
const (
	// High is for an ordinary input in the model's domain.
	High Severity = "high"
	// Medium is for an input outside the model's types that passes requires, and on which the call
	// throws, hangs or breaks an ensures clause.
	Medium Severity = "medium"
	// Low is for a number or size that is extreme for the domain. Under --strict it is also for an input
	// outside the model's types that does no harm.
	Low Severity = "low"
)

// Severities lists the severities, the gravest first.
var Severities = []Severity{High, Medium, Low}

// Cmp returns a negative number when s is the graver. A report from before severities has none,
// which counts as the gravest.
func (s Severity) Cmp(other Severity) int {
	return max(slices.Index(Severities, s), 0) - max(slices.Index(Severities, other), 0)
}

// Reaches reports whether s is at least as grave as a gate. Every severity reaches the empty one.
func (s Severity) Reaches(gate Severity) bool { return gate == "" || s.Cmp(gate) <= 0 }
