package model

import (
	"fmt"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/budget"
	"xcheck/driver/rt"
)

const (
	// MaxFuel is the most that one case may use: some tens of milliseconds.
	MaxFuel = 4_000_000
	// A result past these limits counts as out of fuel. The worker can describe larger ones.
	maxResultParts = 100_000
	maxResultDepth = 400
)

// Status is how a run ended.
type Status uint8

// The statuses.
const (
	Done     Status = iota
	Rejected        // by a requires clause or the constraint of a type
	Spent           // out of fuel
	NoBody          // it reached a function that the model only declares
	Panicked
)

// Outcome is how a run ended, and what it cost. It is small enough to stay in registers.
type Outcome struct {
	Status Status
	Clause int // Rejected: the false clause from 0, or -1 for the constraint of a type
	Fuel   int
}

// Machine runs one function of the model. Package rt's probes describe its latest run.
type Machine struct {
	converter
	function  Function
	signature manifest.Signature
	args      []any
	sequence  []value.Value // the accepted case of a class or reducer
	members   []member
	callArgs  []any
	states    []any // of a reducer, in the latest run

	// TakesLatestState keeps a reducer's calls from going back to an earlier state.
	TakesLatestState bool
	// GoesOn, if set, is asked after each call of a sequence that runs under other choices.
	GoesOn func(position int, result value.Value) bool

	// Cost gets the work of all runs.
	Cost *budget.Cost
	// Panic describes the latest run that ended as Panicked or NoBody.
	Panic string
}

// NewMachine binds a compiled function to its signature.
func NewMachine(types value.Table, bindings map[int]Binding, function Function, signature manifest.Signature) *Machine {
	m := &Machine{
		converter: newConverter(types, bindings),
		function:  function,
		signature: signature,
		args:      make([]any, len(signature.Params)),
		Cost:      new(budget.Cost),
	}
	if signature.Object != nil {
		m.bindMembers()
	}
	return m
}

// finish turns a panic of the model into an outcome. It must be deferred directly.
func (m *Machine) finish(outcome *Outcome, fuel int) {
	if outcome.Fuel == 0 {
		outcome.Fuel = min(fuel-rt.Fuel(), fuel)
	}
	m.Cost.Work += outcome.Fuel + budget.PerRun + budget.PerPart*m.parts
	m.parts = 0
	thrown := recover()
	if thrown == nil {
		return
	}
	m.fields = m.fields[:0]
	switch thrown := thrown.(type) {
	case rt.OutOfFuel:
		outcome.Status = Spent
	case outsideType:
		outcome.Status, outcome.Clause = Rejected, -1
	case rt.NoBody:
		outcome.Status, m.Panic = NoBody, string(thrown)+" has no body"
	default:
		outcome.Status, m.Panic = Panicked, fmt.Sprint(thrown)
	}
}

func (m *Machine) load(args []value.Value) {
	for i := range args {
		m.args[i] = m.toModel(m.signature.Params[i].Type, &args[i])
	}
}

// Accept evaluates the requires clauses in order, and stops at the first false one, since the later
// ones may be undefined.
func (m *Machine) Accept(args []value.Value, options rt.Options) (outcome Outcome) {
	options.Uncovered = true
	rt.Begin(options)
	defer m.finish(&outcome, options.Fuel)
	if m.signature.Object != nil {
		return m.acceptStart(args)
	}
	m.load(args)
	for i, clause := range m.function.Requires {
		if !clause(m.args) {
			return Outcome{Status: Rejected, Clause: i}
		}
	}
	return Outcome{}
}

// Call runs the function on the arguments that Accept has just accepted.
func (m *Machine) Call(options rt.Options, result *value.Value, arena *value.Arena) (outcome Outcome) {
	defer m.finish(&outcome, options.Fuel)
	if m.signature.Object != nil {
		m.play(options, result, arena)
		return outcome
	}
	rt.Begin(options)
	returned := m.function.Call(m.args)
	outcome.Fuel = options.Fuel - rt.Fuel()
	if m.signature.Throws {
		failed, isFailure := returned.(Failed)
		if isFailure {
			description, _ := TextOf(failed.Description)
			*result = Failure(description)
			return outcome
		}
	}
	rt.Charge(max(rt.Fuel()-maxResultParts, 0))
	before := rt.Fuel()
	m.fromModel(m.signature.Result, returned, result, arena, 0)
	outcome.Fuel += before - rt.Fuel()
	return outcome
}

// RunForGuidance runs the function and its ensures clauses on the arguments that Accept has just accepted,
// only to learn what they cost and which branches they take. It serves the contract check, where
// the model may hold arbitrary values and so may fail in any way.
func (m *Machine) RunForGuidance(options rt.Options) (outcome Outcome) {
	rt.Begin(options)
	defer func() {
		if outcome.Status != Spent {
			outcome.Status = Done
		}
	}()
	defer m.finish(&outcome, options.Fuel)
	returned := m.function.Call(m.args)
	for _, clause := range m.function.Ensures {
		if clause != nil {
			clause(m.args, returned)
		}
	}
	return outcome
}

// Run is Accept and then Call, with all the fuel that a case may have. The options shape the call.
func (m *Machine) Run(args []value.Value, options rt.Options) (result value.Value, outcome Outcome) {
	options.Fuel = MaxFuel
	outcome = m.Accept(args, rt.Options{Fuel: MaxFuel})
	if outcome.Status == Done {
		outcome = m.Call(options, &result, nil)
	}
	return result, outcome
}

// Admits reports whether a result meets the constraints that only the model's types know of.
func (m *Machine) Admits(result value.Value) (admits bool) {
	var outcome Outcome
	rt.Begin(rt.Options{Fuel: MaxFuel})
	defer func() { admits = outcome.Status != Rejected }()
	defer m.finish(&outcome, MaxFuel)
	m.toModel(m.signature.Result, &result)
	return true
}

// Ensures evaluates one ensures clause on any result, or on a Failure. It reports false second when it cannot.
func (m *Machine) Ensures(clause int, args []value.Value, result value.Value) (holds, evaluated bool) {
	var outcome Outcome
	rt.Begin(rt.Options{Fuel: MaxFuel})
	defer m.finish(&outcome, MaxFuel)
	m.load(args)
	switch onFailure := m.function.EnsuresOnFailure; {
	case IsFailure(result) && onFailure != nil && onFailure[clause] != nil:
		return onFailure[clause](m.args), true
	case !IsFailure(result) && m.function.Ensures[clause] != nil:
		return m.function.Ensures[clause](m.args, m.toModel(m.signature.Result, &result)), true
	}
	return false, false
}
