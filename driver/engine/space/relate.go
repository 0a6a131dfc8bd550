// Relate repairs an input so that it meets the facts which tie its parts together:
//
//  1. For each fact, follow its paths to the places that it speaks of.
//  2. If the fact is false there, move its subject. If the subject's own bounds forbid that, move
//     one of the terms.
//  3. One repair can break another fact, so repeat a few times or until nothing changes.

package space

import (
	"slices"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/numeric"
)

const (
	// relatePasses lets a later repair undo an earlier one and still end well.
	relatePasses = 4
	// longestRelated is the greatest length that a collection is given to match a number. Past
	// it, the number gives way.
	longestRelated = 24
)

// Chooser makes the choices of a repair.
type Chooser interface {
	// Number returns a member of a range that is not empty, in place of was.
	Number(was numeric.Int, within Range) numeric.Int
	// Below returns a number from 0 to n-1.
	Below(n int) int
	// Fill makes a new element.
	Fill(n *Node, into *value.Value)
}

// Related reports whether any fact ties parts of the input together.
func (s *Space) Related() bool { return len(s.relations) > 0 }

// Repair is what Relate did.
type Repair uint8

// The repairs, each further from the input than the last.
const (
	Unedited   Repair = iota
	Conforming        // it only set numbers to ones that Conform would leave
	Edited            // the arguments may need Conform
)

// Relate edits the arguments toward the facts that tie their parts together.
func (s *Space) Relate(args []value.Value, arena *value.Arena, choose Chooser) (repair Repair) {
	r := &s.relater
	r.args, r.arena, r.choose = args, arena, choose
	holding := 0 // how many facts in a row are known to hold
	for turn, next, count := 0, 0, len(s.relations); holding < count && turn < relatePasses*count; turn++ {
		r.repair, r.isUnsure = Unedited, false
		r.apply(&s.relations[next])
		holding++
		if r.repair != Unedited {
			repair, holding = max(repair, r.repair), 1
		}
		if r.isUnsure {
			holding = 0
		}
		if next++; next == count {
			next = 0
		}
	}
	return repair
}

// relation is a fact that no node can hold.
type relation struct {
	manifest.Fact
	subject path
	terms   []path
}

func (s *Space) addRelation(fact manifest.Fact) {
	added := relation{Fact: fact, subject: s.resolve(fact.Subject)}
	for _, term := range fact.Terms {
		added.terms = append(added.terms, s.resolve(term))
	}
	s.relations = append(s.relations, added)
}

type relater struct {
	*Space
	args   []value.Value
	arena  *value.Arena
	choose Chooser
	// What was done for the fact at hand, and whether it must be looked at again.
	repair   Repair
	isUnsure bool

	// These are kept only for their memory.
	subjects, terms []Place
	bound           numeric.Int
	lengths         [2]numeric.Int
}

func (r *relater) apply(fact *relation) {
	subjects, terms := fact.subject.follow(r.args, r.subjects[:0]), r.terms[:0]
	for i := range fact.terms {
		terms = fact.terms[i].follow(r.args, terms)
	}
	r.subjects, r.terms = subjects, terms
	if len(subjects) == 0 || len(terms) != len(fact.terms) {
		return
	}
	switch fact.Relation {
	case manifest.Ascending, manifest.Descending:
		r.order(subjects, fact)
	case manifest.Distinct:
		r.separate(subjects)
		r.isUnsure = r.repair != Unedited
	case manifest.Member:
		for _, subject := range subjects {
			r.include(subject, terms[0])
		}
		r.isUnsure = r.repair != Unedited
	default:
		for _, subject := range subjects {
			if fact.subject.isLength || subject.Kind == value.Int || subject.Kind == value.Real {
				r.compare(subject, terms, fact)
			} else if len(terms) > 0 {
				r.assign(subject, terms)
				r.isUnsure = r.repair != Unedited
			}
		}
	}
}

// measure returns a place's number or length. A real is rounded down.
func measure(p Place, length bool) numeric.Int {
	switch {
	case length:
		return numeric.IntOf(int64(p.Size()))
	case p.Kind == value.Real:
		return p.Value.AsReal().Floor()
	}
	return p.Value.Int
}

func (r *relater) compare(subject Place, terms []Place, fact *relation) {
	other := fact.Offset
	for i, term := range terms {
		other = other.Add(measure(term, fact.terms[i].isLength))
	}
	own := measure(subject, fact.subject.isLength)
	order := own.Cmp(other)
	if order == 0 || order > 0 && fact.Relation == manifest.AtLeast || order < 0 && fact.Relation == manifest.AtMost {
		return
	}
	if fact.Relation == manifest.Equal && subject.Kind == value.Int && subject.Range.Contains(other) {
		subject.Value.Tag, subject.Value.Int = 0, other
		if len(fact.subject.rest) == 0 && other.IsSafe() {
			r.repair = Conforming
		} else {
			r.repair = Edited
		}
		return
	}
	r.bound = other
	if r.move(subject, fact.subject.isLength, rangeOf(fact.Relation, &r.bound)) || len(terms) == 0 {
		return
	}
	r.isUnsure = true
	i := r.choose.Below(len(terms))
	length := fact.terms[i].isLength
	r.bound = measure(terms[i], length).Add(own).Sub(other)
	if !r.move(terms[i], length, rangeOf(opposite[fact.Relation], &r.bound)) {
		// Neither side can meet the other, so both start again from their smallest values.
		r.move(subject, fact.subject.isLength, nearZero)
		r.move(terms[i], length, nearZero)
	}
}

var opposite = map[manifest.Relation]manifest.Relation{manifest.AtLeast: manifest.AtMost, manifest.AtMost: manifest.AtLeast}

var nearZero = Range{new(numeric.IntOf(0)), new(numeric.IntOf(4))}

// move gives a place a number or length within a range, if its own bounds allow one.
func (r *relater) move(p Place, length bool, within Range) bool {
	own := p.Range
	if length {
		longest := min(p.MaxLength, max(longestRelated, p.MinLength, p.Size()))
		r.lengths[0], r.lengths[1] = numeric.IntOf(int64(p.MinLength)), numeric.IntOf(int64(longest))
		own = Range{&r.lengths[0], &r.lengths[1]}
	}
	within = within.Within(own)
	if within.Empty() {
		return false
	}
	r.repair = Edited
	was := measure(p, length)
	switch {
	case length:
		p.Resize(min(small(within.Clamp(was)), LongestInput), r.arena, r.choose.Fill)
	case p.Kind == value.Real:
		*p.Value = value.OfReal(numeric.RealOfInt(r.choose.Number(was, within)))
	default:
		*p.Value = value.OfInt(r.choose.Number(was, within))
	}
	return true
}

// assign makes a value equal to one term, or to several sequences joined.
func (r *relater) assign(subject Place, terms []Place) {
	var joined value.Value
	for _, term := range terms {
		if term.Kind != subject.Kind || !r.sameShape(term.Node, subject.Node) {
			return
		}
		joined.Tag, joined.Int, joined.Text = term.Value.Tag, term.Value.Int, joined.Text+term.Value.Text
		joined.Items = append(joined.Items, term.Value.Items...)
	}
	if !r.Types.Equal(subject.ID, *subject.Value, joined) {
		joined.Items = r.arena.Copy(joined.Items)
		*subject.Value, r.repair = joined, Edited
	}
}

// sameShape reports whether a value of one node can be read as a value of the other.
func (s *Space) sameShape(a, b *Node) bool {
	if a.ID == b.ID || a.Kind != b.Kind {
		return a.Kind == b.Kind
	}
	if a.Kind == value.Data {
		return false
	}
	return slices.EqualFunc(a.Parts, b.Parts, func(x, y []*Node) bool { return slices.EqualFunc(x, y, s.sameShape) })
}

// include makes a value a member of a collection, by changing one or the other.
func (r *relater) include(subject, collection Place) {
	width := collection.Width()
	if width == 0 || !r.sameShape(subject.Node, collection.Parts[0][0]) {
		return
	}
	items := collection.Value.Items
	for i := 0; i < len(items); i += width {
		if r.Types.Equal(subject.ID, *subject.Value, items[i]) {
			return
		}
	}
	r.repair = Edited
	size := collection.Size()
	if size > 0 && (size >= collection.MaxLength || r.choose.Below(3) > 0) {
		from := r.choose.Below(size) * width
		if subject.Kind != value.Int || subject.Range.Contains(items[from].Int) {
			*subject.Value = r.arena.Copy(items[from : from+1])[0]
			return
		}
	}
	collection.Resize(size+1, r.arena, r.choose.Fill)
	collection.Value.Items[size*width] = subject.Value.Clone()
}

func (r *relater) order(subjects []Place, fact *relation) {
	if subjects[0].Kind != value.Int {
		return
	}
	if fact.Relation == manifest.Descending {
		slices.Reverse(subjects)
	}
	numbers := make([]numeric.Int, len(subjects))
	for i, subject := range subjects {
		numbers[i] = subject.Value.Int
	}
	slices.SortFunc(numbers, numeric.Int.Cmp)
	for i, subject := range subjects {
		if fact.Strict && i > 0 && numbers[i].Cmp(numbers[i-1]) <= 0 {
			numbers[i] = numbers[i-1].Add(numeric.IntOf(1))
		}
		if !subject.Value.Int.Equal(numbers[i]) {
			subject.Value.Int, r.repair = numbers[i], Edited
		}
	}
}

func (r *relater) separate(subjects []Place) {
	for i, subject := range subjects {
		repeats := func(earlier Place) bool { return r.Types.Equal(subject.ID, *earlier.Value, *subject.Value) }
		for tries := 0; tries < 8 && slices.ContainsFunc(subjects[:i], repeats); tries++ {
			r.repair = Edited
			var drawn value.Value // aside, since the filler may copy a value that holds the subject
			r.choose.Fill(subject.Node, &drawn)
			*subject.Value = drawn
		}
	}
}
