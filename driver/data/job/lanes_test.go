package job

import (
	"testing"

	"xcheck/driver/data/report"
)

func TestAProofStandsInForOnlyTheCasesThatItSettles(t *testing.T) {
	for name, c := range map[string]struct {
		job                    Job
		contract, differential int
	}{
		"no proof":           {Job{}, DefaultCases, DefaultCases},
		"equal":              {Job{Proved: report.Equal}, provedCases, provedCases},
		"equal while safe":   {Job{Proved: report.EqualWhileSafe}, provedCases, DefaultCases},
		"cases asked for":    {Job{Proved: report.Equal, Settings: Settings{Cases: 5000}}, 5000, 5000},
		"a proof ignores -0": {Job{Proved: report.Equal, Settings: Settings{SignedZero: true}}, DefaultCases, DefaultCases},
	} {
		contract, differential := c.job.CasesFor(report.Contract), c.job.CasesFor(report.Differential)
		if contract != c.contract || differential != c.differential {
			t.Errorf("%s: %d and %d cases, want %d and %d", name, contract, differential, c.contract, c.differential)
		}
	}
}
