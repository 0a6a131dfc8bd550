package watch

import (
	"cmp"
	"context"
	"math"
	"os"
	"slices"

	"xcheck/codegen/workflow/builder"
	"xcheck/driver/host/schedule"
	"xcheck/driver/host/stored"
)

// round compares and then proves. It sends the files on which the sources turn out to depend.
func (w *watcher) round(ctx context.Context, p project, inputs chan<- []string) error {
	settings := p.run
	settings.Harness, settings.DraftOf = w.draft, cmp.Or(p.build.Harness, stored.DefaultHarness)
	settings.Paths, settings.Changed = nil, true
	for _, source := range p.sources {
		draft := p.build
		draft.Harness, draft.Paths, draft.Model, draft.Entries, draft.NoVerify = w.draft, []string{source.Path}, source.Model, source.Entries, true
		if _, err := os.Stat(source.Path); err != nil {
			continue // a list names it, and the build will say that it is missing
		}
		if _, err := builder.Run(ctx, draft); err != nil {
			return err
		}
		settings.Paths = append(settings.Paths, source.Path)
	}
	plan, err := schedule.Select(settings)
	if err != nil {
		return err
	}
	plan.LoadCode(ctx)
	inputs <- plan.Inputs()
	draft := plan.Tasks
	changed := slices.DeleteFunc(slices.Clone(draft), func(t *schedule.Task) bool { return t.Reused && !t.Fails() })

	// The target that reaches least is most likely the edited one, and its verdict need not wait.
	slices.SortStableFunc(changed, func(a, b *schedule.Task) int { return weight(a) - weight(b) })
	first := min(1, len(changed))
	for _, tasks := range [][]*schedule.Task{changed[:first], changed[first:]} {
		if err := w.check(ctx, plan, tasks); err != nil {
			return err
		}
	}
	return w.prove(ctx, p, draft)
}

// prove builds the project's harness, and ends the round with the verdict that a run would give.
func (w *watcher) prove(ctx context.Context, p project, draft []*schedule.Task) error {
	summary, err := builder.Run(ctx, p.build)
	if err != nil {
		return err
	}
	p.run.Changed = true
	if len(p.build.Paths) > 0 {
		p.run.Paths = p.paths()
	}
	plan, err := schedule.Select(p.run)
	if err != nil {
		return err
	}
	plan.LoadCode(ctx)
	all := plan.Tasks
	if err := w.check(ctx, plan, plan.Adopt(draft)); err != nil {
		return err
	}
	plan.Tasks = all
	result, err := plan.Run(ctx)
	if err != nil || ctx.Err() != nil {
		return err
	}
	for _, target := range result.Targets() {
		target.Reused = false // most have just been checked, in the draft
	}
	w.Ended(summary, result)
	return nil
}

// check runs some tasks of a plan, and passes their verdicts on.
func (w *watcher) check(ctx context.Context, plan *schedule.Plan, tasks []*schedule.Task) error {
	if len(tasks) == 0 {
		return nil
	}
	plan.Tasks = tasks
	plan.Link(ctx)
	result, err := plan.Run(ctx)
	if err = cmp.Or(err, ctx.Err()); err == nil {
		result.UnusedExceptions = nil // they may belong to the targets that did not run
		w.Checked(result)
	}
	return err
}

func weight(t *schedule.Task) int {
	if t.Reused {
		return math.MaxInt32
	}
	return len(t.Target.Runs) + len(t.Target.Mentions)
}
