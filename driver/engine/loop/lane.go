// Package loop is the work of a target's binary: it draws cases, has the model and Node run them,
// and turns what differs into confirmed, shrunk and explained findings.
//
// A lane runs each Check of its job (check.go). The differential and contract checks make one pass
// each (pass.go), which sends cases through a pipeline to Node, sorts those that fail into buckets,
// and hands the buckets to triage (triage.go).
package loop

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"xcheck/driver/data/job"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/search"
	"xcheck/driver/engine/space"
	"xcheck/driver/rt"
	"xcheck/numeric"
)

// lane is one independent search of a target.
type lane struct {
	job      *job.Job
	program  model.Program
	target   *manifest.Target
	types    value.Table
	space    *space.Space
	machine  *model.Machine
	helpers  []*model.Machine
	progress func(cases int)
	spare    *runner.Spare
	result   job.LaneResult
	// isScreened says that an earlier check has found no endless loop among the first inputs.
	isScreened bool
}

// Run searches one lane. It calls progress with the cases done since the last call. With a spare, it
// may take over the Node process of an earlier lane, and leave one to the next.
func Run(program model.Program, j *job.Job, number int, spare *runner.Spare, progress func(cases int)) job.LaneResult {
	started := time.Now()
	l := newLane(program, j, number, progress)
	l.spare = spare
	err := l.run()
	if err != nil && !errors.As(err, &l.result.Obstacle) {
		l.result.Obstacle = &report.Obstacle{ReasonCode: report.WorkerFailed, Reason: err.Error(), NextStep: "Run again."}
	}
	l.result.Seconds = time.Since(started).Seconds()
	return l.result
}

func newLane(program model.Program, j *job.Job, number int, progress func(cases int)) *lane {
	l := &lane{job: j, program: program, target: &j.Target, types: j.Types, progress: progress}
	l.result = job.LaneResult{Lane: number, Rejected: make([]int, len(j.Target.Requires))}
	l.space = space.New(j.Types, j.Target.Signature, j.Target.Facts, l.domain())
	if !j.Target.ModelJudgesInputs() {
		program.Target.Requires = nil
	}
	l.machine = model.NewMachine(j.Types, program.Bindings, program.Target, j.Target.Signature)
	// Where functions may change a state in place, an earlier one is not meant to be used again.
	l.machine.TakesLatestState = len(j.Accepted[report.InputMutation]) > 0
	for i, helper := range j.Helpers {
		l.helpers = append(l.helpers, model.NewMachine(j.Types, program.Bindings, program.Helpers[i], helper))
	}
	return l
}

func (l *lane) domain() space.Domain {
	if l.job.Replay != nil {
		return space.Domain{}
	}
	return space.Domain{Safe: l.job.Settings.SafeDomain || l.job.OverflowSearch != nil, MaxInt: l.job.Settings.MaxInt}
}

func (l *lane) run() error {
	switch {
	case !l.space.Inhabited():
		return &report.Obstacle{
			ReasonCode: report.NoAcceptedInput,
			Reason:     "A parameter's type has no finite value.",
			NextStep:   "Give the recursive type a variant or an optional field in which it ends.",
		}
	case l.job.Replay != nil:
		return l.replay(*l.job.Replay)
	}
	var first error
	for _, check := range l.checks() {
		first = cmp.Or(first, check.run())
	}
	return first
}

func (l *lane) newSearch(check oracle) *search.Search {
	config := search.Config{
		Target:   search.Function{Space: l.space, Machine: l.machine, Result: l.target.Result},
		Clauses:  len(l.target.Requires),
		Literals: l.target.Literals,
		Object:   l.target.Object,
		// The peer reads seeds modulo 2^32.
		Random:    numeric.NewRandom(uint64(uint32(l.job.Settings.Seed)), uint64(l.result.Lane)),
		GuideOnly: !check.comparesResults(),
	}
	for _, producer := range l.job.Producers {
		index := slices.IndexFunc(l.program.Producers, func(f model.Function) bool { return f.Name == producer.Name })
		inputs := space.New(l.types, producer.Signature, producer.Facts, l.domain())
		if index >= 0 && producer.ContractOnly == "" && inputs.Inhabited() {
			machine := model.NewMachine(l.types, l.program.Bindings, l.program.Producers[index], producer.Signature)
			config.Producers = append(config.Producers, search.Function{Space: inputs, Machine: machine, Result: producer.Result})
		}
	}
	return search.New(config)
}

func (l *lane) newWorker(check oracle) *runner.Worker {
	return &runner.Worker{Job: l.job, Timeout: l.job.Settings.Timeout, Contract: check.workerMode(counted)&runner.Contract != 0, Answer: l.answer}
}

func (l *lane) newEncoding() *runner.Batch { return runner.NewBatch(l.types, &l.target.Signature) }

// answer has the model compute a helper that a clause calls, where the arguments are in its domain.
func (l *lane) answer(helper int, args []jsvalue.Value) (value.Value, bool) {
	values, ok := l.fromRuntime(l.job.Helpers[helper].Params, args)
	if !ok || l.outside(l.job.Helpers[helper].Params, values) {
		return value.Value{}, false
	}
	result, outcome := l.helpers[helper].Run(values, rt.Options{})
	return result, outcome.Status == model.Done
}

// fromRuntime reads JavaScript arguments, which may hold numbers and strings that the model cannot.
func (l *lane) fromRuntime(params []manifest.Param, args []jsvalue.Value) (values []value.Value, ok bool) {
	ok = len(args) == len(params)
	if ok {
		values = make([]value.Value, len(args))
		for i, param := range params {
			values[i] = l.types.FromRuntime(param.Type, args[i])
			l.types.Walk(param.Type, &values[i], "", func(_ value.ID, v *value.Value, _ string) { ok = ok && v.Tag != value.Foreign })
		}
	}
	return values, ok
}

// outside reports whether arguments lie outside the model's types.
func (l *lane) outside(params []manifest.Param, args []value.Value) bool {
	for i, param := range params {
		if !l.types.Fits(param.Type, args[i]) {
			return true
		}
	}
	return false
}

func (l *lane) warn(warning string) {
	if !slices.Contains(l.result.Warnings, warning) {
		l.result.Warnings = append(l.result.Warnings, warning)
	}
}
