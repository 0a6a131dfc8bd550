package search

import (
	"slices"

	"xcheck/driver/data/value"
	"xcheck/driver/target/space"
	"xcheck/numeric"
)

// mutate makes one random edit among the places of a case. Every edit keeps the types.
func (d *drawer) mutate(places []space.Place) {
	if len(places) == 0 {
		return
	}
	p := numeric.Pick(d.Random, places)
	other := numeric.Pick(d.Random, places)
	switch roll := d.Below(8); {
	case roll == 0 && other.ID == p.ID && p.ID != space.NoID:
		*p.Value = d.arena.Copy([]value.Value{*other.Value})[0]
	case roll == 1:
		d.redraw(p)
	case p.Kind == value.Int && !p.Generic:
		d.mutateInteger(p, other)
	case isFreeText(p):
		p.Value.Text = d.editText(p.Value.Text)
	case p.Width() > 0:
		d.mutateCollection(p)
	default:
		d.redraw(p)
	}
}

func (d *drawer) redraw(p space.Place) {
	drawn := &d.arena.Take(1)[0]
	d.Fill(p.Node, drawn)
	*p.Value = *drawn
}

func (d *drawer) mutateInteger(p, other space.Place) {
	n, step := p.Value.Int, d.signed(d.Magnitude(5).Add(numeric.IntOf(1)))
	switch d.Below(8) {
	case 0:
		n = n.Neg()
	case 1:
		n = n.Mul(numeric.IntOf(int64(d.Between(2, 16))))
	case 2:
		n = n.Div(numeric.IntOf(2))
	case 3, 4:
		// Moving value between two numbers keeps their sum; moving both keeps their difference.
		if n = n.Add(step); other.Kind == value.Int && other.Value != p.Value {
			if d.OneIn(2) {
				step = step.Neg()
			}
			other.Value.Int = other.Value.Int.Add(step)
		}
	default:
		n = n.Add(step)
	}
	p.Value.Int = n
}

func (d *drawer) mutateCollection(p space.Place) {
	size, width := p.Size(), p.Width()
	switch roll := d.Below(6); {
	case size > 0 && roll == 0:
		at := d.Below(size) * width
		p.Value.Items = slices.Delete(p.Value.Items, at, at+width)
	case size > 1 && roll == 1:
		d.swap(p.Value.Items, width)
	case size > 0 && size < longestHinted && roll == 2:
		p.Value.Items = d.arena.Copy(append(p.Value.Items, p.Value.Items[d.Below(size)*width:]...))
	default:
		p.Resize(size+1, d.arena, d.Fill)
		d.swap(p.Value.Items, width)
	}
}
