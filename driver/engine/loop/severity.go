package loop

import (
	"xcheck/driver/data/report"
	"xcheck/driver/engine/space"
)

// severity says how soon a real caller can meet a failure.
func (l *lane) severity(o *observation) report.Severity {
	switch {
	case o.Category == report.InputDomain || o.call.rounded != nil:
		return report.Low
	case l.space.Magnitude(o.Args) != space.Ordinary || max(o.Steps, o.EarlierCalls) >= space.OrdinaryCount:
		return report.Low
	case o.call.role != outside:
		return report.High
	case o.Category == report.ProofDomainGap:
		return report.Low
	}
	return report.Medium
}
