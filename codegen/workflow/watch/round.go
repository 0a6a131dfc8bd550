package watch

import (
	"cmp"
	"context"
	"math"
	"os"
	"slices"

	"xcheck/codegen/workflow/builder"
	"xcheck/codegen/workflow/generate"
	"xcheck/driver/host/schedule"
	"xcheck/driver/host/stored"
)

// round compares and then proves. It sends the files on which the sources turn out to depend.
func (w *watcher) round(ctx context.Context, p project, inputs chan<- []string) error {
	settings := p.run
	settings.Harness, settings.DraftOf = w.draft, cmp.Or(p.build.Harness, stored.DefaultHarness)
	settings.Changed = true
	early, sketched := w.startPreview(ctx, settings)
	defer early.end()
	paths, rebuilt, err := w.buildDraft(ctx, p, sketched)
	if err != nil {
		return err
	}
	settings.Paths = paths
	plan, err := schedule.Select(settings)
	if err != nil {
		return err
	}
	linking, stopLinking := context.WithCancel(ctx)
	defer stopLinking()
	linked := plan.LinkAhead(linking, rebuilt)
	plan.LoadCode(ctx)
	inputs <- plan.Inputs()
	w.noteStart(plan.Sources())
	draft := plan.Tasks
	changed := slices.DeleteFunc(slices.Clone(draft), func(t *schedule.Task) bool { return t.Reused && !t.Fails() })
	if !slices.ContainsFunc(changed, func(t *schedule.Task) bool { return !t.Reused && t.Obstacle == nil }) {
		stopLinking()
	}
	<-linked

	// The target that reaches least is most likely the edited one, and its verdict need not wait.
	slices.SortStableFunc(changed, func(a, b *schedule.Task) int { return weight(a) - weight(b) })
	first := min(1, len(changed))
	for _, tasks := range [][]*schedule.Task{changed[:first], changed[first:]} {
		if err := w.check(ctx, plan, tasks, early); err != nil {
			return err
		}
	}
	early.end()
	p.build.Memory = early.memory
	return w.prove(ctx, p, draft, early)
}

// buildDraft builds without verifying. It returns the sources, and the folders that have changed.
func (w *watcher) buildDraft(ctx context.Context, p project, sketched func(generate.Sketch)) (paths, rebuilt []string, err error) {
	// One job, since a second would wait longer for tools of its own to start than for the first's.
	base := p.build
	base.Harness, base.Paths, base.Model, base.Entries = w.draft, nil, "", nil
	base.NoVerify, base.Jobs, base.Sketched = true, 1, sketched
	builds := []builder.Options{base, base} // the saved sources go before those that import them
	for _, source := range p.sources {
		if _, err := os.Stat(source.Path); err != nil {
			continue // a list names it, and the build will say that it is missing
		}
		paths = append(paths, source.Path)
		switch {
		case source.Model != "":
			alone := base
			alone.Paths, alone.Model, alone.Entries = []string{source.Path}, source.Model, source.Entries
			builds = append(builds, alone)
		case slices.ContainsFunc(p.saved, func(saved builder.Planned) bool { return saved.Path == source.Path }):
			builds[0].Paths = append(builds[0].Paths, source.Path)
		default:
			builds[1].Paths = append(builds[1].Paths, source.Path)
		}
	}
	for _, options := range slices.DeleteFunc(builds, func(o builder.Options) bool { return o.Paths == nil }) {
		summary, err := builder.Run(ctx, options)
		if err != nil {
			return nil, nil, err
		}
		for _, source := range summary.Sources {
			if source.Status != builder.Unchanged {
				rebuilt = append(rebuilt, source.Folder)
			}
		}
	}
	return paths, rebuilt, nil
}

// prove builds the project's harness, and ends the round with the verdict that a run would give.
func (w *watcher) prove(ctx context.Context, p project, draft []*schedule.Task, early *preview) error {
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
	if err := w.check(ctx, plan, plan.Adopt(draft), early); err != nil {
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
func (w *watcher) check(ctx context.Context, plan *schedule.Plan, tasks []*schedule.Task, early *preview) error {
	if len(tasks) == 0 {
		return nil
	}
	plan.Tasks = tasks
	plan.Link(ctx)
	result, err := plan.Run(ctx)
	if err = cmp.Or(err, ctx.Err()); err == nil {
		result.UnusedExceptions = nil // they may belong to the targets that did not run
		early.end()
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
