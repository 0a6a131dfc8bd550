package loop

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/target/runner"
)

// issue writes a finding as the report has it.
func (l *lane) issue(f finding) report.Issue {
	issue := report.Issue{
		Category: f.Category, Cause: f.diagnosis.Cause, Diagnosis: f.diagnosis.Observation, Resolution: f.diagnosis.Advice,
		Line: cmp.Or(f.diagnosis.Line, l.target.Line), Extreme: f.rank.Extreme,
		Args: l.encode(f.Args, l.types.Formal), ParamNames: []string{}, ArgDisplays: []string{},
	}
	for i, param := range l.target.Params {
		issue.ParamNames = append(issue.ParamNames, param.Name)
		issue.ArgDisplays = append(issue.ArgDisplays, l.types.Display(param.Type, f.Args[i]))
	}
	issue.Call = l.call(f.Args)
	for _, call := range f.earlier {
		issue.EarlierCalls = append(issue.EarlierCalls, l.encode(call, l.types.Runtime))
		issue.Prelude = append(issue.Prelude, l.call(call))
	}
	switch {
	case f.Category == report.InputDomain:
		losses := l.losses(f.Args)
		issue.FormalPath, issue.FormalValue, issue.FormalDisplay = losses[0].Path, &losses[0].FormalValue, losses[0].formal
	case f.Category.Check() == report.Contract:
		l.addOutcome(&issue, &f.sighting)
		l.addContract(&issue, &f.sighting)
	default:
		l.addOutcome(&issue, &f.sighting)
		l.addComparison(&issue, &f.sighting)
	}
	issue.Summary = l.summary(&issue, &f.sighting)
	return issue
}

func (l *lane) encode(args []value.Value, as func(value.ID, value.Value) jsvalue.Value) []jsvalue.Value {
	encoded := make([]jsvalue.Value, len(args))
	for i, param := range l.target.Params {
		encoded[i] = as(param.Type, args[i])
	}
	return encoded
}

func (l *lane) errorText(s *sighting) string {
	if s.event.Has(runner.TimedOut) {
		return fmt.Sprintf("<timeout after %d ms>", l.job.Settings.Timeout.Milliseconds())
	}
	return s.Error
}

func (l *lane) addOutcome(issue *report.Issue, s *sighting) {
	if s.Returned {
		issue.RuntimeResult, issue.ResultDisplay = &s.Result, jsvalue.Display(s.Result)
	} else if s.Category != report.RuntimeTimeout {
		issue.RuntimeError, issue.Stack = l.errorText(s), l.frames(s.event.Stack)
	}
}

func (l *lane) addContract(issue *report.Issue, s *sighting) {
	issue.Args = l.encode(s.Args, l.types.Runtime)
	if s.Clause > 0 {
		issue.PostconditionClause, issue.PostconditionText = s.Clause, l.target.Contract.Ensures[s.Clause-1].Text
	}
	if s.Category != report.ProofDomainGap {
		return
	}
	issue.PostconditionsSatisfied = len(s.event.Doubts) == 0
	for _, p := range slices.Backward(l.space.Places(s.Args, nil)) {
		if len(p.Parts) == 0 && !l.types.Fits(p.ID, *p.Value) {
			issue.RuntimePath, issue.RuntimeValue = l.pathOf(s.Args, p.Value, named), new(l.types.Runtime(p.ID, *p.Value))
			issue.RuntimeDisplay = jsvalue.Display(*issue.RuntimeValue)
		}
	}
}

func (l *lane) addComparison(issue *report.Issue, s *sighting) {
	result, sent := l.target.Result, l.encode(s.trial.sent(), l.types.Runtime)
	issue.ModelResult, issue.ModelDisplay = l.types.Dafny(result, s.Model), l.types.Display(result, s.Model)
	issue.ModelValue = new(l.types.Runtime(result, s.Model))
	if s.Returned {
		issue.RuntimeExact = l.types.Dafny(result, s.Runtime)
	}
	if d := s.Difference; d != nil {
		issue.Difference = &report.Difference{Path: l.resultPath(d.Path), Model: l.types.Display(d.Type, d.Model), Runtime: l.exactly(d)}
		if d.Path == "result" {
			issue.ResultDisplay = issue.Difference.Runtime
		}
		if s.Category != report.InputMutation && s.trial.rounded == nil {
			l.addProof(issue, s)
		}
	}
	if s.Category != report.RuntimeTimeout {
		issue.MutationBefore, issue.MutationAfter, issue.Console = sent, sent, append([]string{}, s.Console...)
		if s.Mutated {
			issue.MutationAfter = s.event.After
		}
	}
	if s.Category == report.OptionalPresence {
		_, issue.PresencePath = l.omitUndefined(s.Args)
	}
	if s.trial.rounded != nil {
		issue.Call = l.call(s.trial.rounded)
		for _, loss := range l.losses(s.Args) {
			issue.RepresentationLosses = append(issue.RepresentationLosses, loss.Loss)
		}
	}
	if reread, err := l.fromFormal(issue.Args); err != nil || !slices.EqualFunc(l.encode(reread, l.types.Runtime), sent, jsvalue.Equal) {
		issue.RuntimeArgs = sent
		for _, arg := range sent {
			issue.RuntimeArgDisplays = append(issue.RuntimeArgDisplays, jsvalue.Display(arg))
		}
	}
}

// exactly shows JavaScript's side of a difference.
func (l *lane) exactly(d *value.Difference) string {
	shown := l.types.Display(d.Type, d.Runtime)
	if kind := l.types[d.Type].Kind; (kind == value.Real || kind == value.Int) && d.Runtime.Tag == 0 {
		return unhide(shown, d.Runtime.AsDouble(), d.Model.AsReal())
	}
	return shown
}

// addProof evaluates the ensures clauses on what JavaScript returned.
func (l *lane) addProof(issue *report.Issue, s *sighting) {
	if len(l.target.Ensures) == 0 {
		return
	}
	result := s.Runtime.Clone()
	l.types.Walk(l.target.Result, &result, "", func(_ value.ID, v *value.Value, _ string) {
		if v.Tag == value.Double && v.AsDouble() == 0 {
			*v = value.Value{}
		}
	})
	standing := "proved"
	if l.job.Unverified {
		standing = "unproved"
	}
	if !l.types.Fits(l.target.Result, result) {
		issue.Proof = fmt.Sprintf("The %s clauses cannot be evaluated, because JavaScript's result is not a value of the verified type.", standing)
		return
	}
	issue.Proof = fmt.Sprintf("Every %s clause still holds of JavaScript's result on this input.", standing)
	for i := range l.target.Ensures {
		clause := l.target.EnsuresText(i)
		switch holds, evaluated := l.machine.Ensures(i, s.Args, result); {
		case !evaluated:
			issue.Proof = fmt.Sprintf("The %s clause `%s` could not be evaluated on JavaScript's result; no other is false.", standing, clause)
		case !holds:
			issue.Proof = fmt.Sprintf("The %s clause `%s` is false of JavaScript's result.", standing, clause)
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
		if f, exact := p.Value.AsReal().Double(); !exact {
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
