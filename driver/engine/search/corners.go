// Some faults need two edges at once, as the least signed word divided by -1 does, and on one path of the code.
// Drawing each number by itself gives that too seldom. So each input that was the first to take a branch is
// swept: its numbers of one type take the seven edges of their range, in 49 inputs that hold every pair.

package search

import (
	"slices"

	"xcheck/driver/data/value"
	"xcheck/driver/engine/space"
	"xcheck/numeric"
)

// edgeCount is prime, so that the lines a + b*i give two numbers each pair of edges once.
const edgeCount = 7

// corners is the Strategy that sweeps edges.
type corners struct {
	base   []value.Value
	swept  []int // positions among the places of base
	edges  [edgeCount]numeric.Int
	left   int // inputs of this sweep
	sweeps int
}

func (*corners) IsReady(s *Search) bool { return len(s.kept.firsts.items) > 0 }

func (c *corners) Attempt(s *Search) *Case {
	if c.left == 0 && !c.begin(s) {
		return nil
	}
	c.left--
	args := s.open(c.base)
	for i, at := range c.swept {
		s.places[at].Value.Int = c.edges[(c.left+c.left/edgeCount*i)%edgeCount]
	}
	s.settle(s.space, args, space.Doubles)
	return s.caseOf(s.run(args, s.accept(s.target, args)))
}

// begin picks the next input and its numbers. It reports whether there are two.
func (c *corners) begin(s *Search) bool {
	firsts := s.kept.firsts.items
	c.base, c.swept = firsts[c.sweeps%len(firsts)], c.swept[:0]
	c.sweeps++
	s.places = s.space.Places(c.base, s.places[:0])
	pair := slices.DeleteFunc(slices.Clone(s.places), func(p space.Place) bool { return p.Kind != value.Int || p.Generic })
	chosen, found := s.pick(pair, func(p space.Place) bool {
		return slices.ContainsFunc(pair, func(other space.Place) bool { return other != p && hasSameRange(other, p) })
	})
	for at, p := range s.places {
		// Some of the numbers may be what leads to the branch, so later sweeps leave some as they are.
		if found && p.Kind == value.Int && hasSameRange(p, chosen) && (c.sweeps <= len(firsts) || !s.OneIn(3)) {
			c.swept = append(c.swept, at)
		}
	}
	if len(c.swept) < 2 {
		return false
	}
	c.edges, c.left = s.edgesOf(chosen.Node), edgeCount*edgeCount
	return true
}

func hasSameRange(a, b space.Place) bool {
	same := func(a, b *numeric.Int) bool { return a == b || a != nil && b != nil && a.Equal(*b) }
	return same(a.Stated.Low, b.Stated.Low) && same(a.Stated.High, b.Stated.High)
}

// edgesOf returns the ends and the middle of a range, with their neighbours. For a machine word, signed or
// not, those are 0, 1, -1, and the least and greatest of each reading. An open range is taken for such a word.
func (g *generator) edgesOf(n *space.Node) [edgeCount]numeric.Int {
	one, word := numeric.IntOf(1), numeric.Pow2(32)
	if n.BigInt && g.OneIn(2) {
		word = numeric.Pow2(64)
	}
	low, high := word.Div(numeric.IntOf(-2)), n.Stated.High
	if n.Stated.Low != nil {
		low = *n.Stated.Low
	}
	if high == nil {
		high = new(low.Add(word).Sub(one))
	}
	middle := low.Add(*high).Add(one).Div(numeric.IntOf(2))
	return [...]numeric.Int{low, low.Add(one), middle.Sub(one), middle, middle.Add(one), high.Sub(one), *high}
}
