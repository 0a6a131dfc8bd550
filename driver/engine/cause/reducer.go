package cause

import (
	"fmt"
	"slices"

	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
)

// reducerCauses come from the model's states, which no later call can change.
var reducerCauses = []cause{
	{
		label: "shared-state",
		suspect: func(f *finding) bool {
			if !f.Target.Object.IsReducer() || !f.diverges() || f.Args == nil {
				return false
			}
			_, aside := f.lineage()
			return aside != ""
		},
		test: func(f *finding) evidence {
			with := func(calls []value.Value) outcome {
				return f.judge(f.Experiments.Observe(value.CloneAll([]value.Value{f.Args[model.StartParam], {Items: calls}})))
			}
			steps := f.stepsAndFailingCall()
			calls, aside := f.lineage()
			if with(steps) != persists || with(calls) != vanishes {
				return evidence{}
			}
			return evidence{strength: firm, observation: fmt.Sprintf(
				"The difference goes away without the call of `%s` whose result the marked line does not use, so that call changes an earlier state.", aside)}
		},
		advice: "Copy each array and object that the function changes, at every level, so that the state which it was given stays as it was.",
	},
}

// stepsAndFailingCall returns the calls of a reducer up to the one that fails, without earlier observers.
func (f *finding) stepsAndFailingCall() (calls []value.Value) {
	all := f.Args[model.CallsParam].Items
	failing := len(all) - 1
	if f.Difference != nil {
		_, _ = fmt.Sscanf(f.Difference.Path, "result[%d]", &failing) // another path keeps the last call
	}
	for position, call := range all {
		if position == failing || position < failing && !f.Target.Object.Members[call.Tag].Observer {
			calls = append(calls, call)
		}
	}
	return calls
}

// lineage returns the failing call after only the steps that led to its state. It also names the last
// step that it leaves out, if there is one.
func (f *finding) lineage() (calls []value.Value, aside string) {
	object, all := f.Target.Object, f.stepsAndFailingCall()
	wanted := len(all) // the number of a state: the step at position p makes state p+1
	for position, call := range slices.Backward(all) {
		if position+1 == wanted {
			wanted, call = object.StateTaken(&call, position+1), call.Clone()
			call.Items[object.Members[call.Tag].State] = value.Value{}
			calls = append(calls, call)
		} else if aside == "" {
			aside = object.Members[call.Tag].Name
		}
	}
	slices.Reverse(calls)
	return calls, aside
}
