package names

import (
	"regexp"
	"strconv"
	"strings"
)

var notAlphanumeric = regexp.MustCompile(`[^a-zA-Z0-9]+`)

// Pool hands out identifiers that differ by more than case. They hold only letters and digits and
// start with a capital, so Dafny's Go backend keeps them as they are.
type Pool struct{ taken map[string]bool }

// Reserve keeps Take from returning anything that could be confused with name.
func (p *Pool) Reserve(name string) {
	if p.taken == nil {
		p.taken = map[string]bool{}
	}
	p.taken[Fold(name)] = true
}

// Take joins the words, of which the first starts with a letter, into a new identifier.
func (p *Pool) Take(words ...string) string {
	var joined strings.Builder
	for _, word := range notAlphanumeric.Split(strings.Join(words, " "), -1) {
		if word != "" {
			joined.WriteString(strings.ToUpper(word[:1]) + word[1:])
		}
	}
	name := joined.String()
	for n := 2; p.taken[Fold(name)]; n++ {
		name = joined.String() + "V" + strconv.Itoa(n)
	}
	p.Reserve(name)
	return name
}

// Fold returns what a Dafny name and its Go name have in common: the letters and digits, in lower
// case, without the prefix by which Dafny tells foo from Foo.
func Fold(name string) string {
	return strings.ToLower(notAlphanumeric.ReplaceAllString(strings.TrimPrefix(name, "Go__"), ""))
}

// Key identifies a function in both Dafny and Go. The module and the owning type may be empty.
func Key(module, owner, function string) string {
	return Fold(module) + "." + Fold(owner) + "." + Fold(function)
}

// Alike reports whether two names of the user's differ only in case and in the marks between words.
func Alike(a, b string) bool {
	withoutMarks := strings.NewReplacer("_", "", "-", "", " ", "", ":", "", "/", "").Replace
	return withoutMarks(a) != "" && strings.EqualFold(withoutMarks(a), withoutMarks(b))
}
