package search

import (
	"math"

	"xcheck/driver/data/value"
	"xcheck/driver/data/wtf8"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/space"
	"xcheck/driver/rt"
	"xcheck/numeric"
)

// base returns a small input to plant a value in, with its places listed.
func (s *Search) base(arena *value.Arena) []value.Value {
	s.arena = arena
	s.begin(profile{numeric.Pick(s.Random, []scale{tiny, tiny, modest}), 3, 30})
	if s.OneIn(3) {
		return s.open(s.keptOrDrawn())
	}
	return s.open(s.draw())
}

// Inexact makes one attempt at an accepted input with a number that no double holds: alone, or
// beside the double that it rounds to.
func (s *Search) Inexact(arena *value.Arena) ([]value.Value, bool) {
	args := s.base(arena)
	inexact := numeric.RealOfInt(numeric.Pow2(53).Add(numeric.IntOf(1)))
	if s.OneIn(8) {
		inexact = numeric.RealOfInt(s.Edge().Mul(numeric.Pow2(s.Between(1, 24))).Add(numeric.IntOf(1)))
	}
	if s.OneIn(4) {
		inexact = inexact.Neg()
	}
	first, found := s.pick(s.places, func(p space.Place) bool {
		return p.Kind == value.Real || p.IsNumber() && p.Range.Contains(inexact.Num())
	})
	if !found {
		return nil, false
	}
	if first.Kind == value.Real && !s.OneIn(4) {
		inexact = numeric.RealOfInt(first.Value.AsReal().Floor()).Add(numeric.RealOf(numeric.IntOf(1), numeric.IntOf(3)))
	}
	setNumber(first, inexact)
	for s.OneIn(2) {
		twin, found := s.pick(s.places, func(p space.Place) bool { return p.IsNumber() && p.Value != first.Value })
		if found {
			setNumber(twin, numeric.Pick(s.Random, []numeric.Real{inexact.NearestDouble(), inexact.NearestDouble(), inexact}))
		}
	}
	s.settle(s.space, args, space.Exact)
	args, outcome := s.admit(s.target, args, space.Exact)
	return args, outcome.Status == model.Done
}

// Outside makes one attempt at an input that the TypeScript types admit and the model's do not.
// The model cannot judge it, so it only starts from an input that the model accepts.
func (s *Search) Outside(arena *value.Arena) ([]value.Value, bool) {
	rt.StartRecycling()
	defer rt.StopRecycling()
	args, outcome := s.admit(s.target, s.base(arena), space.Doubles)
	if outcome.Status != model.Done {
		return nil, false
	}
	if s.call(args, rt.Options{Fuel: s.firstFuel()}).Status != model.Done {
		return nil, false
	}
	s.places = withoutTableKeys(s.space.Places(args, s.places[:0]))
	first, found := s.pick(s.places, func(p space.Place) bool {
		return p.IsNumber() && !p.Packed || isFreeText(p) && !p.UTF16
	})
	if !found {
		return nil, false
	}
	was, outsideValue, every := *first.Value, s.outsideValue(first), s.OneIn(2)
	for _, p := range s.places {
		if p.Value == first.Value || every && !p.Packed && p.Kind == first.Kind && p.IsNumber() == first.IsNumber() && len(p.Members) == 0 && s.space.Types.Equal(p.ID, *p.Value, was) {
			*p.Value = outsideValue
		}
	}
	return args, true
}

// withoutTableKeys leaves out the argument lists by which drawn functions look up their results. The code is
// never given those.
func withoutTableKeys(places []space.Place) []space.Place {
	kept := places[:0]
	for i := 0; i < len(places); i++ {
		if places[i].ID == space.NoID {
			i += len(places[i].Collect(nil)) - 1
		} else {
			kept = append(kept, places[i])
		}
	}
	return kept
}

func (s *Search) outsideValue(p space.Place) value.Value {
	if p.Kind == value.String {
		return value.Value{Text: wtf8.FromRunes(append(wtf8.Runes(p.Value.Text), numeric.Pick(s.Random, []rune{0xd83d, 0xde00})))}
	}
	if p.Kind == value.Int {
		near, _ := p.Value.Int.Double()
		fraction := near + numeric.Pick(s.Random, []float64{0.5, -0.5, 0.1, -0.1})
		roll := s.Below(8)
		switch {
		case roll < 3 && fraction != math.Trunc(fraction):
			return value.OfDouble(fraction)
		case roll == 3 && p.Min != nil && p.Min.IsSafe():
			return value.OfInt(p.Min.Sub(numeric.IntOf(1)))
		}
	}
	return value.OfDouble(numeric.Pick(s.Random, []float64{math.NaN(), math.NaN(), math.Inf(1), math.Inf(-1), math.Copysign(0, -1)}))
}
