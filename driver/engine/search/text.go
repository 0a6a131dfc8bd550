package search

import (
	"slices"
	"strings"
	"unicode/utf16"

	"xcheck/driver/data/value"
	"xcheck/driver/data/wtf8"
	"xcheck/driver/engine/space"
	"xcheck/numeric"
)

var (
	plainChars = []rune("aaabbcxyzAZ019 ")
	marks      = []rune(" \t\n\r.,-_/:@*\\\"'<&$%+#|\x00")
	// unusualChars have case rules, are white space only to some, sort differently in UTF-16, or
	// take two code units.
	unusualChars = []rune("éÉßİıΣς\u0301\u0085\u00a0\u2028\ufeff中\uff5e\uffff😀😀𐐀\U0010ffff")
	// specialWords mean something to JavaScript as a key or as a number.
	specialWords = []string{
		"constructor", "constructor", "__proto__", "__proto__", "toString", "valueOf", "hasOwnProperty", "length",
		"0", "1", "2", "10", "-1", "01", "1.5", "NaN", "undefined", "null", "$&",
	}
)

// alphabet holds the classes of characters, each as often as it is to be drawn.
type alphabet [16][]rune

// newAlphabet returns the one for ordinary text, given the strings of the code.
func newAlphabet(literals []string) (a alphabet) {
	var printable []rune
	for r := ' '; r <= '~'; r++ {
		printable = append(printable, r)
	}
	classes := [][]rune{unusualChars, unusualChars, unusualChars, marks, marks, printable, []rune(strings.Join(literals, ""))}
	for i := range a {
		a[i] = plainChars
		if i < len(classes) && len(classes[i]) > 0 {
			a[i] = classes[i]
		}
	}
	return a
}

// tinyAlphabet has few letters, so that short strings are often equal.
var tinyAlphabet = alphabet(append([][]rune{unusualChars}, slices.Repeat([][]rune{plainChars[:6]}, len(alphabet{})-1)...))

func (g *generator) char() rune {
	classes := &g.alphabet
	if g.profile.scale == tiny {
		classes = &tinyAlphabet
	}
	return numeric.Pick(g.Random, numeric.Pick(g.Random, classes[:]))
}

// character returns a Char. For a model of UTF-16 it takes half of a pair in place of the whole.
func (g *generator) character(n *space.Node) string {
	r := g.char()
	if n.UTF16 && utf16.RuneLen(r) == 2 {
		r = g.surrogate()
	}
	return wtf8.FromRunes([]rune{r})
}

func (g *generator) surrogate() rune { return numeric.Pick(g.Random, []rune{0xd83d, 0xde00}) }

// scalar replaces a surrogate, which the model cannot hold.
func scalar(r rune) rune {
	if r >= 0xd800 && r < 0xe000 {
		return '😀'
	}
	return r
}

// word returns a string that the code may be looking for.
func (g *generator) word() string {
	roll := g.Below(8)
	switch {
	case roll == 0 && len(g.texts) > 0:
		return g.variant(numeric.Pick(g.Random, g.texts))
	case roll < 4 && len(g.texts) > 0:
		return numeric.Pick(g.Random, g.texts)
	case roll < 7 && len(g.literals.Strings) > 0:
		return numeric.Pick(g.Random, g.literals.Strings)
	case roll >= 6:
		return numeric.Pick(g.Random, specialWords)
	}
	return string(g.char())
}

func (g *generator) text(n *space.Node) string {
	if len(n.Members) > 0 {
		return numeric.Pick(g.Random, n.Members)
	}
	var text string
	roll := g.Below(16)
	if g.reuseOften && len(g.texts) > 0 && g.OneIn(2) {
		text = numeric.Pick(g.Random, g.texts)
	} else if roll < 5 {
		text = g.word()
	} else if roll == 15 && g.profile.scale != tiny {
		text = g.structured()
	} else {
		var short [64]byte
		built := short[:0]
		for range g.Below(g.profile.length + 1) {
			if roll < 8 && g.OneIn(3) && len(built) < len(short) {
				built = append(built, g.word()...)
			} else {
				built = wtf8.AppendRune(built, g.char())
			}
		}
		text = g.arena.Text(built)
	}
	if n.MinLength > 0 || n.MaxLength < space.Unbounded {
		runes := wtf8.Runes(text)
		for len(runes) < min(n.MinLength, space.LongestInput) {
			runes = append(runes, g.char())
		}
		text = wtf8.FromRunes(runes[:min(len(runes), n.MaxLength)])
	}
	g.texts = append(g.texts, text)
	if n.UTF16 && text != "" && g.OneIn(8) {
		runes := wtf8.Runes(text)
		runes[g.Below(len(runes))] = g.surrogate()
		return wtf8.FromRunes(runes)
	}
	return text
}

// holdsBytes reports whether a node is a sequence of the numbers from 0 to 255.
func holdsBytes(n *space.Node) bool {
	if n.Kind != value.Seq || n.Parts[0][0].Kind != value.Int {
		return false
	}
	r := n.Parts[0][0].Range
	return r.Low != nil && r.High != nil && r.Low.Cmp(numeric.IntOf(0)) == 0 && r.High.Cmp(numeric.IntOf(255)) == 0
}

// encodedText fills a sequence of bytes with UTF-8, which bytes drawn one by one hardly ever are.
func (g *generator) encodedText(n *space.Node, into *value.Value) {
	var text []byte
	for length := g.length(n); len(text) < length; {
		r := g.char()
		if g.OneIn(16) {
			r = g.surrogate()
		}
		text = wtf8.AppendRune(text, r)
	}
	into.Items = g.arena.Take(min(len(text), n.MaxLength, space.LongestInput))
	for i := range into.Items {
		into.Items[i].Int = numeric.IntOf(int64(text[i]))
	}
	g.partsLeft -= len(into.Items)
}

// editText inserts, removes or replaces a piece of a string.
func (g *generator) editText(text string) string {
	// Text with digits is likely to have a format, which an edit of single characters would break.
	if g.OneIn(8) || strings.ContainsAny(text, "0123456789") && g.OneIn(2) {
		return g.editToken(text)
	}
	runes := wtf8.Runes(text)
	from := g.Below(len(runes) + 1)
	if g.OneIn(3) {
		from = len(runes) * g.Below(2)
	} else if len(g.literals.Ints) > 0 && g.OneIn(4) {
		index, _ := numeric.Pick(g.Random, g.literals.Ints).Int64()
		if index >= 0 && index < int64(len(runes)) {
			from = int(index)
		}
	}
	to, piece := from, ""
	if g.OneIn(2) {
		to = min(from+g.Between(1, 2), len(runes))
	}
	if to == from || g.OneIn(2) {
		piece = string(g.char())
		if g.OneIn(3) {
			piece = g.word()
		}
	}
	return wtf8.FromRunes(slices.Concat(runes[:from], wtf8.Runes(piece), runes[to:]))
}
