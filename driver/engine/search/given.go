// Two strategies take their inputs from outside the search: from the solver, and from a function that the user names.

package search

import (
	"xcheck/driver/data/value"
	"xcheck/driver/engine/space"
	"xcheck/numeric"
)

// starts is the Strategy that tries, once each, the inputs that a build has solved for.
type starts struct{ left [][]value.Value }

func (st *starts) IsReady(*Search) bool { return len(st.left) > 0 }

func (st *starts) Attempt(s *Search) *Case {
	args := s.open(st.left[0])
	st.left = st.left[1:]
	s.settle(s.space, args, space.Doubles)
	return s.test(args)
}

// Maker is a function that gives a value within the target's arguments, or with MakesAll a tuple of them.
type Maker struct {
	Function
	MakesAll bool
}

// madeAtOnce is the most values that are made for one input.
const madeAtOnce = 3

// propose returns an input in which most values of the maker's type are made by it.
func (m *Maker) propose(s *Search) []value.Value {
	var made []value.Value
	for range madeAtOnce {
		s.begin(profile{numeric.Pick(s.Random, []scale{tiny, modest, modest, wide}), 8, 80})
		result, isMade := s.produce(m.Function)
		if isMade && m.MakesAll {
			s.settle(s.space, result.Items, space.Doubles)
			return result.Items
		} else if isMade {
			made = append(made, result)
		}
	}
	s.begin(usual)
	args := s.open(s.draw())
	for _, p := range s.places {
		if p.ID == m.Result && made != nil && !s.OneIn(8) {
			*p.Value = s.arena.Copy(made[s.Below(len(made)):][:1])[0]
		}
	}
	s.settle(s.space, args, space.Doubles)
	return args
}
