package explain

import (
	"slices"
	"strings"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/engine/calltext"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/triage"
)

// scenario writes the calls of an issue that is otherwise complete. The host fills in the paths of its imports.
func (w writer) scenario(issue *report.Issue, f *triage.Finding) *report.Scenario {
	args, await := f.Args, ""
	if f.Seen.Call.Rounded != nil {
		args = f.Seen.Call.Rounded
	}
	// Where the source declares nothing, a call that did not return may have given a promise too.
	mayPromise := w.target.Returns == "" && (f.Seen.Event.Has(runner.Promised) || !f.Returned)
	if w.target.Returns == manifest.ReturnsPromise || mayPromise || w.target.Object != nil {
		await = "await "
	}

	w.target = exportedAs(w.target, w.subject.Job.Runtime.Entry)
	others := scheduleWriter{subject: w.subject, target: w.target, asExported: true}

	var s *report.Scenario
	if w.target.Object != nil {
		s = programScenario(issue)
	} else {
		s = calltext.Scenario(w.types, w.target, args, issue.Category == report.InputMutation)
		if beside := f.Seen.Case.BesideLast(); beside != nil {
			await, s.Call = "await ", others.together(s.Call, beside)
		}
		s.Call = await + s.Call
	}
	if f.Seen.Event.Has(runner.TimedOut) {
		s.Deadline = w.subject.Job.Settings.Timeout.Milliseconds()
	}
	var earlier []string
	turns := f.Seen.Case.Turns()
	for _, turn := range turns[:len(turns)-1] {
		if turn.Beside != nil || turn.Callee > 0 && others.callee(turn.Step).Returns != manifest.ReturnsValue {
			earlier = append(earlier, "await "+others.turnText(turn))
		} else {
			earlier = append(earlier, await+others.turnText(turn))
		}
	}
	if issue.Cause == "shared-result" && earlier != nil {
		s.Setup = append(s.Setup, "const earlier = ["+strings.Join(earlier, ", ")+"];",
			"const earlierAsItWas = structuredClone(earlier);")
		s.Kept = append(s.Kept, report.Variable{Name: "earlier", Value: "earlierAsItWas"})
	} else {
		for i, call := range earlier {
			s.Setup = slices.Insert(s.Setup, i, call+";")
		}
	}

	s.Imports = map[string]string{}
	for _, function := range w.target.Object.Functions() {
		if strings.Contains(strings.Join(s.Setup, " ")+" "+s.Call, " "+function.Name+"(") {
			s.Imports[function.Name] = ""
		}
	}
	if !w.target.Object.IsReducer() && w.target.Method == "" {
		s.Imports[w.target.Name] = ""
	}
	for _, step := range f.Seen.Case {
		if callee := others.callee(step); step.Callee > 0 && callee.Method == "" {
			s.Imports[callee.Name] = ""
		}
	}
	addClasses(s.Imports, slices.Concat(w.subject.Encode(args, w.types.Runtime), slices.Concat(issue.EarlierCalls...)))
	return s
}

// exportedAs names a function as JavaScript does, which a hand-written model may not.
func exportedAs(target *manifest.Target, entry string) *manifest.Target {
	if root, _, _ := strings.Cut(entry, "."); target.Object == nil && target.Method == "" && jsvalue.CanBind(root) {
		target = new(*target)
		target.Name = entry
	}
	return target
}

// programScenario takes the program of a class or reducer, whose last statement is an expression.
func programScenario(issue *report.Issue) *report.Scenario {
	lines := slices.Clone(issue.Program)
	last := len(lines) - 1
	lines[last] = strings.TrimSuffix(lines[last], marker)
	s := &report.Scenario{Setup: lines[:last], Call: strings.TrimSuffix(lines[last], ";")}
	if declaration, isFirstCall := strings.CutPrefix(s.Call, "const "); isFirstCall {
		_, s.Call, _ = strings.Cut(declaration, " = ")
	}
	if s.Call == calltext.ArgumentName {
		s.Kept = []report.Variable{{Name: calltext.ArgumentName, Value: issue.ModelDisplay}}
	}
	return s
}

// addClasses adds the classes of the instances in some values.
func addClasses(names map[string]string, values []jsvalue.Value) {
	for _, v := range values {
		if _, isDate := v.Time(); v.Kind == jsvalue.Object && v.Text != "" && !isDate {
			names[v.Text] = ""
		}
		addClasses(names, v.Items)
	}
}
