package search

import (
	"slices"

	"xcheck/driver/data/value"
	"xcheck/driver/data/wtf8"
	"xcheck/driver/engine/space"
	"xcheck/numeric"
)

const (
	// usualLength is one that ordinary draws reach.
	usualLength = 24
	// stretchCost is the work charged for each part of a long input, since the model may read none.
	stretchCost = 2
)

// stretcher is the state of the stretch strategy.
type stretcher struct {
	limits       map[comparisonID]numeric.Real // what a length was last compared with
	turns, pause int
}

// stretch makes a string or array as long as a constant limit that the model holds it to. Such an
// input is too large to keep and edit, so it gets its hazard at once.
func (s *Search) stretch() []value.Value {
	s.stretcher.pause--
	if s.stretcher.pause > 0 {
		return s.draw()
	}
	s.stretcher.turns++
	s.stretcher.pause = s.stretcher.turns / 16
	base := s.kept()
	if base == nil {
		return s.draw()
	}
	args := s.open(base)
	p, found := s.pick(s.places, func(p space.Place) bool {
		return (p.Kind == value.Seq || isFreeText(p)) && p.MaxLength > usualLength
	})
	if !found {
		return s.draw()
	}
	watcher := s.newSolver(s.target, true, space.Doubles)
	before := watcher.observe(args)
	p.Resize(p.Size()+1, s.arena, s.Fill)
	s.space.ConformPlace(p, space.Doubles)
	sizes := s.sizesAtLimits(p.Size(), before, watcher.observe(args))
	if len(sizes) > 0 {
		s.lengthen(p, min(numeric.Pick(s.Random, sizes)+s.Between(-1, 1), p.MaxLength))
		s.work += stretchCost * value.Parts(args)
	}
	s.settle(s.space, args, space.Doubles)
	return args
}

// sizesAtLimits compares the tests of two runs, the second with one more element, and extends each
// operand that grew to the size at which it meets a constant.
func (s *Search) sizesAtLimits(size int, before, after []test) (sizes []int) {
	last := map[comparisonID]test{}
	for _, t := range before {
		last[t.comparisonID] = t
	}
	for _, now := range slices.Backward(after) {
		was, found := last[now.comparisonID]
		delete(last, now.comparisonID)
		if !found || was.gap.Equal(now.gap) {
			continue
		}
		limit := now.left
		if !limit.Equal(was.left) {
			limit = now.left.Sub(now.gap)
		}
		// What other inputs meet too is a constant, unless they all inherited it as a number.
		constant := s.stretcher.limits[now.comparisonID].Equal(limit) && !slices.ContainsFunc(s.places, func(p space.Place) bool { return holds(p, limit) })
		s.stretcher.limits[now.comparisonID] = limit
		more, fits := now.gap.Div(was.gap.Sub(now.gap)).Floor().Int64()
		if constant && fits && more > usualLength && more < int64(space.LongestInput-size) {
			sizes = append(sizes, size+int(more))
		}
	}
	return sizes
}

// lengthen adds to the middle of a string, whose ends other tests may have needed. An array gets
// new elements, or copies of one, which take a sum as far as it goes.
func (g *generator) lengthen(p space.Place, size int) {
	if p.Kind == value.String {
		runes := wtf8.Runes(p.Value.Text)
		filler := slices.Repeat([]rune{'a'}, max(size-len(runes), 1))
		for range g.Below(5) {
			filler[g.Below(len(filler))] = numeric.Pick(g.Random, riskiestChars)
		}
		p.Value.Text = wtf8.FromRunes(slices.Insert(runes, g.Below(len(runes)), filler...))
		return
	}
	fill := g.Fill
	if g.OneIn(2) {
		sample := p.Item(g.Below(p.Size()))
		if sample.IsNumber() && g.OneIn(2) {
			setNumber(sample, numeric.RealOfInt(g.extreme(sample.Range)))
		}
		fill = func(_ *space.Node, into *value.Value) { *into = g.arena.Copy([]value.Value{*sample.Value})[0] }
	}
	p.Resize(size, g.arena, fill)
}
