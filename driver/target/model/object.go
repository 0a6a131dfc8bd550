package model

import (
	"xcheck/driver/data/value"
	"xcheck/driver/rt"
)

// The parameters of a class's target.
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

// play makes the object and performs the calls. Whether a call is allowed depends on the calls before
// it, so any that is not is passed over, and with prune also removed from the case. Every edit of a
// sequence is thus a valid one.
func (m *Machine) play(prune bool, results *value.Value, arena *value.Arena) {
	calls := &m.sequence[CallsParam]
	callType, resultType := m.types[m.signature.Params[CallsParam].Type].Elem, m.types[m.signature.Result].Elem
	object := m.function.Makers[m.sequence[StartParam].Tag].Call(m.args)
	all, kept := calls.Items, arena.Take(len(calls.Items))[:0]
	results.Items = arena.Take(len(all))[:0]
	for i := range all {
		rt.Step()
		member := &m.function.Members[all[i].Tag]
		if !m.loadCall(object, callType, &all[i]) || !allHold(member.Requires, m.callArgs) {
			continue
		}
		returned, variants := member.Call(m.callArgs), m.types[resultType].Variants
		result := value.Value{Tag: all[i].Tag}
		_, failed := returned.(Failed)
		if failed {
			result.Tag = len(variants) - 1
		} else if len(variants[result.Tag].Fields) > 0 {
			result.Items = arena.Take(1)
			m.fromModel(variants[result.Tag].Fields[0].Type, returned, &result.Items[0], arena, 0)
		}
		kept, results.Items = append(kept, all[i]), append(results.Items, result)
	}
	if prune && len(kept) < len(all) {
		calls.Items = kept
	}
}

// loadCall converts the arguments of a call, and reports whether their types admit them.
func (m *Machine) loadCall(object any, id value.ID, call *value.Value) (admitted bool) {
	defer func() {
		thrown := recover()
		if thrown != nil && thrown != (outsideType{}) {
			panic(thrown)
		}
		m.fields = m.fields[:0]
	}()
	m.callArgs = m.appendArguments(append(m.callArgs[:0], object), id, call)
	return true
}
