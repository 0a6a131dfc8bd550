package search

import (
	"xcheck/driver/data/value"
	"xcheck/driver/engine/space"
	"xcheck/driver/rt"
	"xcheck/numeric"
)

// Ordinary makes one attempt at an ordinary case that is like an input with large numbers. What a large
// number does alone, several ordinary ones can do together, as in a product. So it lowers the large numbers
// only just enough, and raises others. Since the witness may be too plain for that, half of the attempts
// start from a new input with short collections.
func (s *Search) Ordinary(large []value.Value, arena *value.Arena) *Case {
	rt.StartRecycling()
	defer rt.StopRecycling()
	s.arena, s.steered = arena, false
	s.begin(usual)
	if s.OneIn(2) {
		large = s.draw()
	}
	args := s.open(large)
	s.numbers = s.numbers[:0]
	for _, p := range s.places {
		if !p.IsNumber() || p.Magnitude() == space.Ordinary && s.OneIn(2) {
			continue
		}
		n := s.nearTop()
		if p.Value.AsDouble() < 0 {
			n = n.Neg()
		}
		setNumber(p, numeric.RealOfInt(n))
	}
	s.settle(s.space, args, space.Doubles)
	args, outcome := s.admit(s.target, args, space.Doubles)
	if s.space.Magnitude(args) != space.Ordinary {
		return nil
	}
	return s.caseOf(s.run(args, outcome))
}

// nearTop draws a natural number that is ordinary, but mostly only just. Some repeat an earlier one, since
// a quotient that is whole, or nearly so, shows the smallest error.
func (g *generator) nearTop() numeric.Int {
	if len(g.numbers) > 0 && g.OneIn(3) {
		return g.beside(numeric.Pick(g.Random, g.numbers))
	}
	limit := numeric.IntOf(space.OrdinaryNumber / 2)
	n := limit.Add(g.UpTo(limit))
	if g.OneIn(4) {
		n = g.Magnitude(limit.BitLen())
	}
	g.numbers = append(g.numbers, n)
	return n
}
