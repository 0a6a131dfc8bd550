package explain

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"unicode"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/space"
	"xcheck/driver/engine/triage"
	"xcheck/driver/rt"
	"xcheck/numeric"
)

func (w writer) addComparison(issue *report.Issue, f *triage.Finding) {
	result := w.target.Result
	issue.ModelResult = w.types.Dafny(result, f.Model)
	issue.ModelDisplay = cmp.Or(w.outcomeText(f.Model), w.types.Display(result, f.Model))
	issue.ModelFails, issue.ModelVaries = model.IsFailure(f.Model), f.ModelVaries && f.Category == report.ResultMismatch
	if !issue.ModelFails {
		issue.ModelValue = new(w.types.Runtime(result, f.Model))
	}
	if f.Returned {
		issue.RuntimeExact = w.types.Dafny(result, f.Runtime)
	}
	d := f.Difference
	if d != nil {
		issue.Difference = w.difference(d)
		issue.Difference.Path = w.resultPath(d.Path)
		if d.Path == "result" {
			issue.ResultDisplay = issue.Difference.Runtime
		}
		if f.Category != report.InputMutation && f.Seen.Call.Rounded == nil && f.ExtraField == "" {
			w.addProof(issue, f)
		}
	}
	w.addEffects(issue, f)
	if f.WrongType {
		issue.DeclaredAs = string(w.target.Returns)
	}
	if f.Category == report.OptionalPresence {
		places := w.subject.Space.Places(f.Args, nil)
		first := places[slices.IndexFunc(places, space.Place.IsExplicitUndefined)]
		issue.PresencePath = w.pathOf(f.Args, first.Value, positional)
	}
	if f.Seen.Call.Rounded != nil {
		issue.Call = w.callText(f.Seen.Call.Rounded)
		for _, loss := range w.losses(f.Args) {
			issue.RepresentationLosses = append(issue.RepresentationLosses, loss.Loss)
		}
	}
	w.addSpelling(issue, f)
}

// addSpelling gives the arguments as JavaScript got them, where the model's values do not tell.
func (w writer) addSpelling(issue *report.Issue, f *triage.Finding) {
	sent := w.subject.Encode(f.Seen.Call.Sent(), w.types.Runtime)
	reread, err := w.subject.FromFormal(issue.Args)
	if err != nil || !slices.EqualFunc(w.subject.Encode(reread, w.types.Runtime), sent, jsvalue.Equal) {
		issue.RuntimeArgs = sent
		for _, arg := range sent {
			issue.RuntimeArgDisplays = append(issue.RuntimeArgDisplays, jsvalue.Display(arg))
		}
	}
}

func (w writer) difference(d *value.Difference) *report.Difference {
	return &report.Difference{Path: d.Path, Model: w.types.Display(d.Type, d.Model), Runtime: w.exactly(d)}
}

// exactly shows JavaScript's side of a difference.
func (w writer) exactly(d *value.Difference) string {
	shown := w.types.Display(d.Type, d.Runtime)
	kind := w.types[d.Type].Kind
	if (kind == value.Real || kind == value.Int) && d.Runtime.Tag == 0 {
		return unhide(shown, d.Runtime.AsDouble(), d.Model.AsReal())
	}
	return shown
}

// addProof evaluates the ensures clauses on what JavaScript returned.
func (w writer) addProof(issue *report.Issue, f *triage.Finding) {
	if len(w.target.Ensures) == 0 {
		return
	}
	result, isValue := w.subject.ModelValue(f.Runtime)
	proved := "proved"
	if w.subject.Job.Unverified {
		proved = "`ensures`"
	}
	if !isValue {
		issue.Proof = "The " + proved + " clauses cannot be evaluated, because JavaScript's result is not a value of " +
			"the verified type."
		return
	}
	issue.Proof = fmt.Sprintf("Every %s clause still holds of JavaScript's result on this input.", proved)
	for i := range w.target.Ensures {
		clause := w.target.EnsuresText(i)
		switch holds, evaluated := w.subject.Machine.Ensures(i, f.Args, result); {
		case !evaluated:
			const sentence = "The %s clause `%s` could not be evaluated on JavaScript's result; no other is false."
			issue.Proof = fmt.Sprintf(sentence, proved, clause)
		case !holds:
			issue.Proof = fmt.Sprintf("The %s clause `%s` is false of JavaScript's result.", proved, clause)
			_, isInexact := rt.TraceSummary()
			if isInexact || slices.ContainsFunc(append(slices.Clip(issue.Args), f.Result), hasUnusualText) {
				const sentence = "Read with exact numbers and whole characters, as the proof reads it, " +
					"the %s clause `%s` " +
					"does not hold of JavaScript's result."
				issue.Proof = fmt.Sprintf(sentence, proved, clause)
			}
			issue.PostconditionClause, issue.PostconditionText = i+1, clause
			return
		}
	}
}

// hasUnusualText reports whether a value holds more than ASCII, which the model and JavaScript may count,
// order or change in case differently.
func hasUnusualText(v jsvalue.Value) bool {
	return strings.ContainsFunc(v.Text, func(r rune) bool { return r > unicode.MaxASCII }) ||
		slices.ContainsFunc(v.Items, hasUnusualText)
}

type loss struct {
	report.Loss
	formal string
}

func (w writer) losses(args []value.Value) (losses []loss) {
	for _, p := range w.subject.Space.Places(args, nil) {
		if !p.IsNumber() {
			continue
		}
		f, exact := p.Value.AsReal().Double()
		if !exact {
			losses = append(losses, loss{formal: w.types.Display(p.ID, *p.Value), Loss: report.Loss{
				Path: w.pathOf(args, p.Value, named), FormalValue: w.types.Formal(p.ID, *p.Value),
				RuntimeValue: jsvalue.Value{Kind: jsvalue.Number, Number: f},
			}})
		}
	}
	return losses
}

// unhide shows a double by its true value where its short form would read as the model's number.
func unhide(shown string, double float64, model numeric.Real) string {
	written, ok := new(big.Rat).SetString(shown)
	if ok && numeric.RealOf(numeric.IntOfBig(written.Num()), numeric.IntOfBig(written.Denom())).Equal(model) {
		return numeric.ExactDouble(double)
	}
	return shown
}
