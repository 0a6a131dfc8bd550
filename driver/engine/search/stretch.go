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
	// The first freeStretches count as finds, since the debt for one would last the whole search.
	freeStretches = 32
)

// stretcher is the Strategy that makes a string or array as long as a constant limit that the model holds it to.
// Such an input is too large to keep and edit, so it gets its hazard at once.
type stretcher struct {
	limits    map[comparisonID]numeric.Real // what a length was last compared with
	stretches int
}

func (*stretcher) IsReady(*Search) bool { return true }

func (st *stretcher) Attempt(s *Search) *Case {
	args := s.open(s.keptOrDrawn())
	p, found := s.pick(s.places, func(p space.Place) bool {
		return (p.Kind == value.Seq || isFreeText(p)) && p.MaxLength > usualLength
	})
	if !found {
		return nil
	}
	watcher := s.newSolver(s.target, true, space.Doubles)
	before := watcher.observe(args)
	p.Resize(p.Size()+1, s.arena, s.Fill)
	s.space.ConformPlace(p, space.Doubles)
	sizes := st.sizesAtLimits(p.Size(), s.places, before, watcher.observe(args))
	if len(sizes) > 0 {
		s.lengthen(p, min(numeric.Pick(s.Random, sizes)+s.Between(-1, 1), p.MaxLength))
		if st.stretches++; st.stretches <= freeStretches {
			s.finds++
		}
	}
	s.settle(s.space, args, space.Doubles)
	return s.test(args)
}

// sizesAtLimits compares the tests of two runs, the second with one more element, and extends each
// operand that grew to the size at which it meets a constant.
func (st *stretcher) sizesAtLimits(size int, places []space.Place, before, after []test) (sizes []int) {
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
			limit = now.right()
		}
		// What other inputs meet too is a constant, unless they all inherited it as a number.
		constant := st.limits[now.comparisonID].Equal(limit) &&
			!slices.ContainsFunc(places, func(p space.Place) bool { return holds(p, limit) })
		st.limits[now.comparisonID] = limit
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
