package space

import (
	"slices"

	"xcheck/driver/data/value"
	"xcheck/driver/data/wtf8"
	"xcheck/numeric"
)

// Precision says whether an input may hold numbers that a double cannot.
type Precision bool

// The precisions.
const (
	Doubles Precision = false
	Exact   Precision = true
)

// Conform moves edited arguments back into the space: numbers into their range and onto a double,
// collections to an allowed length with distinct keys. It reports whether anything had to move.
func (s *Space) Conform(args []value.Value, precision Precision) (moved bool) {
	for i := range args {
		moved = s.conform(Place{s.Root.Parts[0][i], &args[i]}, precision) || moved
	}
	return moved
}

// ConformPlace is Conform for one value.
func (s *Space) ConformPlace(p Place, precision Precision) { s.conform(p, precision) }

func (s *Space) conform(p Place, precision Precision) (moved bool) {
	v := p.Value
	switch p.Kind {
	case value.Int, value.Real:
		return !p.holdsSafeInteger() && v.Tag != value.Double && p.conformNumber(precision)
	case value.String:
		if len(p.Members) > 0 && !slices.Contains(p.Members, v.Text) {
			v.Text = p.Members[0]
			return true
		}
	case value.Optional:
		if len(v.Items) == 0 && len(p.Absent) > 0 && !slices.Contains(p.Absent, value.Spelling(v.Tag)) {
			v.Tag = int(p.Absent[0])
			return true
		}
	}
	if p.MinLength > 0 || p.ID != NoID && p.MaxLength < Unbounded {
		size := p.Size()
		if size >= 0 && (size < p.MinLength || size > p.MaxLength) {
			p.Resize(min(max(size, p.MinLength), p.MaxLength, LongestInput), nil, nil)
			moved = true
		}
	}
	for i := range v.Items {
		item := p.Item(i)
		moved = !item.holdsSafeInteger() && s.conform(item, precision) || moved
	}
	return p.hasKeys() && s.DropRepeats(p) || moved
}

// holdsSafeInteger reports whether the place has one, within its range. Most do, and Go inlines this test.
func (p Place) holdsSafeInteger() bool {
	small, _ := p.Value.Int.Int64()
	return p.leastSafe <= small && small < p.endOfSafe
}

func (n *Node) hasKeys() bool { return n.Kind == value.Set || n.Kind == value.Map }

// HasKeys reports whether an input may hold a set or a map.
func (s *Space) HasKeys() bool { return s.hasKeys }

func (p Place) conformNumber(precision Precision) (moved bool) {
	v := p.Value
	if p.Kind == value.Int {
		n := p.Range.Clamp(v.Int)
		if !p.BigInt && (precision == Doubles || p.Generic) {
			n = n.NearestDouble()
		}
		moved, v.Int = !n.Equal(v.Int), n
		return moved
	}
	was := v.AsReal()
	x := was
	low := p.Range.Low
	if low != nil && x.Cmp(numeric.RealOfInt(*low)) < 0 {
		x = numeric.RealOfInt(*low)
	}
	high := p.Range.High
	if high != nil && x.Cmp(numeric.RealOfInt(*high)) > 0 {
		x = numeric.RealOfInt(*high)
	}
	if precision == Doubles {
		x = x.NearestDouble()
	}
	moved = !x.Equal(was)
	if moved {
		*v = value.OfReal(x)
	}
	return moved
}

// DropRepeats keeps the first of equal elements of a set, or of equal keys of a map.
func (s *Space) DropRepeats(p Place) (dropped bool) {
	if !p.hasKeys() {
		return false
	}
	items, width, id := p.Value.Items, p.Width(), p.Parts[0][0].ID
	kept := 0
next:
	for i := 0; i < len(items); i += width {
		for k := 0; k < kept; k += width {
			if s.Types.Equal(id, items[k], items[i]) {
				continue next
			}
		}
		copy(items[kept:], items[i:i+width])
		kept += width
	}
	p.Value.Items = items[:kept]
	return kept < len(items)
}

// LongestInput is the greatest length of a collection or string that is ever made.
const LongestInput = 20_000

// Filler makes the value of a new element.
type Filler func(n *Node, into *value.Value)

// Resize cuts or extends a collection or string. Without a filler, new elements are the simplest.
func (p Place) Resize(size int, arena *value.Arena, fill Filler) {
	v := p.Value
	if p.Kind == value.String {
		runes := wtf8.Runes(v.Text)
		for len(runes) < size {
			runes = append(runes, 'a')
		}
		v.Text = wtf8.FromRunes(runes[:size])
		return
	}
	had := len(v.Items)
	size *= p.Width()
	if size <= had {
		v.Items = v.Items[:size:size]
		return
	}
	items := arena.Take(size)
	copy(items, v.Items)
	for i := had; i < size; i++ {
		part := p.Part(v, i)
		if fill != nil {
			fill(part, &items[i])
		} else {
			items[i] = part.Simplest()
		}
	}
	v.Items = items // only now, since a filler may copy a value of a recursive type that holds this one
}

// Simplest returns the node's smallest value.
func (n *Node) Simplest() value.Value { return n.SimplestOf(n.Shallowest()) }

// SimplestOf returns the smallest value of one variant of the node.
func (n *Node) SimplestOf(variant int) (v value.Value) {
	//exhaustive:enforce
	switch n.Kind {
	case value.Int:
		v.Int = n.Range.Clamp(numeric.Int{})
	case value.Real:
		v = value.OfReal(numeric.RealOfInt(n.Range.Clamp(numeric.Int{})))
	case value.Char:
		v.Text = "a"
	case value.Optional:
		if len(n.Absent) > 0 {
			v.Tag = int(n.Absent[0])
		}
	case value.Function:
		v.Items = []value.Value{n.Parts[0][0].Simplest()}
	case value.Tuple, value.Data:
		v.Tag = variant
		for _, field := range n.Parts[variant] {
			v.Items = append(v.Items, field.Simplest())
		}
	case value.String, value.Seq, value.Set, value.Map:
		if len(n.Members) > 0 {
			v.Text = n.Members[0]
		} else {
			Place{n, &v}.Resize(min(n.MinLength, LongestInput), nil, nil)
		}
	case value.Void, value.Bool, value.Token:
	}
	return v
}

// Inhabited reports whether every parameter has a finite value.
func (s *Space) Inhabited() bool { return deepest(s.Root.Parts[0]) < Unbounded }

// IsExact reports whether JavaScript holds every number of the arguments as it is.
func (s *Space) IsExact(args []value.Value) bool {
	isExact := true
	s.eachPlace(args, func(p Place, _ position) {
		isExact = isExact && (!p.IsNumber() || p.Value.Tag == value.Double || p.Value.AsReal().IsDouble())
	})
	return isExact
}

// Rounded returns the arguments as JavaScript would hold them.
func (s *Space) Rounded(args []value.Value) []value.Value {
	rounded := value.CloneAll(args)
	places := s.Places(rounded, nil)
	for _, p := range slices.Backward(places) {
		if p.IsNumber() && p.Value.Tag != value.Double {
			Place{&Node{Type: p.Type}, p.Value}.conformNumber(Doubles)
		}
		s.DropRepeats(p)
	}
	return rounded
}
