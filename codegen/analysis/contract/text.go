package contract

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"xcheck/codegen/source/lsc"
	"xcheck/driver/data/jsvalue"
)

// significant matches what decides where a clause splits: strings, brackets and the loosest operators.
var significant = regexp.MustCompile(`"(\\.|[^"\\])*"|'(\\.|[^'\\])*'|<==>|==>|&&|\|\||\?[?.]?|\S`)

// conjuncts splits the text of an annotation where lsc splits its tree: at each && that is
// outermost, parentheses aside.
func conjuncts(text string) []string {
	text = strings.TrimSpace(text)
	var parts []string
	depth, start, outermost := 0, 0, 0
	for _, span := range significant.FindAllStringIndex(text, -1) {
		token := text[span[0]:span[1]]
		if strings.Contains(")]}", token) {
			depth--
		}
		if depth == 0 {
			outermost++
			switch token {
			case "||", "?", "==>", "<==>":
				return []string{text}
			case "&&":
				parts, start = append(parts, text[start:span[0]]), span[1]
			}
		}
		if strings.Contains("([{", token) {
			depth++
		}
	}
	if parts == nil {
		if outermost == 2 && text[0] == '(' && text[len(text)-1] == ')' {
			inner := conjuncts(text[1 : len(text)-1])
			if len(inner) > 1 {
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
	// needed are the globals that the generated code uses.
	needed = slices.Concat(globals, []string{"BigInt", "Map", "Set", "Error"})
)

// local spells a bound name so that it hides nothing that the generated code uses.
func local(name string) string {
	switch {
	case name == lsc.ResultName:
		return "$result"
	case plainName.MatchString(name) && (!jsvalue.CanBind(name) || slices.Contains(needed, name)):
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
	return jsvalue.Quote(name)
}

func member(name string) string {
	if plainName.MatchString(name) {
		return "." + name
	}
	return "[" + jsvalue.Quote(name) + "]"
}
