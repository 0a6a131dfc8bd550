package cause

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"xcheck/driver/data/construct"
	"xcheck/driver/data/value"
	"xcheck/driver/data/wtf8"
)

const (
	firstAstral = 0x10000
	// JavaScript orders the characters from here to firstAstral after the astral ones.
	afterSurrogates = 0xE000
	// From here there are unassigned characters and plain letters that sort as surrogates do.
	belowSurrogates = 0xD7A4
)

// textCauses come from the model's strings, which are sequences of code points.
var textCauses = []cause{
	{
		label: "unicode-case",
		suspect: func(f *finding) bool {
			return f.diverges() && f.mayHave(construct.CaseChange) && anyRune(slices.Concat(f.texts, f.Target.Literals.Strings), isCased)
		},
		test: func(f *finding) evidence {
			const what = "changes the case of every alphabet in JavaScript, and only of ASCII in the model."
			if !anyRune(f.texts, isCased) {
				return f.blame(possible, construct.CaseChange, what)
			}
			if f.substitute(isCased, func(r rune) rune { return caseless[r >= firstAstral] }) != vanishes {
				return evidence{}
			}
			return f.blame(firm, construct.CaseChange, what+" The difference goes away with a character that has no case.")
		},
		advice: "Require ASCII text, or change the case before the verified function sees the string.",
	},
	{
		label: "utf16-order",
		suspect: func(f *finding) bool {
			late := func(r rune) bool { return afterSurrogates <= r && r < firstAstral }
			return f.astral() && f.has(construct.StringOrder) && anyRune(slices.Concat(f.texts, f.Target.Literals.Strings), late)
		},
		test:   astralTest("JavaScript orders strings by UTF-16 units, which puts such a character before U+E000 to U+FFFF.", construct.StringOrder),
		advice: "Compare code points on both sides, or require text without characters above U+FFFF.",
	},
	{
		label: "utf16-code-unit",
		suspect: func(f *finding) bool {
			return f.has(construct.CodeUnit) && (f.astral() || f.truncated())
		},
		test: func(f *finding) evidence {
			if f.truncated() {
				return f.blame(firm, construct.CodeUnit, "keeps 16 bits: JavaScript's character is the model's, less its high bits.")
			}
			d := f.differing(isNumber)
			if d != nil && isAstral(rune(d.Model.AsDouble())) && utf16.IsSurrogate(rune(d.Runtime.AsDouble())) {
				return f.blame(firm, construct.CodeUnit, "gives half of a surrogate pair where the model has the whole character.")
			}
			if f.astral() && f.flatten() == moves {
				return f.blame(fitting, construct.CodeUnit, "gives half of a surrogate pair, and the two sides agree on a character below U+10000.")
			}
			if f.has(construct.StringMeasure) {
				return evidence{} // the experiment could not tell this cause from the next
			}
			return astralTest("charCodeAt gives half of such a character.", construct.CodeUnit)(f)
		},
		advice: "Require codes below 0x10000, or use codePointAt and fromCodePoint outside the verified function.",
	},
	{
		label: "utf16-length",
		suspect: func(f *finding) bool {
			return f.astral() || f.diverges() && f.has(construct.StringMeasure) && anyRune(f.Target.Literals.Strings, isAstral)
		},
		test: func(f *finding) evidence {
			if !f.astral() {
				return f.blame(possible, construct.StringMeasure, "counts UTF-16 units, and a literal has a character that takes two.")
			}
			found := astralTest("JavaScript counts such a character as two UTF-16 units, and the model as one.", construct.StringMeasure)(f)
			if (found.strength > none || f.inconclusive) && f.treatsPairsSpecially() {
				f.inconclusive = false
				return evidence{}
			}
			return found
		},
		advice: "Split the text with `[...text]` before the verified function, or require text without characters above U+FFFF.",
	},
	{
		label:   "lone-surrogate",
		suspect: uses(construct.SurrogateLiteral),
		test: func(f *finding) evidence {
			d := f.differing(isText)
			replaced := d != nil && strings.ContainsRune(d.Model.Text, unicode.ReplacementChar)
			return f.blame(fitsIf(replaced), construct.SurrogateLiteral, "has half a surrogate pair, which reaches the model as U+FFFD.")
		},
		advice: "Write each character whole, in one literal.",
	},
	{
		label:   "empty-search",
		suspect: func(f *finding) bool { return uses(construct.SearchFrom)(f) && slices.Contains(f.texts, "") },
		test: func(f *finding) evidence {
			d := f.differing(isNumber)
			return f.blame(fitsIf(d != nil && d.Model.AsDouble() == -1), construct.SearchFrom,
				"may search for the empty string from past the end, where JavaScript finds it and the model does not.")
		},
		advice: "Require a search term that is not empty, or a start within the string.",
	},
	{
		label:   "dropped-argument",
		suspect: uses(construct.DroppedArgument),
		test:    blames(possible, construct.DroppedArgument, "passes a second argument that lsc leaves out of the model."),
		advice:  "Apply the position or limit with `slice`, and call the method with one argument.",
	},
	{
		label:   "prefix-order",
		suspect: uses(construct.AliasOrder),
		test:    blames(possible, construct.AliasOrder, "orders strings of an aliased type, which the model reads as \"is a prefix of\"."),
		advice:  "Declare the operands as `string` in place of their alias.",
	},
}

func isAstral(r rune) bool { return r >= firstAstral }

func isCased(r rune) bool {
	return r > unicode.MaxASCII && (unicode.SimpleFold(r) != r || unicode.In(r, unicode.Lu, unicode.Ll, unicode.Lt))
}

// caseless starts a run of ideographs, by whether they are to be astral.
var caseless = map[bool]rune{false: 0x4E00, true: 0x20000}

func anyRune(texts []string, test func(rune) bool) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.ContainsFunc(text, test) })
}

func (f *finding) astral() bool { return f.diverges() && anyRune(f.texts, isAstral) }

// flatten moves the astral characters to the top of the basic plane, in their order, so that the
// model compares them as before.
func (f *finding) flatten() outcome { return f.substitute(isAstral, func(rune) rune { return 0xFF66 }) }

func astralTest(explanation, kind string) func(*finding) evidence {
	return func(f *finding) evidence {
		if f.flatten() != vanishes {
			return evidence{}
		}
		all := strings.Join(f.texts, "")
		first := []rune(all[strings.IndexFunc(all, isAstral):])[0]
		return evidence{firm, fmt.Sprintf("The difference goes away when %U becomes a letter below U+10000. %s", first, explanation), f.line(kind)}
	}
}

// substitute replaces the chosen characters of the input, in their order, by unused ones from
// where start points. Those from U+E000 up are also kept above all the others.
func (f *finding) substitute(chosen func(rune) bool, start func(rune) rune) outcome {
	used := wtf8.Runes(strings.Join(f.texts, " "))
	slices.Sort(used)
	used = slices.Compact(used)
	replacements := map[rune]rune{}
	var last rune
	for _, r := range used {
		if chosen(r) {
			next := start(r)
			if next >= afterSurrogates && last < unicode.ReplacementChar {
				next = max(next, last+1)
			}
			for slices.Contains(used, next) {
				next++
			}
			replacements[r], used = next, append(used, next)
		} else if !isAstral(r) {
			last = r
		}
	}
	return f.retry(func(t *value.Type, v *value.Value) {
		if !isText(t) {
			return
		}
		runes := wtf8.Runes(v.Text)
		for i, r := range runes {
			replacement, ok := replacements[r]
			if ok {
				runes[i] = replacement
			}
		}
		v.Text = wtf8.FromRunes(runes)
	})
}

// truncated reports whether JavaScript's string is the model's with each character cut to 16 bits.
func (f *finding) truncated() bool {
	d := f.differing(isText)
	if d == nil {
		return false
	}
	var units []uint16
	for _, r := range wtf8.Runes(d.Model.Text) {
		units = append(units, uint16(r))
	}
	return wtf8.FromUTF16(units) == d.Runtime.Text
}

// treatsPairsSpecially reports whether the code does more with a surrogate pair than count it twice.
// It spells each pair as two ordinary characters, which the model counts twice as well. If counting
// were all, JavaScript would do just as it did before.
func (f *finding) treatsPairsSpecially() bool {
	if f.has(construct.CodeUnit, construct.CaseChange) || anyRune(f.Target.Literals.Strings, isAstral) || !f.Returned {
		return false
	}
	var halves []uint16
	for _, text := range f.texts {
		halves = append(halves, wtf8.AppendUTF16(nil, text)...)
	}
	halves = slices.DeleteFunc(halves, func(unit uint16) bool { return !utf16.IsSurrogate(rune(unit)) })
	slices.Sort(halves)
	halves = slices.Compact(halves)
	respell := func(t *value.Type, v *value.Value) {
		if t.Kind != value.String {
			return
		}
		units := wtf8.AppendUTF16(nil, v.Text)
		for i, unit := range units {
			at := slices.Index(halves, unit)
			if at >= 0 {
				units[i] = uint16(belowSurrogates + at)
			}
		}
		v.Text = wtf8.FromUTF16(units)
	}
	args, expected := value.CloneAll(f.Args), f.Runtime.Clone()
	f.eachPart(args, respell)
	f.walk(f.Target.Result, &expected, respell)
	again, accepted := f.Experiments.Observe(args)
	return accepted && again.Returned && !f.Types.Equal(f.Target.Result, expected, again.Runtime)
}
