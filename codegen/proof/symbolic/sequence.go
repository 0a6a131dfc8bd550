package symbolic

import (
	"slices"

	"xcheck/codegen/proof/smt"
	"xcheck/driver/data/value"
)

// Seq is a sequence or a string: a list of single items and of windows on unknown sequences. Slices and
// concatenations thus need no theory of sequences.
type Seq struct{ Parts []Part }

// Part is one Item or, where that is nil, the items of Base from From up to To.
type Part struct {
	Item     Value
	Base     Unknown
	From, To smt.Term
}

// SeqOf returns the sequence of some items.
func SeqOf(items ...Value) Seq {
	parts := make([]Part, len(items))
	for i, item := range items {
		parts[i].Item = item
	}
	return Seq{parts}
}

// Concat returns s followed by more.
func (s Seq) Concat(more Seq) Seq { return Seq{slices.Concat(s.Parts, more.Parts)} }

// Append returns s followed by an item.
func (s Seq) Append(item Value) Seq { return s.Concat(SeqOf(item)) }

// IsListed reports whether the sequence has no window.
func (s Seq) IsListed() bool { return !slices.ContainsFunc(s.Parts, Part.isWindow) }

func (part Part) isWindow() bool { return part.Item == nil }

func (part Part) isWhole() bool { return part.From == smt.Zero && part.To == part.Base.length() }

func (p *Path) lengthOf(part Part) smt.Term {
	if !part.isWindow() {
		return smt.One
	}
	if part.Base.Type.Kind == value.String {
		p.describeText(part.Base)
	}
	return part.To.Sub(part.From)
}

// Len returns the number of items.
func (p *Path) Len(s Seq) smt.Term {
	length := smt.Zero
	for _, part := range s.Parts {
		length = length.Add(p.lengthOf(part))
	}
	return length
}

// Item returns the item at an index, which must be in range.
func (p *Path) Item(s Seq, index smt.Term) Value {
	for i, part := range s.Parts {
		length := p.lengthOf(part)
		if i < len(s.Parts)-1 && !p.Branch(index.Less(length)) {
			index = index.Sub(length)
			continue
		}
		if part.isWindow() {
			return p.element(part.Base, part.From.Add(index))
		}
		return part.Item
	}
	panic(p.Impossible())
}

func (p *Path) element(of Unknown, index smt.Term) Unknown {
	if p.IsBounded() && !of.Type.Elem.IsPrimitive() { // so that each object has one name
		index = smt.Int(p.Enumerate(index, p.mostItems(of.Type)))
	}
	return of.part(of.Type.Elem, "item", index)
}

// Slice returns the items from one index up to another, where 0 ≤ from ≤ to ≤ the length.
func (p *Path) Slice(s Seq, from, to smt.Term) Seq {
	var kept []Part
	start := smt.Zero
	for i, part := range s.Parts {
		end := start.Add(p.lengthOf(part))
		startsBefore := i > 0 && p.Branch(from.AtMost(start))
		endsAfter := i < len(s.Parts)-1 && p.Branch(end.AtMost(to))
		switch {
		case !startsBefore && i < len(s.Parts)-1 && p.Branch(end.AtMost(from)):
		case !endsAfter && i > 0 && p.Branch(to.AtMost(start)):
		case part.isWindow():
			shift := part.From.Sub(start)
			if !startsBefore {
				part.From = from.Add(shift)
			}
			if !endsAfter {
				part.To = to.Add(shift)
			}
			kept = append(kept, part)
		case p.Branch(from.AtMost(start).And(end.AtMost(to))):
			kept = append(kept, part)
		}
		start = end
	}
	return Seq{slices.DeleteFunc(kept, func(part Part) bool { return part.isWindow() && part.From == part.To })}
}

// Update returns a sequence with another item at an index, which must be in range.
func (p *Path) Update(s Seq, index smt.Term, item Value) Seq {
	for i, part := range s.Parts {
		length := p.lengthOf(part)
		if i < len(s.Parts)-1 && !p.Branch(index.Less(length)) {
			index = index.Sub(length)
			continue
		}
		middle := SeqOf(item)
		if part.isWindow() {
			own := Seq{[]Part{part}}
			middle = p.Slice(own, smt.Zero, index).Append(item).Concat(p.Slice(own, index.Add(smt.One), length))
		}
		return Seq{slices.Concat(s.Parts[:i], middle.Parts, s.Parts[i+1:])}
	}
	panic(p.Impossible())
}

// Items lists a sequence. It forks on the length of each window, which is possible only within bounds.
func (p *Path) Items(s Seq) []Value {
	var items []Value
	for _, part := range s.Parts {
		if !part.isWindow() {
			items = append(items, part.Item)
			continue
		}
		length := p.lengthOf(part)
		if _, isKnown := length.Small(); !isKnown && !p.IsBounded() {
			panic(p.Stuck("an operation on all the items of a string or collection"))
		}
		for i := range p.Enumerate(length, p.mostItems(part.Base.Type)) {
			items = append(items, p.element(part.Base, part.From.Add(smt.Int(i))))
		}
	}
	return items
}

// Contains tells whether an item of a sequence is the wanted one, by an equality that does not branch.
// Without bounds, the items of each window must have IDs.
func (p *Path) Contains(s Seq, wanted Value, equal func(a, b Value) smt.Term) smt.Term {
	found := smt.False
	for _, part := range s.Parts {
		switch {
		case !part.isWindow():
			found = found.Or(equal(part.Item, wanted))
		case part.Base.Type.Elem == Never:
		case !p.IsBounded():
			id := p.ID(wanted, part.Base.Type.Elem)
			found = found.Or(smt.Apply("contains", part.Base.Term, part.From, part.To, id).Equals(smt.One))
		default:
			p.lengthOf(part)
			for i := range p.mostItems(part.Base.Type) {
				isInside := smt.Int(i).Between(part.From, part.To.Sub(smt.One))
				isOther := p.Given(isInside, func() smt.Term {
					return equal(p.element(part.Base, smt.Int(i)), wanted).Not()
				})
				found = found.Or(isOther.Not())
			}
		}
	}
	return found
}
