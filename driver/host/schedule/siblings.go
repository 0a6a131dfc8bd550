package schedule

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"xcheck/driver/data/job"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/config"
	"xcheck/js/tree"
)

// findSiblings tells the tasks of one source whether their code keeps state, and which other targets reach
// the same. Only exports take part, since only they can be called in any order.
func (p *Plan) findSiblings(tasks []*Task) {
	s, states := tasks[0].Source, map[*tree.Module]func() tree.States{}
	stateOf := func(t, of *Task) []string {
		module := t.Shipped().Module
		if module == nil {
			return []string{"unread"}
		}
		if states[module] == nil {
			states[module] = sync.OnceValue(module.States)
		}
		export, _, _ := strings.Cut(of.exportName(), ".")
		return states[module]().Of(export)
	}
	for _, t := range tasks {
		if t.Obstacle != nil || !t.isEntry() {
			continue
		}
		own, scheduled := stateOf(t, t), t.scheduledTargets()
		t.Job.KeepsState = len(own) > 0 || len(scheduled) > 0
		for i := 0; t.Job.KeepsState && i < len(s.Manifest.Targets); i++ {
			target := s.Manifest.Targets[i]
			options := p.Options.Config.For(s.Path, target.Name, p.Options.Flags)
			other := &Task{Source: s, Target: target, export: exportGiven(options, target)}
			isShared := func(name string) bool { return slices.Contains(own, name) }
			if t.mayCall(other) && (scheduled[target.Name] || slices.ContainsFunc(stateOf(t, other), isShared)) {
				entry := other.binding()
				if t.byExport() {
					entry = other.exportName()
				}
				t.Job.Siblings = append(t.Job.Siblings, job.Sibling{Target: target.Narrowed(), Entry: entry})
			}
		}
	}
}

// exportGiven returns the export that --entry names for a target, or for its class.
func exportGiven(options config.Options, target manifest.Target) string {
	return cmp.Or(options.Entries[target.Name], options.Entries[topName(target)])
}

// isEntry reports whether other code can call the target. The functions of a reducer are mixed as it is.
func (t *Task) isEntry() bool {
	return (t.Target.Exported || t.export != "") && !t.Target.Object.IsReducer()
}

// mayCall reports whether xcheck can make the calls of another target as a real caller would. A method
// that is checked alone gets a receiver that no constructor has made, so its class is taken where it can be.
func (t *Task) mayCall(other *Task) bool {
	target := &other.Target
	hasClass := target.Method != "" && t.Source.target(topName(*target)) != nil
	canDraw := target.Obstacle == nil && target.ModelJudgesInputs()
	return target.Name != t.Target.Name && other.isEntry() && canDraw && !hasClass
}

// scheduledTargets names those that the saved cases of a task call, with "" for its own where calls overlap.
// They are called even once the code has been rid of its state.
func (t *Task) scheduledTargets() map[string]bool {
	steps := []report.Step{}
	for _, saved := range t.Job.Saved {
		steps = append(steps, saved.EarlierSteps...)
	}
	if t.Job.Replay != nil {
		steps = append(steps, t.Job.Replay.EarlierSteps...)
	}
	names := map[string]bool{}
	for _, step := range steps {
		names[step.Target] = true
	}
	return names
}
