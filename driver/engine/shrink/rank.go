package shrink

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"xcheck/driver/data/value"
	"xcheck/driver/data/wtf8"
	"xcheck/driver/engine/space"
	"xcheck/numeric"
)

// Rank orders inputs: those that a real caller would pass first, then fewer parts, then simpler
// parts from the left.
type Rank struct {
	magnitude space.Magnitude
	Parts     int
	leaves    []numeric.Int
}

// Cmp returns a negative number when r is the simpler.
func (r Rank) Cmp(other Rank) int {
	return cmp.Or(
		cmp.Compare(r.magnitude, other.magnitude),
		cmp.Compare(r.Parts, other.Parts),
		slices.CompareFunc(r.leaves, other.leaves, numeric.Int.Cmp),
	)
}

// key returns a text that no other rank of the space has.
func (r Rank) key() string {
	key := make([]byte, 0, 256)
	for _, leaf := range r.leaves {
		small, fits := leaf.Int64()
		if fits {
			key = strconv.AppendInt(key, small, 36)
		} else {
			key = append(append(key, '+'), leaf.String()...)
		}
		key = append(key, ' ')
	}
	return string(key)
}

// simpleChars are the characters that witnesses prefer, the best first. Each stands for a class:
// letters, digits, space, other scripts, upper case there, the end of the BMP, and beyond it.
var simpleChars = []rune("abcdefghijklA0 éÉ\uff5e😀")

// simpleDoubles does the same for numbers outside the model's types.
var simpleDoubles = []float64{0.5, -0.5, 1.5}

// RankOf ranks an input. Different inputs of one space have different ranks.
func RankOf(of *space.Space, args []value.Value) Rank {
	return rankOf(of, args, of.Places(args, nil), nil)
}

// rankOf is given the places of the input, and memory for the leaves.
func rankOf(of *space.Space, args []value.Value, places []space.Place, leaves []numeric.Int) Rank {
	r := Rank{leaves: leaves}
	count := func(n int) { r.leaves = append(r.leaves, numeric.IntOf(int64(n))) }
	for _, p := range places {
		r.Parts++
		r.magnitude = max(r.magnitude, p.Magnitude())
		v := p.Value
		switch {
		case v.Tag == value.Double:
			r.Parts++
			count(doubleRank(v.AsDouble()))
			r.leaves = append(r.leaves, v.Int.Abs())
		case p.Kind == value.Int || p.Kind == value.Token:
			r.leaves = append(r.leaves, zigzag(v.Int))
		case p.Kind == value.Real:
			r.leaves = append(r.leaves, v.AsReal().Den(), zigzag(v.AsReal().Num()))
		case p.Kind == value.String && len(p.Members) > 0:
			count(slices.Index(p.Members, v.Text))
		case p.Kind == value.String || p.Kind == value.Char:
			runes := wtf8.Runes(v.Text)
			r.Parts += len(runes)
			count(len(runes))
			for _, char := range runes {
				count(charRank(char))
			}
		case p.Kind == value.Optional && len(v.Items) == 0:
			count(slices.Index(p.Absent, value.Spelling(v.Tag)))
		case p.Kind == value.Optional:
			count(len(p.Absent))
		case p.Promises:
			r.Parts += len(v.Text)
			count(len(v.Items))
			count(len(v.Text))
			for _, digit := range v.Text {
				count(int(digit))
			}
		default:
			count(v.Tag)
			count(len(v.Items))
		}
	}
	if of.HasFloors() {
		r.magnitude = of.Magnitude(args)
	}
	return r
}

// zigzag orders the integers 0, 1, -1, 2, -2 and so on.
func zigzag(n numeric.Int) numeric.Int {
	return n.Abs().Mul(numeric.IntOf(2)).Sub(numeric.IntOf(int64(max(n.Sign(), 0))))
}

func charRank(char rune) int {
	index := slices.Index(simpleChars, char)
	if index >= 0 {
		return index
	}
	return len(simpleChars) + int(char)
}

func doubleRank(f float64) int {
	index := slices.Index(simpleDoubles, f)
	if index >= 0 {
		return index
	}
	if f != math.Trunc(f) && !math.IsNaN(f) {
		return len(simpleDoubles)
	}
	return len(simpleDoubles) + 1
}

// Same reports whether two inputs of a space are one.
func Same(of *space.Space, args, other []value.Value) bool {
	return RankOf(of, args).Cmp(RankOf(of, other)) == 0
}
