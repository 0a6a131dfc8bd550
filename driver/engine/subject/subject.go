// Package subject is what every stage of the engine knows of the target: its types, the space of its
// inputs and its compiled model. It starts no process.
package subject

import (
	"slices"

	"xcheck/driver/data/job"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/budget"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/search"
	"xcheck/driver/engine/space"
	"xcheck/driver/rt"
	"xcheck/numeric"
)

// Subject is the target of one lane.
type Subject struct {
	Job     *job.Job
	Target  *manifest.Target
	Types   value.Table
	Space   *space.Space
	Machine *model.Machine
	Budget  *budget.Budget
	Lane    int
	// HasClosedResult says that some part of the result has a Closed type.
	HasClosedResult bool

	program model.Program
	helpers []*model.Machine
	// siblings are made when they are first needed.
	siblings map[int]*Subject
}

// New joins a job to its compiled model.
func New(program model.Program, j *job.Job, lane int) *Subject {
	return newSubject(program, j, lane, budget.New(j))
}

func newSubject(program model.Program, j *job.Job, lane int, account *budget.Budget) *Subject {
	s := &Subject{
		Job: j, Target: &j.Target, Types: j.Types, Budget: account, Lane: lane,
		program: program, siblings: map[int]*Subject{},
	}
	s.Space = space.New(j.Types, j.Target.Signature, j.Target.Facts, s.domain())
	isClosed := func(id value.ID) bool { return j.Types[id].Closed }
	s.HasClosedResult = slices.ContainsFunc(j.Types.Reach(j.Target.Result), isClosed)
	if !j.Target.ModelJudgesInputs() {
		program.Target.Requires = nil
	}
	if j.Target.IsNarrowed() {
		program.Target.Requires = append(slices.Clip(program.Target.Requires), program.Target.Narrowing)
	}
	s.Machine = s.newMachine(program.Target, j.Target.Signature)
	for i, helper := range j.Helpers {
		s.helpers = append(s.helpers, s.newMachine(program.Helpers[i], helper))
	}
	return s
}

func (s *Subject) newMachine(function model.Function, signature manifest.Signature) *model.Machine {
	machine := model.NewMachine(s.Types, s.program.Bindings, function, signature)
	machine.Cost = &s.Budget.Spent
	return machine
}

// Callee returns the subject of a Step's callee. A sibling's serves only to draw, accept and write its inputs.
func (s *Subject) Callee(callee int) *Subject {
	if callee == 0 {
		return s
	}
	if s.siblings[callee] == nil {
		target := s.Job.Siblings[callee-1].Target
		j := job.Job{Types: s.Types, Target: target, Settings: s.Job.Settings, Replay: s.Job.Replay}
		s.siblings[callee] = newSubject(s.program.Siblings[callee-1], &j, s.Job.LaneCount()+callee, s.Budget)
	}
	return s.siblings[callee]
}

// floorWork bounds the search from which the space learns its floors.
const floorWork = 1_000_000

// LearnFloors lets the space see which numbers requires admits only in large sizes. The seed has no part in it.
func (s *Subject) LearnFloors() {
	drawn := s.newSearch(s.Target.ContractOnly != "", numeric.NewRandom(0, 0))
	s.Space.LearnFloors(func() []value.Value {
		for drawn.Work() < floorWork {
			if found := drawn.NextCheap(nil); found != nil {
				return found.Args
			}
		}
		return nil
	})
}

func (s *Subject) domain() space.Domain {
	if s.Job.Replay != nil {
		return space.Domain{}
	}
	return space.Domain{Safe: s.Job.Settings.SafeDomain, MaxInt: s.Job.Settings.MaxInt}
}

// NewSearch starts the lane's search from its beginning. With guideOnly, the model gives no results.
func (s *Subject) NewSearch(guideOnly bool) *search.Search {
	// The peer reads seeds modulo 2^32.
	return s.newSearch(guideOnly, numeric.NewRandom(uint64(uint32(s.Job.Settings.Seed)), uint64(s.Lane)))
}

func (s *Subject) newSearch(guideOnly bool, random *numeric.Random) *search.Search {
	config := search.Config{
		Target:    search.Function{Space: s.Space, Machine: s.Machine, Result: s.Target.Result},
		Clauses:   len(s.Target.Requires),
		Literals:  s.Target.Literals,
		Object:    s.Target.Object,
		Random:    random,
		GuideOnly: guideOnly,
	}
	for _, producer := range s.Job.Producers {
		if function, isFound := s.producer(producer.Signature, producer.Facts); isFound && producer.ContractOnly == "" {
			config.Producers = append(config.Producers, function)
		}
	}
	if maker := s.Target.Maker; maker != nil {
		if function, isFound := s.producer(maker.Signature, maker.Facts); isFound {
			config.Maker = &search.Maker{Function: function, MakesAll: maker.MakesAll}
		}
	}
	for _, start := range s.Job.Starts {
		if args, err := s.FromFormal(start); err == nil && !s.IsOutside(args) {
			config.Starts = append(config.Starts, args)
		}
	}
	return search.New(config)
}

// producer finds a function among the program's Producers, unless it has no input.
func (s *Subject) producer(signature manifest.Signature, facts []manifest.Fact) (f search.Function, isFound bool) {
	index := slices.IndexFunc(s.program.Producers, func(f model.Function) bool { return f.Name == signature.Name })
	f.Space, f.Result = space.New(s.Types, signature, facts, s.domain()), signature.Result
	if index < 0 || !f.Space.Inhabited() {
		return f, false
	}
	f.Machine = s.newMachine(s.program.Producers[index], signature)
	return f, true
}

// Answer has the model compute a helper that a clause calls, where the arguments are in its domain.
func (s *Subject) Answer(helper int, args []jsvalue.Value) (value.Value, bool) {
	params := s.Job.Helpers[helper].Params
	values, ok := fromRuntime(s.Types, params, args)
	if !ok || !fits(s.Types, params, values) {
		return value.Value{}, false
	}
	result, outcome := s.helpers[helper].Run(values, rt.Options{})
	return result, outcome.Status == model.Done
}

// IsOutside reports whether arguments lie outside the model's types.
func (s *Subject) IsOutside(args []value.Value) bool { return !fits(s.Types, s.Target.Params, args) }

func fits(types value.Table, params []manifest.Param, args []value.Value) bool {
	for i, param := range params {
		if !types.Fits(param.Type, args[i]) {
			return false
		}
	}
	return true
}

// Accepts reports whether the model finds, within some fuel, that an input meets requires.
func (s *Subject) Accepts(args []value.Value, fuel int) bool {
	return s.Machine.Accept(args, rt.Options{Fuel: fuel}).Status == model.Done
}

// Admits reports whether a real caller may pass an input: the model accepts it, and JavaScript holds it exactly.
func (s *Subject) Admits(args []value.Value) bool {
	return !s.IsOutside(args) && s.Space.IsExact(args) && s.Accepts(args, model.MaxFuel)
}

// Rules say when two results are equal.
func (s *Subject) Rules() value.Rules {
	return value.Rules{SignedZero: s.Job.Settings.SignedZero, Tolerance: s.Job.Settings.Tolerance}
}

// Differ returns the first place at which JavaScript's result is not the model's, or nil.
func (s *Subject) Differ(model, runtime value.Value) *value.Difference {
	return s.Types.Diff(s.Target.Result, model, runtime, s.Rules(), "result")
}

// Change returns how a value that JavaScript was given differs after the call, or nil.
func (s *Subject) Change(id value.ID, before value.Value, after jsvalue.Value, name string) *value.Difference {
	if jsvalue.Equal(s.Types.Runtime(id, before), after) {
		return nil
	}
	difference := s.Types.Diff(id, before, s.Types.FromRuntime(id, after), value.Rules{SignedZero: true}, name)
	if difference != nil {
		return difference
	}
	// The change is one that the model has no word for, such as an order or a new property.
	shown := value.Value{Tag: value.Foreign, Text: jsvalue.Display(after)}
	return &value.Difference{Path: name, Type: id, Model: before, Runtime: shown}
}

// ModelValue returns JavaScript's result as a value of the model's type, if it is one.
func (s *Subject) ModelValue(runtime value.Value) (result value.Value, isValue bool) {
	return s.Types.AsModel(s.Target.Result, runtime)
}
