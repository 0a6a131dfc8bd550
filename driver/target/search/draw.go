package search

import (
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/driver/target/space"
	"xcheck/numeric"
)

// scale is the size of the numbers that a case mostly has. One case keeps to one scale, so that
// extreme values never crowd out ordinary ones.
type scale uint8

const (
	tiny   scale = iota // indices and counts
	modest              // what people type
	medium              // up to tens of thousands: long loops, deep recursion
	wide                // any number of bits up to 53, or anywhere in a stated range
	edge                // beside 2^31, 2^32 and 2^53, and at the ends of a stated range
)

// style is the temper of one case.
type style struct {
	scale  scale
	length int // collections are mostly no longer than this
	parts  int // past this many values, what is left is drawn as small as it can be
}

// drawer makes values. Within one case it remembers them, because code compares its inputs with
// each other and independent draws are hardly ever equal.
type drawer struct {
	*numeric.Random
	space    *space.Space
	arena    *value.Arena
	literals manifest.Literals
	states   map[value.ID]*ring // what the producers returned, by type

	style      style
	partsLeft  int
	depth      int
	numbers    []numeric.Int
	texts      []string
	composites []space.Place
	reused     []space.Place // kept only for its memory
	useStates  bool
}

// maxDepth bounds the nesting of recursive types.
const maxDepth = 12

func (d *drawer) begin(style style) {
	d.style, d.partsLeft, d.useStates = style, style.parts, false
	d.numbers, d.texts, d.composites = d.numbers[:0], d.texts[:0], d.composites[:0]
}

// remember lets later draws reuse the numbers and strings of these places.
func (d *drawer) remember(places []space.Place) {
	for _, p := range places {
		switch p.Kind {
		case value.Int:
			d.numbers = append(d.numbers, p.Value.Int)
		case value.String:
			d.texts = append(d.texts, p.Value.Text)
		}
	}
}

func (d *drawer) arguments(s *space.Space) []value.Value {
	params := s.Root.Parts[0]
	args := d.arena.Take(len(params))
	for i, param := range params {
		d.Fill(param, &args[i])
	}
	return args
}

// Fill draws a value of the node into a zero value.
func (d *drawer) Fill(n *space.Node, into *value.Value) {
	d.partsLeft--
	switch n.Kind {
	case value.Void:
	case value.Bool:
		into.Tag = d.Below(2)
	case value.Int:
		into.Int = d.integer(n)
	case value.Real:
		*into = d.arena.Real(d.real(n))
	case value.Char:
		into.Text = string(d.char())
	case value.String:
		into.Text = d.text(n)
	case value.Token:
		into.Int = numeric.IntOf(int64(d.Below(4)))
	default:
		if !d.reuse(n, into) {
			d.depth++
			d.composite(n, into)
			d.depth--
			if d.depth < 2 {
				d.composites = append(d.composites, space.Place{Node: n, Value: into})
			}
		}
	}
}

// reuse copies a state that a producer returned, or an equal value drawn earlier in the case.
func (d *drawer) reuse(n *space.Node, into *value.Value) bool {
	var from []value.Value
	if d.useStates {
		if states := d.states[n.ID]; states != nil && len(states.items) > 0 && !d.OneIn(8) {
			from = states.recent(d.Random)
		}
	}
	if from == nil && len(d.composites) > 0 && d.OneIn(6) {
		// One that has since been deleted from its collection is zeroed, and so may lack its fields.
		if earlier := numeric.Pick(d.Random, d.composites); earlier.ID == n.ID && n.ID != space.NoID && len(earlier.Value.Items) > 0 {
			from = []value.Value{*earlier.Value}
		}
	}
	if from == nil {
		return false
	}
	*into = d.arena.Copy(from)[0]
	place := space.Place{Node: n, Value: into}
	d.space.ConformPlace(place)
	if d.useStates {
		d.reused = place.Collect(d.reused[:0])
		d.remember(d.reused)
	} else if n.Kind == value.Seq && len(into.Items) > 1 && d.OneIn(3) {
		d.swap(into.Items, 1)
	}
	d.partsLeft -= value.Parts(from)
	return true
}

func (d *drawer) swap(items []value.Value, width int) {
	a, b := d.Below(len(items)/width)*width, d.Below(len(items)/width)*width
	for k := range width {
		items[a+k], items[b+k] = items[b+k], items[a+k]
	}
}

func (d *drawer) spent() bool { return d.partsLeft <= 0 || d.depth > maxDepth }

func (d *drawer) composite(n *space.Node, into *value.Value) {
	count := 0
	switch n.Kind {
	case value.Optional:
		if d.spent() || d.OneIn(3) {
			if len(n.Absent) > 0 {
				into.Tag = int(numeric.Pick(d.Random, n.Absent))
			}
			return
		}
		count = 1
	case value.Tuple, value.Data:
		if len(n.Parts) > 1 {
			if into.Tag = d.Below(len(n.Parts)); d.spent() && n.Form != value.Enum {
				into.Tag = n.Shallowest()
			}
		}
		count = len(n.Parts[into.Tag])
	case value.Function:
		count = 1 + 2*d.length(n)
	default:
		count = n.Width() * d.length(n)
	}
	into.Items = d.arena.Take(count)
	for i := range into.Items {
		d.Fill(n.Part(into, i), &into.Items[i])
	}
	d.space.DropRepeats(space.Place{Node: n, Value: into})
}

func (d *drawer) length(n *space.Node) int {
	extra := 0
	if longest := d.style.length; !d.spent() {
		// Sets and maps cost the square of their size, and nesting multiplies.
		if n.Kind != value.Seq || d.depth > 2 {
			longest = min(longest, 6)
		}
		extra = d.Below(longest + 1)
	}
	return min(n.MinLength+extra, n.MaxLength, space.LongestInput)
}
