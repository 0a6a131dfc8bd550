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
	Magnitude        space.Magnitude // of the input, for its domain
	EarlierCalls     int

	// RanOut says that the call overflowed the stack or outlasted the timeout.
	RanOut bool
	// HasCountingNumber is as space.Space has it.
	HasCountingNumber bool
	Steps             int // the most turns of one loop, or calls of one recursion, in the model
}

// Severity says how soon a real caller can meet a failure. It judges the input, and not the steps that
// the model took on it. The exception is a number that fails only by making a run very long.
//
// An input outside the model that does no harm is low here, and Gate.IsNote makes it less than that.
func Severity(f Failure) report.Severity {
	isOnlyLong := f.RanOut && f.HasCountingNumber && f.Steps >= space.OrdinaryCount
	switch {
	case f.Category == report.InputDomain || f.Category == report.ProofDomainGap || f.Rounded:
		return report.Low
	case f.Magnitude != space.Ordinary || f.EarlierCalls >= space.OrdinaryCount || isOnlyLong:
		return report.Low
	case f.Outside:
		return report.Medium
	}
	return report.High
}
