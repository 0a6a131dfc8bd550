// The results of a sequence of calls show the states that it reaches. The search keeps a sequence that
// shows a new one, and goes on from it.

package search

import (
	"math/bits"

	"xcheck/driver/data/value"
	"xcheck/driver/target/model"
	"xcheck/driver/target/space"
)

const (
	mostContinuations = 3
	// Below exactSizes each size of a result counts as another state, and from there each doubling does.
	exactSizes = 32
)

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
