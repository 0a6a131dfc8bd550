package watch

import (
	"cmp"
	"context"
	"errors"
	"math"
	"os"
	"slices"

	"xcheck/codegen/workflow/builder"
	"xcheck/driver/data/report"
	"xcheck/driver/host/schedule"
	"xcheck/driver/host/stored"
)

// round compares and then proves. It sends the files on which the sources turn out to depend, at most twice.
func (w *watcher) round(ctx context.Context, p project, inputs chan<- []string) error {
	// These flags are judged against all the sources at once.
	isWhole := p.run.Only != "" || p.run.Flags.Runtime != "" || len(p.run.Flags.Entries) > 0
	var saved, others []builder.Planned
	for _, source := range p.sources {
		switch _, err := os.Stat(source.Path); {
		case err != nil: // a list names it, and the build will say that it is missing
		case !isWhole && slices.ContainsFunc(p.saved, func(s builder.Planned) bool { return s.Path == source.Path }):
			saved = append(saved, source)
		default:
			others = append(others, source)
		}
	}
	early := w.newPreview(p.run)
	var draft []*schedule.Task
	// The verdicts of the saved sources need not wait for the builds of those that import them.
	for _, sources := range [][]builder.Planned{saved, others} {
		if sources == nil {
			continue
		}
		tasks, err := w.compare(ctx, p, sources, early, inputs)
		if err != nil {
			return err
		}
		draft = append(draft, tasks...)
	}
	p.build.Memory = early.memory
	return w.prove(ctx, p, draft, early)
}

// compare checks what has changed in some sources against their unverified models, and returns all their tasks.
func (w *watcher) compare(
	ctx context.Context, p project, sources []builder.Planned, early *preview, inputs chan<- []string,
) ([]*schedule.Task, error) {
	p.build.Sketched = early.begin(ctx)
	defer early.end()
	rebuilt, err := w.buildDraft(ctx, p.build, sources)
	if err != nil {
		return nil, err
	}
	settings := p.run
	settings.Harness, settings.DraftOf = w.draft, cmp.Or(p.build.Harness, stored.DefaultHarness)
	settings.Paths, settings.Changed = project{sources: sources}.paths(), true
	plan, err := schedule.Select(settings)
	if why, ok := errors.AsType[*report.Obstacle](err); ok && why.ReasonCode == report.NoTarget && len(sources) < len(p.sources) {
		return nil, nil // the other sources may have some
	}
	if err != nil {
		return nil, err
	}
	linking, stopLinking := context.WithCancel(ctx)
	defer stopLinking()
	linked := plan.LinkAhead(linking, rebuilt)
	plan.LoadCode(ctx)
	inputs <- plan.Inputs()
	early.noteStart(plan.Sources())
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
			return nil, err
		}
	}
	return draft, nil
}

// buildDraft builds some sources without verifying, and returns the folders that have changed.
func (w *watcher) buildDraft(ctx context.Context, options builder.Options, sources []builder.Planned) (rebuilt []string, err error) {
	// One job, since a second would wait longer for tools of its own to start than for the first's.
	options.Harness, options.NoVerify, options.Jobs = w.draft, true, 1
	options.Paths, options.Model, options.Entries = nil, "", nil
	var builds []builder.Options
	for _, source := range sources {
		if source.Model == "" {
			options.Paths = append(options.Paths, source.Path)
			continue
		}
		alone := options
		alone.Paths, alone.Model, alone.Entries = []string{source.Path}, source.Model, source.Entries
		builds = append(builds, alone)
	}
	if options.Paths != nil {
		builds = append(builds, options)
	}
	for _, build := range builds {
		summary, err := builder.Run(ctx, build)
		if err != nil {
			return nil, err
		}
		for _, source := range summary.Sources {
			if source.Status != builder.Unchanged {
				rebuilt = append(rebuilt, source.Folder)
			}
		}
	}
	return rebuilt, nil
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
