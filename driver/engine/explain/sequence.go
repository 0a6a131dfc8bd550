package explain

import (
	"fmt"
	"slices"
	"strings"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/calltext"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/triage"
)

const marker = "  // ← here"

// narrowToCall narrows an issue from all the calls to the first that differs. Where no result
// differs, shrinking has left the call at fault as the last.
func (w writer) narrowToCall(issue *report.Issue, f *triage.Finding) {
	p := w.schedule().program(f.Args, f.Seen.Case.BesideLast())
	if f.Seen.Call.Rounded != nil {
		p.Args = f.Seen.Call.Rounded
	}
	position := len(p.Calls()) - 1
	if f.Difference != nil {
		_, _ = fmt.Sscanf(f.Difference.Path, "result[%d]", &position) // another path keeps the last call
	}
	issue.Call, issue.Program = p.AsExpression(position), p.Statements(position)
	if position != calltext.NoCall {
		lines, outcome := p.EndingAt(position)
		issue.Program = append(lines, outcome+";")
	}
	if f.ChangedEarlier {
		lines := p.Keeping(position)
		issue.Call = p.Invoked(append(slices.Clone(lines), "return "+calltext.EarlierName+";"))
		issue.Program = append(lines, calltext.EarlierName+";")
	}
	if f.Category == report.InputDomain {
		return
	}
	issue.Program[len(issue.Program)-1] += marker
	issue.ModelResult, issue.ModelDisplay, issue.ModelValue = "", "", nil
	issue.RuntimeResult, issue.RuntimeExact, issue.ResultDisplay = nil, "", ""
	if f.Category == report.InputMutation {
		w.describeMutation(issue, p, f.Seen.Event.After)
	} else if position != calltext.NoCall && position < len(f.Model.Items) {
		w.describeResult(issue, f, position)
	}
}

// describeMutation gives the first argument that the calls change a name, and ends with a look at it.
func (w writer) describeMutation(issue *report.Issue, p calltext.Program, after []jsvalue.Value) {
	for position, now := range append([]jsvalue.Value{after[model.StartParam]}, after[model.CallsParam].Items...) {
		call, _, fields := p.At(position + calltext.NoCall)
		for i, field := range fields {
			changed, _ := now.Property(field.Name)
			difference := w.subject.Change(field.Type, call.Items[i], changed, calltext.ArgumentName)
			if difference == nil {
				continue
			}
			p.Named = map[*value.Value]string{&call.Items[i]: calltext.ArgumentName}
			issue.ModelDisplay = w.types.DisplayInput(field.Type, call.Items[i])
			issue.ResultDisplay = jsvalue.Display(changed)
			issue.Difference = w.difference(difference)
			declaration := fmt.Sprintf("const %s = %s;", calltext.ArgumentName, issue.ModelDisplay)
			lines := append([]string{declaration}, p.Statements(len(p.Calls()))...)
			issue.Call = p.Invoked(append(slices.Clone(lines), "return "+calltext.ArgumentName+";"))
			issue.Program = append(lines, calltext.ArgumentName+";"+marker)
			return
		}
	}
}

func (w writer) describeResult(issue *report.Issue, f *triage.Finding, position int) {
	variants := w.types[w.types[w.target.Result].Elem].Variants
	show := func(result value.Value) string {
		switch {
		case result.Tag == len(variants)-1:
			return "a throw"
		case result.Tag < 0 || len(result.Items) == 0:
			return "no throw"
		}
		return w.types.Display(variants[result.Tag].Fields[0].Type, result.Items[0])
	}
	expected := f.Model.Items[position]
	issue.ModelFails = expected.Tag == len(variants)-1
	if len(expected.Items) > 0 {
		id := variants[expected.Tag].Fields[0].Type
		issue.ModelResult = w.types.Dafny(id, expected.Items[0])
		issue.ModelValue = new(w.types.Runtime(id, expected.Items[0]))
	}
	if len(expected.Items) > 0 || f.Difference != nil {
		issue.ModelDisplay = show(expected)
	}
	if f.Difference == nil || position >= len(f.Runtime.Items) {
		return
	}
	issue.ResultDisplay = show(f.Runtime.Items[position])
	returned, hasResult := f.Result.Items[position].Property("result")
	if hasResult {
		issue.RuntimeResult = &returned
	}
	rest, isInside := strings.CutPrefix(f.Difference.Path, fmt.Sprintf("result[%d].result", position))
	if isInside {
		issue.Difference.Path = "result" + rest
	} else {
		issue.Difference = &report.Difference{Path: "result", Model: issue.ModelDisplay, Runtime: issue.ResultDisplay}
	}
}
