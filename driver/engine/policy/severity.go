package policy

import (
	"xcheck/driver/data/report"
	"xcheck/driver/engine/space"
)

// Failure is all that the severity of a failure depends on.
type Failure struct {
	Category report.Category
	// Rounded says that JavaScript cannot hold the input, and Outside that the model cannot.
	Rounded, Outside bool
	Magnitude        space.Magnitude // of the input
	EarlierCalls     int
	Steps            int // the most turns of one loop, or calls of one recursion, in the model
}

// Severity says how soon a real caller can meet a failure.
func Severity(f Failure) report.Severity {
	switch {
	case f.Category == report.InputDomain || f.Rounded:
		return report.Low
	case f.Magnitude != space.Ordinary || max(f.Steps, f.EarlierCalls) >= space.OrdinaryCount:
		return report.Low
	case !f.Outside:
		return report.High
	case f.Category == report.ProofDomainGap:
		return report.Low
	}
	return report.Medium
}
