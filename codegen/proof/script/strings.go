package script

import (
	"slices"

	"xcheck/codegen/proof/smt"
	"xcheck/codegen/proof/symbolic"
)

func init() {
	register("String.prototype.", map[string]builtin{
		"slice":       {0, 2, func(c call) Value { return c.fromUnits(c.slice(c.units(c.self()))) }},
		"substring":   {1, 2, substring},
		"charAt":      {1, 1, charAt},
		"charCodeAt":  {1, 1, charCodeAt},
		"startsWith":  {1, 2, startsWith},
		"endsWith":    {1, 2, endsWith},
		"includes":    {1, 2, includesText},
		"indexOf":     {1, 2, func(c call) Value { return integer(c.indexOfText()) }},
		"repeat":      {1, 1, repeatText},
		"trim":        {0, 0, func(c call) Value { return c.trimEnd(c.trimStart(c.self())) }},
		"trimStart":   {0, 0, func(c call) Value { return c.trimStart(c.self()) }},
		"trimEnd":     {0, 0, func(c call) Value { return c.trimEnd(c.self()) }},
		"toLowerCase": {0, 0, func(c call) Value { return c.changeCase('A', 'À', 'a'-'A') }},
		"toUpperCase": {0, 0, func(c call) Value { return c.changeCase('a', 'à', 'A'-'a') }},
	})
	register("String", map[string]builtin{
		"":              {1, 1, func(c call) Value { return c.text(c.args[0]) }},
		".fromCharCode": {1, 1, fromCharCode},
	})
}

func (in *Interpreter) string(v Value) symbolic.Seq {
	s, isText := v.(symbolic.Seq)
	if !isText {
		panic(in.Stuck("a value that should be a string"))
	}
	return s
}

func (c call) self() symbolic.Seq { return c.string(c.this) }

func substring(c call) Value {
	units := c.units(c.self())
	length := c.Len(units)
	from, to := c.clamp(c.index(0, smt.Zero), length), c.clamp(c.index(1, length), length)
	if !c.Branch(from.AtMost(to)) {
		from, to = to, from
	}
	return c.fromUnits(c.Slice(units, from, to))
}

func charAt(c call) Value {
	if char, isThere := c.unitAt(c.self(), c.integer(c.args[0])).(symbolic.Seq); isThere {
		return char
	}
	return symbolic.Seq{}
}

func charCodeAt(c call) Value {
	units, index := c.units(c.self()), c.integer(c.args[0])
	if !c.Branch(index.Indexes(c.Len(units))) {
		return constants["NaN"]
	}
	return integer(c.Code(c.Item(units, index)))
}

func fromCharCode(c call) Value {
	return c.fromUnits(textOf([]smt.Term{c.integer(c.args[0]).Mod(smt.Int(symbolic.FirstAstral))}))
}

// Whether one well-formed string is at the start, at the end or anywhere in another is the same for code
// units as for scalars. Only a position needs the units.

// operands returns the string and its first argument, as units if a position is given.
func (c call) operands() (whole, part symbolic.Seq) {
	if len(c.args) == 1 {
		return c.self(), c.string(c.args[0])
	}
	return c.units(c.self()), c.units(c.string(c.args[0]))
}

func (c call) isAt(whole, part symbolic.Seq, from smt.Term) Value {
	to := from.Add(c.Len(part))
	if !c.Branch(smt.Zero.AtMost(from).And(to.AtMost(c.Len(whole)))) {
		return boolean(false)
	}
	return truth(c.Equal(c.Slice(whole, from, to), part))
}

func startsWith(c call) Value {
	whole, part := c.operands()
	return c.isAt(whole, part, c.clamp(c.index(1, smt.Zero), c.Len(whole)))
}

func endsWith(c call) Value {
	whole, part := c.operands()
	length := c.Len(whole)
	return c.isAt(whole, part, c.clamp(c.index(1, length), length).Sub(c.Len(part)))
}

func includesText(c call) Value {
	if len(c.args) == 1 && !c.IsBounded() {
		return truth(c.Occurs(c.string(c.args[0]), c.self()))
	}
	whole, part := c.operands()
	return truth(smt.Zero.AtMost(c.firstIndex(whole, part)))
}

func (c call) indexOfText() smt.Term {
	return c.firstIndex(c.units(c.self()), c.units(c.string(c.args[0])))
}

func (c call) firstIndex(whole, part symbolic.Seq) smt.Term {
	codes, sought := c.codes(whole), c.codes(part)
	from, first := c.index(1, smt.Zero).Min(smt.Int(len(codes))), smt.Int(-1)
	for at := len(codes) - len(sought); at >= 0; at-- {
		isHere := c.Equal(textOf(codes[at:at+len(sought)]), textOf(sought))
		first = smt.If(isHere.And(from.AtMost(smt.Int(at))), smt.Int(at), first)
	}
	return first
}

func repeatText(c call) Value {
	const most = 64
	text, times := c.self(), c.integer(c.args[0])
	if !c.Branch(times.Between(smt.Zero, smt.Int(most))) {
		panic(c.Stuck("a string that is repeated many times"))
	}
	return symbolic.Seq{Parts: slices.Repeat(text.Parts, c.Enumerate(times, most))}
}

// spaces are the ranges of WhiteSpace and LineTerminator.
var spaces = [][2]int{
	{0x09, 0x0D}, {0x20, 0x20}, {0xA0, 0xA0}, {0x1680, 0x1680}, {0x2000, 0x200A}, {0x2028, 0x2029},
	{0x202F, 0x202F}, {0x205F, 0x205F}, {0x3000, 0x3000}, {0xFEFF, 0xFEFF},
}

func (in *Interpreter) isSpace(code smt.Term) bool {
	is := smt.False
	for _, run := range spaces {
		is = is.Or(code.Between(smt.Int(run[0]), smt.Int(run[1])))
	}
	return in.Branch(is)
}

func (in *Interpreter) trimStart(s symbolic.Seq) symbolic.Seq {
	if !in.IsBounded() {
		return in.Derived("trimStart", in.TextID(s))
	}
	codes := in.codes(s)
	for len(codes) > 0 && in.isSpace(codes[0]) {
		codes = codes[1:]
	}
	return textOf(codes)
}

func (in *Interpreter) trimEnd(s symbolic.Seq) symbolic.Seq {
	if !in.IsBounded() {
		return in.Derived("trimEnd", in.TextID(s))
	}
	codes := in.codes(s)
	for len(codes) > 0 && in.isSpace(codes[len(codes)-1]) {
		codes = codes[:len(codes)-1]
	}
	return textOf(codes)
}

// changeCase knows the letters of ASCII and Latin-1, given the first of each that changes. That is enough
// to find an input on which a model of ASCII differs.
func (c call) changeCase(ascii, latin, shift int) Value {
	const letters, latinLetters, notALetter = 26, 31, '×' - 'À'
	codes, isKnown := c.codes(c.self()), smt.True
	for i, code := range codes {
		isLatin1 := code.Between(smt.Int('À'), smt.Int('þ')).And(code.Equals(smt.Int('ß')).Not())
		isKnown = isKnown.And(code.Less(smt.Int(0x80)).Or(isLatin1))
		offset := code.Sub(smt.Int(latin))
		isLatin := offset.Indexes(smt.Int(latinLetters)).And(offset.Equals(smt.Int(notALetter)).Not())
		changes := code.Sub(smt.Int(ascii)).Indexes(smt.Int(letters)).Or(isLatin)
		codes[i] = smt.If(changes, code.Add(smt.Int(shift)), code)
	}
	if !c.Branch(isKnown) {
		panic(c.Stuck("a change of case beyond Latin-1"))
	}
	return textOf(codes)
}
