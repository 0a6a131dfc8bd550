package cause

import (
	"fmt"
	"slices"

	"xcheck/driver/data/value"
	"xcheck/driver/target/model"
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
			calls, aside := f.lineage()
			if f.judge(f.Experiments.Observe([]value.Value{f.Args[model.StartParam].Clone(), {Items: calls}})) != vanishes {
				return evidence{}
			}
			return evidence{strength: firm, observation: fmt.Sprintf(
				"The difference goes away without the call of `%s` whose result the marked line does not use, so that call changes an earlier state.", aside)}
		},
		advice: "Copy each array and object that the function changes, at every level, so that the state which it was given stays as it was.",
	},
}

// lineage returns the failing call of a reducer after only the steps that led to its state. It also
// names the last step that it leaves out, if there is one.
func (f *finding) lineage() (calls []value.Value, aside string) {
	object, all := f.Target.Object, f.Args[model.CallsParam].Items
	failing := len(all) - 1
	if f.Difference != nil {
		_, _ = fmt.Sscanf(f.Difference.Path, "result[%d]", &failing) // another path keeps the last call
	}
	all = all[:min(failing+1, len(all))]
	isStep := func(position int) bool { return position < len(all)-1 && !object.Members[all[position].Tag].Observer }
	states := 1
	for position := range all {
		if isStep(position) {
			states++
		}
	}
	wanted := 0
	for position, call := range slices.Backward(all) {
		if isStep(position) {
			states-- // which is now the number of the state that it makes
		}
		switch {
		case position == len(all)-1 || isStep(position) && states == wanted:
			wanted, call = object.StateTaken(&call, states), call.Clone()
			call.Items[object.Members[call.Tag].State] = value.Value{}
			calls = append(calls, call)
		case isStep(position) && aside == "":
			aside = object.Members[call.Tag].Name
		}
	}
	slices.Reverse(calls)
	return calls, aside
}
