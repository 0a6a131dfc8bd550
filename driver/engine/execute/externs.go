package execute

// The model calls its externs in a worker of their own, so that they share no state with the calls that are checked.

import (
	"fmt"
	"strings"

	"xcheck/driver/data/job"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/calltext"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/runner"
	"xcheck/driver/rt"
)

const (
	// externFuel is what a call costs the model, whether or not its answer is remembered.
	externFuel = 200
	// mostRemembered bounds the bytes of the calls whose answers are kept.
	mostRemembered = 4 << 20
)

type extern struct {
	*model.Extern
	job    job.Job
	worker runner.Worker

	answers    map[string]answer
	remembered int
	// loss says how an earlier call hung or ended the process, which is not waited for again.
	loss string
}

// answer is what a call gave.
type answer struct {
	result value.Value
	thrown string
	// fault says why the model cannot go on.
	fault string
}

// ServeExterns lets the model call the job's externs, until stop is called.
func ServeExterns(program model.Program, j *job.Job) (stop func()) {
	externs := map[string]*extern{}
	for _, each := range j.Externs {
		e := &extern{Extern: model.NewExtern(j.Types, program, each.Signature), job: *j, answers: map[string]answer{}}
		e.job.Target = manifest.Target{Signature: each.Signature, Arguments: each.Arguments}
		e.job.Runtime = job.Runtime{
			Node: j.Runtime.Node, NodeVersion: j.Runtime.NodeVersion, Worker: j.Runtime.Worker,
			Module: each.Module, Entry: each.Export, Ambient: j.Runtime.Ambient,
		}
		e.worker = runner.Worker{Job: &e.job, Timeout: j.Settings.Timeout, OneCase: true}
		externs[each.Name] = e
	}
	rt.Externs = func(name string, args []any) any { return externs[name].call(args) }
	return func() {
		for _, e := range externs {
			e.worker.Stop()
		}
	}
}

// call panics as the model would: for want of fuel where the case must be skipped, and otherwise with a fault.
func (e *extern) call(passed []any) any {
	rt.Charge(externFuel)
	types, target, args := e.job.Types, &e.job.Target, e.Arguments(passed)
	for i, param := range target.Params {
		if !runner.HasExactForm(types, param.Type, args[i]) {
			panic(rt.OutOfFuel{})
		}
	}
	got := e.remember(args)
	if got.fault == "" && got.thrown != "" {
		return e.Failure(got.thrown)
	}
	if got.fault == "" {
		if result := e.Result(got.result); result != nil {
			return result
		}
		got.fault = e.outsideType(got.result)
	}
	if e.loss == "" && e.holdsUnsafeInteger(args) { // where JavaScript's arithmetic is known to give out
		panic(rt.OutOfFuel{})
	}
	panic(fmt.Sprintf("it leaves %s to JavaScript, which %s", calltext.Of(types, target, args), got.fault))
}

func (e *extern) remember(args []value.Value) answer {
	var key strings.Builder
	for i, param := range e.job.Target.Params {
		key.WriteString(e.job.Types.Dafny(param.Type, args[i]) + ", ")
	}
	got, isKnown := e.answers[key.String()]
	if !isKnown {
		if e.remembered += key.Len(); e.remembered > mostRemembered {
			e.answers, e.remembered = map[string]answer{}, 0
		}
		got = e.ask(args)
		e.answers[key.String()] = got
	}
	return got
}

// ask makes the call twice, since the model takes it to have one result.
func (e *extern) ask(args []value.Value) answer {
	if e.loss != "" {
		return answer{fault: e.loss}
	}
	types, target := e.job.Types, &e.job.Target
	batch := runner.NewBatch(types, &target.Signature)
	batch.Add(args, nil)
	batch.Add(args, nil)
	outcome, err := e.worker.Run(batch, runner.Unguarded)
	switch events := outcome.Events; {
	case err != nil:
		e.loss = "cannot run: " + strings.TrimSuffix(err.Error(), ".")
	case len(events) < 2 || events[0].IsLoss() || events[1].IsLoss():
		e.loss = "hangs or ends the process"
	case !events[0].SameAnswer(&events[1]) || events[0].UsesChance():
		return answer{fault: "does not always give the same result"}
	case LackOf(&e.job.Runtime, &events[0]) != nil:
		return answer{fault: "needs " + LackOf(&e.job.Runtime, &events[0]).Thing}
	case events[0].Has(runner.Threw) && target.Throws:
		return answer{thrown: events[0].Error}
	case events[0].Has(runner.Threw):
		return answer{fault: "throws " + events[0].Error}
	default:
		result, isValue := types.AsModel(target.Result, types.FromRuntime(target.Result, events[0].Result))
		if !isValue {
			return answer{fault: e.outsideType(result)}
		}
		return answer{result: result}
	}
	return answer{fault: e.loss}
}

func (e *extern) outsideType(result value.Value) string {
	return "returns " + e.job.Types.Display(e.job.Target.Result, result) + ", outside its type in the model"
}

func (e *extern) holdsUnsafeInteger(args []value.Value) (holds bool) {
	types := e.job.Types
	for i, param := range e.job.Target.Params {
		types.Walk(param.Type, &args[i], "", func(id value.ID, v *value.Value, _ string) {
			holds = holds || types[id].Kind == value.Int && !types[id].BigInt && !v.Int.IsSafe()
		})
	}
	return holds
}
