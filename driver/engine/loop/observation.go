package loop

import (
	"fmt"
	"slices"

	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/cause"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/space"
	"xcheck/driver/rt"
)

const (
	// A quick look at the model's free choices covers sets of four, and a thorough one of seven.
	quickOrders    = 24
	thoroughOrders = 5040
	// boundaryFuel keeps an input that puts 2^53 into a loop bound cheap.
	boundaryFuel = 20_000
)

// testCase is the arguments of some calls, which are made in order in one process. The last call is
// the one that is judged. There is only one, unless the code keeps state between calls.
type testCase [][]value.Value

func (t testCase) last() []value.Value { return t[len(t)-1] }

func (t testCase) earlier() testCase { return t[: len(t)-1 : len(t)-1] }

// withLast returns the case with other arguments for its last call.
func (t testCase) withLast(args []value.Value) testCase { return append(t.earlier(), args) }

// role is what a call is for.
type role uint8

const (
	counted   role = iota // one of the reported cases
	uncounted             // a further case, beyond the budget
	saved                 // a case from the corpus
	outside               // an input that the model cannot hold
)

// call is one input for JavaScript, with what the model made of it.
type call struct {
	args   []value.Value
	result *value.Value // the model's
	role   role
	// rounded is what JavaScript gets in place of arguments that it cannot hold. harmless says that
	// the model gives no other result for it.
	rounded  []value.Value
	harmless bool
	fuel     int // that the model used, where the call was prepared alone
}

func (c *call) sent() []value.Value {
	if c.rounded != nil {
		return c.rounded
	}
	return c.args
}

// clone returns the call with values of its own.
func (c *call) clone() *call {
	copied := *c
	copied.args, copied.result = value.CloneAll(c.args), new(c.result.Clone())
	return &copied
}

// status is whether a call said anything about the JavaScript.
type status uint8

const (
	compared  status = iota
	rejected         // by requires, as JavaScript evaluates it
	opaque           // the code looked inside a value that only stands in for a real one
	undecided        // the model has too many free choices to try
)

// observation is what both sides did on one case.
type observation struct {
	cause.Observation
	calls   testCase
	call    call // the last
	event   runner.Event
	status  status
	freedom model.Freedom
	varies  bool // another of the model's free choices gave another result
	// confirmed says that it was seen on a new instance of the module, with the whole timeout.
	confirmed bool
}

func (o *observation) failed() bool { return o.Category != "" && o.status == compared }

// hides reports whether only a side effect was seen where a graver failure was looked for.
func (o *observation) hides(wanted report.Category) bool {
	isEffect := func(category report.Category) bool {
		return category == report.InputMutation || category == report.ConsoleOutput
	}
	return isEffect(o.Category) && wanted != "" && !isEffect(wanted)
}

// prepare runs the model on any input, and reports whether it is one that the check covers.
func (l *lane) prepare(args []value.Value, check oracle, fuel int) (call, bool) {
	c := call{args: args, result: &value.Value{}, role: uncounted}
	if l.outside(l.target.Params, args) {
		c.role = outside
		return c, check.covers(&c)
	}
	options := rt.Options{Fuel: fuel}
	run := func(args []value.Value, result *value.Value) bool {
		if l.machine.Accept(args, options).Status != model.Done {
			return false
		}
		outcome := check.runModel(options, result)
		c.fuel = max(c.fuel, outcome.Fuel)
		return outcome.Status == model.Done
	}
	if !run(args, c.result) {
		return c, false
	}
	rounded, changed := l.space.Rounded(args)
	if changed {
		var other value.Value
		c.rounded, c.harmless = rounded, !run(rounded, &other) || l.types.Equal(l.target.Result, *c.result, other)
	}
	return c, check.covers(&c)
}

// judge says what an event shows, trying at most orders of the model's free choices.
func (l *lane) judge(check oracle, c *call, event *runner.Event, orders int) (observation, error) {
	o := observation{calls: testCase{c.args}, call: *c, event: *event, Observation: cause.Observation{
		Args: c.args, Model: *c.result, Returned: event.Has(runner.Returned), Result: event.Result, Error: event.Error,
		Console: event.Console, UsedRandom: event.Has(runner.UsedRandom), UsedClock: event.Has(runner.UsedClock),
		StackOverflow: event.Has(runner.StackOverflow),
	}}
	if o.Returned {
		o.Runtime = l.types.FromRuntime(l.target.Result, event.Result)
	}
	check.judge(&o, orders)
	switch {
	case o.Category == "" || o.Category == report.ProofDomainGap:
	case event.Missing != "":
		return o, &report.Obstacle{
			ReasonCode: report.ImportFailed,
			Reason:     fmt.Sprintf("The code uses the package %s, which is not installed.", event.Missing),
			NextStep:   "Install the project's packages.",
		}
	case event.Has(runner.OpenedToken) || l.usedStandIn(&o):
		o.Category, o.status = "", opaque
	}
	return o, nil
}

// usedStandIn reports whether the call may have failed only because an argument stands in for a
// real value. The worker cannot see a call of a token, a look for a #private field, nor any use of
// a record that is declared without fields, which is how users make a type opaque.
func (l *lane) usedStandIn(o *observation) bool {
	return o.event.Has(runner.TypeError) && slices.ContainsFunc(l.space.Places(o.Args, nil), func(p space.Place) bool {
		switch {
		case p.Kind == value.Token:
			return o.event.Has(runner.NotCallable)
		case p.Form == value.Class:
			return o.event.Has(runner.NoPrivateField)
		}
		return p.Form == value.Record && len(p.Variants[0].Fields) == 0
	})
}

// steps returns how often the model's latest run passed its busiest branch: the turns of its
// longest loop, or the calls of its recursion.
func steps() int {
	var most uint32
	for _, probe := range rt.Touched() {
		most = max(most, rt.Hits(probe))
	}
	return int(most)
}
