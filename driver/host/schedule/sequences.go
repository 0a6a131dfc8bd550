package schedule

import (
	"cmp"
	"slices"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/config"
)

// selectReducers leaves out the reducers that nothing asks for, and the functions that the others check
// in place of their own targets.
func (p *Plan) selectReducers(tasks []*Task) []*Task {
	o := p.Options
	tasks = slices.DeleteFunc(tasks, func(t *Task) bool {
		return t.Target.Object.IsReducer() && o.Only == "" && !o.Config.For(t.Source.Path, t.Target.Name, o.Flags).ChecksReducers()
	})
	return slices.DeleteFunc(slices.Clone(tasks), func(function *Task) bool {
		return slices.ContainsFunc(tasks, func(t *Task) bool { return t.Target.Name == function.Target.CoveredBy && t.Obstacle == nil })
	})
}

// addFunctions tells the task of a reducer how its functions are reached, and what is accepted of them.
func (p *Plan) addFunctions(t *Task, options config.Options) {
	s, names := t.Source, []string{t.Target.Name}
	for _, operation := range t.Target.Object.Functions() {
		target := s.target(operation.Function)
		if target == nil {
			target = &manifest.Target{Signature: manifest.Signature{Name: operation.Function}}
		}
		function := &Task{Source: s, Target: *target, export: options.Entries[target.Name]}
		if function.export == "" {
			function.export = p.Options.Config.For(s.Path, target.Name, p.Options.Flags).Entries[target.Name]
		}
		t.functions, names = append(t.functions, function), append(names, target.Name)
	}
	t.Job.Accepted = p.Options.Config.Accepted(s.Path, names...)
	// A clause that cannot run is taken only on the word of a proof.
	if t.Target.Object.Invariants != nil {
		t.Obstacle = cmp.Or(t.Obstacle, p.missingProof(t))
	}
}

// waiveLeftOut lets the waiver of a member spare its class too.
func (p *Plan) waiveLeftOut(t *Task) {
	object := *t.Target.Object
	object.LeftOut = slices.Clone(object.LeftOut)
	for i, member := range object.LeftOut {
		object.LeftOut[i].Waived = p.Options.Config.Waiver(t.Source.Path, member.Name, member.ReasonCode) != ""
	}
	t.Job.Target.Object = &object
}

// mapsFunction reports whether an entry names an export for some function of a reducer.
func (t *Task) mapsFunction() bool {
	return slices.ContainsFunc(t.functions, func(function *Task) bool { return function.export != "" })
}

func (t *Task) reportedFunctions() (reported []report.Function) {
	for i, operation := range t.Target.Object.Functions() {
		entry := t.functions[i].binding()
		if t.byExport() {
			entry = t.functions[i].exportName()
		}
		reported = append(reported, report.Function{Target: operation.Function, Name: operation.Name, RuntimeTarget: entry})
	}
	return reported
}

// functionEntries returns job.Runtime.Functions.
func (t *Task) functionEntries() (entries map[string]string) {
	for _, function := range t.reportedFunctions() {
		if entries == nil {
			entries = map[string]string{}
		}
		entries[function.Name] = function.RuntimeTarget
	}
	return entries
}
