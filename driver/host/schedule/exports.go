package schedule

import "xcheck/driver/data/report"

// resolveImports says by which export a test reaches each function and class that a scenario names.
func (t *Task) resolveImports(s *report.Scenario) {
	if s == nil {
		return
	}
	reachable := map[string]*Task{}
	for _, other := range t.Source.Manifest.Targets {
		reachable[topName(other)] = &Task{Source: t.Source, Target: other}
	}
	for i, operation := range t.Target.Object.Functions() {
		reachable[operation.Name] = t.functions[i]
	}
	for _, sibling := range t.Job.Siblings {
		reachable[sibling.Entry] = reachable[topName(sibling.Target)]
	}
	if !t.Target.Object.IsReducer() {
		reachable[topName(t.Target)], reachable[t.Job.Runtime.Entry] = t, t
	}
	for name := range s.Imports {
		switch task := reachable[name]; {
		case task == nil: // a class without methods, of which the harness knows only the name
			s.Imports[name] = name
		case task.Target.Exported || task.export != "" || t.deployed != "":
			s.Imports[name] = task.exportName()
		}
	}
}
