package obligations

import (
	"cmp"
	"context"
	"slices"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/dafny/tool"
)

// restsOn returns all of the model that the proof of a supported unit may use.
func (a *Analysis) restsOn(u *Unit) []*syntax.Decl {
	roots := []*syntax.Decl{u.model}
	for _, caller := range u.Reach() {
		for _, called := range caller.callees {
			lemma := a.contractOf(called)
			if lemma != nil {
				roots = append(roots, lemma)
			}
		}
	}
	return a.Model.Reach(roots...)
}

// mayAssume reports whether an audit could find anything in a declaration. What lsc writes assumes
// nothing without saying so.
func (a *Analysis) mayAssume(d *syntax.Decl) bool {
	generated := a.generated.Lookup(nil, d.FullName())
	return generated == nil || !sameTokens(generated.Span, d.Span) ||
		d.HasAttribute("axiom") || d.Contains(func(n *syntax.Node) bool { return n.Is(syntax.Assertion, "assume") })
}

// Assumptions returns, for each of some supported units, what its proof takes on trust: the
// findings of `dafny audit`, preconditions that only the .dfy has, and the inputs that it types as nat.
func (a *Analysis) Assumptions(ctx context.Context, units []*Unit) (map[*Unit][]string, error) {
	s := &scratch{Analysis: a}
	for _, u := range units {
		s.roots = append(s.roots, slices.DeleteFunc(a.restsOn(u), func(d *syntax.Decl) bool { return !a.mayAssume(d) })...)
	}
	findings, err := s.audit(ctx)
	if err != nil {
		return nil, err
	}
	assumptions := map[*Unit][]string{}
	for _, u := range units {
		var all []string
		for _, d := range a.restsOn(u) {
			for _, finding := range findings[d.FullName()] {
				all = append(all, syntax.Restore(d.FullName())+": "+finding)
			}
		}
		for _, clause := range u.addedRequires {
			all = append(all, "the input meets `"+clause+"`, which only the .dfy requires")
		}
		for _, in := range a.inputsOf(u) {
			if in.kind == "nat" {
				all = append(all, cmp.Or(in.spec, syntax.Restore(in.dafny))+" is not negative")
			}
		}
		slices.Sort(all)
		assumptions[u] = slices.Compact(all)
	}
	return assumptions, nil
}

// audit returns Dafny's findings by the full name of their declaration.
func (s *scratch) audit(ctx context.Context) (map[string][]string, error) {
	if len(s.roots) == 0 {
		return nil, nil
	}
	program, err := s.program("")
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, s.Timeout, tool.ErrTimeout)
	defer cancel()
	audited, err := tool.Audit(ctx, program, s.Fresh)
	if err != nil {
		return nil, err
	}
	if len(audited.Errors) > 0 {
		return nil, refusal(audited.Errors)
	}
	findings := map[string][]string{}
	for _, finding := range audited.Findings {
		d := program.DeclAt(finding.Line, finding.Column)
		if d != nil {
			findings[d.FullName()] = append(findings[d.FullName()], finding.Message)
		}
	}
	return findings, nil
}
