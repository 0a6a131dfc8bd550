package space

import (
	"strings"
	"unicode"
)

// Tokens splits a text into runs of digits, runs of letters, and single other characters.
func Tokens(text string) (tokens []string) {
	start, previous := 0, rune(0)
	for at, char := range text {
		continues := IsWordCharacter(previous) && IsWordCharacter(char) && isDigit(previous) == isDigit(char)
		if at > 0 && !continues {
			tokens, start = append(tokens, text[start:at]), at
		}
		previous = char
	}
	if start < len(text) {
		tokens = append(tokens, text[start:])
	}
	return tokens
}

// IsWordCharacter reports whether a character can be part of a longer token.
func IsWordCharacter(char rune) bool { return isDigit(char) || unicode.IsLetter(char) }

// IsNumeral reports whether a token is a run of digits.
func IsNumeral(token string) bool { return token != "" && strings.TrimFunc(token, isDigit) == "" }

func isDigit(char rune) bool { return '0' <= char && char <= '9' }
