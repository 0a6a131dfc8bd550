package search

import (
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/space"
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

// profile sets the sizes of the values in one case.
type profile struct {
	scale  scale
	length int // collections are mostly no longer than this
	parts  int // past this many values, what is left is drawn as small as it can be
}

// generator makes values. Within one case it remembers them, because code compares its inputs with
// each other and independent draws are hardly ever equal.
type generator struct {
	*numeric.Random
	space    *space.Space
	arena    *value.Arena
	literals manifest.Literals
	alphabet alphabet
	marks    soughtMarks
	states   map[value.ID]*ring // what the producers returned, by type
	// For a class or reducer: its operations, and the parameter that holds the calls.
	object   *manifest.Object
	calls    *space.Node
	sequence sequence

	profile    profile
	partsLeft  int
	depth      int
	numbers    []numeric.Int
	texts      []string
	composites []space.Place
	reused     []space.Place // kept only for its memory
	useStates  bool
	spread     int  // if not 0, numbers that stand together differ by less
	reuseOften bool // as the calls on one object do with keys
}

const (
	// maxDepth bounds the nesting of recursive types.
	maxDepth = 12
	// A profile with the length longProfile or more draws sets and maps of up to largestDrawnSet members.
	longProfile     = 24
	largestDrawnSet = 40
)

func (g *generator) begin(profile profile) {
	g.profile, g.partsLeft, g.useStates, g.spread = profile, profile.parts, false, 0
	g.numbers, g.texts, g.composites = g.numbers[:0], g.texts[:0], g.composites[:0]
}

// remember lets later draws reuse the numbers and strings of these places.
func (g *generator) remember(places []space.Place) {
	for _, p := range places {
		switch p.Kind {
		case value.Int:
			g.numbers = append(g.numbers, p.Value.Int)
		case value.String:
			g.texts = append(g.texts, p.Value.Text)
		}
	}
}

func (g *generator) arguments(s *space.Space) []value.Value {
	params := s.Root.Parts[0]
	args := g.arena.Take(len(params))
	for i, param := range params {
		g.Fill(param, &args[i])
	}
	return args
}

// Fill draws a value of the node into a zero value.
func (g *generator) Fill(n *space.Node, into *value.Value) {
	g.partsLeft--
	if n == g.calls {
		g.drawCalls(n, into)
		return
	}
	if n.Kind == value.Int { // the commonest, and a test is quicker than a switch
		into.Int = g.integer(n)
		return
	}
	//exhaustive:enforce
	switch n.Kind {
	case value.Void, value.Int: // done above
	case value.Bool:
		into.Tag = g.Below(2)
	case value.Real:
		into.Items = g.arena.RealItems(g.real(n))
	case value.Char:
		into.Text = g.character(n)
	case value.String:
		if !g.useStates || !g.reuse(n, into) {
			into.Text = g.text(n)
		}
	case value.Token:
		into.Int = numeric.IntOf(int64(g.Below(4)))
	case value.Seq, value.Tuple, value.Set, value.Map, value.Optional, value.Data, value.Function:
		if !g.reuse(n, into) {
			g.depth++
			g.composite(n, into)
			g.depth--
			if g.depth < 2 {
				g.composites = append(g.composites, space.Place{Node: n, Value: into})
			}
		}
	}
}

// reuse copies a state that a producer returned, or an equal value drawn earlier in the case.
func (g *generator) reuse(n *space.Node, into *value.Value) bool {
	var from []value.Value
	if g.useStates {
		states := g.states[n.ID]
		if states != nil && len(states.items) > 0 && !g.OneIn(8) {
			from = states.recent(g.Random)
		}
	}
	if from == nil && len(g.composites) > 0 && g.OneIn(6) {
		earlier := numeric.Pick(g.Random, g.composites)
		if earlier.ID == n.ID && n.ID != space.NoID && len(earlier.Value.Items) > 0 {
			from = []value.Value{*earlier.Value}
		}
	}
	if from == nil {
		return false
	}
	*into = g.arena.Copy(from)[0]
	place := space.Place{Node: n, Value: into}
	g.space.ConformPlace(place, space.Doubles)
	if g.useStates {
		g.reused = place.Collect(g.reused[:0])
		g.remember(g.reused)
	} else if n.Kind == value.Seq && len(into.Items) > 1 && g.OneIn(3) {
		g.swap(into.Items, 1)
	}
	g.partsLeft -= value.Parts(from)
	return true
}

func (g *generator) swap(items []value.Value, width int) {
	a, b := g.Below(len(items)/width)*width, g.Below(len(items)/width)*width
	for k := range width {
		items[a+k], items[b+k] = items[b+k], items[a+k]
	}
}

func (g *generator) spent() bool { return g.partsLeft <= 0 || g.depth > maxDepth }

func (g *generator) composite(n *space.Node, into *value.Value) {
	if holdsBytes(n) && g.OneIn(4) {
		g.encodedText(n, into)
		return
	}
	count := 0
	switch n.Kind {
	case value.Optional:
		if g.spent() || g.OneIn(3) {
			if len(n.Absent) > 0 {
				into.Tag = int(numeric.Pick(g.Random, n.Absent))
			}
			return
		}
		count = 1
	case value.Tuple, value.Data:
		if len(n.Parts) > 1 {
			into.Tag = g.Below(len(n.Parts))
			if g.spent() && n.Form != value.Enum {
				into.Tag = n.Shallowest()
			}
		}
		count = len(n.Parts[into.Tag])
	case value.Function:
		count = 1 + 2*g.length(n)
		if n.Promises {
			into.SetDelays(g.delays())
		}
	default:
		count = n.Width() * g.length(n)
	}
	into.Items = g.arena.Take(count)
	for i := range into.Items {
		g.Fill(n.Part(into, i), &into.Items[i])
	}
	g.bringNear(n, into)
	g.space.DropRepeats(space.Place{Node: n, Value: into})
}

// mostDelays is after how many calls the delays of a drawn function repeat, at the latest.
const mostDelays = 5

// delays draws the order in which the promises of a function settle.
func (g *generator) delays() string {
	digits := make([]byte, g.Between(1, mostDelays))
	for i := range digits {
		digits[i] = byte('0' + g.Below(10))
	}
	return string(digits)
}

func (g *generator) length(n *space.Node) int {
	extra := 0
	longest := g.profile.length
	if !g.spent() {
		// Nesting multiplies, and sets and maps cost the square of their size, so only a case that is
		// meant to be long gets a larger one.
		if g.depth > 2 || n.Kind != value.Seq && longest < longProfile {
			longest = min(longest, 6)
		} else if n.Kind != value.Seq {
			longest = min(longest, largestDrawnSet)
		}
		extra = g.Below(longest + 1)
	}
	return min(n.MinLength+extra, n.MaxLength, space.LongestInput)
}
