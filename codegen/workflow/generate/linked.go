package generate

import (
	"context"
	"path/filepath"

	"xcheck/codegen/dafny/syntax"
	"xcheck/driver/data/manifest"
	"xcheck/driver/host/stored"
)

// Linked returns the model that the folder's Go was compiled from: the one that is written, with its externs
// linked and what it needs of the standard library.
func (f *Folder) Linked() *syntax.Program { return f.generator.program }

// Linked is Folder.Linked for a folder of a harness that is up to date.
func Linked(ctx context.Context, folder string, m *manifest.Manifest) (*syntax.Program, error) {
	harness := filepath.Dir(folder)
	request := Request{
		Harness: harness, Folder: filepath.Base(folder), Source: stored.Resolve(harness, m.Source), Entries: m.Entries,
		Dialect: m.DafnyFlags, Libraries: m.Libraries, Previous: m, Reader: new(stored.Reader),
	}
	if m.Plain {
		request.Model = stored.Resolve(harness, m.Artifact)
	}
	g := newGenerator(request)
	err := g.readSource(ctx)
	if err == nil {
		err = g.readModel(ctx)
	}
	return g.program, err
}
