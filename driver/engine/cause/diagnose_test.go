package cause

import (
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"xcheck/driver/data/comparison"
	"xcheck/driver/data/construct"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/data/wtf8"
	"xcheck/driver/rt"
	"xcheck/numeric"
)

const (
	integer value.ID = iota
	text
	optional
)

var types = value.Table{
	{Kind: value.Int},
	{Kind: value.String},
	{Kind: value.Optional, Elem: integer, Absent: []value.Spelling{value.Undefined, value.Null}},
}

func whole(n int64) value.Value { return value.OfInt(numeric.IntOf(n)) }

func texts(all ...string) []value.Value {
	var values []value.Value
	for _, one := range all {
		values = append(values, value.Value{Text: one})
	}
	return values
}

// pair is a Experiments over a model and a JavaScript function, both written in Go and giving integers.
type pair struct {
	model, runtime, rounded func(args []value.Value) int64
	calls                   int
}

func (p *pair) Observe(args []value.Value) (Symptoms, bool) {
	p.calls++
	o := Symptoms{Args: args, Returned: true, Model: whole(p.model(args)), Runtime: whole(p.runtime(args))}
	o.Difference = types.Diff(integer, o.Model, o.Runtime, value.Rules{}, "result")
	if o.Difference != nil {
		o.Category = report.ResultMismatch
	}
	return o, true
}

func (p *pair) ObserveShared(args []value.Value) (Symptoms, bool) { return p.Observe(args) }

func (p *pair) ObserveWithLargeStack(args []value.Value) (Symptoms, bool) { return p.Observe(args) }

func (p *pair) Comparisons([]value.Value) ([]comparison.Comparison, bool) { return nil, false }

func (p *pair) Exact(args []value.Value) (value.Value, bool) { return whole(p.model(args)), true }

func (p *pair) Rounded(args []value.Value) (value.Value, bool) {
	p.calls++
	if p.rounded == nil {
		return whole(p.model(args)), true
	}
	return whole(p.rounded(args)), true
}

func always(n int64) func([]value.Value) int64 { return func([]value.Value) int64 { return n } }

func when(test func(first string, args []value.Value) bool) func([]value.Value) int64 {
	return func(args []value.Value) int64 {
		if test(args[0].Text, args) {
			return 1
		}
		return 0
	}
}

func units(s string) []uint16 { return wtf8.AppendUTF16(nil, s) }

func subject(lab Experiments, param value.ID, count int, kinds string) Subject {
	target := &manifest.Target{Signature: manifest.Signature{Params: slices.Repeat([]manifest.Param{{Name: "a", Type: param}}, count)}}
	for _, kind := range strings.Fields(kinds) {
		target.Constructs = append(target.Constructs, manifest.Construct{Kind: kind, Line: 7, Detail: "a"})
	}
	return Subject{Types: types, Target: target, Experiments: lab}
}

func TestDiagnose(t *testing.T) {
	sum := &rt.Operation{Operator: "+", Integer: true}
	for _, test := range []struct {
		name, kinds, want string
		param             value.ID
		args              []value.Value
		lab               pair
		trace             rt.Trace
		literals          []string
		firm              bool
	}{
		{name: "length", want: "utf16-length", firm: true, param: text, args: texts("a😀"), lab: pair{
			model:   func(a []value.Value) int64 { return int64(len([]rune(a[0].Text))) },
			runtime: func(a []value.Value) int64 { return int64(len(units(a[0].Text))) },
		}},
		{name: "a result computed from the code", want: "utf16-code-unit", kinds: construct.CodeUnit + " " + construct.StringMeasure, param: text, args: texts("😀"), lab: pair{
			model:   func(a []value.Value) int64 { return int64([]rune(a[0].Text)[0] % 360) },
			runtime: func(a []value.Value) int64 { return int64(units(a[0].Text)[0] % 360) },
		}},
		{name: "an inherited key in an array", want: "array-in-operator", kinds: construct.ArrayIn, param: text, args: texts("valueOf"), lab: pair{
			model: always(0), runtime: when(func(s string, _ []value.Value) bool { return isInherited(s) }),
		}},
		{name: "order", want: "utf16-order", firm: true, kinds: construct.StringOrder, param: text, args: texts("\uff80", "😀"), lab: pair{
			model:   when(func(s string, a []value.Value) bool { return s < a[1].Text }),
			runtime: when(func(s string, a []value.Value) bool { return slices.Compare(units(s), units(a[1].Text)) < 0 }),
		}},
		{name: "emoji that are beside the point", want: "prefix-order", kinds: construct.AliasOrder + " " + construct.StringOrder, param: text, args: texts("😀", "😁"), lab: pair{
			model:   when(func(s string, a []value.Value) bool { return s != a[1].Text && strings.HasPrefix(a[1].Text, s) }),
			runtime: when(func(s string, a []value.Value) bool { return s < a[1].Text }),
		}},
		{name: "an experiment that takes another path", want: Unexplained, param: text, args: texts("😀"), lab: pair{
			model: when(func(s string, _ []value.Value) bool { return s == "😀" }), runtime: always(0),
		}},
		{name: "case of an astral letter", want: "unicode-case", firm: true, param: text, args: texts("𐐀"), lab: pair{
			model: always(1), runtime: when(func(s string, _ []value.Value) bool { return strings.ToLower(s) == s }),
		}},
		{name: "inherited key", want: "prototype-key", firm: true, param: text, args: texts("valueOf"), lab: pair{
			model: always(0), runtime: when(func(s string, _ []value.Value) bool { return isInherited(s) }),
		}},
		{name: "a key that the function names", want: Unexplained, literals: []string{"valueOf"}, param: text, args: texts("valueOf"), lab: pair{
			model: always(0), runtime: when(func(s string, _ []value.Value) bool { return s == "valueOf" }),
		}},
		{name: "null", want: "null-vs-undefined", firm: true, param: optional, args: []value.Value{{Tag: int(value.Null)}}, lab: pair{
			model: always(1), runtime: when(func(_ string, a []value.Value) bool { return a[0].Tag == int(value.Undefined) }),
		}},
		{name: "default", want: "default-parameter", kinds: construct.DefaultValue, param: optional, args: []value.Value{{}}, lab: pair{
			model: always(0), runtime: when(func(_ string, a []value.Value) bool { return a[0].Tag == int(value.Undefined) }),
		}},
		{name: "a zero that || replaces", want: "truthiness", kinds: construct.AliasCondition, args: []value.Value{whole(0)}, lab: pair{model: always(0), runtime: always(1)}},
		{name: "a change through a shallow copy", want: "aliasing", kinds: construct.AliasedUpdate, lab: pair{model: always(1), runtime: always(2)}},
		{name: "rounded sum", want: "integer-precision", firm: true, trace: rt.Trace{Inexact: sum}, lab: pair{model: always(1), runtime: always(0), rounded: always(0)}},
		{name: "rounding that changes nothing", want: "aliasing", kinds: construct.AliasedUpdate, trace: rt.Trace{Inexact: sum}, lab: pair{model: always(1), runtime: always(0)}},
		{name: "beyond the doubles", want: "overflow-to-infinity", lab: pair{model: always(1), runtime: always(0)},
			trace: rt.Trace{Bits: 1025, Inexact: &rt.Operation{Integer: true, Result: numeric.RealOfInt(numeric.Pow2(1024))}}},
		{name: "half a character", want: "utf16-code-unit", firm: true, kinds: construct.CodeUnit + " " + construct.StringMeasure, param: text, args: texts("😀"),
			lab: pair{model: always('😀'), runtime: always(0xD83D)}},
		{name: "rounded literal", want: "float-rounding", firm: true, kinds: construct.Fraction, lab: pair{model: always(7), runtime: always(8), rounded: always(8)}},
		{name: "wrap", want: "int32-wrap", firm: true, kinds: construct.Bitwise, lab: pair{model: always(1 << 31), runtime: always(-1 << 31)}},
		{name: "equal modulo 2^32 by chance", want: "closure-capture", kinds: construct.CapturedVariable, lab: pair{model: always(5 << 30), runtime: always(1 << 30)}},
		{name: "small operands", want: Unexplained, kinds: construct.Bitwise, lab: pair{model: always(1), runtime: always(2)}},
		{name: "two constructs", want: Unexplained, kinds: construct.ArrayIn + " " + construct.DroppedArgument, lab: pair{model: always(1), runtime: always(2)}},
		{name: "the construct that the witness fits", want: "remainder-sign", kinds: construct.ArrayIn + " " + construct.AliasRemainder, lab: pair{model: always(1), runtime: always(-1)}},
	} {
		t.Run(test.name, func(t *testing.T) {
			s := subject(&test.lab, test.param, len(test.args), test.kinds)
			s.Target.Literals.Strings = test.literals
			o, _ := test.lab.Observe(test.args)
			o.Trace = test.trace
			s.Sort(o)
			if test.lab.calls != 1 {
				t.Error("Sort ran an experiment")
			}
			got := s.Diagnose(o)
			if got.Cause != test.want || got.Firm != test.firm || got.Observation == "" || got.Advice == "" || test.lab.calls > 4 {
				t.Errorf("got %+v after %d calls", got, test.lab.calls)
			}
		})
	}
}

func TestABrokenClauseIsDueToRoundingOnlyIfThatChangesTheResult(t *testing.T) {
	for exact, isFirm := range map[int64]bool{1: true, 0: false} {
		lab := &pair{model: always(exact), rounded: always(0)}
		got := subject(lab, integer, 0, "").Diagnose(Symptoms{
			Category: report.PostconditionViolation, Clause: 1, Returned: true, Runtime: whole(0),
			Trace: rt.Trace{Inexact: &rt.Operation{Operator: "+", Integer: true}},
		})
		if got.Cause != "integer-precision" || got.Firm != isFirm {
			t.Errorf("where the exact result is %d: got %+v", exact, got)
		}
	}
}

// breach is a Experiments whose contract fails on the inputs that it picks.
type breach struct {
	Experiments
	fails func(float64) bool
}

func (b breach) Observe(args []value.Value) (Symptoms, bool) {
	if b.fails(args[0].AsDouble()) {
		o := Symptoms{Args: args, Category: report.PostconditionViolation, Clause: 1}
		if args[0].Tag != value.Double && args[0].Int.BitLen() > 7 {
			o.Trace.Wide = &rt.Operation{Operator: "*", Integer: true}
		}
		return o, true
	}
	return Symptoms{Args: args}, true
}

func TestAnOddInputIsBlamedOnlyWhenItMatters(t *testing.T) {
	for want, test := range map[string]struct {
		input float64
		fails func(float64) bool
	}{
		"nan-input":        {math.NaN(), math.IsNaN},
		"infinite-input":   {math.Inf(1), isInfinite},
		"fractional-input": {0.5, func(n float64) bool { return 0 < n && n < 1 }},
		"false-assumption": {0.5, func(n float64) bool { return n < 1 }},
	} {
		lab := breach{fails: test.fails}
		o, _ := lab.Observe([]value.Value{value.OfDouble(test.input)})
		got := subject(lab, integer, 1, construct.Assumption).Diagnose(o)
		if got.Cause != want {
			t.Errorf("got %+v, want %s", got, want)
		}
	}
}

func TestAHarmlessOddInputIsDiagnosedThroughItsNeighbour(t *testing.T) {
	lab := breach{fails: func(n float64) bool { return n >= 128 }}
	o, _ := lab.Observe([]value.Value{value.OfDouble(200.5)})
	got := subject(lab, integer, 1, construct.Bitwise).Diagnose(o)
	if got.Cause != "int32-wrap" || got.Firm {
		t.Errorf("got %+v", got)
	}
}

func TestCausesThatNeedNoExperiment(t *testing.T) {
	for want, o := range map[string]Symptoms{
		"nondeterminism: Math.random":     {Category: report.ResultMismatch, Varies: true, UsedRandom: true},
		"hidden-state: 2 earlier calls":   {Category: report.ResultMismatch, EarlierCalls: 2},
		"unrepresentable-input: no value": {Category: report.InputDomain},
		"argument-mutation: caller":       {Category: report.InputMutation},
		"stack-depth: stack":              {Category: report.RuntimeThrew, StackOverflow: true, Steps: deepInput},
		"unexplained: No experiment":      {Category: report.ConsoleOutput},
	} {
		label, words, _ := strings.Cut(want, ": ")
		got := subject(nil, integer, 0, "").Diagnose(o)
		if got.Cause != label || !strings.Contains(got.Observation, words) {
			t.Errorf("got %+v, want %s", got, want)
		}
	}
}

func TestSortLooksPastConstructsThatEveryInputShares(t *testing.T) {
	s := subject(nil, text, 1, construct.Fraction+" "+construct.LongShift)
	var keys []string
	for _, input := range []string{"a", "b", "😀", "valueOf"} {
		keys = append(keys, s.Sort(Symptoms{Category: report.ResultMismatch, Args: texts(input)}))
	}
	want := []string{Unexplained, Unexplained, "utf16-length", "prototype-key"}
	if !slices.Equal(keys, want) {
		t.Errorf("got %v, want %v", keys, want)
	}
}

func TestAStaleModelGetsNoCauseFromAConstruct(t *testing.T) {
	s := subject(nil, integer, 0, construct.ArrayIn)
	s.Target.Stale = true
	got := s.Diagnose(Symptoms{Category: report.ResultMismatch})
	if got.Cause != Unexplained {
		t.Errorf("got %+v", got)
	}
}

func TestTheManualListsEveryCategoryAndCause(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/findings.md")
	if err != nil {
		t.Fatal(err)
	}
	labels := []string{Unexplained}
	for _, c := range causes {
		labels = append(labels, c.label)
	}
	for _, category := range report.Categories {
		labels = append(labels, string(category))
	}
	for _, label := range labels {
		if !regexp.MustCompile("\n\\|[^|]*`" + label + "`").Match(manual) {
			t.Errorf("docs/findings.md has no row for %s", label)
		}
	}
}

func (breach) Comparisons([]value.Value) ([]comparison.Comparison, bool) { return nil, false }
