package search

import (
	"slices"

	"xcheck/driver/data/value"
	"xcheck/driver/engine/space"
	"xcheck/numeric"
)

// usual is the profile of the values that an edit draws.
var usual = profile{modest, 4, 60}

// listStrategies is the whole table of strategies, each with its turns, its floor and its profile.
func (s *Search) listStrategies(config Config) {
	draw, near := proposal((*Search).draw), proposal((*Search).drawNear)
	edit, hazard := proposal((*Search).edit), proposal((*Search).hazard)
	floor := scant
	if s.object != nil { // what a class hides shows only in long sequences
		floor = ample
	}
	s.drawing.add(40, floor, profile{tiny, 3, 40}, draw)
	s.drawing.add(36, floor, profile{modest, 8, 80}, draw)
	s.opening = slices.Clone(s.drawing)
	s.drawing.add(20, floor, profile{medium, 8, 80}, draw)
	s.drawing.add(24, floor, profile{wide, 8, 80}, draw)
	s.drawing.add(32, floor, profile{edge, 4, 60}, draw)
	s.drawing.add(5, floor, profile{tiny, longProfile, 100}, draw)
	s.drawing.add(1, ample, profile{modest, longProfile, 100}, draw)
	s.drawing.add(1, ample, profile{modest, 100, 400}, draw)
	s.drawing.add(16, floor, profile{modest, 12, 80}, near)
	if config.Maker != nil {
		s.drawing.add(160, ample, usual, proposal(config.Maker.propose))
	}

	s.building.add(64, ample, usual, &starts{config.Starts})
	s.building.add(16, scant, usual, edit)
	s.building.add(12, scant, profile{edge, 4, 60}, edit)
	s.building.add(20, scant, usual, hazard)
	s.building.add(20, scant, usual, new(hinter))
	s.building.add(36, scant, usual, proposal((*Search).aim))
	s.building.add(8, ample, usual, pursuer{})
	s.building.add(6, scant, usual, &stretcher{limits: map[comparisonID]numeric.Real{}})
	s.building.add(32, scant, usual, new(corners))
	s.building.add(16, scant, usual, &s.deepening)
	if s.space.Has(holdsText) {
		s.building.add(32, scant, profile{tiny, 3, 40}, newGrower())
		s.building.add(32, scant, profile{tiny, 3, 40}, proposal((*Search).advance))
	}
	if s.object != nil {
		s.building.add(16, ample, profile{tiny, 2, 40}, proposal((*Search).continueCalls))
	}
	if len(s.producers) > 0 {
		s.wantStates()
		s.building.add(60, scant, profile{tiny, 3, 40}, proposal((*Search).chain))
	}

	draws, others := slices.Clone(s.drawing), slices.Clone(s.building)
	if s.object == nil {
		const length, parts = 2, 10
		draws.add(32, ample, profile{tiny, length, parts}, light{draw})
		draws.add(32, ample, profile{modest, length, parts}, light{draw})
		draws.add(10, ample, profile{medium, length, parts}, light{draw})
		draws.add(14, ample, profile{wide, length, parts}, light{draw})
		draws.add(20, ample, profile{edge, length, parts}, light{draw})
		others.add(24, ample, profile{modest, length, 4}, light{edit})
		others.add(6, ample, profile{edge, length, 4}, light{edit})
		others.add(24, ample, profile{modest, length, 4}, light{hazard})
	}
	s.all, s.settled = slices.Concat(draws, others), append(slices.Repeat(draws, 8), others...)
}

func (s *Search) draw() []value.Value {
	args := s.arguments(s.space)
	s.relate(s.space, args, space.Doubles)
	return args
}

func (s *Search) edit() []value.Value {
	args := s.open(s.keptOrDrawn())
	s.editOnce(s.places)
	for s.OneIn(2) {
		s.places = s.space.Places(args, s.places[:0])
		s.editOnce(s.places)
	}
	s.settle(s.space, args, space.Doubles)
	return args
}

// open copies an input for editing, and lists its places.
func (s *Search) open(args []value.Value) []value.Value {
	args = s.arena.Copy(args)
	s.places = s.space.Places(args, s.places[:0])
	s.remember(s.places)
	return args
}

// light is a proposal kept to small inputs. Those of real applications are large, and most of their cost buys
// nothing once the model has shown what it does. A light input gets little fuel, and is not steered.
type light struct{ proposal }

const lightFuelShare = 8

func (l light) Attempt(s *Search) *Case {
	s.isLight = true
	args := l.proposal(s)
	if s.kept.isRepeat(args) {
		return nil
	}
	return s.test(args)
}
