package loop

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/space"
)

// issue writes a finding as the report has it.
func (l *lane) issue(check oracle, f finding) report.Issue {
	issue := report.Issue{
		Category: f.Category, Cause: f.diagnosis.Cause, Diagnosis: f.diagnosis.Observation, Resolution: f.diagnosis.Advice,
		Line: cmp.Or(f.diagnosis.Line, l.target.Line), Extreme: l.space.Magnitude(f.Args) == space.Extreme, Severity: l.severity(&f.observation),
		Args: l.encode(f.Args, l.types.Formal), ParamNames: []string{}, ArgDisplays: []string{},
	}
	for i, param := range l.target.Params[:len(l.target.Params)-len(l.target.Aliases)] {
		issue.ParamNames = append(issue.ParamNames, param.Name)
		issue.ArgDisplays = append(issue.ArgDisplays, l.types.Display(param.Type, f.Args[i]))
	}
	issue.Call = l.callText(f.Args)
	for i, argument := range l.target.Arguments {
		if len(argument.Params) == 1 && slices.Contains(l.target.Modified, argument.Params[0]) {
			issue.ModifiedArguments = append(issue.ModifiedArguments, i)
		}
	}
	for _, args := range f.calls.earlier() {
		issue.EarlierCalls = append(issue.EarlierCalls, l.encode(args, l.types.Runtime))
		issue.Prelude = append(issue.Prelude, l.callText(args))
	}
	if f.Category == report.InputDomain {
		losses := l.losses(f.Args)
		issue.FormalPath, issue.FormalValue, issue.FormalDisplay = losses[0].Path, &losses[0].FormalValue, losses[0].formal
	} else {
		l.addOutcome(&issue, &f.observation)
		check.describe(&issue, &f.observation)
	}
	if issue.Severity == report.Medium && l.target.Object == nil {
		issue.Resolution += " `xcheck guard` writes a module that refuses such an input before the call."
	}
	if l.target.Object != nil {
		l.describeSequence(&issue, &f.observation)
	}
	issue.Summary = l.summary(&issue, &f.observation)
	return issue
}

func (l *lane) encode(args []value.Value, as func(value.ID, value.Value) jsvalue.Value) []jsvalue.Value {
	encoded := make([]jsvalue.Value, len(args))
	for i, param := range l.target.Params {
		encoded[i] = as(param.Type, args[i])
	}
	return encoded
}

func (l *lane) errorText(o *observation) string {
	if o.event.Has(runner.TimedOut) {
		return fmt.Sprintf("<timeout after %d ms>", l.job.Settings.Timeout.Milliseconds())
	}
	return o.Error
}

func (l *lane) addOutcome(issue *report.Issue, o *observation) {
	if o.Returned {
		issue.RuntimeResult, issue.ResultDisplay = &o.Result, cmp.Or(l.outcomeText(o.Runtime), jsvalue.Display(o.Result))
	} else if o.Category != report.RuntimeTimeout {
		issue.RuntimeError, issue.Stack = l.errorText(o), l.frames(o.event.Stack)
	}
}

func (d differential) describe(issue *report.Issue, o *observation) { d.addComparison(issue, o) }

func (l *lane) addComparison(issue *report.Issue, o *observation) {
	result, sent := l.target.Result, l.encode(o.call.sent(), l.types.Runtime)
	issue.ModelResult, issue.ModelDisplay = l.types.Dafny(result, o.Model), cmp.Or(l.outcomeText(o.Model), l.types.Display(result, o.Model))
	issue.ModelFails, issue.ModelVaries = model.IsFailure(o.Model), o.varies && o.Category == report.ResultMismatch
	if !issue.ModelFails {
		issue.ModelValue = new(l.types.Runtime(result, o.Model))
	}
	if o.Returned {
		issue.RuntimeExact = l.types.Dafny(result, o.Runtime)
	}
	d := o.Difference
	if d != nil {
		issue.Difference = &report.Difference{Path: l.resultPath(d.Path), Model: l.types.Display(d.Type, d.Model), Runtime: l.exactly(d)}
		if d.Path == "result" {
			issue.ResultDisplay = issue.Difference.Runtime
		}
		if o.Category != report.InputMutation && o.call.rounded == nil {
			l.addProof(issue, o)
		}
	}
	l.addEffects(issue, o)
	if o.WrongType {
		issue.DeclaredAs = string(l.target.Returns)
	}
	if o.Category == report.OptionalPresence {
		_, issue.PresencePath = l.omitUndefined(o.Args)
	}
	if o.call.rounded != nil {
		issue.Call = l.callText(o.call.rounded)
		for _, loss := range l.losses(o.Args) {
			issue.RepresentationLosses = append(issue.RepresentationLosses, loss.Loss)
		}
	}
	reread, err := l.fromFormal(issue.Args)
	if err != nil || !slices.EqualFunc(l.encode(reread, l.types.Runtime), sent, jsvalue.Equal) {
		issue.RuntimeArgs = sent
		for _, arg := range sent {
			issue.RuntimeArgDisplays = append(issue.RuntimeArgDisplays, jsvalue.Display(arg))
		}
	}
}

func (l *lane) addEffects(issue *report.Issue, o *observation) {
	if o.Category == report.RuntimeTimeout {
		return
	}
	sent := l.encode(o.call.sent(), l.types.Runtime)
	issue.MutationBefore, issue.MutationAfter, issue.Console = sent, sent, append([]string{}, o.Console...)
	if o.Mutated {
		issue.MutationAfter = o.event.After
	}
}

// modelValue returns JavaScript's result as a value of the model's type, if it is one.
func (l *lane) modelValue(runtime value.Value) (result value.Value, isValue bool) {
	result = runtime.Clone()
	l.types.Walk(l.target.Result, &result, "", func(_ value.ID, v *value.Value, _ string) {
		if v.Tag == value.Double && v.AsDouble() == 0 {
			*v = value.Value{}
		}
	})
	return result, l.types.Fits(l.target.Result, result)
}

// exactly shows JavaScript's side of a difference.
func (l *lane) exactly(d *value.Difference) string {
	shown := l.types.Display(d.Type, d.Runtime)
	kind := l.types[d.Type].Kind
	if (kind == value.Real || kind == value.Int) && d.Runtime.Tag == 0 {
		return unhide(shown, d.Runtime.AsDouble(), d.Model.AsReal())
	}
	return shown
}

// addProof evaluates the ensures clauses on what JavaScript returned.
func (l *lane) addProof(issue *report.Issue, o *observation) {
	if len(l.target.Ensures) == 0 {
		return
	}
	result, isValue := l.modelValue(o.Runtime)
	proved := "proved"
	if l.job.Unverified {
		proved = "`ensures`"
	}
	if !isValue {
		issue.Proof = fmt.Sprintf("The %s clauses cannot be evaluated, because JavaScript's result is not a value of the verified type.", proved)
		return
	}
	issue.Proof = fmt.Sprintf("Every %s clause still holds of JavaScript's result on this input.", proved)
	for i := range l.target.Ensures {
		clause := l.target.EnsuresText(i)
		switch holds, evaluated := l.machine.Ensures(i, o.Args, result); {
		case !evaluated:
			issue.Proof = fmt.Sprintf("The %s clause `%s` could not be evaluated on JavaScript's result; no other is false.", proved, clause)
		case !holds:
			issue.Proof = fmt.Sprintf("The %s clause `%s` is false of JavaScript's result.", proved, clause)
			issue.PostconditionClause, issue.PostconditionText = i+1, clause
			return
		}
	}
}

type loss struct {
	report.Loss
	formal string
}

func (l *lane) losses(args []value.Value) (losses []loss) {
	for _, p := range l.space.Places(args, nil) {
		if !p.IsNumber() {
			continue
		}
		f, exact := p.Value.AsReal().Double()
		if !exact {
			losses = append(losses, loss{formal: l.types.Display(p.ID, *p.Value), Loss: report.Loss{
				Path: l.pathOf(args, p.Value, named), FormalValue: l.types.Formal(p.ID, *p.Value),
				RuntimeValue: jsvalue.Value{Kind: jsvalue.Number, Number: f},
			}})
		}
	}
	return losses
}

// maxFrames is how much of a stack trace is kept.
const maxFrames = 5

// frames keeps the lines of a stack trace that are in the user's code.
func (l *lane) frames(stack string) (frames []string) {
	for line := range strings.Lines(stack) {
		frame, isFrame := strings.CutPrefix(strings.TrimSpace(line), "at ")
		if isFrame && strings.Contains(frame, "eval at ") {
			break // the worker's own call
		}
		if isFrame && !strings.Contains(frame, "node:") && !strings.Contains(frame, "/worker/") && !slices.Contains(frames, frame) && len(frames) < maxFrames {
			frames = append(frames, frame)
		}
	}
	return frames
}
