package loop

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/rt"
	"xcheck/driver/target/cause"
	"xcheck/driver/target/model"
	"xcheck/driver/target/runner"
	"xcheck/driver/target/space"
)

const (
	// A quick look at the model's free choices covers sets of four, and a thorough one of seven.
	quickOrders    = 24
	thoroughOrders = 5040
	// probeFuel keeps a probe that puts 2^53 into a loop bound cheap.
	probeFuel = 20_000
)

// sighting is an observation with what the loop alone needs to know about it.
type sighting struct {
	cause.Observation
	trial    trial
	event    runner.Event
	standing standing
	freedom  model.Freedom
	earlier  [][]value.Value
	// confirmed says that it was seen in a new process, with the whole timeout.
	confirmed bool
}

// prepare runs the model on any input, and reports whether it is one that the check covers.
func (l *lane) prepare(args []value.Value, check report.Check, fuel int) (trial, bool) {
	t, options := trial{args: args, result: &value.Value{}, role: uncounted}, rt.Options{Fuel: fuel}
	if l.outside(l.target.Params, args) {
		t.role = outside
		return t, check == report.Contract
	}
	run := func(args []value.Value, result *value.Value) bool {
		if l.machine.Accept(args, options).Status != model.Done {
			return false
		}
		var outcome model.Outcome
		if check == report.Contract {
			outcome = l.machine.Gauge(options)
		} else {
			outcome = l.machine.Call(options, result, nil)
		}
		t.fuel = max(t.fuel, outcome.Fuel)
		return outcome.Status == model.Done
	}
	if !run(args, t.result) {
		return t, false
	}
	if rounded, changed := l.space.Rounded(args); changed {
		var other value.Value
		t.rounded, t.harmless = rounded, !run(rounded, &other) || l.types.Equal(l.target.Result, *t.result, other)
		return t, check == report.Differential
	}
	return t, true
}

// judge says what an event shows, trying at most orders of the model's free choices.
func (l *lane) judge(check report.Check, t *trial, event *runner.Event, orders int) (sighting, error) {
	s := sighting{trial: *t, event: *event, Observation: cause.Observation{
		Args: t.args, Model: *t.result, Returned: event.Has(runner.Returned), Result: event.Result, Error: event.Error,
		Console: event.Console, UsedRandom: event.Has(runner.UsedRandom), UsedClock: event.Has(runner.UsedClock),
	}}
	if s.Returned {
		s.Runtime = l.types.FromRuntime(l.target.Result, event.Result)
	}
	if check == report.Contract {
		l.judgeContract(&s)
	} else {
		l.judgeComparison(&s, orders)
	}
	if s.Category != "" && s.Category != report.ProofDomainGap {
		if event.Missing != "" {
			return s, &report.Obstacle{
				ReasonCode: report.ImportFailed,
				Reason:     fmt.Sprintf("The code uses the package %s, which is not installed.", event.Missing),
				NextStep:   "Install the project's packages.",
			}
		}
		if event.Has(runner.OpenedToken) || l.usedStandIn(&s) {
			s.Category, s.standing = "", opened
		}
	}
	return s, nil
}

var (
	notCallable = regexp.MustCompile(`^TypeError: .* is not a (function|constructor)$`)
	notBranded  = regexp.MustCompile(`^TypeError: (Cannot (read|write) private member|Receiver must be an instance)`)
)

// usedStandIn reports whether the call may have failed only because an argument stands in for a
// real value. The worker cannot see a call of a token, a look for a #private field, nor any use of
// a record that is declared without fields, which is how users make a type opaque.
func (l *lane) usedStandIn(s *sighting) bool {
	return strings.HasPrefix(s.Error, "TypeError: ") && slices.ContainsFunc(l.space.Places(s.Args, nil), func(p space.Place) bool {
		return p.Kind == value.Token && notCallable.MatchString(s.Error) || p.Form == value.Class && notBranded.MatchString(s.Error) ||
			p.Form == value.Record && len(p.Variants[0].Fields) == 0
	})
}

func (l *lane) judgeContract(s *sighting) {
	if s.event.Has(runner.Rejected) {
		s.standing = refused
		return
	}
	if at := slices.IndexFunc(s.event.Doubts, func(d runner.Doubt) bool { return d.False }); at >= 0 {
		s.Clause = s.event.Doubts[at].Clause
	}
	switch {
	case s.Clause > 0 || !s.Returned:
		s.Category = report.PostconditionViolation
	case s.trial.role == outside:
		s.Category = report.ProofDomainGap
	}
	if s.Category != "" && s.trial.role != outside {
		if options := (rt.Options{Fuel: model.MaxFuel}); l.machine.Accept(s.Args, options).Status == model.Done {
			l.machine.Gauge(options)
		}
		s.Trace = rt.Traced()
	}
}

func (l *lane) judgeComparison(s *sighting, orders int) {
	if s.Returned {
		s.Difference = l.differ(s.Model, s.Runtime)
	}
	choices := 0
	if s.Difference != nil || !s.Returned {
		l.machine.Run(s.Args, rt.Options{Choose: func(int) int { choices++; return 0 }})
		s.Trace = rt.Traced()
	}
	if s.Difference != nil && choices > 0 {
		s.freedom = l.freedom(s, orders)
		if s.freedom == model.Allowed {
			s.Difference = nil
		} else if s.freedom != model.Forbidden {
			s.standing = undecided
		}
	}
	mutation := l.mutation(s)
	s.Mutated = mutation != nil
	switch {
	case s.trial.rounded != nil && s.Difference != nil:
		s.Category = report.RepresentationMismatch
	case s.trial.rounded != nil:
		// Any other failure belongs to the rounded input, which the search covers.
	case s.event.Has(runner.TimedOut):
		s.Category = report.RuntimeTimeout
	case !s.Returned:
		s.Category = report.RuntimeThrew
	case s.Difference != nil && (s.standing == compared || !s.Mutated && len(s.Console) == 0):
		s.Category = report.ResultMismatch
	case s.Mutated:
		s.Category, s.Difference, s.standing = report.InputMutation, mutation, compared
	case len(s.Console) > 0:
		s.Category, s.Difference, s.standing = report.ConsoleOutput, nil, compared
	}
}

func (l *lane) differ(model, runtime value.Value) *value.Difference {
	return l.types.Diff(l.target.Result, model, runtime, l.job.Settings.SignedZero, "result")
}

// mutation returns the first change to an argument. A method may change its receiver.
func (l *lane) mutation(s *sighting) *value.Difference {
	for i, after := range s.event.After {
		param, before := l.target.Params[i], s.trial.sent()[i]
		if i == 0 && l.target.Method != "" || jsvalue.Equal(l.types.Runtime(param.Type, before), after) {
			continue
		}
		if difference := l.types.Diff(param.Type, before, l.types.FromRuntime(param.Type, after), true, param.Name); difference != nil {
			return difference
		}
		// The change is one that the model has no word for, such as an order or a new property.
		shown := value.Value{Tag: value.Foreign, Text: jsvalue.Display(after)}
		return &value.Difference{Path: param.Name, Type: param.Type, Model: before, Runtime: shown}
	}
	return nil
}
