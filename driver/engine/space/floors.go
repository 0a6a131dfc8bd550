// The bounds of a node hold only what could be read from the text of requires. A clause such as
// `IsInstant(t)` may admit only large numbers in a way that shows only when it runs. So the space can learn
// from accepted inputs which positions never hold a small number.

package space

import (
	"xcheck/driver/data/value"
)

const (
	// Learning takes leastLearnt inputs, and up to mostLearnt while some position has held no small number.
	leastLearnt = 24
	mostLearnt  = 200
	// leastSightings is how often a position must have held a number before its floor is believed.
	leastSightings = 8
)

// position is a hash of the way from the parameters to a place. The elements of a collection share one.
type position uint64

func (at position) then(variant, index int) position {
	return (at^position(variant)<<32^position(index))*0x9e3779b97f4a7c15 + 1
}

func (s *Space) eachPlace(args []value.Value, visit func(Place, position)) {
	for i := range args {
		Place{s.Root.Parts[0][i], &args[i]}.each(position(0).then(0, i), visit)
	}
}

func (p Place) each(at position, visit func(Place, position)) {
	visit(p, at)
	for i := 0; i < len(p.Value.Items) && p.Kind != value.Real; i++ {
		index := i
		if p.Width() > 0 {
			index %= p.Width()
		}
		p.Item(i).each(at.then(p.Value.Tag, index), visit)
	}
}

// LearnFloors asks for accepted inputs until it has seen enough of them, or is given nil.
func (s *Space) LearnFloors(accepted func() []value.Value) {
	type sightings struct {
		least float64
		count int
	}
	seen, withoutSmall := map[position]sightings{}, 0
	for count := 0; count < leastLearnt || withoutSmall > 0 && count < mostLearnt; count++ {
		args := accepted()
		if args == nil {
			break
		}
		s.eachPlace(args, func(p Place, at position) {
			known, size := seen[at], p.size()
			switch {
			case known.count > 0 && known.least < smallLimit:
				return
			case known.count == 0 && size >= smallLimit:
				withoutSmall++
			case known.count > 0 && size < smallLimit:
				withoutSmall--
			}
			if known.count > 0 {
				size = min(size, known.least)
			}
			seen[at] = sightings{size, known.count + 1}
		})
	}
	s.floors = map[position]float64{}
	for at, known := range seen {
		if known.least >= smallLimit && known.count >= leastSightings {
			s.floors[at] = known.least
		}
	}
}

// HasFloors reports whether Space.Magnitude knows more than the places of an input do.
func (s *Space) HasFloors() bool { return len(s.floors) > 0 }
