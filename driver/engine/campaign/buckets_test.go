package campaign

import (
	"testing"

	"xcheck/driver/data/report"
)

// Triage follows First where the best witness does not fail alone, so a milder one would hide that failure.
func TestTheFirstWitnessOfABucketIsOneOfItsMostSevere(t *testing.T) {
	var all buckets
	for position, severity := range []report.Severity{report.Low, report.High, report.High, report.Low} {
		all.add(look{}, Witness{Severity: severity, Position: position})
	}
	if first := all[0].First; len(all) != 1 || first.Position != 1 {
		t.Errorf("the first of %d buckets starts with %+v", len(all), first)
	}
}
