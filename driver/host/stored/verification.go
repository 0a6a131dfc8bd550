package stored

// verification.json must show that it belongs to its manifest, and yet merge. So it repeats the
// hashes of the manifest's parts, each beside the hash that the whole manifest had when that part
// last changed. After any build, some part carries the hash of the present whole. After a merge of
// two builds none does, which shows that Dafny has proved each branch but not their combination.

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
)

type verificationDocument struct {
	manifest.Verification
	Parts []string `json:"parts,omitempty"` // each is "PART in WHOLE"
}

// EncodeVerification returns the file that binds a verification to a manifest's text. The folder may
// hold an earlier one, whose lines are kept where they still apply.
func EncodeVerification(folder string, m *manifest.Manifest, v *manifest.Verification, manifestText []byte) []byte {
	var earlier verificationDocument
	_, _ = decode(filepath.Join(folder, manifest.VerificationName), &earlier) // without one, every line is new
	parts := signature(manifestText)
	whole := " in " + shortHash(strings.Join(parts, " "))
	d := verificationDocument{Verification: *v}
	for _, part := range parts {
		line := part + whole
		at := slices.IndexFunc(earlier.Parts, func(old string) bool { return strings.HasPrefix(old, part) })
		if at >= 0 {
			line = earlier.Parts[at]
		}
		d.Parts = append(d.Parts, line)
	}
	if !slices.ContainsFunc(d.Parts, func(line string) bool { return strings.HasSuffix(line, whole) }) {
		d.Parts[0] = parts[0] + whole
	}
	return layOut(string(LinesOf(filepath.Dir(folder), m).Anchor([]byte(compact(d)))))
}

// LoadVerification reads the verification of a source's folder. Its error is a *report.Obstacle.
func LoadVerification(folder string, m *manifest.Manifest) (*manifest.Verification, error) {
	path := filepath.Join(folder, manifest.VerificationName)
	document, err := decode(path, new(struct{}))
	if err != nil {
		return nil, err
	}
	if anchor.Match(document) {
		document = LinesOf(filepath.Dir(folder), m).Number(document)
	}
	var d verificationDocument
	err = json.Unmarshal(document, &d)
	if err != nil {
		return nil, damaged(path, err)
	}
	if m.Format == 1 && d.Format == 1 {
		return &d.Verification, nil
	}
	text, _ := os.ReadFile(filepath.Join(folder, manifest.FileName)) // without it, no part matches
	parts := signature(text)
	if !slices.EqualFunc(d.Parts, parts, strings.HasPrefix) {
		return nil, &report.Obstacle{
			ReasonCode: report.DamagedHarness,
			Reason:     fmt.Sprintf("The %s in %s is that of another model, or another version of this one.", manifest.VerificationName, folder),
			NextStep:   "Run `xcheck build`.",
		}
	}
	whole := " in " + shortHash(strings.Join(parts, " "))
	d.Merged = !slices.ContainsFunc(d.Parts, func(line string) bool { return strings.HasSuffix(line, whole) })
	return &d.Verification, nil
}
