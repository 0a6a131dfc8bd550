package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"xcheck/codegen/dafny/syntax"
	"xcheck/driver/data/manifest"
	"xcheck/driver/host/dafnyproject"
	"xcheck/driver/host/toolchain"
)

// VerifyOptions are the choices of Verify. The zero value leaves Dafny's defaults.
type VerifyOptions struct {
	TimeLimit  time.Duration // for each proof, rounded up to seconds
	Timeout    time.Duration // for the whole run
	ExtraFlags []string      // those of a syntax.Dialect are taken from the program instead

	// Project holds the options of the model's project file. The flags override them.
	Project dafnyproject.Options
	// Spared names declarations whose proofs nobody needs. VerifyEach leaves them untried.
	Spared []string
}

// flags returns all that Dafny is told, as flags.
func (o VerifyOptions) flags() []string { return slices.Concat(o.ExtraFlags, o.Project.Flags()) }

// ErrTimeout is the error of a Verify that ran past its Timeout.
var ErrTimeout = errors.New("verification ran out of time")

// Symbol is the outcome of all the proofs of one declaration.
type Symbol struct {
	Name    string           `json:"name"` // Decl.FullName
	Outcome manifest.Outcome `json:"outcome"`
	Errors  []Diagnostic     `json:"errors,omitempty"` // at least one unless it is verified
	Reused  bool             `json:"reused,omitempty"` // VerifyEach had its proof from an earlier version of the program
}

// Verification is Dafny's answer about one program.
type Verification struct {
	// Errors kept Dafny from verifying: it could not parse or resolve the program, or refused a flag.
	Errors []Diagnostic `json:"errors,omitempty"`
	// Symbols omits a declaration that gave the solver nothing to prove.
	Symbols []Symbol `json:"symbols,omitempty"`
}

// isFinal reports whether Dafny would say the same again. A proof that timed out may yet finish.
func (v *Verification) isFinal() bool {
	return !slices.ContainsFunc(v.Symbols, func(s Symbol) bool { return s.Outcome == manifest.TimedOut })
}

// Symbol returns the entry of a Decl.FullName, or nil.
func (v *Verification) Symbol(name string) *Symbol {
	i := slices.IndexFunc(v.Symbols, func(s Symbol) bool { return s.Name == name })
	if i >= 0 {
		return &v.Symbols[i]
	}
	return nil
}

const logName = "log.json"

// Verify runs Dafny's verifier on a copy of the program's Text. An error means that Dafny gave no
// answer: it is ErrTimeout, the context's error, a missing tool or a crash.
func Verify(ctx context.Context, program *syntax.Program, options VerifyOptions) (*Verification, error) {
	solver, err := toolchain.Z3(ctx)
	if err != nil {
		return nil, err
	}
	if options.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, options.Timeout, ErrTimeout)
		defer cancel()
	}
	args := []string{"verify", "--log-format", "json;LogFileName=" + logName}
	if options.TimeLimit > 0 {
		args = append(args, "--verification-time-limit", strconv.Itoa(int((options.TimeLimit+time.Second-1)/time.Second)))
	}
	args = slices.Concat(args, jsonFlags, languageFlags(program))
	_, extra := syntax.SplitFlags(options.ExtraFlags)
	_, namesSolver := flagValue(extra, solverFlag)
	if namesSolver {
		solver = nil
	}
	for _, flag := range extra {
		if flag != "--allow-warnings" && (flag != libraryFlag || !program.NeedsLibrary()) {
			args = append(args, flag)
		}
	}
	r := request{text: program.WithoutArchives(), args: args, solver: solver}
	if err := r.addProject(program, options.Project); err != nil {
		return nil, err
	}
	return run(ctx, r, func(done *invocation) (*Verification, error) { return readVerification(program, done) })
}

// addProject hands Dafny the options of a project, and each .doo as it is. Dafny then checks that
// the .doo comes from this version, and from options that fit.
func (r *request) addProject(program *syntax.Program, options dafnyproject.Options) (err error) {
	r.beside = map[string][]byte{}
	for _, file := range program.Files {
		if file.Archive != nil {
			name := fmt.Sprint(len(r.beside), "-", strings.ReplaceAll(filepath.Base(file.Path), ",", ""))
			r.beside[name], r.args = file.Archive, append(r.args, "--library:"+name)
		}
	}
	if len(options) > 0 {
		r.args = slices.Insert(r.args, 1, dafnyproject.FileName)
		r.beside[dafnyproject.FileName], err = options.ProjectOf(inputName)
	}
	return err
}

// ResolvesUnder reports whether Dafny can parse and resolve a program that has other flags of its language.
func ResolvesUnder(ctx context.Context, program *syntax.Program, dialect syntax.Dialect) bool {
	other := *program
	other.Dialect = dialect.Over(program.Dialect)
	r := request{text: program.Text, args: append([]string{"resolve", "--allow-warnings"}, languageFlags(&other)...)}
	resolves, err := run(ctx, r, func(done *invocation) (*bool, error) { return new(!done.failed), nil })
	return err == nil && *resolves
}

func readVerification(p *syntax.Program, done *invocation) (*Verification, error) {
	content, err := os.ReadFile(filepath.Join(done.dir, logName))
	v := &Verification{}
	switch {
	case err == nil:
		v.Symbols, err = readLog(content)
		if err != nil {
			return nil, fmt.Errorf("reading Dafny's verification log: %w", err)
		}
	case !errors.Is(err, fs.ErrNotExist):
		return nil, err
	}
	for _, d := range done.errors {
		decl := p.DeclAt(d.Line, d.Column)
		if d.Phase != "Verifier" || decl == nil || len(v.Symbols) == 0 {
			v.Errors = append(v.Errors, d)
			continue
		}
		if v.Symbol(decl.FullName()) == nil {
			v.Symbols = append(v.Symbols, Symbol{Name: decl.FullName(), Outcome: manifest.Verified})
		}
		symbol := v.Symbol(decl.FullName())
		symbol.Errors = append(symbol.Errors, d)
		if symbol.Outcome == manifest.Verified {
			symbol.Outcome = manifest.Failed
		}
	}
	explained := len(v.Errors) > 0
	for i, symbol := range v.Symbols {
		explained = explained || symbol.Outcome != manifest.Verified
		if symbol.Outcome != manifest.Verified && len(symbol.Errors) == 0 {
			v.Symbols[i].Errors = []Diagnostic{{Message: "the solver did not prove " + symbol.Name}}
		}
	}
	if done.failed && !explained {
		v.Errors = done.failure()
	}
	return v, nil
}

// readLog joins the entries of each symbol, such as "f (well-formedness)" and "f (correctness)".
func readLog(content []byte) ([]Symbol, error) {
	var log struct {
		VerificationResults []struct {
			Name, Outcome string
			VCResults     []struct{ Outcome string }
		}
	}
	err := json.Unmarshal(content, &log)
	if err != nil {
		return nil, err
	}
	var v Verification
	for _, result := range log.VerificationResults {
		name, _, _ := strings.Cut(result.Name, " (")
		if v.Symbol(name) == nil {
			v.Symbols = append(v.Symbols, Symbol{Name: name, Outcome: manifest.Verified})
		}
		symbol := v.Symbol(name)
		refuted := slices.ContainsFunc(result.VCResults, func(vc struct{ Outcome string }) bool { return vc.Outcome == "Invalid" })
		switch {
		case refuted || result.Outcome == "Errors":
			symbol.Outcome = manifest.Failed
		case result.Outcome != "Correct" && symbol.Outcome == manifest.Verified:
			symbol.Outcome = manifest.TimedOut
		}
	}
	slices.SortFunc(v.Symbols, func(a, b Symbol) int { return strings.Compare(a.Name, b.Name) })
	return v.Symbols, nil
}
