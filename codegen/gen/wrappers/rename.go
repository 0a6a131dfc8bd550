package wrappers

import (
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/gen/names"
)

// hazards are names that Dafny hands to Go unchanged, although its own Go or the probes need them.
var hazards = strings.Fields(`Main Get get equalsGeneric EqualsGeneric
	nil panic rt any rune byte int8 int16 int32 int64 uint uint8 uint16 uint32 uint64 float64`)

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
		for strings.HasPrefix(token.Text, p.prefix) {
			p.prefix += "x"
		}
		if slices.Contains(hazards, token.Text) {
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
		if strings.ContainsAny(d.Name, "'?") {
			clashing = append(clashing, d.Name)
		}
	}
	for _, name := range clashing {
		if p.renamed[name] == "" {
			p.renamed[name] = p.pool.Take("Named", name)
		}
	}
}

// lookalikes returns the names that differ from another only by case and underscores. Of each
// group it spares the one that sorts first, since the standard library's names are capitalised.
func lookalikes(all []string) []string {
	slices.Sort(all)
	var later []string
	seen := map[string]bool{}
	for _, name := range slices.Compact(all) {
		if seen[names.Fold(name)] {
			later = append(later, name)
		}
		seen[names.Fold(name)] = true
	}
	return later
}

func (p *Program) rename(name string) string {
	replacement, ok := p.renamed[name]
	if ok {
		return replacement
	}
	constructor, isTest := strings.CutSuffix(name, "?")
	if isTest && p.renamed[constructor] != "" {
		return p.renamed[constructor] + "?"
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
	return names.Key(module, owner, p.rename(d.Name))
}
