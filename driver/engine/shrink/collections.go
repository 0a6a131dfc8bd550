package shrink

import (
	"slices"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/driver/data/wtf8"
	"xcheck/driver/engine/space"
	"xcheck/numeric"
)

// In a collection of over longSize elements, an edit is tried at only a few positions.
const (
	longSize     = 256
	fewPositions = 16
)

// stride is the distance between the positions at which a run of elements is edited.
func stride(size, run int) int {
	if size > longSize {
		return max(run, size/fewPositions)
	}
	return run
}

// levelLong makes all the elements of a long array the simplest, or all like the first.
func (s *shrinker) levelLong(place int) bool {
	p := s.places[place]
	return p.Kind == value.Seq && p.Size() > longSize && slices.ContainsFunc([]value.Value{p.Parts[0][0].Simplest(), p.Value.Items[0]}, func(item value.Value) bool {
		return s.replace(place, value.Value{Items: slices.Repeat([]value.Value{item}, p.Size())})
	})
}

// remove deletes the elements from start to end of a collection or string.
func remove(p space.Place, start, end int) {
	if p.Kind == value.String {
		p.Value.Text = wtf8.FromRunes(slices.Delete(wtf8.Runes(p.Value.Text), start, end))
	} else {
		p.Value.Items = slices.Delete(p.Value.Items, start*p.Width(), end*p.Width())
	}
}

// settleSooner drops or lowers one of the delays of a drawn function.
func (s *shrinker) settleSooner(place int) bool {
	was := *s.places[place].Value
	if !s.places[place].Promises {
		return false
	}
	try := func(digits string) bool {
		sooner := was
		sooner.SetDelays(digits)
		return s.replace(place, sooner)
	}
	for i := range len(was.Text) {
		if try(was.Text[:i] + was.Text[i+1:]) {
			return true
		}
		for digit := byte('0'); digit < was.Text[i]; digit++ {
			if try(was.Text[:i] + string(digit) + was.Text[i+1:]) {
				return true
			}
		}
	}
	return false
}

// removeElements deletes runs of elements, the longest first.
func (s *shrinker) removeElements(place int) bool {
	p := s.places[place]
	if p.Kind == value.Function {
		for entry := 1; entry < len(p.Value.Items); entry += 2 {
			if s.replace(place, value.Value{Text: p.Value.Text, Items: slices.Delete(slices.Clone(p.Value.Items), entry, entry+2)}) {
				return true
			}
		}
	}
	size := p.Size()
	if p.Kind == value.Seq && p.Parts[0][0].Kind == value.Data && size > fewPositions && s.removeVariant(place) {
		return true
	}
	for run := size; run > 0; run /= 2 {
		for end := size; end >= run; end -= stride(size, run) {
			if s.attempt(func(places []space.Place) { remove(places[place], end-run, end) }) {
				return true
			}
		}
	}
	return false
}

// cutCalls ends a sequence of calls at the first that fails. It tries the beginnings from the shortest
// up, so that a failure which is costly to see, such as a hang, is seen only once.
func (s *shrinker) cutCalls(place int) bool {
	p := s.places[place]
	if p.Kind != value.Seq || p.Parts[0][0].TagField != manifest.CallTag {
		return false
	}
	for length := range p.Size() {
		if s.attempt(func(places []space.Place) { remove(places[place], length, p.Size()) }) {
			break
		}
	}
	return false // since a second turn would find nothing
}

// removeCall deletes one of a few calls, and lowers a number of a later call by one. A call of a reducer
// counts back to the state that it takes, and so may count past the deleted one.
func (s *shrinker) removeCall(place int) bool {
	p := s.places[place]
	if p.Kind != value.Seq || p.Parts[0][0].TagField != manifest.CallTag || p.Size() > fewPositions {
		return false
	}
	for later, call := range slices.Backward(p.Value.Items) {
		for field, argument := range call.Items {
			for back := 1; back <= later && argument.Int.Sign() > 0 && argument.Int.Less(numeric.IntOf(fewPositions)); back++ {
				if s.attempt(func(places []space.Place) {
					places[place].Value.Items[later].Items[field].Int = argument.Int.Sub(one)
					remove(places[place], later-back, later-back+1)
				}) {
					return true
				}
			}
		}
	}
	return false
}

// removeVariant deletes all the elements of one variant, such as the calls of one method, but for a last element.
func (s *shrinker) removeVariant(place int) bool {
	items := s.places[place].Value.Items
	last := len(items) - 1
	for variant := range s.places[place].Parts[0][0].Parts {
		others := slices.DeleteFunc(slices.Clone(items[:last]), func(item value.Value) bool { return item.Tag == variant })
		if len(others) < last && s.replace(place, value.Value{Items: append(others, items[last])}) {
			return true
		}
	}
	return false
}

// removeInStep deletes one element together with what depends on it: the same position in the
// other collections of that length, the numbers that count it or point past it, or the part of a
// sum that it was.
func (s *shrinker) removeInStep(place int) bool {
	size := s.places[place].Size()
	for at := size - 1; at >= 0; at -= stride(size, 1) {
		for _, twins := range []bool{false, true} {
			for _, from := range []int{size, at + 1, -1} {
				if s.attempt(func(places []space.Place) { removeAt(places, place, at, twins, from) }) {
					return true
				}
			}
		}
		if at > 0 && s.places[place].Kind == value.Seq && s.places[place].Parts[0][0].Kind == value.Int && s.attempt(func(places []space.Place) {
			items := places[place].Value.Items
			items[at-1].Int = items[at-1].Int.Add(items[at].Int)
			remove(places[place], at, at+1)
		}) {
			return true
		}
	}
	return false
}

// removeAt also lowers by one each integer from lowest up to the old length, unless lowest is negative.
func removeAt(places []space.Place, place, at int, twins bool, lowest int) {
	chosen, size := places[place], places[place].Size()
	counts := space.Range{Low: new(numeric.IntOf(int64(lowest))), High: new(numeric.IntOf(int64(size)))}
	for _, p := range slices.Backward(places) {
		switch {
		case p.Value == chosen.Value || twins && p.Kind == chosen.Kind && p.Size() == size:
			remove(p, at, at+1)
		case lowest >= 0 && isInteger(p) && counts.Contains(p.Value.Int):
			p.Value.Int = p.Value.Int.Sub(numeric.IntOf(1))
		}
	}
}

// mergeNeighbours joins two adjacent sequences inside a sequence.
func (s *shrinker) mergeNeighbours(place int) bool {
	p := s.places[place]
	if p.Kind != value.Seq || p.Parts[0][0].Kind != value.Seq {
		return false
	}
	for at := 1; at < len(p.Value.Items); at++ {
		if s.attempt(func(places []space.Place) {
			items := places[place].Value.Items
			items[at-1].Items = append(items[at-1].Items, items[at].Items...)
			remove(places[place], at, at+1)
		}) {
			return true
		}
	}
	return false
}

// reorder swaps a value with a later one of its type.
func (s *shrinker) reorder(place int) bool {
	p := s.places[place]
	for other := place + len(p.Collect(nil)); other < min(len(s.places), place+reach); other++ {
		if s.places[other].ID == p.ID && p.ID != space.NoID && s.attempt(func(places []space.Place) {
			*places[place].Value, *places[other].Value = *places[other].Value, *places[place].Value
		}) {
			return true
		}
	}
	return false
}

// simplifyText replaces characters with simpler ones: everywhere at once, then one at a time.
func (s *shrinker) simplifyText(place int) bool {
	p := s.places[place]
	if p.Kind != value.String && p.Kind != value.Char {
		return false
	}
	runes := wtf8.Runes(p.Value.Text)
	for at, char := range runes {
		for _, simple := range simpleChars[:min(charRank(char), len(simpleChars))] {
			everywhere := func(places []space.Place) {
				for _, text := range places {
					text.Value.Text = wtf8.FromRunes(replaceAll(wtf8.Runes(text.Value.Text), char, simple))
				}
			}
			edited := slices.Clone(runes)
			edited[at] = simple
			if s.attempt(everywhere) || s.replace(place, value.Value{Text: wtf8.FromRunes(edited)}) {
				return true
			}
		}
	}
	return false
}

func replaceAll(runes []rune, from, to rune) []rune {
	for i := range runes {
		if runes[i] == from {
			runes[i] = to
		}
	}
	return runes
}
