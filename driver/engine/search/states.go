// The results of a sequence of calls show the states that it reaches. The search keeps a sequence that
// shows a new one, and goes on from it.

package search

import (
	"math/bits"

	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/space"
	"xcheck/driver/rt"
	"xcheck/numeric"
)

const (
	mostContinuations = 3
	// Below exactSizes each size of a result counts as another state, and from there each doubling does.
	exactSizes  = 16
	sizeClasses = 24
	// One sequence in replacedShare may take the place of an example.
	replacedShare = 8
)

// continueCalls lengthens a sequence with calls whose arguments are often its own results, as the
// number of a ticket or the name of a session must be.
func (s *Search) continueCalls() []value.Value {
	var args []value.Value
	if len(s.sequence.frontier.examples) > 0 && !s.OneIn(4) {
		args = numeric.Pick(s.Random, s.sequence.frontier.examples)
	} else {
		args = s.draw()
	}
	args = s.open(args)
	for range s.Between(1, mostContinuations) {
		if s.target.Machine.Accept(args, rt.Options{Fuel: s.firstFuel()}).Status != model.Done {
			break
		}
		if s.call(args, rt.Options{Fuel: s.firstFuel()}).Status != model.Done {
			break
		}
		if s.OneIn(2) {
			s.numbers, s.texts = s.numbers[:0], s.texts[:0]
		}
		s.rememberResult(s.target.Result, s.latest.Result)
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

// frontier keeps, for each size that the last results of a sequence have shown, a sequence that shows it.
type frontier struct {
	slots     []int // by feature, a position in examples from 1, or unkept
	examples  [][]value.Value
	features  []int // of the latest sequence: a member, a type and a class of size in one number
	typeCount int
}

// unkept is the slot of a feature whose examples were all too large to keep.
const unkept = -1

// noteStates reports whether a sequence ends in a state unlike any before: its last results hold a
// collection of a new size, or are a new count. Examples are replaced now and then, since states of
// one size differ in what JavaScript hides, such as where a ring buffer starts.
func (s *Search) noteStates(args []value.Value, results *value.Value) (isNew bool) {
	f, types := &s.sequence.frontier, s.space.Types
	if f.slots == nil {
		f.slots, f.typeCount = make([]int, len(s.object.Members)*len(types)*sizeClasses), len(types)
	}
	f.features = f.features[:0]
	variants := types[types[s.target.Result].Elem].Variants
	for _, call := range results.Items[max(len(results.Items)-max(len(s.sequence.observers), 1), 0):] {
		for _, field := range variants[call.Tag].Fields {
			if types[field.Type].Kind == value.Int {
				f.noteSize(call.Tag, field.Type, smallInt(call.Items[0].Int.Abs()))
			}
			f.noteCollections(types, call.Tag, field.Type, &call.Items[0])
		}
	}
	for _, feature := range f.features {
		if f.slots[feature] == 0 {
			isNew, f.slots[feature] = true, unkept
			f.keep(feature, args)
		}
	}
	if len(f.features) > 0 && s.OneIn(replacedShare) {
		f.keep(numeric.Pick(s.Random, f.features), args)
	}
	return isNew
}

// keep makes a sequence the example of a feature, unless it is much longer than the present one.
func (f *frontier) keep(feature int, args []value.Value) {
	slot, size := f.slots[feature], value.Parts(args)
	switch {
	case size > largestKept:
	case slot == unkept:
		f.examples = append(f.examples, value.CloneAll(args))
		f.slots[feature] = len(f.examples)
	case size <= value.Parts(f.examples[slot-1])+8:
		f.examples[slot-1] = value.CloneAll(args)
	}
}

func (f *frontier) noteCollections(types value.Table, member int, id value.ID, v *value.Value) {
	kind := types[id].Kind
	if kind == value.Seq || kind == value.Set || kind == value.Map {
		f.noteSize(member, id, len(v.Items))
	}
	for i := 0; i < len(v.Items) && kind != value.Real; i++ {
		if len(v.Items[i].Items) > 0 {
			f.noteCollections(types, member, types.Child(id, *v, i), &v.Items[i])
		}
	}
}

func (f *frontier) noteSize(member int, id value.ID, size int) {
	if size >= exactSizes {
		size = min(exactSizes+bits.Len(uint(size/exactSizes))-1, sizeClasses-1)
	}
	f.features = append(f.features, (member*f.typeCount+int(id))*sizeClasses+size)
}
