// Package tool runs Dafny on program text: to verify, translate, audit or infer types.
package tool

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"xcheck/codegen/dafny/syntax"
	"xcheck/driver/host/cache"
	"xcheck/driver/host/toolchain"
)

// inputName is the file that Dafny is given, in a scratch directory.
const inputName = "model.dfy"

// Diagnostic is one error from Dafny. Line and Column count from 1 in the text that Dafny was
// given, and are 0 for an error that has no place there.
type Diagnostic struct {
	Line    int          `json:"line"`
	Column  int          `json:"column"`
	Message string       `json:"message"`
	Phase   string       `json:"phase,omitempty"` // Parser, Resolver, Verifier, Compiler, ...
	Related []Diagnostic `json:"related,omitempty"`
}

// Describe writes a diagnostic about a program as Dafny would: FILE(line,column): message. FILE is the
// base name of the file that the line came from.
func Describe(p *syntax.Program, d Diagnostic) string {
	if d.Line == 0 {
		return syntax.Restore(d.Message)
	}
	path, line := p.Locate(d.Line)
	if path == "" {
		path = inputName
	}
	return fmt.Sprintf("%s(%d,%d): %s", filepath.Base(path), line, d.Column, syntax.Restore(d.Message))
}

var described = regexp.MustCompile(`(?s)^(.+?)\((\d+),(\d+)\): (.*)`)

// Undescribe reads back what Describe wrote of a place in a program's first file.
func Undescribe(p *syntax.Program, description string) (d Diagnostic, isPlaced bool) {
	match := described.FindStringSubmatch(description)
	if match == nil || len(p.Files) == 0 || match[1] != filepath.Base(p.Files[0].Path) {
		return d, false
	}
	d.Line, _ = strconv.Atoi(match[2]) // the pattern admits only digits
	d.Column, _ = strconv.Atoi(match[3])
	d.Message = match[4]
	return d, true
}

const libraryFlag = "--standard-libraries"

// languageFlags returns the flags under which Dafny must read a program.
func languageFlags(program *syntax.Program) []string {
	if program.NeedsLibrary() {
		return append(slices.Clip(program.Dialect), libraryFlag)
	}
	return program.Dialect
}

// jsonFlags make the errors readable, and keep warnings from counting as errors.
var jsonFlags = []string{"--json-output", "--allow-warnings"}

// request is one command of Dafny.
type request struct {
	text   string
	args   []string          // the command and its flags
	solver *toolchain.Tool   // nil where the command needs none, or its flags name one
	beside map[string][]byte // further files, which the args name
}

// invocation is one finished run of Dafny.
type invocation struct {
	dir    string
	failed bool
	errors []Diagnostic
	other  string // all output that is no diagnostic
}

// failure returns the errors of a run that failed, of which there is at least one.
func (i *invocation) failure() []Diagnostic {
	if len(i.errors) > 0 {
		return i.errors
	}
	return []Diagnostic{{Message: strings.TrimSpace(i.other)}}
}

// run gives text to Dafny and lets read collect the answer before the directory is removed.
// Answers are cached under the text, the arguments and the versions of the tools.
func run[T any](ctx context.Context, r request, read func(*invocation) (*T, error)) (*T, error) {
	dafny, err := toolchain.Dafny(ctx)
	if err != nil {
		return nil, err
	}
	args, solverVersion := append(slices.Clip(r.args), inputName), ""
	if r.solver != nil {
		solverVersion = r.solver.Version
	}
	key := cache.Key(append([]string{"3", dafny.Version, solverVersion, r.text}, args...)...)
	for _, name := range slices.Sorted(maps.Keys(r.beside)) {
		key = cache.Key(key, name, string(r.beside[name]))
	}
	if r.solver != nil {
		args = append(args, solverFlag, r.solver.Path)
	}
	stored, isStored := cache.Get("dafny", key)
	if isStored {
		answer := new(T)
		return answer, json.Unmarshal(stored, answer)
	}
	dir, remove, err := cache.Scratch()
	if err != nil {
		return nil, err
	}
	defer remove()
	for name, content := range r.beside {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o666); err != nil {
			return nil, err
		}
	}
	done, err := invoke(ctx, dafny, dir, r.text, args)
	if err != nil {
		return nil, err
	}
	answer, err := read(done)
	if err != nil {
		return nil, err
	}
	verification, isVerification := any(answer).(*Verification)
	if done.failed && len(done.errors) == 0 || isVerification && !verification.isFinal() { // the machine may be at fault
		return answer, nil
	}
	stored, err = json.Marshal(answer)
	if err != nil {
		return nil, err
	}
	return answer, cache.Put("dafny", key, stored)
}

const solverFlag = "--solver-path"

// lastExitCode is the highest of Dafny's own exit codes.
const lastExitCode = 5

func invoke(ctx context.Context, dafny *toolchain.Tool, dir, text string, args []string) (*invocation, error) {
	err := os.WriteFile(filepath.Join(dir, inputName), []byte(text), 0o666)
	if err != nil {
		return nil, err
	}
	outcome, err := dafny.Run(ctx, toolchain.DafnyResidents(ctx, dafny), toolchain.CommandLine{Dir: dir, Args: args})
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	done := &invocation{dir: dir, failed: outcome.Status != 0}
	done.errors, done.other = readOutput([]byte(outcome.Stdout))
	done.other += outcome.Stderr
	if err == nil && outcome.Status > lastExitCode {
		err = fmt.Errorf("exit status %d", outcome.Status)
	}
	if err != nil {
		return nil, fmt.Errorf("running Dafny: %w: %.500s", err, strings.TrimSpace(done.other))
	}
	return done, nil
}

// wireDiagnostic is a diagnostic of --json-output.
type wireDiagnostic struct {
	Location struct {
		Filename string
		Range    struct{ Start struct{ Line, Character int } }
	}
	Severity             int
	Arguments            []string
	DefaultFormatMessage string
	Source               string
	RelatedInformation   []wireDiagnostic
}

const severityError = 1

func readOutput(stdout []byte) (diagnostics []Diagnostic, other string) {
	var rest strings.Builder
	for line := range bytes.Lines(stdout) {
		var diagnostic struct{ Value wireDiagnostic }
		var status struct{ Value string }
		switch {
		case json.Unmarshal(line, &diagnostic) == nil:
			if diagnostic.Value.Severity == severityError {
				diagnostics = append(diagnostics, diagnostic.Value.decode())
			}
		case json.Unmarshal(line, &status) == nil:
			rest.WriteString(status.Value + "\n")
		default:
			rest.Write(line)
		}
	}
	return diagnostics, rest.String()
}

var placeholder = regexp.MustCompile(`\{\{|\}\}|\{\d+\}`)

func (w wireDiagnostic) decode() Diagnostic {
	d := Diagnostic{Message: w.DefaultFormatMessage, Phase: w.Source}
	if len(w.Arguments) > 0 {
		d.Message = placeholder.ReplaceAllStringFunc(d.Message, func(match string) string {
			n, err := strconv.Atoi(match[1 : len(match)-1])
			if err == nil && n < len(w.Arguments) {
				return w.Arguments[n]
			}
			return match[:1]
		})
	}
	start := w.Location.Range.Start
	if filepath.Base(w.Location.Filename) == inputName {
		d.Line, d.Column = start.Line, start.Character+1
	}
	for _, related := range w.RelatedInformation {
		d.Related = append(d.Related, related.decode())
	}
	return d
}
