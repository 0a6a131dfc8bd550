// Package explain writes a finding as the report has it. It starts no process.
package explain

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/calltext"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/space"
	"xcheck/driver/engine/subject"
	"xcheck/driver/engine/triage"
)

// writer words the findings of one target.
type writer struct {
	subject *subject.Subject
	target  *manifest.Target
	types   value.Table
}

// Issue returns a finding without its ID and replay command, which the host adds.
func Issue(s *subject.Subject, f *triage.Finding) report.Issue {
	w := writer{subject: s, target: s.Target, types: s.Types}
	issue := report.Issue{
		Category: f.Category, Severity: f.Severity, Extreme: s.Space.Magnitude(f.Args) == space.Extreme,
		Cause: f.Diagnosis.Cause, Diagnosis: f.Diagnosis.Observation, Resolution: f.Diagnosis.Advice,
		Line: cmp.Or(f.Diagnosis.Line, s.Target.Line), Signature: f.Signature, AcceptedWitness: f.AcceptedWitness,
	}
	w.addInput(&issue, f)
	if f.Category == report.InputDomain {
		first := w.losses(f.Args)[0]
		issue.FormalPath, issue.FormalValue, issue.FormalDisplay = first.Path, &first.FormalValue, first.formal
	} else {
		w.addOutcome(&issue, f)
	}
	if issue.Severity == report.Medium && s.Target.Object == nil {
		issue.Resolution += " " + report.GuardAdvice
	}
	w.schedule().add(&issue, f.Seen.Case)
	if s.Target.Object != nil {
		w.narrowToCall(&issue, f)
	}
	issue.Summary, issue.Scenario = w.summary(&issue, f), w.scenario(&issue, f)
	return issue
}

func (w writer) callText(args []value.Value) string { return calltext.Of(w.types, w.target, args) }

func (w writer) addInput(issue *report.Issue, f *triage.Finding) {
	issue.Args, issue.Call = w.subject.Encode(f.Args, w.types.Formal), w.callText(f.Args)
	issue.ParamNames, issue.ArgDisplays = []string{}, []string{}
	for i, param := range w.target.Params[:len(w.target.Params)-len(w.target.Aliases)] {
		issue.ParamNames = append(issue.ParamNames, param.Name)
		issue.ArgDisplays = append(issue.ArgDisplays, w.types.Display(param.Type, f.Args[i]))
	}
	for i, argument := range w.target.Arguments {
		if len(argument.Params) == 1 && slices.Contains(w.target.Modified, argument.Params[0]) {
			issue.ModifiedArguments = append(issue.ModifiedArguments, i)
		}
	}
}

// ErrorText says how a call ended that did not return.
func ErrorText(event *runner.Event, timeout time.Duration) string {
	if event.Has(runner.TimedOut) {
		return fmt.Sprintf("<timeout after %d ms>", timeout.Milliseconds())
	}
	return event.Error
}

func (w writer) addOutcome(issue *report.Issue, f *triage.Finding) {
	if f.Returned {
		issue.RuntimeResult = &f.Result
		issue.ResultDisplay = cmp.Or(w.outcomeText(f.Runtime), jsvalue.Display(f.Result))
	} else if f.Category != report.RuntimeTimeout {
		issue.RuntimeError = ErrorText(&f.Seen.Event, w.subject.Job.Settings.Timeout)
		issue.Stack = frames(f.Seen.Event.Stack, w.subject.Job.Runtime.Worker)
	}
	switch {
	case f.Category.Check() == report.Contract:
		w.addContract(issue, f)
	case f.Compared:
		w.addComparison(issue, f)
	default:
		w.addEffects(issue, f)
		w.addSpelling(issue, f)
		if f.Difference != nil {
			issue.Difference = w.difference(f.Difference)
		}
	}
}

func (w writer) addContract(issue *report.Issue, f *triage.Finding) {
	issue.Args = w.subject.Encode(f.Args, w.types.Runtime)
	if f.Clause > 0 {
		issue.PostconditionClause, issue.PostconditionText = f.Clause, f.ClauseText
	}
	if f.Category != report.ProofDomainGap {
		return
	}
	issue.PostconditionsSatisfied = len(f.Seen.Event.Unmet) == 0
	for _, p := range w.subject.Space.Places(f.Args, nil) {
		if len(p.Parts) == 0 && !w.types.Fits(p.ID, *p.Value) {
			issue.RuntimePath = w.pathOf(f.Args, p.Value, named)
			issue.RuntimeValue = new(w.types.Runtime(p.ID, *p.Value))
			issue.RuntimeDisplay = jsvalue.Display(*issue.RuntimeValue)
			return
		}
	}
}

func (w writer) addEffects(issue *report.Issue, f *triage.Finding) {
	if f.Category == report.RuntimeTimeout {
		return
	}
	sent := w.subject.Encode(f.Seen.Call.Sent(), w.types.Runtime)
	issue.MutationBefore, issue.MutationAfter, issue.Console = sent, sent, append([]string{}, f.Console...)
	if f.Category == report.InputMutation {
		issue.MutationAfter = f.Seen.Event.After
	}
}

// maxFrames is how much of a stack trace is kept.
const maxFrames = 5

// frames keeps the lines of a stack trace that are in the user's code.
func frames(stack, worker string) (frames []string) {
	// Two folders tell the worker's files from a project's, and unlike a whole path read the same in a URL.
	folder := filepath.Dir(worker)
	ofWorker := "/" + filepath.Base(filepath.Dir(folder)) + "/" + filepath.Base(folder) + "/"
	for line := range strings.Lines(stack) {
		frame, isFrame := strings.CutPrefix(strings.TrimSpace(line), "at ")
		if isFrame && strings.Contains(frame, "eval at ") {
			break // the worker's own call
		}
		isUsers := isFrame && !strings.Contains(frame, "node:") && !strings.Contains(frame, ofWorker)
		if isUsers && !slices.Contains(frames, frame) && len(frames) < maxFrames {
			frames = append(frames, frame)
		}
	}
	return frames
}
