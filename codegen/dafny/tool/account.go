package tool

import (
	"context"
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
)

// Dafny's log lists only the declarations that gave the solver work. One that is missing either has
// nothing to prove or was passed over, and one that is listed may have been proved only in part.
// VerifyEach tells these apart by the program's attributes, by the flags, and by a control: a false
// lemma that is added whenever there are flags, and that Dafny must then refute.

// VerifyEach is Verify with a Symbol for every declaration of the program, unless there are Errors.
// That of an inherited or refining declaration covers all that it refines.
func VerifyEach(ctx context.Context, program *syntax.Program, options VerifyOptions) (*Verification, error) {
	a := &account{program: program, flags: options.ExtraFlags, focused: map[string]bool{}}
	var edits []syntax.Edit
	for _, d := range program.Decls {
		for _, attribute := range d.Attributes {
			if attribute.IsOnly() && !d.Inherited { // which would reach every file that is joined to its own
				from, to := attribute.Span.Offsets()
				edits = append(edits, syntax.Edit{From: from, To: to, Text: blanked(attribute.Span.Text())})
				a.focused[a.fileOf(d)] = true
			}
		}
	}
	control, appended := "XcheckControl", ""
	for strings.Contains(program.Text, control) {
		control += "0"
	}
	if len(options.ExtraFlags) > 0 {
		appended = "\nlemma " + control + "() ensures false {}\n"
	}
	verified, err := program.Edited(edits, appended)
	if err != nil {
		return nil, err
	}
	a.logged, err = Verify(ctx, verified, options)
	if err != nil || len(a.logged.Errors) > 0 {
		return a.logged, err
	}
	result := a.logged.Symbol(control)
	a.controlRan = appended == "" || result != nil
	a.controlPassed = result != nil && result.Outcome == Verified

	all := &Verification{}
	for _, d := range program.Decls {
		worst := Symbol{Outcome: Verified}
		for _, part := range d.Lineage() {
			symbol := a.symbolOf(part)
			if symbol.Outcome.IsWorseThan(worst.Outcome) {
				worst = symbol
			}
		}
		worst.Name = d.FullName()
		all.Symbols = append(all.Symbols, worst)
	}
	return all, nil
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

	controlRan, controlPassed bool
}

func (a *account) fileOf(d *syntax.Decl) string {
	line, _ := d.Span.Lines()
	path, _ := a.program.Locate(line)
	return path
}

func (a *account) symbolOf(d *syntax.Decl) Symbol {
	logged := a.logged.Symbol(d.FullName())
	line, _ := d.Span.Lines()
	unproved := func(outcome Outcome, why string) Symbol {
		return Symbol{Outcome: outcome, Errors: []Diagnostic{{Line: line, Column: 1, Message: why}}}
	}
	hasObligations := !d.Inherited && d.Kind != syntax.Module && (d.IsCallable() || len(d.Nodes()) > 0)
	switch {
	case logged != nil && logged.Outcome == Failed:
		return *logged
	case !hasObligations && logged == nil:
		return Symbol{Outcome: Verified}
	case d.SkipsVerification():
		return unproved(Trusted, "it is marked {:verify false}")
	}
	why := a.whyPassedOver(d, logged != nil)
	switch {
	case why != "":
		return unproved(PassedOver, why)
	case logged != nil:
		return *logged
	}
	return Symbol{Outcome: Verified}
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
