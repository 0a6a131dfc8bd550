package obligations

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/dafny/tool"
	"xcheck/driver/data/manifest"
	"xcheck/numeric"
)

// Refusal is the error of a scratch program that Dafny would not resolve.
type Refusal struct{ Message string }

func (r *Refusal) Error() string { return "Dafny refused the obligations: " + r.Message }

func refusal(errors []tool.Diagnostic) error { return &Refusal{syntax.Restore(errors[0].Message)} }

// Type asks Dafny which operations of some supported units are on integers. A unit with one on
// fractions, or on anything unknown, becomes unsupported.
func (a *Analysis) Type(ctx context.Context, units []*Unit) error {
	s := &scratch{Analysis: a}
	var sites []*site
	for _, u := range units {
		if len(u.sites) > 0 {
			s.addTwin(u, typed, nil)
		}
	}
	for _, site := range a.sites {
		if slices.Contains(units, site.unit) {
			sites = append(sites, site)
		}
	}
	if len(sites) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, a.Timeout, tool.ErrTimeout)
	defer cancel()
	program, err := s.program(s.preamble())
	if err != nil {
		return err
	}
	inference, err := tool.InferTypes(ctx, program, a.prefix, a.Fresh)
	if err != nil {
		return err
	}
	if len(inference.Errors) > 0 {
		return refusal(inference.Errors)
	}
	for _, site := range sites {
		name := "a type that Dafny did not print"
		t, err := syntax.ParseType(inference.Types[a.prefix+strconv.Itoa(site.id)])
		if err == nil {
			name = a.underlying(t).Name
		}
		site.integer = name == "int" || name == "nat"
		switch {
		case name == "real":
			site.unit.Unsupported = realArithmetic
		case !site.integer && !slices.Contains([]string{"seq", "string", "set", "map", "char"}, name):
			site.unit.Unsupported = "an operation on " + name
		}
	}
	return nil
}

// Verdict is what the solver said of one unit's own code.
type Verdict struct {
	Proved   bool
	TimedOut bool
	Open     []Obligation // those that the solver could not prove
	// Other is a failure that is no obligation's, such as an invariant that did not carry over.
	Other string
	// Vacuous is set when the solver showed that no safe input meets the preconditions.
	Vacuous bool
}

// Obligation is one operation that must stay safe.
type Obligation struct {
	Expression string // as the model has it
	InLoop     bool
	Product    bool // of two variables
}

func (a *Analysis) verify(ctx context.Context, s *scratch, flags ...string) (*tool.Verification, error) {
	program, err := s.program(s.preamble())
	if err != nil {
		return nil, err
	}
	v, err := tool.Verify(ctx, program, tool.VerifyOptions{
		TimeLimit: a.TimeLimit, Timeout: a.Timeout, Fresh: a.Fresh, ExtraFlags: append(flags, "--filter-symbol", a.prefix),
	})
	if err == nil && len(v.Errors) > 0 {
		return nil, refusal(v.Errors)
	}
	return v, err
}

func symbolOf(v *tool.Verification, u *Unit, name string) *tool.Symbol {
	return v.Symbol(strings.TrimSuffix(u.model.FullName(), u.model.Name) + name)
}

// Prove verifies the twins of some typed units, and tests the preconditions of others for vacuity.
func (a *Analysis) Prove(ctx context.Context, twins, preconditioned []*Unit) (map[*Unit]Verdict, error) {
	return a.prove(ctx, twins, preconditioned, nil)
}

func (a *Analysis) prove(ctx context.Context, twins, preconditioned []*Unit, narrowed map[*Unit]limits) (map[*Unit]Verdict, error) {
	s := &scratch{Analysis: a}
	verdicts := map[*Unit]Verdict{}
	var asked []*Unit
	for _, u := range twins {
		if u.Obligations() == 0 {
			verdicts[u] = Verdict{Proved: true}
			continue
		}
		s.addTwin(u, checked, preconditions(a.inputsOf(u), narrowed[u]))
		asked = append(asked, u)
	}
	for _, u := range preconditioned {
		if len(u.model.Requires()) > 0 {
			s.add(u, a.vacuity(u, preconditions(a.inputsOf(u), narrowed[u])))
		}
	}
	if len(s.edits) == 0 {
		return verdicts, nil
	}
	v, err := a.verify(ctx, s)
	if err != nil {
		return nil, err
	}
	for _, u := range asked {
		verdicts[u] = a.verdict(u, symbolOf(v, u, a.twinName(u)))
	}
	for _, u := range preconditioned {
		verdict, lemma := verdicts[u], symbolOf(v, u, a.vacuityName(u))
		verdict.Vacuous = lemma != nil && lemma.Outcome == manifest.Verified
		verdicts[u] = verdict
	}
	return verdicts, nil
}

func (a *Analysis) verdict(u *Unit, twin *tool.Symbol) Verdict {
	if twin == nil {
		return Verdict{Other: "Dafny did not verify the obligations"}
	}
	verdict := Verdict{Proved: twin.Outcome == manifest.Verified, TimedOut: twin.Outcome == manifest.TimedOut}
	for _, failure := range twin.Errors {
		tag, _, _ := strings.Cut(failure.Message, "\n")
		id, err := strconv.Atoi(strings.TrimPrefix(tag, a.prefix))
		if err == nil && id >= 0 && id < len(a.sites) {
			verdict.Open = append(verdict.Open, a.sites[id].obligation())
		} else if !verdict.TimedOut {
			verdict.Other = syntax.Restore(tag)
		}
	}
	for _, s := range a.sites {
		if verdict.TimedOut && s.unit == u && s.integer && s.arithmetic() {
			verdict.Open = append(verdict.Open, s.obligation())
		}
	}
	return verdict
}

func (s *site) obligation() Obligation {
	inLoop := s.unit.model.Body.Contains(func(n *syntax.Node) bool {
		return n.Form == syntax.While && n.Span.Start <= s.At && s.At < n.Span.End
	})
	return Obligation{Expression: syntax.Restore(s.String()), InLoop: inLoop, Product: s.isProduct()}
}

// Bound is a power of two under which a unit's own arithmetic is proved safe.
type Bound struct {
	Power int      `json:"power"`
	Lines []string `json:"lines"` // to paste into the source
}

// Bounds bisects, for each of some typed units, for the largest power of two such that inputs of
// at most that size are safe. The units share each start of Dafny. A bound that no input can meet
// is left out. So is a recursive unit, whose own calls may pass the bound.
func (a *Analysis) Bounds(ctx context.Context, units []*Unit) (map[*Unit]Bound, error) {
	type interval struct{ proved, failed int }
	open, bounds := map[*Unit]*interval{}, map[*Unit]Bound{}
	units = slices.DeleteFunc(slices.Clone(units), func(u *Unit) bool {
		open[u] = &interval{-1, safeBits}
		return u.Recursive() || len(specification(a.inputsOf(u), numeric.Int{})) == 0
	})
	for len(units) > 0 {
		narrowed := map[*Unit]limits{}
		for _, u := range units {
			narrowed[u] = limits{bound: new(numeric.Pow2((open[u].proved + open[u].failed) / 2))}
		}
		verdicts, err := a.prove(ctx, units, units, narrowed)
		if err != nil {
			return nil, fmt.Errorf("looking for bounds: %w", err)
		}
		units = slices.DeleteFunc(units, func(u *Unit) bool {
			power := (open[u].proved + open[u].failed) / 2
			if verdicts[u].Proved {
				open[u].proved = power
			} else {
				open[u].failed = power
			}
			if verdicts[u].Proved && !verdicts[u].Vacuous {
				bounds[u] = Bound{power, specification(a.inputsOf(u), *narrowed[u].bound)}
			}
			return open[u].failed-open[u].proved <= 1
		})
	}
	return bounds, nil
}
