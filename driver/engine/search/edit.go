package search

import (
	"xcheck/driver/data/value"
	"xcheck/driver/engine/space"
	"xcheck/numeric"
)

// editOnce makes one random edit among the places of a case. Every edit keeps the types.
func (g *generator) editOnce(places []space.Place) {
	if len(places) == 0 {
		return
	}
	p := numeric.Pick(g.Random, places)
	other := numeric.Pick(g.Random, places)
	roll := g.Below(8)
	switch {
	case roll == 0 && other.ID == p.ID && p.ID != space.NoID:
		*p.Value = g.arena.Copy([]value.Value{*other.Value})[0]
	case roll == 1:
		g.redraw(p)
	case p.Kind == value.Int && !p.Generic:
		g.editInteger(p, other)
	case isFreeText(p):
		p.Value.Text = g.editText(p.Value.Text)
	case p.Width() > 0:
		g.editCollection(p)
	default:
		g.redraw(p)
	}
}

func isLong(p space.Place) bool {
	return (p.Kind == value.Seq || isFreeText(p)) && p.Size() > usualLength
}

// vary is editOnce for an input that has taken a new branch of the JavaScript. A path for long inputs
// mostly goes wrong at an end, or at a length that its chunks do not divide. Among so many places,
// editOnce would seldom change either.
func (g *generator) vary(places []space.Place) {
	p, found := g.pick(places, isLong)
	if !found || g.OneIn(3) {
		g.editOnce(places)
		return
	}
	p.Resize(min(p.Size()+g.Between(-1, 3), p.MaxLength), g.arena, g.Fill)
	if p.Kind == value.String {
		p.Value.Text += string(numeric.Pick(g.Random, riskiestChars))
		return
	}
	end := p.Item(numeric.Pick(g.Random, []int{0, p.Size() - 1, p.Size() - 1}))
	if end.IsNumber() {
		setNumber(end, numeric.RealOfInt(g.extreme(end.Range)))
	} else {
		g.redraw(end)
	}
}

func (g *generator) redraw(p space.Place) {
	drawn := &g.arena.Take(1)[0]
	g.Fill(p.Node, drawn)
	*p.Value = *drawn
}

func (g *generator) editInteger(p, other space.Place) {
	n, step := p.Value.Int, g.signed(g.Magnitude(5).Add(numeric.IntOf(1)))
	switch g.Below(8) {
	case 0:
		n = n.Neg()
	case 1:
		n = n.Mul(numeric.IntOf(int64(g.Between(2, 16))))
	case 2:
		n = n.Div(numeric.IntOf(2))
	case 3, 4:
		// Moving value between two numbers keeps their sum; moving both keeps their difference.
		n = n.Add(step)
		if other.Kind == value.Int && other.Value != p.Value {
			if g.OneIn(2) {
				step = step.Neg()
			}
			other.Value.Int = other.Value.Int.Add(step)
		}
	default:
		n = n.Add(step)
	}
	p.Value.Int = n
}

func (g *generator) editCollection(p space.Place) {
	size, width := p.Size(), p.Width()
	roll := g.Below(6)
	switch {
	case size > 0 && roll == 0:
		at := g.Below(size) * width
		// Deleting in place would zero the last element, which a value kept for reuse may still hold.
		p.Value.Items = append(append(g.arena.Take((size - 1) * width)[:0], p.Value.Items[:at]...), p.Value.Items[at+width:]...)
	case size > 1 && roll == 1:
		g.swap(p.Value.Items, width)
	case size > 0 && size < longestHinted && roll == 2:
		p.Value.Items = g.arena.Copy(append(p.Value.Items, p.Value.Items[g.Below(size)*width:]...))
	default:
		p.Resize(size+1, g.arena, g.Fill)
		g.swap(p.Value.Items, width)
	}
}
