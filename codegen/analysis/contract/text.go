package contract

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"xcheck/codegen/source/lsc"
	"xcheck/codegen/source/typescript"
)

// conjuncts splits the text of an annotation where lsc splits its tree: at each && that is
// outermost, parentheses aside.
func conjuncts(text string) []string {
	text = strings.TrimSpace(text)
	var parts []string
	depth, start, outermost := 0, 0, 0
	for _, token := range typescript.Scan(text) {
		if strings.Contains(")]}", token.Text) {
			depth--
		}
		if depth == 0 {
			outermost++
			rest := text[token.Offset:]
			switch {
			case token.Text == "||" || token.Text == "?" || strings.HasPrefix(rest, "==>") || strings.HasPrefix(rest, "<==>"):
				return []string{text}
			case token.Text == "&&":
				parts, start = append(parts, text[start:token.Offset]), token.Offset+len(token.Text)
			}
		}
		if strings.Contains("([{", token.Text) {
			depth++
		}
	}
	if parts == nil {
		if outermost == 2 && text[0] == '(' && text[len(text)-1] == ')' {
			if inner := conjuncts(text[1 : len(text)-1]); len(inner) > 1 {
				return inner
			}
		}
		return []string{text}
	}
	var all []string
	for _, part := range append(parts, text[start:]) {
		all = append(all, conjuncts(part)...)
	}
	return all
}

var (
	plainName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	reserved  = strings.Fields(`arguments await break case catch class const continue debugger default delete
		do else enum eval export extends false finally for function if implements import in instanceof
		interface let new null package private protected public return static super switch this throw
		true try typeof var void while with yield undefined Infinity NaN Math Number Array Object String BigInt Map Set`)
)

// local spells a bound name so that it hides nothing that the generated code uses.
func local(name string) string {
	switch {
	case name == lsc.ResultName:
		return "$result"
	case slices.Contains(reserved, name):
		return "$" + name
	case plainName.MatchString(name):
		return name
	}
	return fmt.Sprintf("$_%x", name)
}

func propertyKey(name string) string {
	switch {
	case name == "__proto__": // a plain key would set the prototype
		return `["__proto__"]`
	case plainName.MatchString(name):
		return name
	}
	return quote(name)
}

func member(name string) string {
	if plainName.MatchString(name) {
		return "." + name
	}
	return "[" + quote(name) + "]"
}
