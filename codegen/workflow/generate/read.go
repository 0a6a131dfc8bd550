package generate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/dafny/tool"
	"xcheck/codegen/source/lsc"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/report"
	"xcheck/driver/host/inventory"
)

// generatedName is the file that holds the model of a source without a .dfy.
const generatedName = "generated.dfy"

func (g *generator) readSource(ctx context.Context) (err error) {
	g.source, err = g.open(ctx, g.Source)
	if err != nil {
		return err
	}
	for _, edit := range g.source.Inlined {
		edit.Path = g.relative(edit.Path)
		g.manifest.Inlined = append(g.manifest.Inlined, edit)
	}
	g.manifest.Compilation = g.source.Compilation
	if tsconfig := g.source.Compilation.Tsconfig; tsconfig != "" {
		g.manifest.Compilation.Tsconfig = g.relative(tsconfig)
	}
	if g.Model != "" {
		return nil
	}
	err = g.readOptions()
	if err != nil {
		return err
	}
	g.remembered = g.rememberedAnswers(ctx)
	g.metadata, err = g.askLsc(ctx, g.source)
	if err != nil {
		return err
	}
	g.manifest.Lemmascript = g.metadata.Info.Lemmascript
	return nil
}

// open reads a source, and records the files that give it its meaning as inputs.
func (g *generator) open(ctx context.Context, path string) (*typescript.File, error) {
	_, err := g.depend(path)
	if err != nil {
		return nil, err
	}
	source, err := typescript.Open(ctx, path)
	if source == nil && errors.As(err, new(*fs.PathError)) {
		return nil, unreadable(path, err)
	}
	for i := 0; source != nil && i < len(source.Inputs); i++ {
		_, dependErr := g.depend(source.Inputs[i])
		err = cmp.Or(err, dependErr)
	}
	return source, err
}

// readOptions makes the project's lemmascript.json an input. Where there is none, the input is the
// absence of one beside the harness, which is where a project would add it.
func (g *generator) readOptions() error {
	found, configErr := lsc.CheckOptions(g.Source)
	path := cmp.Or(found, filepath.Join(filepath.Dir(g.Harness), inventory.OptionsName))
	if found == "" && !filepath.IsLocal(report.Relative(filepath.Dir(g.Harness), g.Source)) {
		path = filepath.Join(filepath.Dir(g.Source), inventory.OptionsName)
	}
	_, err := g.depend(path)
	return cmp.Or(err, configErr, lsc.CheckModelPlace(g.Source))
}

func (g *generator) readModel(ctx context.Context) error {
	artifact := g.Model
	if artifact == "" {
		artifact = inventory.ModelPath(g.Source)
	}
	g.manifest.Artifact = g.relative(artifact)
	own := &Model{Source: g.source.Path, values: g.source.Values}
	exists, err := g.depend(artifact)
	switch {
	case err != nil:
	case exists:
		err = g.load(ctx, own, artifact)
	case g.metadata == nil:
		err = unreadable(artifact, fs.ErrNotExist)
	default:
		g.files[generatedName], g.manifest.Artifact = []byte(g.metadata.Generated), path.Join(g.Folder, generatedName)
		if own.Program, err = parseGenerated(g.metadata.Generated); err != nil {
			obstacle := Obstacle(malformed(ctx, generatedName, g.metadata.Generated, err))
			if obstacle.ReasonCode == report.CompilationFailed {
				obstacle.NextStep = "lsc wrote that line, which `lsc gen` shows in place. Use another type there, or leave the function out of the model."
			}
			return obstacle
		}
	}
	if err != nil {
		return err
	}
	g.addModel(own)
	g.program, err = own.Program, lsc.CheckHeader(artifact, own.Program.Text)
	if err == nil && g.metadata != nil {
		g.program, err = g.link(ctx, g.source, nil)
	}
	g.written = own.Program
	if err == nil {
		g.program, err = tool.WithLibrary(ctx, g.program)
	}
	return err
}

// parseGenerated reads what lsc wrote for a source.
func parseGenerated(text string) (*syntax.Program, error) {
	program, err := syntax.Parse(text)
	if err == nil {
		program.Files = []syntax.File{{Path: generatedName, FirstLine: 1}}
	}
	return program, err
}

// malformed explains a model that xcheck cannot parse: in Dafny's own words if Dafny cannot either.
func malformed(ctx context.Context, name, text string, cause error) error {
	problem, isSyntax := errors.AsType[*syntax.SyntaxError](cause)
	if !isSyntax {
		return notCompiled(name + ": " + cause.Error())
	}
	if problem.PastLimit {
		return &report.Obstacle{
			ReasonCode: report.LimitExceeded,
			Reason:     fmt.Sprintf("%s(%d): %s.", name, problem.Line, problem.Message),
			NextStep:   "Move part of that expression into a function of its own.",
		}
	}
	translation, err := tool.TranslateGo(ctx, syntax.Sanitize(text), "model")
	if err != nil {
		return err
	}
	for _, d := range translation.Errors {
		if d.Phase == "Parser" && d.Line > 0 {
			return notCompiled(tool.Describe(&syntax.Program{Files: []syntax.File{{Path: name, FirstLine: 1}}}, d) + quoteLine(text, d.Line))
		}
	}
	return &report.Obstacle{
		ReasonCode: report.CompilationFailed,
		Reason:     fmt.Sprintf("xcheck's own parser cannot read %s(%d), although Dafny's can: %s%s", name, problem.Line, problem.Message, quoteLine(text, problem.Line)),
		NextStep:   "This is a fault in xcheck. Please report that line, and write it another way for now.",
	}
}

// quoteLine shows how a line starts, since the user may have no file in which to look it up.
func quoteLine(text string, line int) string {
	lines := strings.Split(text, "\n")
	return fmt.Sprintf(", in `%.80s`", strings.TrimSpace(lines[min(line, len(lines))-1]))
}

func notCompiled(message string) *report.Obstacle {
	return &report.Obstacle{
		ReasonCode: report.CompilationFailed,
		Reason:     "Dafny cannot compile the model: " + message,
		NextStep:   "Mend what Dafny reports, then run `xcheck build` again.",
	}
}
