package stored

// In formats 1 and 2, verification.json lists the targets whose proofs did not succeed. Format 2 also
// repeats the hashes of the manifest's parts, each beside the hash that the whole manifest had when that
// part last changed. After a merge of two builds, no part carries the hash of the present whole.

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
)

type verificationByTarget struct {
	Format   int
	Skipped  bool                    // by --no-verify
	Parts    []string                // each is "PART in WHOLE"
	Unproved map[string]flaggedProof `json:"unproved"`
}

type flaggedProof struct {
	manifest.Proof
	TimedOut, Trusted, PassedOver, Rejected bool
}

func (f flaggedProof) proof() manifest.Proof {
	switch {
	case f.TimedOut:
		f.Outcome = manifest.TimedOut
	case f.Trusted:
		f.Outcome = manifest.Unfinished
	case f.PassedOver:
		f.Outcome = manifest.PassedOver
	case f.Rejected:
		f.Outcome = manifest.Rejected
	default:
		f.Outcome = manifest.Failed
	}
	if strings.HasSuffix(f.Symbol, ".dfy") {
		f.Symbol = manifest.Outline
	}
	return f.Proof
}

func loadVerificationByTarget(folder string, m *manifest.Manifest) (*manifest.Verification, error) {
	var d verificationByTarget
	if err := decodeVerification(folder, m, &d); err != nil {
		return nil, err
	}
	isUntried := d.Skipped
	if m.Format != 1 || d.Format != 1 {
		text, _ := os.ReadFile(filepath.Join(folder, manifest.FileName)) // without it, no part matches
		var parts []string
		for _, part := range ownParts(text) {
			parts = append(parts, part[1])
		}
		if !slices.EqualFunc(d.Parts, parts, strings.HasPrefix) {
			return nil, &report.Obstacle{
				ReasonCode: report.DamagedHarness,
				Reason:     fmt.Sprintf("The %s in %s is that of another model, or another version of this one.", manifest.VerificationName, folder),
				NextStep:   "Run `xcheck build`.",
			}
		}
		whole := " in " + shortHash(strings.Join(parts, " "))
		isUntried = isUntried || !slices.ContainsFunc(d.Parts, func(line string) bool { return strings.HasSuffix(line, whole) })
	}
	v := &manifest.Verification{Unproved: map[string]manifest.Proof{}}
	for _, t := range m.Targets {
		if flagged, isOpen := d.Unproved[t.Name]; isOpen {
			v.Unproved[t.Name] = flagged.proof()
		} else if isUntried {
			v.Unproved[t.Name] = manifest.Proof{Symbol: t.Name, Outcome: manifest.Untried}
		}
	}
	return v, nil
}
