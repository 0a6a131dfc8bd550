// With every member equally likely a collection would stay nearly empty, and with independent arguments
// no key would be found again. So a sequence of calls is drawn in these steps:
//
//  1. Choose its length, whether it looks at the state after each call, and which parameters keep to
//     a few small values.
//  2. Split it into up to three phases, each with its own weights and without some moves. One phase
//     fills a queue past its capacity, and the next drains it.
//  3. End it with every observer that needs no argument.

package search

import (
	"slices"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/space"
	"xcheck/numeric"
)

const (
	// callsPerElement stretches a profile's lengths, since a call does less than a function.
	callsPerElement = 4
	// One sequence in longShare is up to longestSequence calls, to cross a resize or fill a cache.
	longShare       = 200
	longestSequence = 600
	mostPhases      = 3
	// One sequence in nearShare has short ranges, whatever its strategy, since only many of them fill a tree.
	nearShare = 6
)

var (
	moveWeights = []int{0, 0, 1, 1, 2, 8}
	smallTexts  = []string{"a", "a", "b", "b", "c"}
)

// move is a kind of call: a member and, where it takes a union such as a reducer's action, one variant of that.
type move struct {
	member  int
	union   *space.Node // nil for none
	variant int
}

// sequence is what the generator knows of the calls of a target, and of the sequence at hand.
type sequence struct {
	moves, observers []move
	turns            []move // each as often as its weight in the present phase
	// smallParams has a bit for each parameter that keeps to a few small values, whatever the scale.
	// An index or a key must, while elements are better distinct.
	smallParams uint64
	drawn       []value.Value
	frontier    frontier
}

func (g *generator) listMoves(call *space.Node) {
	for member, operation := range g.object.Members {
		params := call.Parts[member]
		if operation.Observer && (len(params) == 0 || g.object.Reducer && len(params) == 1) {
			g.sequence.observers = append(g.sequence.observers, move{member: member})
		}
		at := slices.IndexFunc(params, func(param *space.Node) bool { return param.Form == value.Tagged && param.Depth < space.Unbounded })
		if at < 0 {
			g.sequence.moves = append(g.sequence.moves, move{member: member})
			continue
		}
		for variant := range params[at].Parts {
			g.sequence.moves = append(g.sequence.moves, move{member, params[at], variant})
		}
	}
}

func (g *generator) drawCalls(n *space.Node, into *value.Value) {
	q := &g.sequence
	if q.moves == nil {
		g.listMoves(n.Parts[0][0])
	}
	longest := callsPerElement * g.profile.length
	if g.OneIn(longShare) {
		longest = longestSequence
	}
	length, phases := g.Between(1, longest), g.Between(1, mostPhases)
	observes, goesBack := len(q.observers) > 0 && g.OneIn(3), g.object.Reducer && g.OneIn(2)
	half, otherHalf := g.Uint64(), g.Uint64()
	q.smallParams = numeric.Pick(g.Random, []uint64{0, 0, half, half | otherHalf})
	if g.spread == 0 && g.profile.scale != tiny && g.OneIn(nearShare) {
		g.spread = numeric.Pick(g.Random, spreads)
	}
	g.reuseOften = g.spread == 0 && !g.OneIn(3)
	mostCalls := length + len(q.observers) + 1
	if observes {
		mostCalls += length
	}
	q.drawn = g.arena.Take(mostCalls)[:0]
	for step, nextPhase := 0, 0; step < length; step++ {
		if step == nextPhase {
			g.weighMoves()
			nextPhase += length/phases + 1
		}
		g.addCall(numeric.Pick(g.Random, q.turns), g.stepsBack(goesBack && g.OneIn(5)))
		// Looking at the state between calls shows damage before a later call can hide it.
		if observes {
			g.addCall(numeric.Pick(g.Random, q.observers), g.stepsBack(goesBack && g.OneIn(2)))
		}
	}
	if goesBack && len(q.observers) > 0 {
		g.addCall(numeric.Pick(g.Random, q.observers), g.stepsBack(true))
	}
	for _, observer := range q.observers {
		g.addCall(observer, 0)
	}
	into.Items, g.reuseOften = q.drawn, false
}

func (g *generator) weighMoves() {
	q := &g.sequence
	q.turns = q.turns[:0]
	for _, m := range q.moves {
		for range numeric.Pick(g.Random, moveWeights) {
			q.turns = append(q.turns, m)
		}
	}
	if len(q.turns) == 0 {
		q.turns = append(q.turns, numeric.Pick(g.Random, q.moves))
	}
}

func (g *generator) addCall(m move, stepsBack int) {
	q, params := &g.sequence, g.calls.Parts[0][0].Parts[m.member]
	q.drawn = q.drawn[:len(q.drawn)+1]
	call := &q.drawn[len(q.drawn)-1]
	call.Tag, call.Items = m.member, g.arena.Take(len(params))
	g.partsLeft = g.profile.parts / callsPerElement
	if len(params) > 1 && !g.object.Reducer && g.OneIn(3) && g.repeatArguments(call, params) {
		return
	}
	// A call is dropped if its requires is false, as one about an index is for all but small numbers.
	hasSmallNumbers := g.object.Members[m.member].Guarded && g.OneIn(2)
	isSmall := func(n *space.Node, bit int) bool {
		return q.smallParams>>(bit%64)&1 == 1 || hasSmallNumbers && n.Kind == value.Int
	}
	for i, param := range params {
		argument := &call.Items[i]
		switch {
		case g.object.Reducer && i == g.object.Members[m.member].State:
			argument.Int = numeric.IntOf(int64(stepsBack))
		case param == m.union:
			argument.Tag, argument.Items = m.variant, g.arena.Take(len(param.Parts[m.variant]))
			for j, field := range param.Parts[m.variant] {
				g.fillArgument(field, &argument.Items[j], isSmall(field, 3*(m.member+m.variant)+j))
			}
			g.bringNear(param, argument)
		default:
			g.fillArgument(param, argument, isSmall(param, 3*m.member+i))
		}
	}
	if !g.object.Reducer {
		g.bringNear(g.calls.Parts[0][0], call)
	}
}

// repeatArguments gives a call all the arguments of an earlier one, as one that removes a range must have those
// that added it. It reports whether it has found one with arguments of the same types.
func (g *generator) repeatArguments(call *value.Value, params []*space.Node) bool {
	earlier := g.sequence.drawn[:len(g.sequence.drawn)-1]
	from := g.Below(len(earlier) + 1)
	if g.OneIn(3) { // the oldest entry has a place of its own, as the root of a tree or the head of a queue
		from = 0
	}
	for _, other := range earlier[from:] {
		if slices.Equal(g.calls.Parts[0][0].Parts[other.Tag], params) {
			call.Items = g.arena.Copy(other.Items)
			return true
		}
	}
	return false
}

func (g *generator) fillArgument(n *space.Node, into *value.Value, isSmall bool) {
	switch {
	case isSmall && n.Kind == value.Int:
		into.Int = n.Range.Clamp(numeric.IntOf(int64(g.Below(g.Between(2, 4+len(g.sequence.drawn)/2)))))
	case isSmall && n.Kind == value.String && n.Members == nil:
		into.Text = numeric.Pick(g.Random, smallTexts)
		g.space.ConformPlace(space.Place{Node: n, Value: into}, space.Doubles)
		g.texts = append(g.texts, into.Text)
	default:
		g.Fill(n, into)
	}
}

// stepsBack draws the age of the state that a reducer's call takes. An earlier state shows whether
// the calls since then have left it as it was.
func (g *generator) stepsBack(isEarlier bool) int {
	switch {
	case !isEarlier:
		return 0
	case g.OneIn(4):
		return g.Between(1, manifest.MostStepsBack)
	}
	return g.Between(1, 2)
}
