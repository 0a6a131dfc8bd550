package jsvalue

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"

	"xcheck/driver/data/wtf8"
)

// parser reads JSON as JSON.parse does. encoding/json finds the tokens, but it replaces lone
// surrogates, so strings are read again from the input.
type parser struct {
	input  []byte
	tokens *json.Decoder
}

// parse reads one valid JSON value. Its objects are still to be interpreted.
func parse(input []byte) (Value, error) {
	p := parser{input, json.NewDecoder(bytes.NewReader(input))}
	return p.value()
}

func (p parser) value() (Value, error) {
	start := p.tokens.InputOffset()
	token, err := p.tokens.Token()
	if err != nil {
		return Value{}, err
	}
	switch token := token.(type) {
	case bool:
		return Value{Kind: Bool, Bool: token}, nil
	case float64:
		return Value{Kind: Number, Number: token}, nil
	case string:
		raw := p.input[start:p.tokens.InputOffset()]
		return Value{Kind: String, Text: unquote(string(raw[bytes.IndexByte(raw, '"')+1 : len(raw)-1]))}, nil
	case json.Delim:
		if token == '{' {
			return p.items(Object)
		}
		return p.items(Array)
	}
	return Value{Kind: Null}, nil
}

func (p parser) items(kind Kind) (Value, error) {
	container := Value{Kind: kind}
	for p.tokens.More() {
		item, err := p.value()
		if err != nil {
			return Value{}, err
		}
		container.Items = append(container.Items, item)
	}
	_, err := p.tokens.Token()
	return container, err
}

// unquote turns the inside of a valid JSON string into WTF-8.
func unquote(body string) string {
	const unicodeEscapeSize = len(`\u0000`)
	var units []byte
	for {
		at := strings.IndexByte(body, '\\')
		if at < 0 {
			break
		}
		units, body = append(units, body[:at]...), body[at:]
		r, size := rune(body[1]), len(`\n`)
		if r == 'u' {
			unit, _ := strconv.ParseUint(body[size:unicodeEscapeSize], 16, 16)
			r, size = rune(unit), unicodeEscapeSize
		} else if i := strings.IndexRune(escapeLetters, r); i >= 0 {
			r = rune(escaped[i])
		}
		units, body = wtf8.AppendRune(units, r), body[size:]
	}
	return wtf8.FromRunes(wtf8.Runes(string(units) + body))
}
