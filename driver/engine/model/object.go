package model

import (
	"slices"

	"xcheck/driver/data/value"
	"xcheck/driver/rt"
)

// The parameters of the target of a class or reducer.
const (
	StartParam = iota
	CallsParam
)

// member is all that a call of one member needs, in one place.
type member struct {
	Function
	Observer       bool
	State          int
	params, result []value.Field
	isConstrained  bool // the type of a parameter may refuse a value
}

func (m *Machine) bindMembers() {
	calls, results := m.types[m.signature.Params[CallsParam].Type].Elem, m.types[m.signature.Result].Elem
	mayRefuse := func(id value.ID) bool { return m.bindings[id].Holds != nil || m.types[id].Kind == value.Char }
	for i, operation := range m.signature.Object.Members {
		params := m.types[calls].Variants[i].Fields
		m.members = append(m.members, member{
			Function: m.function.Members[i], Observer: operation.Observer, State: operation.State,
			params: params, result: m.types[results].Variants[i].Fields,
			isConstrained: slices.ContainsFunc(params, func(param value.Field) bool { return slices.ContainsFunc(m.types.Reach(param.Type), mayRefuse) }),
		})
	}
}

// acceptStart evaluates the requires clauses of the constructor, and keeps the case for play.
func (m *Machine) acceptStart(args []value.Value) Outcome {
	m.sequence = args
	start := &args[StartParam]
	m.args = m.appendArguments(m.args[:0], m.types[m.signature.Params[StartParam].Type].Variants[start.Tag].Fields, start)
	if !allHold(m.function.Makers[start.Tag].Requires, m.args) {
		return Outcome{Status: Rejected, Clause: -1}
	}
	return Outcome{}
}

func (m *Machine) appendArguments(args []any, params []value.Field, call *value.Value) []any {
	for i := range params {
		args = append(args, m.toModel(params[i].Type, &call.Items[i]))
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
	object := m.function.Makers[m.sequence[StartParam].Tag].Call(m.args)
	_, failed := object.(Failed)
	if failed {
		panic(outsideType{}) // there is no state to go on from
	}
	m.states = append(m.states[:0], object)

	// One call may use only some of the fuel, so that a state on which calls are costly ends its
	// sequence early. The rest is withheld during the call.
	withheld := 0
	defer func() { rt.Refund(withheld) }()
	all, kept := m.sequence[CallsParam].Items, 0
	var allowed []value.Value // a copy, from the first call that is removed on
	results.Items = arena.Take(len(all))[:0]
	for i := range all {
		rt.Step()
		call, statesBefore := &all[i], states
		member := &m.members[call.Tag]
		isRisky := !isExperiment && states > mostStates && len(member.Requires) > 0
		isAllowed := !isRisky && m.loadCall(member, call) && allHold(member.Requires, m.callArgs)
		states = statesBefore
		switch {
		case !isAllowed && isExperiment:
			return
		case !isAllowed && allowed == nil:
			allowed = append(arena.Take(len(all))[:0], all[:i]...)
		case isAllowed && allowed != nil:
			allowed = append(allowed, *call)
		}
		if !isAllowed {
			continue
		}
		withheld = max(rt.Fuel()-callFuel, 0)
		rt.Charge(withheld)
		returned := member.Call(m.callArgs)
		rt.Refund(withheld)
		withheld = 0
		if member.Observer {
			states = statesBefore
		} else if m.signature.Object.Reducer {
			m.addState(returned, m.callArgs[member.State])
		}
		results.Items = results.Items[:kept+1]
		m.writeResult(call.Tag, returned, &results.Items[kept], arena)
		if isExperiment && m.GoesOn != nil && !m.GoesOn(kept, results.Items[kept]) {
			return
		}
		kept++
	}
	if allowed != nil {
		m.sequence[CallsParam].Items = allowed
	}
}

func (m *Machine) addState(returned, taken any) {
	_, failed := returned.(Failed)
	if failed {
		returned = taken
	}
	m.states = append(m.states, returned)
}

// writeResult writes into a zero value.
func (m *Machine) writeResult(variant int, returned any, into *value.Value, arena *value.Arena) {
	_, failed := returned.(Failed)
	if failed {
		into.Tag = len(m.members)
		return
	}
	into.Tag = variant
	for _, field := range m.members[variant].result {
		into.Items = arena.Take(1)
		m.fromModel(field.Type, returned, &into.Items[0], arena, 0)
	}
}

// loadCall converts the arguments of a call, and reports whether their types admit them.
func (m *Machine) loadCall(member *member, call *value.Value) (admitted bool) {
	if member.isConstrained {
		defer m.recoverFromOutside()
	}
	object := m.signature.Object
	if !object.Reducer {
		m.callArgs = m.appendArguments(append(m.callArgs[:0], m.states[0]), member.params, call)
		return true
	}
	if m.TakesLatestState {
		call.Items[member.State] = value.Value{}
	}
	m.callArgs = m.appendArguments(m.callArgs[:0], member.params, call)
	m.callArgs[member.State] = m.states[object.StateTaken(call, len(m.states))]
	return true
}

// recoverFromOutside ends the panic of a value outside its type. It must be deferred directly.
func (m *Machine) recoverFromOutside() {
	thrown := recover()
	if thrown != nil && thrown != (outsideType{}) {
		panic(thrown)
	}
	m.fields = m.fields[:0]
}
