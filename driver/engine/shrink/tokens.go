package shrink

import (
	"slices"
	"strings"

	"xcheck/driver/data/value"
	"xcheck/driver/engine/space"
	"xcheck/numeric"
)

// mostTokens bounds the strings that are shrunk by token. Longer ones lose runs of characters first.
const mostTokens = 64

// simplifyTokens removes a token with its separator, or makes a token simpler: in every string that
// has it, since a failure may need two arguments to agree, and then in this one alone.
func (s *shrinker) simplifyTokens(place int) bool {
	p := s.places[place]
	tokens := space.Tokens(p.Value.Text)
	if p.Kind != value.String || len(tokens) > mostTokens {
		return false
	}
	for at, token := range tokens {
		replace := func(count int, with string) bool {
			old := strings.Join(tokens[at:at+count], "")
			everywhere := func(places []space.Place) {
				for _, other := range places {
					if other.Kind == value.String {
						other.Value.Text = strings.Replace(other.Value.Text, old, with, 1)
					}
				}
			}
			alone := strings.Join(slices.Replace(slices.Clone(tokens), at, at+count, with), "")
			return s.attempt(everywhere) || s.replace(place, value.Value{Text: alone})
		}
		if at+1 < len(tokens) && replace(2, "") || len(token) > 1 && replace(1, "a") {
			return true
		}
		if space.IsNumeral(token) && lowerNumeral(token, func(lower string) bool { return replace(1, lower) }) {
			return true
		}
	}
	return false
}

// lowerNumeral tries smaller numerals of the same width, which a format may fix.
func lowerNumeral(numeral string, fails func(string) bool) bool {
	n, _ := numeric.ParseInt(numeral)
	try := func(lower numeric.Int) bool {
		digits := lower.String()
		return lower.Less(n) && fails(strings.Repeat("0", len(numeral)-len(digits))+digits)
	}
	if try(numeric.Int{}) || try(one) || try(two) {
		return true
	}
	// Each digit in turn, from the first, with zeros after it or with the rest as it is.
	for at := range len(numeral) {
		for digit := byte('0'); digit < numeral[at]; digit++ {
			start := numeral[:at] + string(digit)
			if fails(start+strings.Repeat("0", len(numeral)-at-1)) || fails(start+numeral[at+1:]) {
				return true
			}
		}
	}
	return false
}
