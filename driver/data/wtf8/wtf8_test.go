package wtf8

import (
	"slices"
	"testing"
	"unicode/utf16"
	"unicode/utf8"
)

// Every text of up to three units, from those at which an encoding changes.
func TestTextSurvivesEveryEncoding(t *testing.T) {
	edges := []uint16{0, 0x7F, 0x80, 0x7FF, 0x800, 0xD7FF, 0xD800, 0xDBFF, 0xDC00, 0xDFFF, 0xE000, 0xFFFD, 0xFFFF}
	var try func(units []uint16)
	try = func(units []uint16) {
		text := FromUTF16(units)
		if !slices.Equal(AppendUTF16(nil, text), units) || FromRunes(Runes(text)) != text {
			t.Fatalf("%q lost something", text)
		}
		scalars := utf16.Decode(units)
		if wellFormed := slices.Equal(utf16.Encode(scalars), units); wellFormed != utf8.ValidString(text) || wellFormed && text != string(scalars) {
			t.Fatalf("%q is not the UTF-8 of its units", text)
		}
		for i := 0; i < len(edges) && len(units) < 3; i++ {
			try(append(units, edges[i]))
		}
	}
	try(nil)
}
