package symbolic

import (
	"slices"

	"xcheck/codegen/proof/smt"
	"xcheck/driver/data/value"
	"xcheck/driver/data/wtf8"
	"xcheck/numeric"
)

// A string is a Seq of the model's characters, on both sides. Most code only compares strings, so each
// also has an ID: the number whose digits, lowest first, are its characters' codes plus one. Equal
// strings have equal IDs, and the empty one has 0.

var radix = numeric.Pow2(21)

// The limits of UTF-16.
const (
	FirstSurrogate    = 0xD800
	FirstLowSurrogate = 0xDC00
	LastSurrogate     = 0xDFFF
	FirstAstral       = 0x10000
	lastScalar        = 0x10FFFF
)

// Text returns a constant string, given in WTF-8.
func (p *Path) Text(text string) Seq {
	if !p.UTF16 && slices.ContainsFunc(wtf8.Runes(text), isSurrogate) {
		panic(p.Stuck("a string with half a surrogate pair"))
	}
	return textOf(text, p.UTF16)
}

func isSurrogate(r rune) bool { return FirstSurrogate <= r && r <= LastSurrogate }

func textOf(text string, utf16 bool) (s Seq) {
	add := func(code int) { s.Parts = append(s.Parts, Part{Item: Char{smt.Int(code)}}) }
	if utf16 {
		for _, unit := range wtf8.AppendUTF16(nil, text) {
			add(int(unit))
		}
		return s
	}
	for _, r := range wtf8.Runes(text) {
		add(int(r))
	}
	return s
}

// Literal returns the text of a string all of whose characters are known.
func (s Seq) Literal() (text string, isKnown bool) {
	var runes []rune
	for _, part := range s.Parts {
		char, isChar := part.Item.(Char)
		if !isChar {
			return "", false
		}
		code, isKnown := char.Small()
		if !isKnown {
			return "", false
		}
		runes = append(runes, rune(code))
	}
	return wtf8.FromRunes(runes), true
}

// IsText reports whether a sequence is known to hold characters.
func (s Seq) IsText() bool {
	return slices.ContainsFunc(s.Parts, func(part Part) bool {
		_, isChar := part.Item.(Char)
		u, isUnknown := part.Item.(Unknown)
		return isChar || isUnknown && u.Type.Kind == value.Char ||
			part.isWindow() && part.Base.Type.Kind == value.String
	})
}

func (p *Path) isCharacter(code smt.Term) smt.Term {
	if p.UTF16 {
		return code.Indexes(smt.Int(FirstAstral))
	}
	return code.Between(smt.Zero, smt.Int(lastScalar)).
		And(code.Between(smt.Int(FirstSurrogate), smt.Int(LastSurrogate)).Not())
}

// Code returns the code of an item of a string.
func (p *Path) Code(item Value) smt.Term {
	char, isChar := p.Open(item).(Char)
	if !isChar {
		panic(p.Stuck("a string that holds something other than characters"))
	}
	return char.Term
}

// numberOf returns the ID of some parts, each of which is a Char.
func numberOf(chars []Part) smt.Term {
	id := smt.Zero
	for _, part := range slices.Backward(chars) {
		id = id.Mul(smt.Big(radix)).Add(part.Item.(Char).Term).Add(smt.One)
	}
	return id
}

// TextID returns the ID of a string. Without bounds, that of a concatenation or a slice is an
// uninterpreted function of its parts, which is enough where both sides build the string alike.
func (p *Path) TextID(s Seq) smt.Term {
	if s.isWholeText() {
		p.noteUse(s.Parts[0].Base, compared)
		return s.Parts[0].Base.Term
	}
	if s.IsListed() || p.IsBounded() {
		var chars Seq
		for _, item := range p.Items(s) {
			chars.Parts = append(chars.Parts, Part{Item: Char{p.Code(item)}})
		}
		return numberOf(chars.Parts)
	}
	first := s.Parts[0]
	switch {
	case len(s.Parts) > 1:
		return smt.Apply("concatenation", p.TextID(Seq{s.Parts[:1]}), p.TextID(Seq{s.Parts[1:]}))
	case first.Base.Type.Elem == Never:
		return smt.Zero
	case first.Base.Type.Kind != value.String:
		panic(p.Stuck("a string that holds something other than characters"))
	}
	return smt.Apply("substring", first.Base.Term, first.From, first.To)
}

// describeText ties the length and the characters of an unknown string to its ID.
func (p *Path) describeText(u Unknown) {
	characters := Unknown{u.length(), String, u.Held} // only a key, for the record of what is described
	if p.described[characters] {
		return
	}
	p.mark(characters)
	length := u.length()
	p.Assume(smt.Zero.AtMost(length).And(length.Equals(smt.Zero).Iff(u.Term.Equals(smt.Zero))))
	switch {
	case u.Held && u.Type.Members != nil:
		for _, member := range u.Type.Members {
			text := textOf(member, p.UTF16)
			isSpelled := length.Equals(smt.Int(len(text.Parts)))
			for i, char := range text.Parts {
				isSpelled = isSpelled.And(p.element(u, smt.Int(i)).Term.Equals(char.Item.(Char).Term))
			}
			p.Assume(u.Term.Equals(numberOf(text.Parts)).Implies(isSpelled))
		}
	case p.IsBounded():
		p.Partial, p.ReadsText = true, true
		for i := range p.TextSize {
			p.Describe(p.element(u, smt.Int(i)))
		}
		p.Assume(length.AtMost(smt.Int(p.TextSize)))
		p.noteUse(u, lookedInto)
	case u.Held:
		p.Assume(length.AtMost(Longest))
	}
}

// use is what a path has done with a string, within bounds.
type use uint8

const (
	compared use = 1 << iota
	lookedInto
)

// noteUse ties a string's ID to its characters once both matter, since that is hard on the solver.
func (p *Path) noteUse(u Unknown, how use) {
	if !p.IsBounded() {
		return
	}
	if p.texts == nil {
		p.texts = map[smt.Term]use{}
	}
	if p.texts[u.Term] |= how; p.texts[u.Term] == compared|lookedInto {
		p.Assume(u.length().Between(smt.Zero, smt.Int(p.TextSize)).Implies(u.Term.Equals(p.digitsOf(u))))
	}
}

func (p *Path) digitsOf(u Unknown) smt.Term {
	id := smt.Zero
	for i := p.TextSize - 1; i >= 0; i-- {
		digit := p.element(u, smt.Int(i)).Term.Add(smt.One)
		id = id.Mul(smt.Big(radix)).Add(smt.If(smt.Int(i).Less(u.length()), digit, smt.Zero))
	}
	return id
}

func (s Seq) isWholeText() bool {
	return len(s.Parts) == 1 && s.Parts[0].isWindow() && s.Parts[0].isWhole() && s.IsText()
}

// hasPlainID reports whether a string's ID needs none of its characters.
func (s Seq) hasPlainID() bool {
	_, isLiteral := s.Literal()
	return isLiteral || s.isWholeText()
}

// Units returns the length of a string in UTF-16.
func (p *Path) Units(s Seq) smt.Term {
	units := p.Len(s)
	if p.UTF16 {
		return units
	}
	extra := func(code smt.Term) smt.Term { return smt.If(code.Less(smt.Int(FirstAstral)), smt.Zero, smt.One) }
	for _, part := range s.Parts {
		switch {
		case !part.isWindow():
			units = units.Add(extra(p.Code(part.Item)))
		case p.IsBounded() || part.Base.Type.Members != nil:
			for i := range p.mostItems(part.Base.Type) {
				isInside := smt.Int(i).Between(part.From, part.To.Sub(smt.One))
				units = units.Add(smt.If(isInside, extra(p.element(part.Base, smt.Int(i)).Term), smt.Zero))
			}
		default:
			astral := smt.Apply("astral", part.Base.Term, part.From, part.To)
			p.Assume(astral.Between(smt.Zero, p.lengthOf(part)))
			units = units.Add(astral)
		}
	}
	return units
}

// Derived returns a string that is an uninterpreted function of some IDs. The two sides may give the same
// name only to operations that agree on all inputs.
func (p *Path) Derived(name string, ids ...smt.Term) Seq {
	return p.Open(Unknown{Term: smt.Apply(name, ids...), Type: String}).(Seq)
}

// Decimal returns the digits of an integer, with its sign, as a string whose characters are not followed.
func (p *Path) Decimal(n smt.Term) Seq {
	digits := p.Derived("decimal", n)
	part := digits.Parts[0]
	p.Assume(smt.Zero.Less(p.Len(digits)).And(smt.Apply("astral", part.Base.Term, part.From, part.To).Equals(smt.Zero)))
	const longestSafe = len("-9007199254740991")
	p.Assume(Safe.Holds(n).Implies(p.Len(digits).AtMost(smt.Int(longestSafe))))
	return digits
}

// Occurs tells whether one string is part of another, without following their characters.
func (p *Path) Occurs(part, whole Seq) smt.Term {
	return smt.Apply("occurs", p.TextID(part), p.TextID(whole)).Equals(smt.One)
}
