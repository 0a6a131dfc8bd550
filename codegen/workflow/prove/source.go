package prove

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"xcheck/codegen/analysis/obligations"
	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/dafny/tool"
	"xcheck/codegen/source/typescript"
	"xcheck/codegen/workflow/generate"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/schedule"
)

// source is the work on one source. Its functions share each start of Dafny.
type source struct {
	*schedule.Source
	options  Options
	targets  []*target
	analysis *obligations.Analysis
}

// target is a Result in the making. Its Status is empty until it is decided.
type target struct {
	Result
	task *schedule.Task
	unit *obligations.Unit
}

func (s *source) undecided() []*target {
	return slices.DeleteFunc(slices.Clone(s.targets), func(t *target) bool { return t.Status != "" })
}

// reach returns the units that some targets can run, each once.
func reach(targets []*target) []*obligations.Unit {
	var units []*obligations.Unit
	for _, t := range targets {
		for _, u := range t.unit.Reach() {
			if !slices.Contains(units, u) {
				units = append(units, u)
			}
		}
	}
	return units
}

// read finds what is unsupported, and counts the obligations of the rest.
func (s *source) read(ctx context.Context) error {
	why := s.Obstacle
	if why == nil {
		why = s.analyze(ctx)
	}
	if why != nil && why.ReasonCode == report.ToolUnavailable {
		return why
	}
	for _, t := range s.targets {
		if why != nil {
			t.leave(Unsupported, why.Reason, why.NextStep)
		} else {
			s.admit(t)
		}
	}
	if len(s.undecided()) == 0 {
		return nil
	}
	err := s.analysis.Type(ctx, reach(s.undecided()))
	if err != nil {
		return s.giveUp(err)
	}
	for _, t := range s.undecided() {
		s.admit(t)
		if t.Status == "" {
			for _, u := range t.unit.Reach() {
				t.Obligations += u.Obligations()
			}
		}
	}
	return nil
}

func (s *source) analyze(ctx context.Context) *report.Obstacle {
	if s.Manifest.Plain {
		return &report.Obstacle{Reason: "The model is written by hand, so its arithmetic need not be that of the JavaScript."}
	}
	o := s.options
	in := obligations.Input{Verified: s.verified, TimeLimit: o.timeLimit(), Timeout: o.Build.VerifyTimeout, Fresh: o.Fresh}
	var modelErr, metadataErr, sourceErr error
	in.Model, modelErr = syntax.Load(s.Resolve(s.Manifest.Artifact))
	in.Metadata, metadataErr = generate.Metadata(s.Folder, s.Manifest)
	in.Source, sourceErr = typescript.Open(ctx, s.Path)
	err := errors.Join(modelErr, metadataErr, sourceErr)
	if err == nil {
		in.Model.UseDialect(s.Manifest.DafnyFlags)
		s.analysis, err = obligations.Analyze(in)
	}
	if err != nil {
		return &report.Obstacle{Reason: err.Error(), NextStep: "Run `xcheck build`."}
	}
	return nil
}

func (s *source) verified(name string) bool {
	built := slices.ContainsFunc(s.Manifest.Targets, func(t manifest.Target) bool { return t.Name == name })
	return built && s.Verification.Proves(name)
}

// admit marks a target unsupported unless its model is current, verified and inside the fragment.
func (s *source) admit(t *target) {
	t.unit = s.analysis.Unit(t.Target)
	unproved := s.Verification.Obstacle(t.Target)
	switch {
	case t.unit == nil && t.task.Target.Obstacle != nil:
		t.leave(Unsupported, t.task.Target.Obstacle.Reason, t.task.Target.Obstacle.NextStep)
	case t.task.Target.Stale || t.unit == nil:
		t.leave(Unsupported, "The model is stale: the .dfy does not hold what lsc now generates.", "Run `lsc regen` on the source, then `xcheck build`.")
	case unproved != nil:
		t.leave(Unsupported, "The model is not verified. "+unproved.Reason, unproved.NextStep)
	case t.task.Target.ContractOnly == manifest.Theorem && s.analysis.ClausesCompute(t.unit):
		// `xcheck run` evaluates those clauses in doubles, so a proof of the body would mislead.
		t.leave(Unsupported, "It only returns true, and a proof does not cover the arithmetic of its clauses.", "Prove the functions that the clauses call.")
	default:
		units := t.unit.Reach()
		i := slices.IndexFunc(units, func(u *obligations.Unit) bool { return u.Unsupported != "" })
		if i == 0 {
			t.leave(Unsupported, fmt.Sprintf("It has %s.", t.unit.Unsupported), "")
		} else if i > 0 {
			t.leave(Unsupported, fmt.Sprintf("It uses %s: %s.", syntax.Restore(units[i].Name), units[i].Unsupported), "")
		}
	}
}

// giveUp leaves the undecided targets unknown when Dafny gave no answer on this source. It returns
// any other error.
func (s *source) giveUp(err error) error {
	nextStep := "Allow more time with --verify-timeout."
	_, refused := errors.AsType[*obligations.Refusal](err)
	if refused {
		nextStep = "This is a fault in xcheck, which wrote them."
	} else if !errors.Is(err, tool.ErrTimeout) {
		return err
	}
	for _, t := range s.undecided() {
		t.leave(Unknown, fmt.Sprintf("There is no answer from the solver (%v).", err), nextStep)
	}
	return nil
}
