package triage

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"xcheck/driver/data/comparison"
	"xcheck/driver/data/job"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/calltext"
	"xcheck/driver/engine/campaign"
	"xcheck/driver/engine/check"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/policy"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/shrink"
	"xcheck/driver/engine/subject"
	"xcheck/driver/rt"
	"xcheck/numeric"
)

// fake is an Executor without processes. Its module is a Go function of two natural numbers, whose model
// returns the first.
type fake struct {
	module func(call fakeCall) runner.Event
	// copyRunsAway, if set, stands for the instrumented copy.
	copyRunsAway func(x, y int) bool

	cost     execute.Cost
	instance []int // the first argument of each call that the present instance has had
	runs     int
}

type fakeCall struct {
	x, y    int
	earlier []int
	wait    time.Duration
}

const (
	shortWait = 200 * time.Millisecond
	fullWait  = 2 * time.Second
)

var (
	hangs = runner.Event{Flags: runner.TimedOut}
	dies  = runner.Event{Flags: runner.Died, Error: "Node ended"}
)

func returns(n int) runner.Event {
	return runner.Event{Flags: runner.Returned, Result: jsvalue.Value{Kind: jsvalue.Number, Number: float64(n)}}
}

func throws(message string) runner.Event { return runner.Event{Flags: runner.Threw, Error: message} }

func number(v value.Value) int { return int(v.AsDouble()) }

func input(x, y int) []value.Value {
	return []value.Value{value.OfInt(numeric.IntOf(int64(x))), value.OfInt(numeric.IntOf(int64(y)))}
}

func (f *fake) events(calls subject.Case, in execute.Isolation) (events []runner.Event) {
	wait := shortWait
	if in.FullTimeout {
		wait = fullWait
	}
	if in.Fresh {
		f.instance = nil
		f.cost.Starts++
	}
	f.runs++
	for _, step := range calls {
		x := number(step.Args[0])
		event := f.module(fakeCall{x, number(step.Args[1]), f.instance, wait})
		events, f.instance = append(events, event), append(f.instance, x)
		if event.IsLoss() {
			f.instance = nil
			f.cost.Losses++
			break
		}
	}
	return events
}

func (f *fake) Run(c subject.Case, last execute.Call, in execute.Isolation) ([]execute.Observation, error) {
	events := f.events(c, in)
	if len(events) < len(c) {
		return nil, nil
	}
	return []execute.Observation{{Case: c, Call: last, Event: events[len(c)-1], Confirmed: in.Fresh && in.FullTimeout}}, nil
}

func (f *fake) RunEach(calls subject.Case) ([]runner.Event, error) {
	return f.events(calls, execute.Isolation{}.Confirming()), nil
}

func (f *fake) Comparisons(...[]value.Value) ([][]comparison.Comparison, bool) { return nil, false }

func (f *fake) RunsAway(call execute.Call) (runsAway, copyRuns bool) {
	return f.copyRunsAway != nil && f.copyRunsAway(number(call.Args[0]), number(call.Args[1])), f.copyRunsAway != nil
}

func (f *fake) Cost() execute.Cost  { return f.cost }
func (f *fake) ExpectsLosses() bool { return f.cost.Losses > 0 }
func (f *fake) Release()            {}

// bench is a triage over a fake.
type bench struct {
	*testing.T
	*Triage
	fake *fake
}

type option func(*job.Job, *model.Function)

func accepting(category report.Category, cause string) option {
	return func(j *job.Job, _ *model.Function) { j.Accepted = map[report.Category][]string{category: {cause}} }
}

// modelled has the model do some work before it returns.
func modelled(work func(x, y int)) option {
	return func(_ *job.Job, f *model.Function) {
		f.Call = func(args []any) any {
			x, _ := args[0].(rt.Int).Exact().Int64()
			y, _ := args[1].(rt.Int).Exact().Int64()
			work(int(x), int(y))
			return args[0]
		}
	}
}

func newBench(t *testing.T, module func(fakeCall) runner.Event, options ...option) bench {
	j := &job.Job{
		Types:    value.Table{{Kind: value.Int, Min: new(numeric.IntOf(0))}},
		Settings: job.Settings{SafeDomain: true},
		Target: manifest.Target{
			Signature: manifest.Signature{Name: "f", Params: []manifest.Param{{Name: "x"}, {Name: "y"}}},
			Arguments: []manifest.Argument{{Params: []int{0}}, {Params: []int{1}}},
		},
	}
	function := model.Function{Call: func(args []any) any { return args[0] }}
	for _, apply := range options {
		apply(j, &function)
	}
	s, executor := subject.New(model.Program{Target: function}, j, 0), &fake{module: module}
	return bench{t, New(NewLab(s, check.Differential(s), policy.GateOf(j), executor), func(string) {}), executor}
}

// witness returns an input as a search that had made some earlier calls would have met it.
func (b bench) witness(x, y int, earlier ...int) campaign.Witness {
	b.Helper()
	args, event := input(x, y), b.fake.module(fakeCall{x, y, earlier, fullWait})
	call, _ := b.lab.check.Prepare(args, model.MaxFuel)
	j, err := b.lab.check.Judge(execute.Alone(&call, &event), check.Quick)
	if err != nil || len(j.Failures) == 0 {
		b.Fatalf("f(%d, %d) does not fail: %v", x, y, err)
	}
	return campaign.Witness{Category: j.Failures[0].Category, Severity: j.Failures[0].Severity, Args: args, Event: event, Rank: shrink.RankOf(b.subject.Space, args)}
}

// run gives each witness a bucket of its own.
func (b bench) run(witnesses ...campaign.Witness) {
	b.Helper()
	failures := campaign.Failures{History: &execute.History{}}
	for _, w := range witnesses {
		failures.Buckets = append(failures.Buckets, &campaign.Bucket{First: w, Smallest: []campaign.Witness{w}})
	}
	if _, err := b.Triage.Run(failures); err != nil {
		b.Fatal(err)
	}
}

// expect takes each finding as "severity category/cause calls".
func (b bench) expect(want ...string) {
	b.Helper()
	var got []string
	for _, f := range b.found {
		var calls []string
		for _, step := range f.Seen.Case {
			calls = append(calls, calltext.Of(b.subject.Types, b.subject.Target, step.Args))
		}
		got = append(got, fmt.Sprintf("%s %s/%s %s", f.Severity, f.Category, f.Diagnosis.Cause, strings.Join(calls, "; ")))
	}
	if !slices.Equal(got, want) {
		b.Errorf("got  %q\nwant %q", got, want)
	}
}
