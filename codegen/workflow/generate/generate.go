// Package generate makes the folder of one source in memory: its manifest, its model and the
// program of each target. The same inputs give the same bytes.
package generate

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/source/lsc"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/stored"
	"xcheck/driver/host/toolchain"
)

// Revision goes up with each change to what is generated, so that older folders are built again.
const Revision = 36

// Request names one source.
type Request struct {
	Harness string
	Folder  string // its name in the harness
	Source  string

	Model   string            // a hand-written .dfy or a Dafny project file, or empty for lsc's
	Entries map[string]string // as manifest.Manifest has them
	Dialect syntax.Dialect    // from the flags that the model is verified with
	// InputNames, if set, says what xcheck.toml names for a target.
	InputNames func(target string) manifest.InputNames
	// Libraries come from those flags too, and are relative to the harness.
	Libraries []string

	CompileTimeout time.Duration // for Dafny's translation; 0 leaves only its own limit
	LscTimeout     time.Duration // 0 for lsc.DefaultTimeout

	// Sketched, if set, is called just before Dafny translates the model.
	Sketched func(Sketch)

	// Previous is the manifest of an earlier build, if the folder has a sound one.
	Previous *manifest.Manifest
	Reader   *stored.Reader // shared by the sources of one build
}

// Folder is all that is generated for a source.
type Folder struct {
	Manifest *manifest.Manifest
	Files    map[string][]byte // by path inside the folder, the manifest included

	// Models hold the manifest's Declarations, the source's own first. There are none after a failure.
	Models []*Model

	generator *generator
}

// generator is the work on one source.
type generator struct {
	Request
	manifest *manifest.Manifest
	files    map[string][]byte
	inputs   map[string]string // hashes by path relative to the harness

	source              *typescript.File
	answers, remembered *answers      // lsc's, in this build and the previous one
	metadata            *lsc.Metadata // nil for a hand-written model

	written *syntax.Program   // the .dfy, with what it borrows
	program *syntax.Program   // the same with its externs linked, and what it needs of the standard library
	models  map[string]*Model // by source: its own, and those of the sources that it imports
	// Both are by extern: a clause on what it is linked to or why it is not, and the declarations of
	// another model that prove its contract.
	links     map[*syntax.Decl]string
	standsFor map[*syntax.Decl][]*syntax.Decl

	targets []*target
	classes []*class
}

func newGenerator(request Request) *generator {
	g := &generator{
		Request: request, files: map[string][]byte{}, inputs: map[string]string{},
		models: map[string]*Model{}, links: map[*syntax.Decl]string{}, standsFor: map[*syntax.Decl][]*syntax.Decl{},
	}
	g.manifest = &manifest.Manifest{
		Format: manifest.Format, Generator: Revision, Source: g.relative(request.Source),
		Plain: request.Model != "", Entries: request.Entries,
		Functions: map[string]manifest.Function{}, Callees: map[string]manifest.Function{},
		DafnyFlags: request.Dialect, Libraries: request.Libraries,
	}
	return g
}

// Source generates a folder. What is wrong with the source, its model or a tool becomes the
// manifest's Failure; an error means that the context has ended.
func Source(ctx context.Context, request Request) (*Folder, error) {
	g := newGenerator(request)
	failure := cmp.Or(g.generate(ctx), g.addAmbientFiles())
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if g.answers != nil {
		text, err := json.Marshal(g.answers)
		if err != nil {
			return nil, err
		}
		g.files[manifest.MetadataName] = text
	}
	g.manifest.Inputs = g.listInputs()
	folder := &Folder{Manifest: g.manifest, Files: g.files, generator: g}
	if failure != nil {
		folder.Fail(g.placed(Obstacle(failure)))
		return folder, nil
	}
	folder.Models = g.describeProofs()
	stored.Seal(g.Harness, g.manifest, g.files)
	return folder, nil
}

// Fail leaves in the folder only its reason, and what lsc said.
func (f *Folder) Fail(why *report.Obstacle) {
	m := f.Manifest
	m.Failure, m.Types, m.Targets, m.Helpers, m.Bindings = why, nil, nil, nil, nil
	m.Unpaired, m.Inlined, m.Functions, m.Callees = manifest.Unpaired{}, nil, nil, nil
	m.Declarations, m.Externs, f.Models = nil, nil, nil
	maps.DeleteFunc(f.Files, func(name string, _ []byte) bool { return name != manifest.MetadataName && name != generatedName })
	stored.Seal(f.generator.Harness, m, f.Files)
}

// Obstacle returns the obstacle that an error holds. Any other error is one of a tool's running.
func Obstacle(err error) *report.Obstacle {
	obstacle, ok := errors.AsType[*report.Obstacle](err)
	if ok {
		return obstacle
	}
	return &report.Obstacle{
		ReasonCode: report.ToolUnavailable,
		Reason:     fmt.Sprintf("The build stopped: %v.", err),
		NextStep:   "Run `xcheck doctor`, then build again.",
	}
}

func (g *generator) generate(ctx context.Context) (err error) {
	defer func() { // so that one odd model does not stop the other sources
		fault := recover()
		if fault != nil {
			err = &report.Obstacle{
				ReasonCode: report.CompilationFailed,
				Reason:     fmt.Sprintf("xcheck failed on this model: %v.", fault),
				NextStep:   "This is a fault in xcheck. Please report it with the source and its .dfy.",
			}
		}
	}()
	if err := g.readSource(ctx); err != nil {
		return err
	}
	if err := g.readModel(ctx); err != nil {
		return err
	}
	dafny, err := toolchain.Dafny(ctx)
	if err != nil {
		return err
	}
	g.manifest.Dafny = dafny.Version
	if g.metadata == nil {
		err = g.pairTargets(ctx)
	} else {
		err = g.listTargets(ctx)
	}
	if err != nil {
		return err
	}
	return g.compile(ctx)
}

// placed returns an obstacle with its location as a manifest spells it.
func (g *generator) placed(obstacle *report.Obstacle) *report.Obstacle {
	if obstacle == nil || obstacle.Location.File == "" {
		return obstacle
	}
	placed := *obstacle
	placed.Location.File = g.relative(obstacle.Location.File)
	return &placed
}

func (g *generator) relative(path string) string { return report.Relative(g.Harness, path) }

// depend records a file as an input, and reports whether it exists. It is hashed before it is
// read, so that an edit during the build leaves the folder out of date rather than wrong.
func (g *generator) depend(path string) (exists bool, err error) {
	name := g.relative(path)
	_, known := g.inputs[name]
	if !known {
		if g.inputs[name], err = manifest.HashFile(path); err != nil {
			return false, unreadable(path, err)
		}
	}
	return g.inputs[name] != "", nil
}

func (g *generator) listInputs() (files []manifest.File) {
	for _, path := range slices.Sorted(maps.Keys(g.inputs)) {
		files = append(files, manifest.File{Path: path, SHA256: g.inputs[path]})
	}
	return files
}

func unreadable(path string, err error) error {
	cause := errors.Unwrap(err)
	if cause != nil {
		err = cause
	}
	return &report.Obstacle{
		ReasonCode: report.MissingFile,
		Reason:     fmt.Sprintf("%s cannot be read: %v.", filepath.Base(path), err),
		NextStep:   "Restore the file, or stop naming it.",
	}
}
