package loop

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/runner"
	"xcheck/numeric"
)

// rooting is how a path names a parameter.
type rooting bool

const (
	named      rooting = false
	positional rooting = true
)

// pathOf returns the path of one value inside the arguments.
func (l *lane) pathOf(args []value.Value, wanted *value.Value, by rooting) (found string) {
	for i, param := range l.target.Params {
		root := param.Name
		if by == positional {
			root = fmt.Sprint("arg", i)
		}
		l.types.Walk(param.Type, &args[i], root, func(_ value.ID, v *value.Value, path string) {
			if v == wanted {
				found = path
			}
		})
	}
	return found
}

// resultParts names what the call returns, and all that it may change.
func (l *lane) resultParts() []string {
	names := []string{"result"}
	if l.target.Method != "" {
		names = append(names, "this")
	}
	for _, position := range l.target.Modified {
		names = append(names, l.target.Params[position].Name)
	}
	return names
}

// outcomeText shows each part of a result that holds modified arguments. It is empty for any other.
func (l *lane) outcomeText(result value.Value) string {
	if len(l.target.Modified) == 0 || len(result.Items) == 0 {
		return ""
	}
	var parts []string
	for i, name := range l.resultParts() {
		id := l.types[l.target.Result].Items[i]
		if l.types[id].Kind != value.Void {
			parts = append(parts, name+" = "+l.contentsText(id, result.Items[i]))
		}
	}
	return strings.Join(parts, ", ")
}

// contentsText shows a value, and an object without the long way in which it is made.
func (l *lane) contentsText(id value.ID, v value.Value) string {
	if l.types[id].Form != value.Class || v.Tag == value.Foreign {
		return l.types.Display(id, v)
	}
	object := l.types.Runtime(id, v)
	object.Text = ""
	return jsvalue.Display(object)
}

// resultPath rewrites a path in such a result as its author would.
func (l *lane) resultPath(path string) string {
	names := l.resultParts()
	for i, name := range names {
		rest, ok := strings.CutPrefix(path, fmt.Sprintf("result[%d]", i))
		if ok && len(names) > 1 {
			return name + rest
		}
	}
	return path
}

// callText writes the call as JavaScript.
func (l *lane) callText(args []value.Value) string {
	if l.target.Object != nil {
		p := program{lane: l, args: args}
		return p.asExpression(len(p.calls()) - 1)
	}
	literal := func(param int) string { return l.types.DisplayInput(l.target.Params[param].Type, args[param]) }
	var shared []int // the arrays that are passed twice, and so need a name
	for _, alias := range l.target.Aliases {
		passed := l.target.Passed(alias.Param, args)
		if passed != alias.Param && !slices.Contains(shared, passed) {
			shared = append(shared, passed)
		}
	}
	show := func(param int) string {
		at := slices.Index(shared, l.target.Passed(param, args))
		if at < 0 {
			return literal(param)
		}
		return sharedName(at)
	}
	runtime := func(param int) jsvalue.Value { return l.types.Runtime(l.target.Params[param].Type, args[param]) }
	callee := l.target.Name
	if l.target.Method != "" {
		callee = show(0) + "." + l.target.Method
	}
	text := callee + "(" + argumentText(l.target.Arguments, show, runtime) + ")"
	for i, param := range shared {
		text = fmt.Sprintf("(%s => %s)(%s)", sharedName(i), text, literal(param))
	}
	return text
}

func argumentText(arguments []manifest.Argument, literal func(param int) string, runtime func(param int) jsvalue.Value) string {
	var shown []string
	for _, argument := range arguments {
		switch {
		case argument.Keys != nil || len(argument.Params) == 0:
			object := jsvalue.Value{Kind: jsvalue.Object}
			for k, param := range argument.Params {
				object.Items = append(object.Items, jsvalue.Value{Kind: jsvalue.String, Text: argument.Keys[k]}, runtime(param))
			}
			shown = append(shown, jsvalue.Display(object))
		case argument.Rest:
			shown = append(shown, "..."+literal(argument.Params[0]))
		default:
			shown = append(shown, literal(argument.Params[0]))
		}
	}
	return strings.Join(shown, ", ")
}

func sharedName(index int) string { return "shared" + strings.Repeat("Too", index) }

func exited(o *observation) bool { return strings.HasPrefix(o.Error, "process.exit(") }

// summary says in one sentence what was seen.
func (l *lane) summary(issue *report.Issue, o *observation) string {
	failure := "throws"
	if o.event.Has(runner.TimedOut) {
		failure = fmt.Sprintf("gives no result in %d ms", l.job.Settings.Timeout.Milliseconds())
	} else if o.event.Has(runner.Died) || exited(o) {
		failure = "ends the process"
	}
	verified := "verified"
	if l.job.Unverified {
		verified = "unverified"
	}
	switch o.Category {
	case report.RuntimeTimeout, report.RuntimeThrew:
		return fmt.Sprintf("JavaScript %s where the %s model returns.", failure, verified)
	case report.OptionalPresence:
		return "JavaScript treats a property set to undefined differently from one left out, which the model cannot tell apart."
	case report.InputMutation:
		if issue.Program != nil {
			return "JavaScript changes an argument that the model leaves as it was."
		}
		return fmt.Sprintf("JavaScript changes its argument at %s, which the model leaves as it was.", o.Difference.Path)
	case report.ConsoleOutput:
		return "JavaScript writes to the console, which the model does not."
	case report.RepresentationMismatch:
		return "JavaScript has to round a verified input, and then returns a different result."
	case report.InputDomain:
		return fmt.Sprintf("The proof covers an input that JavaScript cannot hold: %s is %s.", issue.FormalPath, issue.FormalDisplay)
	case report.ProofDomainGap:
		return fmt.Sprintf("JavaScript accepts an input that the proof does not cover: %s is %s.", issue.RuntimePath, issue.RuntimeDisplay)
	case report.PostconditionViolation:
		if o.Returned && o.Clause == 0 {
			return "JavaScript returns a value that the model's result type does not have."
		}
		if !o.Returned && o.Clause > 0 {
			return fmt.Sprintf("JavaScript throws, and the clause `ensures %s` allows no failure on this input.", issue.PostconditionText)
		}
		if o.Returned {
			return fmt.Sprintf("The clause `ensures %s` is false of what JavaScript returns.", issue.PostconditionText)
		}
		return "JavaScript " + failure + " on an input that meets requires."
	}
	if o.ChangedEarlier {
		return "JavaScript changes the object that the call before it returned, which in the model never changes."
	}
	if issue.ModelVaries {
		return fmt.Sprintf("JavaScript's result is none of those that the %s model can choose.", verified)
	}
	if issue.ModelFails {
		return fmt.Sprintf("JavaScript returns a result where the %s model fails, so it should throw.", verified)
	}
	d := issue.Difference
	if d != nil && len(l.target.Modified) > 0 && !strings.HasPrefix(d.Path, "result") {
		return fmt.Sprintf("JavaScript leaves %s with other contents than the %s model does.", d.Path, verified)
	}
	if d != nil && l.target.Method != "" && strings.HasPrefix(d.Path, "this") {
		return fmt.Sprintf("JavaScript leaves the object in a different state from the %s model.", verified)
	}
	return fmt.Sprintf("JavaScript returns a different result from the %s model.", verified)
}

// unhide shows a double by its true value where its short form would read as the model's number.
func unhide(shown string, double float64, model numeric.Real) string {
	written, ok := new(big.Rat).SetString(shown)
	if ok && numeric.RealOf(numeric.IntOfBig(written.Num()), numeric.IntOfBig(written.Denom())).Equal(model) {
		return numeric.ExactDouble(double)
	}
	return shown
}
