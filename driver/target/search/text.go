package search

import (
	"xcheck/driver/data/wtf8"
	"xcheck/driver/target/space"
	"xcheck/numeric"
)

var (
	plainChars = []rune("aaabbcxyzAZ019 ")
	marks      = []rune(" \t\n\r.,-_/:@*\\\"'<&$%+#|\x00")
	// unusualChars have case rules, are white space only to some, sort differently in UTF-16, or
	// take two code units.
	unusualChars = []rune("éÉßİıΣς\u0301\u0085\u00a0\u2028\ufeff中\uff5e\uffff😀😀𐐀\U0010ffff")
	// loadedWords mean something to JavaScript as a key or as a number.
	loadedWords = []string{
		"constructor", "constructor", "__proto__", "__proto__", "toString", "valueOf", "hasOwnProperty", "length",
		"0", "1", "2", "10", "-1", "01", "1.5", "NaN", "undefined", "null", "$&",
	}
)

func (d *drawer) char() rune {
	roll := d.Below(16)
	switch {
	case d.style.scale == tiny && roll > 0:
		return plainChars[d.Below(6)]
	case roll < 3:
		return numeric.Pick(d.Random, unusualChars)
	case roll < 5:
		return numeric.Pick(d.Random, marks)
	case roll == 5:
		return rune(d.Between(' ', '~'))
	case roll == 6 && len(d.literals.Strings) > 0:
		if runes := wtf8.Runes(numeric.Pick(d.Random, d.literals.Strings)); len(runes) > 0 {
			return scalar(numeric.Pick(d.Random, runes))
		}
	}
	return numeric.Pick(d.Random, plainChars)
}

// scalar replaces a surrogate, which the model cannot hold.
func scalar(r rune) rune {
	if r >= 0xd800 && r < 0xe000 {
		return '😀'
	}
	return r
}

// word returns a string that the code may be looking for.
func (d *drawer) word() string {
	switch roll := d.Below(8); {
	case roll == 0 && len(d.texts) > 0:
		return d.variant(numeric.Pick(d.Random, d.texts))
	case roll < 4 && len(d.texts) > 0:
		return numeric.Pick(d.Random, d.texts)
	case roll < 7 && len(d.literals.Strings) > 0:
		return numeric.Pick(d.Random, d.literals.Strings)
	case roll >= 6:
		return numeric.Pick(d.Random, loadedWords)
	}
	return string(d.char())
}

func (d *drawer) text(n *space.Node) string {
	if len(n.Members) > 0 {
		return numeric.Pick(d.Random, n.Members)
	}
	var text string
	if roll := d.Below(16); roll < 5 {
		text = d.word()
	} else {
		var short [64]byte
		built := short[:0]
		for range d.Below(d.style.length + 1) {
			if roll < 8 && d.OneIn(3) && len(built) < len(short) {
				built = append(built, d.word()...)
			} else {
				built = wtf8.AppendRune(built, d.char())
			}
		}
		text = string(built)
	}
	if n.MinLength > 0 || n.MaxLength < space.Unbounded {
		runes := wtf8.Runes(text)
		for len(runes) < min(n.MinLength, space.LongestInput) {
			runes = append(runes, d.char())
		}
		text = wtf8.FromRunes(runes[:min(len(runes), n.MaxLength)])
	}
	d.texts = append(d.texts, text)
	return text
}

// editText inserts, removes or replaces a piece of a string.
func (d *drawer) editText(text string) string {
	runes := wtf8.Runes(text)
	from := d.Below(len(runes) + 1)
	if d.OneIn(3) {
		from = len(runes) * d.Below(2)
	} else if len(d.literals.Ints) > 0 && d.OneIn(4) {
		if index, _ := numeric.Pick(d.Random, d.literals.Ints).Int64(); index >= 0 && index < int64(len(runes)) {
			from = int(index)
		}
	}
	to, piece := from, ""
	if d.OneIn(2) {
		to = min(from+d.Between(1, 2), len(runes))
	}
	if to == from || d.OneIn(2) {
		if piece = string(d.char()); d.OneIn(3) {
			piece = d.word()
		}
	}
	return wtf8.FromRunes(runes[:from]) + piece + wtf8.FromRunes(runes[to:])
}
