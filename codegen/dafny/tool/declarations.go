package tool

import (
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
	"xcheck/driver/data/manifest"
	"xcheck/driver/host/cache"
)

// hashDigits is the length of a declaration's hash.
const hashDigits = 16

// Declarations says what each proof of a program rests on. Dafny proves a declaration by itself, from
// the text of what it mentions and from the manifest.Outline, which comes first.
func Declarations(program *syntax.Program) []manifest.Declaration {
	declarations := []manifest.Declaration{{Name: manifest.Outline}}
	inOutline := slices.Repeat([]bool{true}, len(program.Tokens))
	for _, d := range program.Decls {
		if !HasProof(d) {
			continue
		}
		clear(inOutline[d.Span.Start:d.Span.End])
		own := d.Span
		if len(d.Members) > 0 {
			own = d.Header
		}
		uses := []string{manifest.Outline}
		for _, used := range slices.Concat(program.Refs(d), d.Lineage(), overridesOf(program, d)) {
			if used != d && HasProof(used) {
				uses = append(uses, NameOf(used))
			}
		}
		slices.Sort(uses)
		declarations = append(declarations, manifest.Declaration{Name: NameOf(d), Hash: hashTokens(own.Tokens()), Uses: slices.Compact(uses)})
	}
	var outline []syntax.Token
	for i, token := range program.Tokens {
		if inOutline[i] {
			outline = append(outline, token)
		}
	}
	declarations[0].Hash = hashTokens(outline, program.Dialect...)
	return declarations
}

// HasProof reports whether Declarations lists d by itself, and not as a part of the outline.
func HasProof(d *syntax.Decl) bool { return d.Kind != syntax.Module && d.Kind != syntax.Import }

// NameOf is the name under which Declarations lists d.
func NameOf(d *syntax.Decl) string { return syntax.Restore(d.FullName()) }

func hashTokens(tokens []syntax.Token, flags ...string) string {
	var text strings.Builder
	for _, token := range tokens {
		text.WriteString(token.Text + " ")
	}
	return cache.Key(append([]string{text.String()}, flags...)...)[:hashDigits]
}

// overridesOf returns the namesakes of a member among traits and the types that extend them. An override
// must keep its trait's contract, and a call through a trait may run any override.
func overridesOf(program *syntax.Program, d *syntax.Decl) (namesakes []*syntax.Decl) {
	mayOverride := func(d *syntax.Decl) bool { return d.Parent.Kind == syntax.Trait || d.Parent.Extends != nil }
	if !mayOverride(d) {
		return nil
	}
	for _, other := range program.Decls {
		if other.Name == d.Name && mayOverride(other) {
			namesakes = append(namesakes, other)
		}
	}
	return namesakes
}
