package prove

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"xcheck/codegen/analysis/obligations"
	"xcheck/codegen/dafny/tool"
	"xcheck/driver/data/construct"
	"xcheck/driver/data/manifest"
)

// premises are what every proof takes for granted.
var premises = []string{
	"every number that a function is given, or gets from a callback, is a safe integer",
	"every array, string, set and map has fewer than 2^32 elements",
	"the JavaScript follows its model for as long as all integers are safe",
}

type verdicts map[*obligations.Unit]obligations.Verdict

// firstOpen returns the position of the first unit that is not proved, or -1.
func (v verdicts) firstOpen(units []*obligations.Unit) int {
	return slices.IndexFunc(units, func(u *obligations.Unit) bool { return !v[u].Proved })
}

// decide searches before it asks the solver. A search is cheaper than a failed proof, and so every
// function that is proved has first been attacked.
func (s *source) decide(ctx context.Context) error {
	admitted := s.undecided()
	if len(admitted) == 0 {
		return nil
	}
	for _, t := range admitted {
		if t.Obligations > 0 {
			s.searchOverflow(ctx, t, nil)
		}
	}
	twins := reach(s.undecided())
	if s.options.SuggestBounds {
		twins = reach(admitted)
	}
	// What the search broke, and can only have broken in its own code, needs no solver.
	twins = slices.DeleteFunc(twins, func(u *obligations.Unit) bool {
		t := s.targetOf(u)
		return t != nil && t.Status == Disproved && t.Obligations == u.Obligations()
	})
	said, err := s.analysis.Prove(ctx, twins, unitsOf(s.undecided()))
	if err != nil {
		return s.giveUp(err)
	}
	err = s.replayCandidates(ctx, said)
	if err != nil {
		return err
	}
	proved := slices.DeleteFunc(s.undecided(), func(t *target) bool { return verdicts(said).firstOpen(t.unit.Reach()) >= 0 })
	assumptions, err := s.analysis.Assumptions(ctx, unitsOf(proved))
	if err != nil {
		return s.giveUp(err)
	}
	for _, t := range s.undecided() {
		s.conclude(t, said, assumptions[t.unit])
	}
	if s.options.SuggestBounds {
		return s.suggest(ctx, admitted, said)
	}
	return nil
}

func (s *source) targetOf(u *obligations.Unit) *target {
	i := slices.IndexFunc(s.targets, func(t *target) bool { return t.unit == u })
	if i >= 0 {
		return s.targets[i]
	}
	return nil
}

// optional drops the error of a step that can only add to a verdict, unless it ends the whole run.
func optional(err error, targets []*target) error {
	_, refused := errors.AsType[*obligations.Refusal](err)
	if !refused && !errors.Is(err, tool.ErrTimeout) {
		return err
	}
	for _, t := range targets {
		t.Warnings = append(t.Warnings, fmt.Sprintf("A step was left out: %v.", err))
	}
	return nil
}

func unitsOf(targets []*target) []*obligations.Unit {
	var units []*obligations.Unit
	for _, t := range targets {
		units = append(units, t.unit)
	}
	return units
}

func (s *source) replayCandidates(ctx context.Context, said verdicts) error {
	failed := slices.DeleteFunc(s.undecided(), func(t *target) bool {
		return len(said[t.unit].Open) == 0 || said[t.unit].TimedOut || t.task.Obstacle != nil
	})
	candidates, err := s.analysis.Candidates(ctx, unitsOf(failed))
	for _, t := range failed {
		if len(candidates[t.unit]) > 0 {
			s.searchOverflow(ctx, t, candidates[t.unit])
		}
	}
	return optional(err, failed)
}

func (s *source) conclude(t *target, said verdicts, assumptions []string) {
	t.Vacuous = said[t.unit].Vacuous
	if t.Vacuous {
		t.Warnings = append(t.Warnings, "No safe input meets its requires, so whatever is proved of it is vacuous.")
	}
	units := t.unit.Reach()
	first := said.firstOpen(units)
	departure := t.departure()
	if first < 0 && departure != nil {
		t.leave(Unsupported, fmt.Sprintf("JavaScript may not follow the model at line %d (`%s`), so a proof of the model would say nothing of it.", departure.Line, departure.Detail),
			"Write that line another way, or test it with `xcheck run --domain safe`.")
		return
	}
	if first < 0 {
		t.Status, t.Assumptions = Proved, slices.Concat(premises, assumptions)
		return
	}
	for _, u := range units {
		for _, open := range said[u].Open {
			t.Open = append(t.Open, u.Name+": "+open.Expression)
		}
	}
	reason, nextStep := s.explain(units[first], said[units[first]], first > 0)
	if t.task.Obstacle == nil {
		reason += " No input was found that makes it overflow."
	}
	t.leave(Unknown, reason, nextStep)
}

// departures are the constructs that can give JavaScript other integers than the model has.
var departures = []string{
	construct.AliasedUpdate, construct.CapturedVariable, construct.LiveIteration, construct.ExponentLiteral,
	construct.AliasCondition, construct.AliasRemainder, construct.DroppedArgument,
}

// departure returns a construct by which JavaScript may compute other integers than the model, or nil.
func (t *target) departure() *manifest.Construct {
	constructs := t.task.Target.Constructs
	i := slices.IndexFunc(constructs, func(c manifest.Construct) bool {
		// Without arithmetic, only a literal can make an integer that was no input.
		return slices.Contains(departures, c.Kind) && (t.Obligations > 0 || c.Kind == construct.ExponentLiteral)
	})
	if i < 0 {
		return nil
	}
	return &constructs[i]
}

// explain says why a unit is not proved, and what would help.
func (s *source) explain(u *obligations.Unit, v obligations.Verdict, callee bool) (reason, nextStep string) {
	var operations []string
	for _, open := range v.Open {
		operations = append(operations, "`"+open.Expression+"`")
	}
	if len(operations) > maxNamed {
		operations = append(operations[:maxNamed], fmt.Sprintf("%d more", len(operations)-maxNamed))
	}
	place := ""
	if callee {
		place = " in " + u.Name
	}
	other := s.targetOf(u)
	switch {
	case callee && other != nil && other.Status == Disproved:
		return fmt.Sprintf("It calls %s, which is disproved on inputs of its own.", u.Name),
			fmt.Sprintf("Give %s a requires that bounds its inputs: each function is proved for all that it admits.", u.Name)
	case u.IsConstant() && len(v.Open) > 0:
		return fmt.Sprintf("The solver could not bound %s in the constant %s.", strings.Join(operations, ", "), u.Name),
			"Keep each step of the constant within ±(2^53 - 1), or make it a bigint."
	case v.TimedOut:
		reason = fmt.Sprintf("The solver gave up on %s%s.", strings.Join(operations, ", "), place)
		nextStep = "Allow more time with --time-limit. "
	case len(v.Open) == 0:
		return fmt.Sprintf("The model's own proof did not carry over%s: %s.", place, v.Other), "Make that step of the proof more explicit in the .dfy."
	default:
		reason = fmt.Sprintf("The solver could not bound %s%s.", strings.Join(operations, ", "), place)
	}
	switch {
	case slices.ContainsFunc(v.Open, func(o obligations.Obligation) bool { return o.InLoop }):
		nextStep += "Add a loop invariant that bounds the operands by the loop's progress, such as `//@ invariant count <= i`."
	case u.Recursive():
		nextStep += fmt.Sprintf("Give %s an ensures that bounds its result by the size of its input.", u.Name)
	case slices.ContainsFunc(v.Open, func(o obligations.Obligation) bool { return o.Product }):
		nextStep += "Bound both factors by constants, in a requires."
	default:
		nextStep += fmt.Sprintf("Bound the operands, with a requires on %s or an ensures on what it calls.", u.Name)
	}
	return reason, nextStep
}

const maxNamed = 3

// suggest looks for bounds only where the callees are proved, since a bound on the inputs covers
// just the function's own arithmetic.
func (s *source) suggest(ctx context.Context, admitted []*target, said verdicts) error {
	var wanting []*target
	for _, t := range admitted {
		callees := t.unit.Reach()[1:]
		i := said.firstOpen(callees)
		if i >= 0 {
			t.Warnings = append(t.Warnings, fmt.Sprintf("No bound is suggested until %s is proved.", callees[i].Name))
		} else if t.Status != Proved {
			wanting = append(wanting, t)
		}
	}
	bounds, err := s.analysis.Bounds(ctx, unitsOf(wanting))
	for _, t := range wanting {
		bound, ok := bounds[t.unit]
		if ok {
			t.Bound = &bound
		} else if err == nil {
			t.Warnings = append(t.Warnings, "No bound on its inputs was found that gives a proof.")
		}
	}
	return optional(err, wanting)
}
