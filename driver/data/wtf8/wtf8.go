// Package wtf8 holds JavaScript's strings in Go's. WTF-8 is UTF-8 in which a lone surrogate takes
// the three bytes that its number implies. A pair is always written as the scalar that it stands
// for, so equal strings have equal bytes.
package wtf8

import (
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

const surrogateBytes = 3

// firstRune decodes the first code point of WTF-8 text.
func firstRune(text string) (r rune, size int) {
	if len(text) >= surrogateBytes && text[0] == 0xED && text[1]>>5 == 0b101 && text[2]>>6 == 0b10 {
		return 0xD000 + rune(text[1]%64)*64 + rune(text[2]%64), surrogateBytes
	}
	return utf8.DecodeRuneInString(text)
}

// Runes returns the code points of WTF-8 text, lone surrogates included. Two halves that were
// concatenated into a pair count as one.
func Runes(text string) []rune {
	runes := make([]rune, 0, len(text))
	for text != "" {
		r, size := firstRune(text)
		text = text[size:]
		if utf16.IsSurrogate(r) {
			second, size := firstRune(text)
			scalar := utf16.DecodeRune(r, second)
			if scalar != unicode.ReplacementChar {
				r, text = scalar, text[size:]
			}
		}
		runes = append(runes, r)
	}
	return runes
}

// Count returns the length of Runes.
func Count(text string) int {
	if utf8.ValidString(text) {
		return utf8.RuneCountInString(text)
	}
	return len(Runes(text))
}

// AppendRune appends a code point to WTF-8 text. A surrogate that completes a pair joins it.
func AppendRune(text []byte, r rune) []byte {
	if !utf16.IsSurrogate(r) {
		return utf8.AppendRune(text, r)
	}
	start := len(text) - surrogateBytes
	if start >= 0 {
		before, _ := firstRune(string(text[start:]))
		scalar := utf16.DecodeRune(before, r)
		if scalar != unicode.ReplacementChar {
			return utf8.AppendRune(text[:start], scalar)
		}
	}
	return append(text, 0xED, byte(0x80+r/64%64), byte(0x80+r%64))
}

// FromRunes returns code points as WTF-8 text.
func FromRunes(runes []rune) string { return fromCodePoints(runes) }

// FromUTF16 returns JavaScript's code units as WTF-8 text.
func FromUTF16(units []uint16) string { return fromCodePoints(units) }

func fromCodePoints[T rune | uint16](points []T) string {
	text := make([]byte, 0, len(points))
	for _, point := range points {
		text = AppendRune(text, rune(point))
	}
	return string(text)
}

// AppendUTF16 appends WTF-8 text as JavaScript's code units.
func AppendUTF16(units []uint16, text string) []uint16 {
	for at := 0; at < len(text); {
		if text[at] < utf8.RuneSelf {
			units = append(units, uint16(text[at]))
			at++
			continue
		}
		r, size := firstRune(text[at:])
		at += size
		if size < utf8.UTFMax {
			units = append(units, uint16(r))
		} else {
			units = utf16.AppendRune(units, r)
		}
	}
	return units
}
