package explain

import (
	"fmt"
	"slices"
	"strings"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/calltext"
	"xcheck/driver/engine/subject"
)

// scheduleWriter words the calls that go with the one that is judged.
type scheduleWriter struct {
	subject *subject.Subject
	target  *manifest.Target
	// asExported names the other functions as JavaScript does.
	asExported bool
}

func (w writer) schedule() scheduleWriter {
	return scheduleWriter{subject: w.subject, target: w.target}
}

// add adds the calls of a case that come before the last, or overlap it.
func (w scheduleWriter) add(issue *report.Issue, calls subject.Case) {
	for _, step := range calls.Earlier() {
		callee, how := w.subject.Callee(step.Callee), report.Step{Overlap: step.Overlap}
		if step.Callee > 0 {
			how.Target = callee.Target.Name
		}
		issue.EarlierCalls = append(issue.EarlierCalls, callee.Encode(step.Args, w.subject.Types.Runtime))
		if slices.ContainsFunc(calls, subject.Step.IsCompany) {
			issue.EarlierSteps = append(issue.EarlierSteps, how)
		}
	}
	turns := calls.Turns()
	for _, turn := range turns[:len(turns)-1] {
		issue.Prelude = append(issue.Prelude, w.turnText(turn))
	}
	issue.Call = w.together(issue.Call, calls.BesideLast())
}

func (w scheduleWriter) callee(step subject.Step) *manifest.Target {
	if step.Callee == 0 {
		return w.target
	}
	sibling := &w.subject.Job.Siblings[step.Callee-1]
	if w.asExported {
		return exportedAs(&sibling.Target, sibling.Entry)
	}
	return &sibling.Target
}

// turnText writes a call, with those that overlap it, as an expression.
func (w scheduleWriter) turnText(turn subject.Turn) string {
	if w.target.Object != nil && turn.Callee == 0 {
		p := w.program(turn.Args, turn.Beside)
		return p.AsExpression(len(p.Calls()) - 1)
	}
	return w.together(calltext.Of(w.subject.Types, w.callee(turn.Step), turn.Args), turn.Beside)
}

// together writes a promise of what a call of a function gives while others are in flight.
func (w scheduleWriter) together(call string, beside []subject.Step) string {
	if len(beside) == 0 || w.target.Object != nil {
		return call
	}
	var ahead, behind []string
	for _, step := range beside {
		if text := calltext.Of(w.subject.Types, w.callee(step), step.Args); step.Overlap == 1 {
			ahead = append(ahead, text)
		} else {
			behind = append(behind, text)
		}
	}
	all := strings.Join(slices.Concat(ahead, []string{call}, behind), ", ")
	return fmt.Sprintf("Promise.all([%s]).then((all) => all[%d])", all, len(ahead))
}

// program returns the writer of the calls on one object, and on those that are used beside it.
func (w scheduleWriter) program(args []value.Value, beside []subject.Step) calltext.Program {
	p := calltext.Program{Types: w.subject.Types, Target: w.target, Args: args}
	for _, step := range beside {
		p.Beside = append(p.Beside, calltext.Other{Args: step.Args, Lead: step.Overlap - 1})
	}
	return p
}
