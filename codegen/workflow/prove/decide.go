package prove

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"xcheck/codegen/proof"
	"xcheck/codegen/workflow/generate"
	"xcheck/driver/data/job"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/schedule"
	"xcheck/driver/host/toolchain"
)

// function is a Result in the making.
type function struct {
	task   *schedule.Task
	solved proof.Result
	result Result
}

// solve asks the prover about the functions of one source, and leaves each answer in its task.
func solve(ctx context.Context, functions []*function, o Options) error {
	functions = slices.DeleteFunc(slices.Clone(functions), func(f *function) bool { return f.task.Obstacle != nil })
	if len(functions) == 0 {
		return nil
	}
	z3, err := toolchain.Z3(ctx)
	if err != nil {
		return err
	}
	s := functions[0].task.Source
	model, err := generate.Linked(ctx, s.Folder, s.Manifest)
	if err != nil {
		return err
	}
	prover := proof.Open(ctx, z3, proof.Source{
		Path: s.Path, Manifest: s.Manifest, Verification: s.Verification, Model: model, Effort: o.effort(),
	})
	defer prover.Close()
	for _, f := range functions {
		t := f.task
		request := proof.Request{
			Target: &t.Target, Shipped: t.Shipped(), Export: t.Export(), MaxInt: t.Job.Settings.MaxInt,
		}
		f.solved = prover.Prove(request)
		t.Answer = &f.solved.Answer
		if o.SuggestBounds && f.solved.Equivalence == report.EqualWhileSafe {
			if f.result.Bound = prover.Suggest(request); f.result.Bound == nil {
				f.result.Warnings = append(f.result.Warnings, "No bound on its inputs was found that gives a proof.")
			}
		}
	}
	return context.Cause(ctx)
}

// conclude joins the solver's answer with the verdict of a run that has tried its inputs.
func (f *function) conclude(ctx context.Context, verdict *report.Target, session *schedule.Session) {
	r := &f.result
	r.Equivalence, r.Proof = cmp.Or(verdict.Equivalence, report.Undecided), verdict.Proof
	if verdict.Equivalence == "" {
		r.leave(Unsupported, verdict.Reason, verdict.NextStep)
		return
	}
	r.Obligations, r.Vacuous = f.solved.Operations, f.solved.IsVacuous
	r.IsTheorem = f.task.Target.ContractOnly == manifest.Theorem
	f.addWarnings(verdict)
	r.Counterexample = f.replayOverflow(ctx, verdict, session)
	switch {
	case r.Equivalence == report.Differs:
		r.Status, r.Issue = Disproved, gravest(verdict)
		r.Counterexample, r.Waiver = counterexampleOf(r.Issue), r.Issue.Accepted
	case r.Counterexample != nil:
		r.Status = Disproved
	case r.Equivalence == report.Equal:
		r.Status = Proved
	default:
		f.explain()
	}
	if r.Equivalence.IsProof() {
		r.Assumptions = slices.Concat(premises, r.Proof.Assumptions, verdict.Assumptions, verdict.Instantiations)
	}
	for i := 0; i < len(f.solved.Open) && r.Equivalence != report.Differs; i++ {
		r.Open = append(r.Open, describe(f.solved.Open[i]))
	}
}

func (f *function) addWarnings(verdict *report.Target) {
	r := &f.result
	if r.Equivalence == report.Differs || verdict.Stale {
		r.Warnings = append(r.Warnings, verdict.Warnings...)
	}
	if verdict.Conclusion == report.NotChecked && !r.Vacuous {
		r.Warnings = append(r.Warnings, "No run has tested this outcome. "+verdict.Reason)
	}
	for _, issue := range verdict.Issues {
		if r.Equivalence == report.Equal {
			r.Warnings = append(r.Warnings,
				fmt.Sprintf("A run finds %s, which the proof does not cover: %s", issue.Cause, issue.Call))
		}
	}
}

// gravest returns the finding that shows best that a target differs: one that is not accepted, if there is any.
func gravest(verdict *report.Target) *report.Issue {
	issues := slices.DeleteFunc(slices.Clone(verdict.Issues), func(issue report.Issue) bool {
		return !schedule.Refutes(report.Differs, issue)
	})
	return new(slices.MinFunc(issues, func(a, b report.Issue) int {
		return cmp.Or(cmp.Compare(min(len(a.Accepted), 1), min(len(b.Accepted), 1)), a.Severity.Cmp(b.Severity))
	}))
}

func counterexampleOf(issue *report.Issue) *job.Overflow {
	return &job.Overflow{
		Args: issue.Args, Call: issue.Call,
		ModelResult: issue.ModelDisplay, RuntimeResult: cmp.Or(issue.ResultDisplay, issue.RuntimeError),
	}
}

// replayOverflow returns an input of the solver's or the search's on which the compiled model really
// computes an unsafe integer, or nil.
func (f *function) replayOverflow(
	ctx context.Context, verdict *report.Target, session *schedule.Session,
) *job.Overflow {
	if f.solved.Open == nil || verdict.Equivalence == report.Differs {
		return nil
	}
	j := f.task.Job
	for _, input := range f.solved.Inputs {
		if input.Expects == manifest.Overflow {
			j.Overflows = append(j.Overflows, input.Args)
		}
	}
	for _, issue := range verdict.Issues {
		if schedule.Refutes(report.Equal, issue) {
			j.Overflows = append(j.Overflows, issue.Args)
		}
	}
	if j.Overflows == nil {
		return nil
	}
	return session.Run(ctx, f.task, j)[0].Overflow
}

// explain says why a function is neither proved nor disproved, and what would help.
func (f *function) explain() {
	r := &f.result
	switch {
	case r.Equivalence == report.EqualWhileSafe:
		r.leave(Unknown, "It equals its model while integers stay safe. No replayed input shows that they do not.",
			"Bound it with a requires, a loop invariant such as `count <= i`, or an ensures on what it calls.")
		return
	case f.solved.IsExhausted:
		r.leave(Unknown, r.Proof.Reason, "Allow more work with --time-limit, or split the function.")
	case r.Equivalence == report.Undecided && f.solved.IsUnsupported:
		r.leave(Unsupported, r.Proof.Reason, "")
	default:
		r.leave(Unknown, r.Proof.Reason, "")
	}
	r.Location = r.Proof.Location
	for _, test := range f.solved.Unreached {
		r.Warnings = append(r.Warnings, "Within that size, this condition goes only one way: "+describe(test))
	}
}

func describe(code proof.Code) string {
	return fmt.Sprintf("%s:%d: %s", report.Relative(".", code.Location.File), code.Location.Line, code.Text)
}
