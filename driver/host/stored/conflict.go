package stored

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"

	"xcheck/driver/data/manifest"
)

// theirSide matches what Git adds to our side of a conflict: the markers, the base and their side.
var theirSide = regexp.MustCompile(`(?ms)^<{7} [^\n]*\n|^(?:\|{7} [^\n]*|={7})\n.*?^>{7} [^\n]*\n`)

// LoadConflicted reads, from a manifest in which a merge left conflicts, only what a build was asked
// for: the source, the model and the entries. It returns nil for any other manifest.
func LoadConflicted(folder string) *manifest.Manifest {
	content, _ := os.ReadFile(filepath.Join(folder, manifest.FileName))
	content = manifest.Normalize(content)
	var asked struct {
		Format           int
		Source, Artifact string
		Plain            bool
		Entries          map[string]string
	}
	if !theirSide.Match(content) || json.Unmarshal(theirSide.ReplaceAll(content, nil), &asked) != nil || asked.Source == "" || asked.Format > manifest.Format {
		return nil
	}
	return &manifest.Manifest{Source: asked.Source, Artifact: asked.Artifact, Plain: asked.Plain, Entries: asked.Entries}
}
