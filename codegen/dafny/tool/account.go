package tool

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
	"xcheck/driver/data/manifest"
	"xcheck/driver/host/cache"
)

// Dafny's log lists only the declarations that gave the solver work. One that is missing either has
// nothing to prove or was passed over, and one that is listed may have been proved only in part.
// VerifyEach tells these apart by the program's attributes, by the flags, and by a control: a false
// lemma that is added whenever there are flags, and that Dafny must then refute.

// VerifyEach is Verify with a Symbol for every declaration of the program, in their order, unless there are Errors.
// That of an inherited or refining declaration covers all that it refines. It proves again only
// what has changed (reuse.go), and gets past a declaration that does not resolve (rejected.go).
func VerifyEach(ctx context.Context, program *syntax.Program, options VerifyOptions) (*Verification, error) {
	settings, err := settingsKey(ctx, program, options)
	if err != nil {
		return nil, err
	}
	a := newAccount(program, options, settings)
	all, key := &Verification{}, cache.Key(settings, program.Text, a.fileStarts(), strings.Join(options.Spared, " "))
	unlock, err := cache.Lock(ctx, key) // a source and its importers ask about the same model at once
	if err != nil {
		return nil, err
	}
	defer unlock()
	stored, isStored := cache.Get(proofKind, key)
	if isStored {
		return all, json.Unmarshal(stored, all)
	}
	err = a.verify(ctx, options)
	if err != nil || len(a.logged.Errors) > 0 {
		return a.logged, err
	}
	for _, d := range program.Decls {
		worst := Symbol{Outcome: manifest.Verified}
		for _, part := range d.Lineage() {
			symbol := a.symbolOf(part)
			if symbol.Outcome.IsWorseThan(worst.Outcome) {
				worst = symbol
			}
		}
		worst.Name, worst.Reused = d.FullName(), a.reused[d]
		all.Symbols = append(all.Symbols, worst)
		if worst.Outcome == manifest.Verified && a.keys[d] != "" && a.logged.Symbol(worst.Name) != nil {
			err = errors.Join(err, cache.Put(proofKind, a.keys[d], nil))
		}
	}
	if !all.isFinal() {
		return all, err
	}
	stored, marshalErr := json.Marshal(all)
	return all, errors.Join(err, marshalErr, cache.Put(proofKind, key, stored))
}

func newAccount(program *syntax.Program, options VerifyOptions, settings string) *account {
	a := &account{
		program: program, flags: options.flags(), spared: map[*syntax.Decl]bool{},
		focused: map[string]bool{}, reused: map[*syntax.Decl]bool{}, rejected: map[*syntax.Decl]*Diagnostic{},
	}
	_, isFiltered := flagValue(a.flags, "--filter-symbol")
	if !isFiltered { // under which an empty log means that the filter matches nothing
		a.keys = proofKeys(program, settings)
	}
	for d, key := range a.keys {
		_, a.reused[d] = cache.Get(proofKind, key)
	}
	for _, d := range separatelyProved(program) {
		a.spared[d] = slices.Contains(options.Spared, NameOf(d))
	}
	for _, d := range program.Decls {
		if slices.ContainsFunc(d.Attributes, syntax.Attribute.IsOnly) && !d.Inherited {
			a.focused[a.fileOf(d)] = true
		}
	}
	return a
}

// verify starts Dafny until the program resolves. Failing that, it logs the errors of the first start.
func (a *account) verify(ctx context.Context, options VerifyOptions) error {
	control, appended := "XcheckControl", ""
	for strings.Contains(a.program.Text, control) {
		control += "0"
	}
	if len(a.flags) > 0 {
		appended = "\nlemma " + control + "() ensures false {}\n"
	}
	for range maxStarts {
		edited, err := a.program.Edited(a.edits(), appended)
		if err != nil {
			return err
		}
		logged, err := Verify(ctx, edited, options)
		if err != nil {
			return err
		}
		if len(logged.Errors) == 0 {
			result := logged.Symbol(control)
			a.logged, a.controlRan = logged, appended == "" || result != nil
			a.controlPassed = result != nil && result.Outcome == manifest.Verified
			return nil
		}
		a.logged = cmp.Or(a.logged, logged)
		if !a.reject(edited, logged.Errors) {
			break
		}
	}
	return nil
}

// edits returns the changes that the program needs before Dafny sees it. They keep every line's number.
func (a *account) edits() (edits []syntax.Edit) {
	blank := func(span syntax.Span) {
		from, to := span.Offsets()
		edits = append(edits, syntax.Edit{From: from, To: to, Text: blanked(span.Text())})
	}
	for _, d := range a.program.Decls {
		switch {
		case d.Inherited || a.isTakenOut(d.Parent):
			continue
		case a.rejected[d] != nil:
			blank(d.Span)
			continue
		case a.reused[d] || a.spared[d]:
			edits = append(edits, withoutProof(d))
		}
		for _, attribute := range d.Attributes {
			if attribute.IsOnly() { // which would reach every file that is joined to its own
				blank(attribute.Span)
			}
		}
	}
	return edits
}

// blanked keeps every line and column after the text where it is.
func blanked(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' {
			return r
		}
		return ' '
	}, text)
}

// account is what is known of one run of the verifier.
type account struct {
	program *syntax.Program
	flags   []string
	logged  *Verification
	focused map[string]bool // the files in which a declaration has {:only}

	keys     map[*syntax.Decl]string // under which a proof is cached
	reused   map[*syntax.Decl]bool
	spared   map[*syntax.Decl]bool
	rejected map[*syntax.Decl]*Diagnostic

	controlRan, controlPassed bool
}

func (a *account) fileOf(d *syntax.Decl) string {
	line, _ := d.Span.Lines()
	path, _ := a.program.Locate(line)
	return path
}

// fileStarts says how the text is divided into files, which matters to {:only}.
func (a *account) fileStarts() string {
	var lines []int
	for _, file := range a.program.Files {
		lines = append(lines, file.FirstLine)
	}
	return fmt.Sprint(lines)
}

func (a *account) symbolOf(d *syntax.Decl) Symbol {
	logged := a.logged.Symbol(d.FullName())
	if logged == nil && (a.reused[d] || d.File().Archive != nil) {
		logged = &Symbol{Outcome: manifest.Verified}
	}
	line, _ := d.Span.Lines()
	unproved := func(outcome manifest.Outcome, why string) Symbol {
		return Symbol{Outcome: outcome, Errors: []Diagnostic{{Line: line, Column: 1, Message: why}}}
	}
	hasObligations := !d.Inherited && d.Kind != syntax.Module && (d.IsCallable() || len(d.Nodes()) > 0)
	assumptions := d.Assumptions()
	hole := slices.IndexFunc(assumptions, func(assumed syntax.Assumption) bool { return !assumed.Stated })
	switch {
	case a.rejected[d] != nil:
		return Symbol{Outcome: manifest.Rejected, Errors: []Diagnostic{*a.rejected[d]}}
	case logged != nil && logged.Outcome == manifest.Failed:
		return *logged
	case a.spared[d]:
		return unproved(manifest.Untried, "no target needs it")
	case hole >= 0:
		line = assumptions[hole].Line
		return unproved(manifest.Unfinished, "it has "+assumptions[hole].What)
	case logged == nil && (!hasObligations || d.SkipsVerification()):
		return Symbol{Outcome: manifest.Verified}
	}
	why := a.whyPassedOver(d, logged != nil)
	switch {
	case why != "":
		return unproved(manifest.PassedOver, why)
	case logged != nil:
		return *logged
	}
	return Symbol{Outcome: manifest.Verified}
}

// whyPassedOver says what kept Dafny from proving all of a declaration, or nothing.
func (a *account) whyPassedOver(d *syntax.Decl, isLogged bool) string {
	filter, isFiltered := flagValue(a.flags, "--filter-symbol")
	_, byPosition := flagValue(a.flags, "--filter-position")
	narrowing := d.NarrowingAttribute()
	switch {
	case a.focused[a.fileOf(d)] && !slices.ContainsFunc(d.Attributes, syntax.Attribute.IsOnly):
		return "{:only} on another declaration of its file switches its proof off"
	case narrowing != "":
		return "{:" + narrowing + "} switches part of its proof off"
	case byPosition:
		return "--filter-position leaves part of the model unproved"
	case a.controlPassed:
		return "under the given flags Dafny proves `false` too"
	case isLogged:
		return ""
	case isFiltered && (!matchesFilter(d.FullName(), filter) || len(a.logged.Symbols) == 0):
		return "--filter-symbol leaves it out"
	case !isFiltered && !a.controlRan, a.filtersInBoogie():
		return "the given flags make Dafny pass over proofs"
	}
	return ""
}

// matchesFilter follows --filter-symbol, in which a final dot stands for the end of the name.
func matchesFilter(name, filter string) bool {
	suffix, isAnchored := strings.CutSuffix(filter, ".")
	return isAnchored && strings.HasSuffix(name, suffix) || !isAnchored && strings.Contains(name, filter)
}

func (a *account) filtersInBoogie() bool {
	return slices.ContainsFunc(a.flags, func(flag string) bool { return strings.Contains(strings.ToLower(flag), "proc:") })
}

// flagValue finds a flag that takes a value, in any of the three ways to write one.
func flagValue(flags []string, wanted string) (value string, found bool) {
	for i, flag := range flags {
		name, value, hasValue := syntax.CutFlag(flag)
		if name == wanted && !hasValue && i+1 < len(flags) {
			return flags[i+1], true
		}
		if name == wanted {
			return value, true
		}
	}
	return "", false
}

// CutLibraries takes the values of --library out of some flags.
func CutLibraries(flags []string) (libraries, others []string) {
	for i := 0; i < len(flags); i++ {
		name, value, hasValue := syntax.CutFlag(flags[i])
		switch {
		case name == "--library" && hasValue:
			libraries = append(libraries, value)
		case name == "--library" && i+1 < len(flags):
			i++
			libraries = append(libraries, flags[i])
		default:
			others = append(others, flags[i])
		}
	}
	return libraries, others
}
