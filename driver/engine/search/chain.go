package search

import (
	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/space"
	"xcheck/driver/rt"
	"xcheck/numeric"
)

// wantStates makes room for produced values of each record, union or text among the parameters.
func (s *Search) wantStates() {
	s.states = map[value.ID]*ring{}
	for _, param := range s.space.Root.Parts[0] {
		for param.Kind == value.Optional || param.Kind == value.Seq && param.Parts[0][0] != param && !holdsBytes(param) {
			param = param.Parts[0][0]
		}
		if param.Kind == value.Data && param.Form != value.Enum || holdsText(param) {
			s.states[param.ID] = &ring{size: recentSize}
		}
	}
}

// chain reaches deep states the way the program does: it calls another function of the source on
// states produced earlier, keeps the states in its result, and draws the target's input from them.
func (s *Search) chain() []value.Value {
	producer := numeric.Pick(s.Random, s.producers)
	s.useStates = true
	if result, isMade := s.produce(producer); isMade {
		s.keepStates(producer.Result, result)
	}
	s.begin(s.profile)
	s.useStates = true
	args := s.draw()
	// What a function writes is well formed, and a reader goes wrong mostly on text that is nearly so.
	if result := &s.space.Types[producer.Result]; result.Kind != value.Data && s.OneIn(2) {
		args = s.open(args)
		s.editOnce(s.places)
		s.settle(s.space, args, space.Doubles)
	}
	return args
}

// produce calls a function on a drawn input, and reports whether that gave a result.
func (s *Search) produce(f Function) (result value.Value, isMade bool) {
	args := s.arguments(f.Space)
	s.relate(f.Space, args, space.Doubles)
	_, outcome := s.admit(f, args, space.Doubles)
	if outcome.Status == model.Done {
		outcome = f.Machine.Call(rt.Options{Fuel: s.firstFuel()}, &result, s.arena)
		s.work += outcome.Fuel
	}
	return result, outcome.Status == model.Done && !model.IsFailure(result)
}

func (s *Search) keepStates(id value.ID, v value.Value) {
	states := s.states[id]
	if states != nil {
		// Many calls leave a state as it was, and such copies would push out the deeper ones.
		states.addUnlessKnown([]value.Value{v})
		return
	}
	if s.space.Types[id].Kind != value.Real {
		for i, item := range v.Items {
			s.keepStates(s.space.Types.Child(id, v, i), item)
		}
	}
}
