package syntax

import (
	"regexp"
	"slices"
	"strings"

	"xcheck/driver/host/dafnyproject"
)

// Dialect holds the flags of Dafny that change what a program means, each as `--name:value`, sorted.
// The verifier and the compiler must get the same ones.
type Dialect []string

// FunctionSyntax is the flag that says whether a plain `function` is ghost.
const FunctionSyntax = "--function-syntax"

const quantifierSyntax = "--quantifier-syntax"

const utf16Strings = "--unicode-char:false"

// languageFlags lists the flags of a Dialect. Those that take a word, and not a Boolean, are true.
var languageFlags = map[string]bool{
	FunctionSyntax: true, quantifierSyntax: true, "--general-traits": true,
	"--unicode-char": false, "--type-system-refresh": false, "--general-newtypes": false,
	"--reads-clauses-on-methods": false, "--relax-definite-assignment": false, "--raw-pointers": false, "--referrers": false,
}

// CutFlag splits a flag of Dafny's at the : or = before its value.
func CutFlag(flag string) (name, value string, hasValue bool) {
	at := strings.IndexAny(flag, ":=")
	if at < 0 {
		return flag, "", false
	}
	return flag[:at], flag[at+1:], true
}

// SplitFlags takes the flags of a Dialect out of a command line.
func SplitFlags(flags []string) (dialect Dialect, others []string) {
	for i := 0; i < len(flags); i++ {
		name, value, hasValue := CutFlag(flags[i])
		takesWord, isLanguage := languageFlags[name]
		switch {
		case !isLanguage:
			others = append(others, flags[i])
			continue
		case hasValue:
		case i+1 < len(flags) && !strings.HasPrefix(flags[i+1], "-"):
			i++
			value = flags[i]
		default:
			value = "true"
		}
		if !takesWord {
			value = strings.ToLower(value)
		}
		dialect = append(dialect, name+":"+value)
	}
	slices.Sort(dialect)
	return slices.Compact(dialect), others
}

// DialectOf returns the one that some options of a project give.
func DialectOf(options dafnyproject.Options) Dialect {
	dialect, _ := SplitFlags(options.Flags())
	return dialect
}

// Over returns a Dialect together with those flags of another that it does not set itself.
func (d Dialect) Over(other Dialect) Dialect {
	joined := slices.Concat(d, d.unset(other))
	slices.Sort(joined)
	return joined
}

func (d Dialect) unset(flags []string) []string {
	return slices.DeleteFunc(slices.Clone(flags), func(flag string) bool {
		name, _, _ := CutFlag(flag)
		return d.Sets(name)
	})
}

// Sets reports whether the Dialect gives a value to the flag of a name.
func (d Dialect) Sets(name string) bool {
	return slices.ContainsFunc(d, func(flag string) bool { return strings.HasPrefix(flag, name+":") })
}

// UTF16 reports whether a char is a UTF-16 code unit, and not a Unicode scalar.
func (d Dialect) UTF16() bool { return slices.Contains(d, utf16Strings) }

// utf16Header is the line by which lsc says that it verifies a model with utf16Strings.
var utf16Header = regexp.MustCompile(`(?m)^// lsc options:.*\bstring-semantics=javascript-utf16\b`)

// DeclaresUTF16 reports whether the text that lsc generated for a source has that line.
func DeclaresUTF16(generated string) bool { return utf16Header.MatchString(generated) }

// UseDialect adds flags to the program's Dialect, and marks the functions that they make ghost.
func (p *Program) UseDialect(dialect Dialect) {
	header := p.Text
	if len(p.Tokens) > 0 {
		header = header[:p.Tokens[0].Offset]
	}
	if utf16Header.MatchString(header) {
		dialect = append(slices.Clip(dialect), utf16Strings)
	}
	p.Dialect, _ = SplitFlags(slices.Concat(p.Dialect, dialect))
	for _, d := range p.Decls {
		if d.IsFunction() && !d.Inherited {
			d.impliedGhost = false
			d.impliedGhost = !d.IsGhost() && isGhostIn(p.functionSyntax(d), d)
		}
	}
	for _, d := range p.Decls {
		if d.Inherited { // each comes after its original
			d.impliedGhost = d.Refines.impliedGhost
		}
	}
}

// functionSyntax returns the value of that flag where a declaration stands. A module may set its own.
func (p *Program) functionSyntax(d *Decl) string {
	var flags []string
	for ; d != nil; d = d.Parent {
		flags = append(flags, d.Options()...)
		if d.Parent == p.Root && d.Name == libraryRoot {
			return "4"
		}
	}
	for _, flag := range append(flags, p.Dialect...) {
		name, value, _ := CutFlag(flag)
		if name == FunctionSyntax {
			return value
		}
	}
	return "4"
}

// olderOptions gives today's names for those of Dafny's older command line.
var olderOptions = strings.NewReplacer(
	"/functionSyntax", FunctionSyntax, "-functionSyntax", FunctionSyntax,
	"/quantifierSyntax", quantifierSyntax, "-quantifierSyntax", quantifierSyntax)

// Options returns the flags that a module sets for itself with {:options}.
func (d *Decl) Options() (flags []string) {
	for _, attribute := range d.Attributes {
		for _, value := range attribute.Values {
			if strings.EqualFold(attribute.Name, "options") && value.Form == Literal && value.Token().Kind == String {
				flags = append(flags, strings.Fields(olderOptions.Replace(value.Token().Unquote()))...)
			}
		}
	}
	dialect, _ := SplitFlags(flags)
	return dialect
}

func isGhostIn(functionSyntax string, d *Decl) bool {
	switch functionSyntax {
	case "3", "experimentalDefaultGhost":
		return !d.Has("method") && d.ByMethod == nil
	case "experimentalPredicateAlwaysGhost":
		return d.Kind == Predicate && d.ByMethod == nil
	}
	return false
}
