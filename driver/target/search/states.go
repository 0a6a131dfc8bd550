// The results of a sequence of calls show the states that it reaches. The search keeps a sequence that
// shows a new one, and goes on from it.

package search

import (
	"math/bits"

	"xcheck/driver/data/value"
	"xcheck/driver/target/model"
	"xcheck/driver/target/space"
	"xcheck/numeric"
)

const (
	mostContinuations = 3
	// Below exactSizes each size of a result counts as another state, and from there each doubling does.
	exactSizes   = 16
	frontierSize = 64
)

// continueCalls lengthens a sequence with calls whose arguments are often its own results, as the
// number of a ticket or the name of a session must be.
func (s *Search) continueCalls() []value.Value {
	var args []value.Value
	if len(s.sequence.frontier.items) > 0 && !s.OneIn(4) {
		args = numeric.Pick(s.Random, s.sequence.frontier.items)
	} else {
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

// noteStates reports whether a sequence ends in a state unlike any before: its last results hold a
// collection of a new size, or are a new count. It then keeps the sequence for continueCalls.
func (s *Search) noteStates(args []value.Value, results *value.Value) (isNew bool) {
	if s.object == nil {
		return false
	}
	types := s.space.Types
	if s.sequence.sizesSeen == nil {
		s.sequence.sizesSeen, s.sequence.frontier.size = make([]uint64, len(s.object.Members)*len(types)), frontierSize
	}
	variants := types[types[s.target.Result].Elem].Variants
	for _, call := range results.Items[max(len(results.Items)-max(len(s.sequence.observers), 1), 0):] {
		if len(call.Items) == 0 {
			continue
		}
		seen, id, result := s.sequence.sizesSeen[call.Tag*len(types):], variants[call.Tag].Fields[0].Type, &call.Items[0]
		if types[id].Kind == value.Int {
			isNew = noteSize(&seen[id], smallInt(result.Int.Abs())) || isNew
		}
		isNew = noteCollections(types, seen, id, result) || isNew
	}
	if isNew {
		s.sequence.frontier.add(args)
	}
	return isNew
}

func noteCollections(types value.Table, seen []uint64, id value.ID, v *value.Value) (isNew bool) {
	kind := types[id].Kind
	if kind == value.Seq || kind == value.Set || kind == value.Map {
		isNew = noteSize(&seen[id], len(v.Items))
	}
	for i := 0; i < len(v.Items) && kind != value.Real; i++ {
		if len(v.Items[i].Items) > 0 {
			isNew = noteCollections(types, seen, types.Child(id, *v, i), &v.Items[i]) || isNew
		}
	}
	return isNew
}

// noteSize sets the bit for a size, and reports whether it was clear.
func noteSize(seen *uint64, size int) (isNew bool) {
	if size >= exactSizes {
		size = exactSizes + bits.Len(uint(size))
	}
	bit := uint64(1) << min(size, 63)
	isNew = *seen&bit == 0
	*seen |= bit
	return isNew
}
