package generate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"xcheck/codegen/dafny/syntax"
	"xcheck/driver/data/report"
	"xcheck/driver/host/dafnyproject"
	"xcheck/driver/host/stored"
)

func (g *generator) addModel(model *Model) {
	model.Program.UseDialect(g.dialectUnder(model.Options))
	g.models[model.Source], model.onDisk = model, model.Program
}

func (g *generator) dialectUnder(options dafnyproject.Options) syntax.Dialect {
	return g.Dialect.Over(syntax.DialectOf(options))
}

// load reads a model from a .dfy or a project file, and records all the files that make it up as inputs.
func (g *generator) load(ctx context.Context, model *Model, artifact string) error {
	found, err := stored.OpenModel(g.Harness, g.manifest, g.relative(artifact))
	for _, path := range found.Paths() {
		_, dependErr := g.depend(path)
		err = cmp.Or(err, dependErr)
	}
	if found.Project != "" {
		g.manifest.Project = g.relative(found.Project)
	}
	if err == nil {
		err = g.checkStrings(found)
	}
	if err == nil {
		model.Options = found.Options
		model.Program, err = syntax.LoadAll(found.Files)
	}
	if err != nil {
		return g.unloadable(ctx, artifact, err)
	}
	for _, file := range model.Program.Files {
		if _, err := g.depend(file.Path); err != nil {
			return err
		}
	}
	return nil
}

// checkStrings refuses, as Dafny does, a library project whose characters are not the model's.
func (g *generator) checkStrings(found *dafnyproject.Model) error {
	for _, file := range found.Files {
		if file.Options != nil && syntax.DialectOf(file.Options).UTF16() != g.dialectUnder(found.Options).UTF16() {
			return &dafnyproject.Error{Path: file.Path, Problem: "is in a library whose unicode-char is not the model's"}
		}
	}
	return nil
}

// unloadable explains an error in finding or reading the files of a model.
func (g *generator) unloadable(ctx context.Context, artifact string, err error) error {
	if obstacle, ok := errors.AsType[*report.Obstacle](err); ok {
		return obstacle
	}
	if missing, ok := errors.AsType[*syntax.MissingInclude](err); ok {
		return &report.Obstacle{
			ReasonCode: report.MissingFile,
			Reason:     missing.Error() + ".",
			NextStep:   "Correct the path, or restore the file. It may be in a submodule that is not checked out.",
			Location:   report.Location{File: missing.Path, Line: missing.Line},
		}
	}
	if missing, ok := errors.AsType[*fs.PathError](err); ok {
		return unreadable(missing.Path, missing)
	}
	if problem, ok := errors.AsType[*dafnyproject.Error](err); ok {
		_, err := g.depend(problem.Path)
		return cmp.Or[error](err, &report.Obstacle{
			ReasonCode: report.CompilationFailed,
			Reason:     problem.Error() + ".",
			NextStep:   "Mend it, then run `xcheck build` again.",
			Location:   report.Location{File: problem.Path, Line: problem.Line},
		})
	}
	if problem, ok := errors.AsType[*syntax.SyntaxError](err); ok {
		content, readErr := os.ReadFile(problem.Path)
		_, err := g.depend(problem.Path)
		if err != nil || readErr != nil {
			return unreadable(problem.Path, errors.Join(err, readErr))
		}
		if archive, err := dafnyproject.Unpack(problem.Path, content); err == nil {
			content = []byte(archive.Program)
		}
		return malformed(ctx, filepath.Base(problem.Path), string(content), problem)
	}
	return &report.Obstacle{
		ReasonCode: report.LimitExceeded,
		Reason: fmt.Sprintf("%s and what it includes are larger than the limit of %d MiB.",
			filepath.Base(artifact), syntax.MaxSize>>20),
		NextStep: "Split the model.",
	}
}
