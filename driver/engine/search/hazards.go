package search

import (
	"strings"
	"unicode"

	"xcheck/driver/data/value"
	"xcheck/driver/data/wtf8"
	"xcheck/driver/engine/space"
	"xcheck/numeric"
)

// hazard plants in a kept input a value on which JavaScript often departs from a model. The model
// cannot lead there, since it takes the same path either way.
func (s *Search) hazard() []value.Value {
	args := s.open(s.keptOrDrawn())
	var p space.Place
	found := false
	if s.OneIn(3) { // a large record has far more numbers than strings, which have as many hazards
		p, found = s.pick(s.places, isFreeText)
	}
	if !found {
		p, found = s.pick(s.places, func(p space.Place) bool { return p.IsNumber() || p.Kind == value.Optional || isFreeText(p) })
	}
	switch {
	case !found:
		s.editOnce(s.places)
	case p.Kind == value.Optional:
		s.redraw(p)
	case p.Kind == value.String && s.OneIn(8) && s.plantMisorder(p, s.places):
	case p.Kind == value.String && s.OneIn(2) && plantOtherCase(p, s.places):
	case p.Kind == value.String:
		s.plantText(p, s.places)
	case s.OneIn(6) && s.plantPair(s.places):
	case s.OneIn(4) && s.plantDetour(s.places):
	default:
		s.plantNumber(p, s.places)
	}
	s.settle(s.space, args, space.Doubles)
	return args
}

func (g *generator) plantNumber(p space.Place, places []space.Place) {
	var n numeric.Int
	switch g.Below(6) {
	case 0:
		n = numeric.IntOf(int64(g.Between(-1, 1)))
	case 1:
		n = g.Magnitude(4).Neg()
	case 2, 3:
		n = g.round()
	default:
		n = g.extreme(p.Range)
	}
	if !g.OneIn(4) {
		setNumber(p, numeric.RealOfInt(n))
		return
	}
	// All at once: the ends of a sum's range, and equalities that held before.
	was, every := p.Value.AsReal(), g.OneIn(2)
	for _, other := range places {
		if other.ID == p.ID && (every || holds(other, was)) {
			setNumber(other, numeric.RealOfInt(n))
		}
	}
}

// plantPair appends to an array of numbers two extreme ones, on which a running sum overflows. Where
// they cancel, the total is as it was, and so is any invariant about it. It reports whether there is an array.
func (g *generator) plantPair(places []space.Place) bool {
	p, found := g.pick(places, func(p space.Place) bool {
		return p.Kind == value.Seq && p.Parts[0][0].IsNumber() && p.Size()+2 <= p.MaxLength
	})
	if !found {
		return false
	}
	first := numeric.Pick(g.Random, []numeric.Int{numeric.IntOf(numeric.MaxSafe), numeric.IntOf(numeric.MaxSafe), numeric.Pow2(1023), g.Edge()})
	second := numeric.Pick(g.Random, []numeric.Int{first, first.Neg()})
	p.Resize(p.Size()+2, g.arena, nil)
	setNumber(p.Item(p.Size()-2), numeric.RealOfInt(first))
	setNumber(p.Item(p.Size()-1), numeric.RealOfInt(second))
	return true
}

// plantDetour makes one number of an array extreme and has a later one take that back. The length and
// the total are as they were, but a running sum may overflow. It reports whether there is such an array.
func (g *generator) plantDetour(places []space.Place) bool {
	p, found := g.pick(places, func(p space.Place) bool {
		return p.Kind == value.Seq && p.Parts[0][0].IsNumber() && p.Size() >= 3
	})
	if !found {
		return false
	}
	at := g.Between(1, p.Size()-2)
	first, later, extreme := p.Item(at), p.Item(g.Between(at+1, p.Size()-1)), whole(numeric.MaxSafe)
	rest := first.Value.AsReal().Add(later.Value.AsReal())
	if rest.Sign() < 0 {
		extreme = extreme.Neg()
	}
	setNumber(first, extreme)
	setNumber(later, rest.Sub(extreme))
	return true
}

func (g *generator) plantText(p space.Place, places []space.Place) {
	was, planted := p.Value.Text, numeric.Pick(g.Random, specialWords)
	if !g.OneIn(3) {
		runes := wtf8.Runes(was)
		at := g.Below(len(runes) + 1)
		rest := runes[min(at+g.Below(2), len(runes)):]
		planted = wtf8.FromRunes(runes[:at]) + string(numeric.Pick(g.Random, riskiestChars)) + wtf8.FromRunes(rest)
	}
	twins := numeric.Pick(g.Random, caseTwins)
	if g.OneIn(2) && strings.Contains(was, twins[0]) {
		planted = strings.Replace(was, twins[0], twins[1], 1)
	}
	p.Value.Text = planted
	if g.OneIn(2) {
		return
	}
	// A string that held the old one may have to hold the new one.
	for _, other := range places {
		if other.Kind == value.String && other.Value != p.Value {
			before, after, found := strings.Cut(other.Value.Text, was)
			if found {
				other.Value.Text = before + planted + after
			}
		}
	}
}

// plantMisorder makes two strings first differ in characters that UTF-16 and code points order
// differently. It reports whether there is a second string.
func (g *generator) plantMisorder(p space.Place, places []space.Place) bool {
	other, found := g.pick(places, func(other space.Place) bool { return isFreeText(other) && other.Value != p.Value })
	if found {
		runes := wtf8.Runes(p.Value.Text)
		shared := wtf8.FromRunes(runes[:g.Below(len(runes)+1)])
		p.Value.Text, other.Value.Text = shared+"\uff5e", shared+"😀"
	}
	return found
}

// plantOtherCase makes strings that are equal differ in the case of a letter beyond ASCII, which
// JavaScript's changes of case undo and the model's do not. It reports whether there are two such.
func plantOtherCase(p space.Place, places []space.Place) (found bool) {
	for _, other := range places {
		if isFreeText(other) && other.Value != p.Value && strings.EqualFold(other.Value.Text, p.Value.Text) {
			other.Value.Text, found = other.Value.Text+"é", true
		}
	}
	if found {
		p.Value.Text += "É"
	}
	return found
}

func isFreeText(p space.Place) bool { return p.Kind == value.String && len(p.Members) == 0 }

var riskiestChars = []rune("😀😀😀Éé\uff5e\u00a0\u0085")

// caseTwins pair ASCII letters with the others that JavaScript's changes of case turn into them.
var caseTwins = [][2]string{{"k", "\u212a"}, {"K", "\u212a"}, {"s", "ſ"}, {"S", "ſ"}, {"i", "ı"}, {"I", "ı"}}

// variant returns a string that code may take for the same as the given one.
func (g *generator) variant(text string) string {
	switch g.Below(4) {
	case 0:
		return text + " "
	case 1:
		return g.editText(text)
	}
	return strings.Map(unicode.SimpleFold, text)
}
