package search

import (
	"math/bits"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/driver/target/model"
	"xcheck/driver/target/space"
	"xcheck/numeric"
)

const (
	// callsPerElement stretches a profile's lengths, since a call does less than a function.
	callsPerElement = 4
	// One sequence in longShare is up to longestSequence calls, to cross a resize or fill a cache.
	longShare         = 200
	longestSequence   = 600
	mostPhases        = 3
	mostContinuations = 3
	// Below exactSizes each size of a result counts as another state, and from there each doubling does.
	exactSizes = 32
	// sequenceWork is how many times the usual work a sequence of calls may take in one turn.
	sequenceWork = 4
)

// drawCalls draws the calls on one object, or those of a reducer. With every method equally likely a collection would stay
// nearly empty. So the sequence has up to three phases, each with its own weights and without some
// methods: one phase fills a queue past its capacity, and the next drains it.
func (g *generator) drawCalls(n *space.Node, into *value.Value) {
	longest := callsPerElement * g.profile.length
	if g.OneIn(longShare) {
		longest = longestSequence
	}
	length, phases := g.Between(1, longest), g.Between(1, mostPhases)
	observes, goesBack := g.OneIn(3), g.object.Reducer && g.OneIn(2)
	g.reuseOften = !g.OneIn(3)
	defer func() { g.reuseOften = false }()

	// An index must be small while the elements are better distinct, so in half of the sequences some
	// parameters keep to small numbers whatever the scale. There is a bit for each.
	var smallParams uint64
	if g.OneIn(2) {
		smallParams = g.Uint64()
	}
	call := n.Parts[0][0]
	observers := make([]int, 0, 8)
	for variant, member := range g.object.Members {
		takesOnlyState := g.object.Reducer && len(call.Parts[variant]) == 1
		if member.Observer && (len(call.Parts[variant]) == 0 || takesOnlyState) {
			observers = append(observers, variant)
		}
	}
	mostCalls := length + len(observers) + 1
	if observes {
		mostCalls += length
	}
	calls := g.arena.Take(mostCalls)[:0]
	add := func(variant, stepsBack int) {
		calls = calls[:len(calls)+1]
		drawn := &calls[len(calls)-1]
		drawn.Tag, drawn.Items = variant, g.arena.Take(len(call.Parts[variant]))
		g.partsLeft = g.profile.parts / callsPerElement
		for i, param := range call.Parts[variant] {
			switch {
			case g.object.Reducer && i == g.object.Members[variant].State:
				drawn.Items[i].Int = numeric.IntOf(int64(stepsBack))
			case param.Kind == value.Int && smallParams>>((3*variant+i)%64)&1 == 1:
				drawn.Items[i].Int = param.Range.Clamp(numeric.IntOf(int64(g.Below(g.Between(2, 4+len(calls)/2)))))
			default:
				g.Fill(param, &drawn.Items[i])
			}
		}
	}
	for step, nextPhase := 0, 0; step < length; step++ {
		if step == nextPhase {
			g.memberTurns, nextPhase = g.weighMembers(g.memberTurns[:0]), step+length/phases+1
		}
		add(numeric.Pick(g.Random, g.memberTurns), g.stepsBack(goesBack && g.OneIn(5)))
		// Looking at the object between calls shows damage before a later call can hide it.
		if observes && len(observers) > 0 {
			add(numeric.Pick(g.Random, observers), g.stepsBack(goesBack && g.OneIn(2)))
		}
	}
	if goesBack && len(observers) > 0 {
		add(numeric.Pick(g.Random, observers), g.stepsBack(true))
	}
	for _, observer := range observers {
		add(observer, 0)
	}
	into.Items = calls
}

// continueCalls lengthens a sequence with calls whose arguments are often its own results, as the
// number of a ticket or the name of a session must be.
func (s *Search) continueCalls() []value.Value {
	args := s.kept()
	if args == nil || s.OneIn(2) {
		args = s.draw()
	}
	args = s.open(args)
	for range s.Between(1, mostContinuations) {
		if s.target.Machine.Accept(args, s.usual()).Status != model.Done {
			break
		}
		found, outcome := s.call(args, s.usual())
		if outcome.Status != model.Done {
			break
		}
		if s.OneIn(2) {
			s.numbers, s.texts = s.numbers[:0], s.texts[:0]
		}
		s.rememberResult(s.target.Result, found.Result)
		var more value.Value
		s.drawCalls(s.calls, &more)
		calls := &args[model.CallsParam]
		calls.Items = append(append(s.arena.Take(len(calls.Items) + len(more.Items))[:0], calls.Items...), more.Items...)
	}
	s.settle(s.space, args, space.Doubles)
	return args
}

func (g *generator) rememberResult(id value.ID, v *value.Value) {
	switch g.space.Types[id].Kind {
	case value.Int:
		g.numbers = append(g.numbers, v.Int)
	case value.String:
		g.texts = append(g.texts, v.Text)
	case value.Real: // whose Items are no parts of it
	default:
		for i := range v.Items {
			g.rememberResult(g.space.Types.Child(id, *v, i), &v.Items[i])
		}
	}
}

// noteStates reports whether some call has shown a state that none did before: one with a new size,
// count or variant in its result. Keeping such a sequence lets later calls go on from that state.
func (s *Search) noteStates(results *value.Value) (isNew bool) {
	if s.object == nil {
		return false
	}
	if s.statesSeen == nil {
		s.statesSeen = make([]uint64, len(s.object.Members))
	}
	for i := range results.Items {
		call := &results.Items[i]
		if len(call.Items) == 0 {
			continue
		}
		result := &call.Items[0]
		size := uint(smallInt(result.Int.Abs())) + uint(len(result.Items)+len(result.Text)+result.Tag)
		if size >= exactSizes {
			size = exactSizes + uint(bits.Len(size))
		}
		class := uint64(1) << min(size, 63)
		isNew = isNew || s.statesSeen[call.Tag]&class == 0
		s.statesSeen[call.Tag] |= class
	}
	return isNew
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

// weighMembers lists each member as often as its weight in one phase.
func (g *generator) weighMembers(turns []int) []int {
	for variant := range g.object.Members {
		for range numeric.Pick(g.Random, []int{0, 0, 1, 1, 2, 8}) {
			turns = append(turns, variant)
		}
	}
	if len(turns) == 0 {
		return append(turns, g.Below(len(g.object.Members)))
	}
	return turns
}
