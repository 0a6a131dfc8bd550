package generate

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"xcheck/codegen/source/lsc"
	"xcheck/driver/data/manifest"
)

// Metadata returns what lsc said of a source, from the source's folder in a harness.
func Metadata(folder string, m *manifest.Manifest) (*lsc.Metadata, error) {
	path := filepath.Join(folder, MetadataName)
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var known recollection
	if err := json.Unmarshal(manifest.Normalize(content), &known); err != nil || known.Sources[m.Source] == nil {
		return nil, fmt.Errorf("%s does not describe %s", path, m.Source)
	}
	return known.Sources[m.Source], nil
}
