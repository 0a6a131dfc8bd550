package search

import (
	"xcheck/driver/data/value"
	"xcheck/driver/engine/space"
	"xcheck/numeric"
)

var spreads = []int{1, 2, 4, 16}

// drawNear draws an input in which each number lies just past the one before it in its record, call or array.
// Ranges whose ends are drawn apart nearly all overlap, while real ones are mostly short.
func (s *Search) drawNear() []value.Value {
	s.profile.scale = numeric.Pick(s.Random, []scale{modest, modest, medium})
	s.spread = numeric.Pick(s.Random, spreads)
	args := s.arguments(s.space)
	s.bringNear(s.space.Root, &value.Value{Items: args})
	s.relate(s.space, args, space.Doubles)
	return args
}

// bringNear moves the numbers among the Items of a value, in a case that has a spread.
func (g *generator) bringNear(n *space.Node, v *value.Value) {
	if g.spread == 0 || n.Kind != value.Data && n.Kind != value.Tuple && n.Kind != value.Seq {
		return
	}
	for i := 1; i < len(v.Items); i++ {
		if part := n.Part(v, i); part.Kind == value.Int && n.Part(v, i-1).Kind == value.Int {
			v.Items[i].Int = v.Items[i-1].Int.Add(numeric.IntOf(int64(g.Below(g.spread))))
			g.space.ConformPlace(space.Place{Node: part, Value: &v.Items[i]}, space.Doubles)
		}
	}
}
