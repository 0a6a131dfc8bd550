package model

import (
	"xcheck/driver/data/value"
	"xcheck/driver/rt"
)

// The parameters of the target of a class or reducer.
const (
	StartParam = iota
	CallsParam
)

// acceptStart evaluates the requires clauses of the constructor, and keeps the case for play.
func (m *Machine) acceptStart(args []value.Value) Outcome {
	m.sequence = args
	start := &args[StartParam]
	m.args = m.appendArguments(m.args[:0], m.signature.Params[StartParam].Type, start)
	if !allHold(m.function.Makers[start.Tag].Requires, m.args) {
		return Outcome{Status: Rejected, Clause: -1}
	}
	return Outcome{}
}

func (m *Machine) appendArguments(args []any, id value.ID, call *value.Value) []any {
	for i, field := range m.types[id].Variants[call.Tag].Fields {
		args = append(args, m.toModel(field.Type, &call.Items[i]))
	}
	return args
}

func allHold(clauses []func([]any) bool, args []any) bool {
	for _, clause := range clauses {
		if !clause(args) {
			return false
		}
	}
	return true
}

const (
	// mostStates is how many states free choices may leave open before a sequence takes no more risks.
	mostStates = 24
	// SequenceFuel is how many times the fuel of one call a whole sequence gets, unless it gets MaxFuel.
	SequenceFuel  = 16
	leastCallFuel = 5000
)

// play makes the object and performs the calls. Whether a call is allowed depends on the calls before
// it, so any that is not is removed from the case. Every edit of a sequence is thus a valid one.
//
// A run under other choices or with rounding is an experiment on a settled case, and ends at the first
// call that is not allowed. So that all choices can be tried, only calls without a requires clause are
// kept once there have been many.
func (m *Machine) play(options rt.Options, results *value.Value, arena *value.Arena) {
	isExperiment, states := options.Choose != nil || options.Round, 1
	if options.Choose == nil {
		options.Choose = func(count int) int {
			states = min(states*min(count, mostStates+1), mostStates+1)
			return 0
		}
	}
	rt.Begin(options)
	callFuel := options.Fuel
	if callFuel < MaxFuel {
		callFuel = max(callFuel/SequenceFuel, leastCallFuel)
	}
	calls := &m.sequence[CallsParam]
	callType, resultType := m.types[m.signature.Params[CallsParam].Type].Elem, m.types[m.signature.Result].Elem
	object := m.function.Makers[m.sequence[StartParam].Tag].Call(m.args)
	_, failed := object.(Failed)
	if failed {
		panic(outsideType{}) // there is no state to go on from
	}
	m.states = append(m.states[:0], object)
	all, kept := calls.Items, arena.Take(len(calls.Items))[:0]
	results.Items = arena.Take(len(all))[:0]
	for i := range all {
		rt.Step()
		member, statesBefore := &m.function.Members[all[i].Tag], states
		isRisky := !isExperiment && states > mostStates && len(member.Requires) > 0
		isAllowed := !isRisky && m.loadCall(callType, &all[i]) && allHold(member.Requires, m.callArgs)
		states = statesBefore
		if !isAllowed && isExperiment {
			return
		}
		if !isAllowed {
			continue
		}
		returned := callWithin(callFuel, member, m.callArgs)
		operation := &m.signature.Object.Members[all[i].Tag]
		if operation.Observer {
			states = statesBefore
		} else if m.signature.Object.Reducer {
			m.addState(returned, m.callArgs[operation.State])
		}
		kept, results.Items = append(kept, all[i]), append(results.Items, m.resultOf(all[i].Tag, m.types[resultType].Variants, returned, arena))
		if isExperiment && m.GoesOn != nil && !m.GoesOn(len(kept)-1, results.Items[len(kept)-1]) {
			return
		}
	}
	if len(kept) < len(all) {
		calls.Items = kept
	}
}

// callWithin lets one call use only some of the fuel that is left. A state on which calls are costly
// then ends its sequence early.
func callWithin(fuel int, member *Function, args []any) any {
	withheld := max(rt.Fuel()-fuel, 0)
	rt.Charge(withheld)
	defer rt.Refund(withheld)
	return member.Call(args)
}

func (m *Machine) addState(returned, taken any) {
	_, failed := returned.(Failed)
	if failed {
		returned = taken
	}
	m.states = append(m.states, returned)
}

func (m *Machine) resultOf(member int, variants []value.Variant, returned any, arena *value.Arena) value.Value {
	_, failed := returned.(Failed)
	if failed {
		return value.Value{Tag: len(variants) - 1}
	}
	result := value.Value{Tag: member, Items: arena.Take(len(variants[member].Fields))}
	if len(result.Items) > 0 {
		m.fromModel(variants[member].Fields[0].Type, returned, &result.Items[0], arena, 0)
	}
	return result
}

// loadCall converts the arguments of a call, and reports whether their types admit them.
func (m *Machine) loadCall(id value.ID, call *value.Value) (admitted bool) {
	defer func() {
		thrown := recover()
		if thrown != nil && thrown != (outsideType{}) {
			panic(thrown)
		}
		m.fields = m.fields[:0]
	}()
	object := m.signature.Object
	if !object.Reducer {
		m.callArgs = m.appendArguments(append(m.callArgs[:0], m.states[0]), id, call)
		return true
	}
	position := object.Members[call.Tag].State
	if m.TakesLatestState {
		call.Items[position] = value.Value{}
	}
	m.callArgs = m.appendArguments(m.callArgs[:0], id, call)
	m.callArgs[position] = m.states[object.StateTaken(call, len(m.states))]
	return true
}
