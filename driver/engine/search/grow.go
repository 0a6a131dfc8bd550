// A parser rejects nearly every text at its first character, and edits seldom get further. So a text is grown
// at one point, a piece at a time:
//
//  1. Put a marker at that point, which is a character that the input has nowhere else, and watch the model.
//  2. What the model compares the marker with is what it expects there. Put one such piece in its place, by
//     preference one that has mostly changed what is expected next, as a bracket does and white space does not.
//  3. If the model never looked at the marker, the last piece was wrong or ended the text. Take it back.
//
// Each step is a case, and a text after which the model expects something new is kept.

package search

import (
	"slices"
	"strings"

	"xcheck/driver/data/value"
	"xcheck/driver/data/wtf8"
	"xcheck/driver/engine/space"
	"xcheck/numeric"
)

const (
	mostPieces = 40
	// A piece that always changes what is expected has fullWeight in the choice of the next. Starting anew has
	// restartWeight, which prevails where only white space may follow. Any other character has otherWeight.
	fullWeight, restartWeight, otherWeight = 256, 16, 16
	// longestKeyword is how many markers there may be, for a model that compares a slice with a word.
	longestKeyword = 8
)

// markers are ASCII, so that a model which encodes its text compares the same number. Most are seldom looked
// for, and the last two pass a requires that admits only letters or digits.
var markers = []rune("\x7f\x7f\x7f~`Q7")

// grower is the Strategy that grows a text.
type grower struct {
	base          []value.Value
	place         int // of the text, among those of base
	before, after string
	pieces        []string
	expected      string // before the last piece, or "" if that is not known

	effects map[string]effect  // by piece
	steps   map[[2]string]bool // from one expectation to the next
}

// effect counts how often a piece has changed what the model expects, and how often it has not.
type effect struct{ moves, idles int }

func (e effect) weight() int { return max(fullWeight*(1+e.moves)/(1+e.moves+4*e.idles), 1) }

func newGrower() *grower {
	return &grower{effects: map[string]effect{}, steps: map[[2]string]bool{}}
}

func holdsText(n *space.Node) bool {
	return n.Kind == value.String && len(n.Members) == 0 || holdsBytes(n)
}

// textOf reads a string, or bytes as one character each.
func textOf(p space.Place) string {
	var runes []rune
	for _, item := range p.Value.Items {
		runes = append(runes, rune(smallInt(item.Int)))
	}
	return p.Value.Text + string(runes)
}

func (g *generator) setText(p space.Place, text string) {
	if p.Kind == value.String {
		p.Value.Text = text
		return
	}
	runes := wtf8.Runes(text)
	p.Value.Items = g.arena.Take(len(runes))
	for i, r := range runes {
		p.Value.Items[i].Int = numeric.IntOf(int64(r))
	}
}

func (*grower) IsReady(*Search) bool { return true }

func (g *grower) Attempt(s *Search) *Case {
	// An insertion seldom needs more than a few pieces.
	isOver := g.base == nil || len(g.pieces) >= mostPieces || g.after != "" && s.OneIn(3)
	if isOver && !g.restart(s) {
		return nil
	}
	wanted := g.wanted(s)
	isNew := g.learn(strings.Join(wanted, "\x00"))
	piece := g.choose(s, wanted)
	switch {
	case piece != "":
		g.pieces = append(g.pieces, piece)
		found := s.test(g.inputWith(s, ""))
		if found != nil && isNew {
			s.keepNovel(found.Args)
		}
		return found
	case len(wanted) > 0 || len(g.pieces) == 0:
		g.base = nil
	default:
		g.pieces = g.pieces[:max(len(g.pieces)-s.Between(1, 2), 0)]
	}
	return s.test(s.edit())
}

// learn takes in what the model expects after the last piece, and reports whether that step is new.
func (g *grower) learn(expected string) (isNew bool) {
	if g.expected != "" {
		last := g.pieces[len(g.pieces)-1]
		known := g.effects[last]
		if expected == g.expected {
			known.idles++
		} else {
			known.moves++
		}
		g.effects[last] = known
	}
	step := [2]string{g.expected, expected}
	isNew = expected != "" && !g.steps[step] && len(g.steps) < corpusSize
	if g.expected = expected; isNew {
		g.steps[step] = true
	}
	return isNew
}

// choose returns the next piece, or "" if the text is to go no further.
func (g *grower) choose(s *Search, wanted []string) string {
	if len(wanted) == 0 {
		return ""
	}
	chosen, total := -1, restartWeight+otherWeight
	for at, piece := range wanted {
		weight := g.effects[piece].weight()
		if total += weight; s.Below(total) < weight {
			chosen = at
		}
	}
	switch {
	case chosen < 0 && s.Below(restartWeight+otherWeight) < restartWeight:
		return ""
	case chosen < 0: // where the model only looks for an end, anything else may come first
		return string(s.char())
	}
	// Two characters in a row may be the ends of a range.
	if low, high := wanted[max(chosen-1, 0)], wanted[chosen]; len(low) == 1 && len(high) == 1 && low < high && s.OneIn(4) {
		return string(rune(s.Between(int(low[0]), int(high[0]))))
	}
	return wanted[chosen]
}

// restart picks a text of a kept input, and a point in it. It reports whether there is one.
func (g *grower) restart(s *Search) bool {
	g.base, g.pieces, g.expected = value.CloneAll(s.keptOrDrawn()), g.pieces[:0], ""
	s.places = s.space.Places(g.base, s.places[:0])
	p, found := s.pick(s.places, func(p space.Place) bool { return holdsText(p.Node) })
	if !found {
		g.base = nil
		return false
	}
	runes := wtf8.Runes(textOf(p))
	at := s.Below(len(runes) + 1)
	from := numeric.Pick(s.Random, []int{at, min(at+1, len(runes)), len(runes)})
	if s.OneIn(3) {
		at, from = 0, len(runes)
	}
	g.place, g.before, g.after = slices.Index(s.places, p), wtf8.FromRunes(runes[:at]), wtf8.FromRunes(runes[from:])
	return true
}

func (g *grower) inputWith(s *Search, next string) []value.Value {
	args := s.open(g.base)
	s.setText(s.places[g.place], g.before+strings.Join(g.pieces, "")+next+g.after)
	s.settle(s.space, args, space.Doubles)
	return args
}

// wanted lists what the model looks for after the pieces.
func (g *grower) wanted(s *Search) (pieces []string) {
	marker, text := numeric.Pick(s.Random, markers), g.before+strings.Join(g.pieces, "")+g.after
	if strings.ContainsRune(text, marker) {
		marker = markers[0]
	}
	count := 1
	if g.after == "" && s.OneIn(2) {
		count = s.Between(1, longestKeyword)
	}
	for _, t := range s.watchAll(g.inputWith(s, strings.Repeat(string(marker), count))) {
		piece := t.wantedFor(marker)
		if piece != "" && !strings.ContainsRune(piece, marker) && !slices.Contains(pieces, piece) {
			pieces = append(pieces, piece)
		}
	}
	return pieces
}

// wantedFor returns what a test compared a marker with, or "".
func (t *test) wantedFor(marker rune) string {
	switch t.operands {
	case numbers, chars:
		own, other := t.left, t.right()
		if !own.Equal(whole(int64(marker))) {
			own, other = other, own
		}
		if code := smallInt(other.Floor()); own.Equal(whole(int64(marker))) && code >= '\t' && code <= 0xffff {
			return string(scalar(rune(code)))
		}
	case texts:
		for _, pair := range [][2]string{{t.subject, t.wanted}, {t.wanted, t.subject}} {
			if start, _, found := strings.Cut(pair[0], string(marker)); found && strings.HasPrefix(pair[1], start) {
				return pair[1][len(start):]
			}
		}
	}
	return ""
}
