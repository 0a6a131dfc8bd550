package regression

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
)

// test is the test of one finding, while it is written.
type test struct {
	dialect
	target *report.Target
	issue  *report.Issue

	claims   []string // what the title says of the call
	lines    []string
	bindings []binding
}

func (t *test) say(format string, args ...any) {
	t.lines = append(t.lines, fmt.Sprintf(format, args...))
}

func (t *test) use(bindings ...binding) { t.bindings = append(t.bindings, bindings...) }

// write fills in the test, or says why no test would fail now and pass after a repair.
func (t *test) write(module string) error {
	issue, s := t.issue, t.issue.Scenario
	switch {
	case s == nil:
		return errors.New("its report is from an earlier release of xcheck")
	case issue.ModelValue != nil && t.target.Tolerance == 0 && holds(*issue.ModelValue, jsvalue.Rational):
		return errors.New("no JavaScript number equals the model's result, so the repair will change the model")
	case issue.Category == report.InputMutation && holds(jsvalue.Value{Items: issue.MutationAfter}, jsvalue.Other):
		return errors.New("a test runner's equality does not see that kind of change to an argument")
	}
	t.use(t.test, t.assertions)
	if err := t.reach(s.Imports, module); err != nil {
		return err
	}
	isPrinting, isExiting := issue.Category == report.ConsoleOutput, strings.HasPrefix(issue.RuntimeError, "process.exit(")
	if isExiting {
		t.use(t.mocks)
		t.say(t.stub, "process", "exit", `() => { throw new Error("process.exit was called"); }`)
	}
	if isPrinting {
		t.spyOnOutput()
	}
	t.lines = append(t.lines, s.Setup...)
	t.checkCall()
	for _, kept := range s.Kept {
		t.claims = append(t.claims, "leaves "+kept.Name+" as it is")
		if jsvalue.CanBind(kept.Value) { // a clone, whose objects have lost their classes
			kept.Name = fmt.Sprintf(t.asClone, kept.Name)
		}
		t.say(t.equal, kept.Name, kept.Value)
	}
	if isPrinting {
		t.say("const printed = spies.flatMap((spy) => spy.mock.calls);")
	}
	if isPrinting || isExiting {
		t.say("%s", t.restore)
	}
	if isPrinting {
		t.claims = append(t.claims, "prints nothing")
		t.say(t.equal, "printed", "[]")
	}
	return nil
}

func (t *test) spyOnOutput() {
	t.use(t.mocks)
	t.say("const spies = [")
	for _, level := range []string{"log", "info", "debug", "warn", "error"} {
		t.say("  "+t.spy+",", "console", level)
	}
	t.say("  "+t.spy+",", "process.stdout", "write")
	t.say("  "+t.spy+",", "process.stderr", "write")
	t.say("];")
}

// checkCall makes the call, and says what it must give. It asks only for what the finding is about,
// so that the repair of one finding turns its test green.
func (t *test) checkCall() {
	issue, call := t.issue, t.issue.Scenario.Call
	isAboutEffects := issue.Category == report.ConsoleOutput || len(issue.Scenario.Kept) > 0
	mayRefuse := issue.Category == report.RepresentationMismatch || issue.Category.Check() == report.Contract
	if issue.Scenario.Deadline > 0 {
		call = t.withDeadline(call)
	}
	switch {
	case isAboutEffects:
		if !jsvalue.CanBind(call) { // a sequence of calls ends with a look at the variable
			t.say("%s;", call)
		}
	case issue.ModelFails || issue.Category == report.InputDomain:
		t.checkThrow(call)
	case issue.Cause == "extra-field" && !isPlain(*issue.ModelValue, t.target.Tolerance):
		t.checkResult(call, *issue.RuntimeResult, mayRefuse, t.expectOther) // part by part, the field would be overlooked
	case issue.ModelValue != nil && !issue.ModelVaries:
		t.checkResult(call, *issue.ModelValue, mayRefuse, t.expectValue)
	case issue.RuntimeResult != nil && (issue.ModelVaries || issue.Category == report.PostconditionViolation):
		t.checkResult(call, *issue.RuntimeResult, mayRefuse, t.expectOther)
	case issue.RuntimeResult != nil && issue.Category == report.ProofDomainGap:
		t.checkThrow(call)
	default:
		t.claims = append(t.claims, "returns")
		t.say("%s;", call)
	}
}

// withDeadline uses the one way to stop a loop from within its own thread.
func (t *test) withDeadline(call string) string {
	t.use(named("node:vm", "runInNewContext"))
	bare, isAwaited := strings.CutPrefix(call, "await ")
	call = fmt.Sprintf(`runInNewContext("call()", { call: () => %s }, { timeout: %d })`, bare, t.issue.Scenario.Deadline)
	if isAwaited {
		return "await " + call
	}
	return call
}

func (t *test) checkThrow(call string) {
	t.claims = append(t.claims, "throws")
	if bare, isAwaited := strings.CutPrefix(call, "await "); isAwaited {
		t.say(t.rejects, bare)
	} else {
		t.say(t.throws, call)
	}
}

// checkResult holds what a call gives, and the variables that it changes, to a finding's value.
func (t *test) checkResult(call string, outcome jsvalue.Value, mayRefuse bool, expect func(string, jsvalue.Value)) {
	changed := t.issue.Scenario.Changed
	if bare, isAwaited := strings.CutPrefix(call, "await "); isAwaited && t.issue.DeclaredAs == "promise" {
		t.say("const promise = %s;", bare)
		t.say(t.same, "promise instanceof Promise", "true")
		call = "await promise"
	}
	if mayRefuse {
		t.say("let result;")
		t.say("try {")
		t.say("  result = %s;", call)
		t.say("} catch {")
		t.say("  return; // To refuse the input is a repair too.")
		t.say("}")
		call = "result"
	}
	switch {
	case changed == nil || len(outcome.Items) != len(changed)+1:
		expect(call, outcome)
	case t.issue.ModelValue == nil || t.issue.ModelVaries:
		expect("["+call+", "+strings.Join(changed, ", ")+"]", outcome)
	default:
		if isAbsent(outcome.Items[0]) && call != "result" {
			t.say("%s;", call)
		} else {
			expect(call, outcome.Items[0])
		}
		for i, name := range changed {
			t.expectPart(name, outcome.Items[i+1])
		}
		t.claims = append(t.claims, "leaves "+strings.Join(changed, " and ")+" as the model does")
	}
}

func (t *test) expectOther(actual string, wrong jsvalue.Value) {
	literal := literalOf(wrong)
	t.claims = append(t.claims, "does not return "+literal)
	t.say(t.unequal, t.comparable(actual, wrong), literal)
}

func (t *test) expectValue(actual string, want jsvalue.Value) {
	t.claims = append(t.claims, "returns "+literalOf(want))
	if !isPlain(want, t.target.Tolerance) && len(want.Items) > 0 && actual != "result" {
		t.say("const result = %s;", actual)
		actual = "result"
	}
	t.expectPart(actual, want)
}

// tellsNull reports whether the finding is that null stands for undefined, or the reverse.
func (t *test) tellsNull() bool {
	model, runtime := t.issue.ModelValue, t.issue.RuntimeResult
	return model != nil && runtime != nil && !jsvalue.Equal(*model, *runtime) &&
		jsvalue.Equal(withoutNull(*model), withoutNull(*runtime))
}

// expectPart compares in one assertion what the runner compares as xcheck does, and the rest part by part.
func (t *test) expectPart(actual string, want jsvalue.Value) {
	isNumber := want.Kind == jsvalue.Number || want.Kind == jsvalue.Rational
	switch literal := literalOf(want); {
	case isAbsent(want) && t.tellsNull():
		t.say(t.same, actual, literal)
	case isAbsent(want):
		t.say(t.same, actual+" ?? null", "null")
	case isNumber && t.target.Tolerance > 0:
		// One more unit allows for the rounding of the literal.
		t.say(t.same, fmt.Sprintf("Math.abs(%s - (%s)) <= %d * Number.EPSILON * Math.abs(%[2]s)", actual, literal, t.target.Tolerance+1), "true")
	case want.Kind == jsvalue.Number && want.Number == 0 && !math.Signbit(want.Number) && t.issue.Cause != "negative-zero":
		t.say(t.same+" // or -0", actual+" === 0", "true")
	case want.Kind == jsvalue.Other || want.Kind == jsvalue.Function:
		t.say(t.unequal, actual, "undefined")
	case want.Kind == jsvalue.Array && !isPlain(want, t.target.Tolerance):
		t.say(t.same, actual+".length", fmt.Sprint(len(want.Items)))
		for i, item := range want.Items {
			t.expectPart(fmt.Sprintf("%s[%d]", actual, i), item)
		}
	case want.Kind == jsvalue.Object && !isPlain(want, t.target.Tolerance):
		for property := range slices.Chunk(want.Items, 2) {
			t.expectPart(member(actual, property[0].Text), property[1])
		}
	case isPrimitive(want):
		t.say(t.same, actual, literal)
	default:
		t.say(t.equal, t.comparable(actual, want), literal)
	}
}

// comparable wraps an expression, so that the runner compares the objects in it with those of a value as xcheck does.
func (t *test) comparable(actual string, with jsvalue.Value) string {
	switch {
	case !holds(with, jsvalue.Object):
		return actual
	case isJSON(with):
		return fmt.Sprintf(t.asJSON, actual)
	}
	return fmt.Sprintf(t.asClone, actual)
}

// maxTitle is the most characters of a call, or of a claim about it, that a title shows.
const maxTitle = 60

func clip(text string) string {
	if characters := []rune(text); len(characters) > maxTitle {
		return string(characters[:maxTitle-1]) + "…"
	}
	return text
}

func (t *test) body() string { return "  " + strings.Join(t.lines, "\n  ") + "\n" }

func (t *test) String() string {
	call := strings.TrimPrefix(t.issue.Scenario.Call, "await ")
	if t.issue.Program != nil {
		call = t.target.Target + ": " + call
	}
	title, async := clip(call)+" "+clip(strings.Join(t.claims, " and ")), ""
	if strings.Contains(t.body(), "await ") {
		async = "async "
	}
	return fmt.Sprintf("test(%s, %s() => {\n%s});\n", jsvalue.Quote(title), async, t.body())
}
