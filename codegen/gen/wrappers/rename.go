package wrappers

// Dafny hands most names to Go as they are, where they can clash with each other, with Go's own and with
// those of the probes. So the scratch program has other names for them.

import (
	"go/types"
	"regexp"
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/gen/names"
)

// hazards are names that Dafny's Go or the probes need, beside those that Go declares.
var hazards = strings.Fields(`Main main init Get get Default default Equals equals String equalsGeneric EqualsGeneric rt os fmt`)

// generatedName matches the names that Dafny makes from others, and those of its imports.
var generatedName = regexp.MustCompile(`^(m_|(?i:is_|dtor_|create_|data_|companion|type_|default_|dummy_|go_|get_|allSingleton))`)

// builtIn are the words that both Go and Dafny declare.
var builtIn = strings.Fields("int bool string real true false new print")

func isHazard(name string) bool {
	return slices.Contains(hazards, name) || generatedName.MatchString(name) || types.Universe.Lookup(name) != nil && !slices.Contains(builtIn, name)
}

// stem is a name without the question marks at its end. `Empty?` may be a member, or test for the
// constructor Empty, and only types can tell. So the two are always renamed together.
func stem(name string) string { return strings.TrimRight(name, "?") }

// chooseNames replaces the names that would break the Go, or that names.Key could not tell apart.
// A name is replaced wherever it stands, whatever it means there, which changes no meaning.
func (p *Program) chooseNames() {
	p.renamed, p.prefix = map[string]string{}, "xc"
	var clashing []string
	for _, token := range p.source.Tokens {
		if token.Kind != syntax.Word {
			continue
		}
		p.pool.Reserve(token.Text)
		p.pool.Reserve(inGo(token.Text))
		for strings.HasPrefix(token.Text, p.prefix) {
			p.prefix += "x"
		}
		if isHazard(token.Text) {
			clashing = append(clashing, token.Text)
		}
	}
	for _, d := range append([]*syntax.Decl{p.source.Root}, p.source.Decls...) {
		var members, constructors []string
		for _, member := range d.Members {
			members = append(members, member.Name)
		}
		for _, variant := range d.Variants {
			constructors = append(constructors, variant.Name)
			for _, field := range variant.Fields {
				members = append(members, field.Name)
			}
		}
		clashing = slices.Concat(clashing, lookalikes(members), lookalikes(constructors))
	}
	for _, name := range clashing {
		if p.renamed[stem(name)] == "" {
			p.renamed[stem(name)] = p.pool.Take("Named", name)
		}
	}
}

// inGo spells the marks of a Dafny name as Dafny's Go does.
var inGo = strings.NewReplacer("'", "_k", "?", "_q").Replace

// lookalikes returns the names that differ from another only by case and underscores. Of each
// group it spares the one that sorts first, since the standard library's names are capitalised.
func lookalikes(all []string) []string {
	slices.Sort(all)
	var later []string
	seen := map[string]bool{}
	for _, name := range slices.Compact(all) {
		folded := names.Fold(inGo(name))
		if seen[folded] {
			later = append(later, name)
		}
		seen[folded] = true
	}
	return later
}

func (p *Program) rename(name string) string {
	if replacement, isRenamed := p.renamed[stem(name)]; isRenamed {
		return replacement + name[len(stem(name)):]
	}
	return name
}

func (p *Program) renameAll(text string) (string, error) {
	if len(p.renamed) == 0 {
		return text, nil
	}
	parsed, err := syntax.Parse(text)
	if err != nil {
		return "", err
	}
	var edits []syntax.Edit
	for _, token := range parsed.Tokens {
		if token.Kind == syntax.Word {
			edits = append(edits, syntax.Edit{From: token.Offset, To: token.EndOffset(), Text: p.rename(token.Text)})
		}
	}
	return syntax.Apply(parsed.Text, edits), nil
}

// Key returns the names.Key that a function, method or constant has in the translated program.
func (p *Program) Key(d *syntax.Decl) string {
	module, owner := "", ""
	for parent := d.Parent; parent.Parent != nil; parent = parent.Parent {
		if parent.Kind == syntax.Module {
			module = p.rename(parent.Name) + module
		} else {
			owner = p.rename(parent.Name)
		}
	}
	return names.Key(inGo(module), inGo(owner), inGo(p.rename(d.Name)))
}
