package stored

import (
	"path/filepath"
	"slices"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/dafnyproject"
)

// OpenModel finds what Dafny is given for a model of a manifest, as the files now stand. lsc verifies
// each of its models alone, so no project file applies to those. With an error it returns what it found.
func OpenModel(harness string, m *manifest.Manifest, artifact string) (model *dafnyproject.Model, err error) {
	model = &dafnyproject.Model{Files: []dafnyproject.File{{Path: Resolve(harness, artifact)}}}
	if m.Plain {
		model, err = dafnyproject.Open(Resolve(harness, artifact))
	}
	for i := 0; err == nil && i < len(m.Libraries); i++ {
		err = model.AddLibraries([]string{Resolve(harness, m.Libraries[i])})
	}
	return model, err
}

// newModelFiles returns, as inputs that were absent, the files that have joined a model since its build.
func newModelFiles(harness string, m *manifest.Manifest) (absent []manifest.File) {
	if !m.Plain && m.Libraries == nil || m.Artifact == "" {
		return nil
	}
	model, _ := OpenModel(harness, m, m.Artifact) // a file that is at fault is among its paths
	for _, path := range model.Paths() {
		name := report.Relative(harness, path)
		isNamed := func(input manifest.File) bool { return input.Path == name }
		if name != m.Artifact && !slices.ContainsFunc(m.Inputs, isNamed) {
			absent = append(absent, manifest.File{Path: name})
		}
	}
	return absent
}

// inputText returns the text by which an input counts, and the ending of a file with such a text. A .doo
// also holds the time at which it was packed, which must make nothing stale.
func inputText(path string, content []byte) (ending, text string) {
	if dafnyproject.IsArchive(path) {
		if archive, err := dafnyproject.Unpack(path, content); err == nil {
			return ".dfy", archive.Program + "\n" + archive.Manifest
		}
	}
	return filepath.Ext(path), string(manifest.Normalize(content))
}
