package generate

import (
	"os"
	"regexp"
	"slices"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/source/lsc"
	"xcheck/driver/data/manifest"
	"xcheck/driver/host/inventory"
)

// temporary matches the variables that lsc numbers through a whole file.
var temporary = regexp.MustCompile(`^(i_[A-Za-z_]+)[0-9]+`)

// isStale reports whether a model lacks some line of what lsc now generates. As lsc does, it lets
// the author add lines anywhere.
func isStale(written *syntax.Program, fresh []*syntax.Decl) bool {
	return slices.ContainsFunc(fresh, func(generated *syntax.Decl) bool {
		if generated.Kind == syntax.Class { // its fields, and the methods that matter, are listed too
			return false
		}
		at := slices.IndexFunc(written.Decls, func(d *syntax.Decl) bool { return d.FullName() == generated.FullName() })
		return at < 0 || !isSubsequence(codeLines(generated), codeLines(written.Decls[at]))
	})
}

// IsBehind reports whether a source has a .dfy that lacks some line of what lsc now generates for it.
func IsBehind(source string, metadata *lsc.Metadata) bool {
	written, writtenErr := syntax.Load(inventory.ModelPath(source))
	fresh, freshErr := syntax.Parse(lsc.WithBodies(metadata.Generated))
	if writtenErr != nil || freshErr != nil { // there is none, or the build will say what is wrong with it
		return false
	}
	// A helper of lsc's that no function uses may well be missing.
	var used []*syntax.Decl
	for _, name := range metadata.Info.Names() {
		used = append(used, promisesIn(fresh, name)...)
	}
	return isStale(written, fresh.Reach(used...))
}

// keepsDeleted reports whether a model still has lines that lsc once generated and no longer does.
// They look like the author's own, so only lsc's record of its last output can tell.
func keepsDeleted(written, fresh *syntax.Program, recorded []*syntax.Decl) bool {
	return isStale(fresh, recorded) && !isStale(written, recorded)
}

// lastGenerated returns the .dfy.gen beside a model, if there is one. It is no input of the harness,
// since a project may well ignore it.
func lastGenerated(model string) *syntax.Program {
	text, err := os.ReadFile(model + ".gen")
	if err != nil {
		return nil
	}
	program, _ := syntax.Parse(lsc.WithBodies(string(manifest.Normalize(text))))
	return program
}

// codeLines returns the lines of a declaration without comments and layout.
func codeLines(decl *syntax.Decl) []string {
	var lines []string
	previous := 0
	for _, token := range decl.Span.Tokens() {
		if token.Text == lsc.MissingBody {
			continue
		}
		if token.Line != previous {
			lines, previous = append(lines, ""), token.Line
		}
		lines[len(lines)-1] += temporary.ReplaceAllString(token.Text, "$1") + " "
	}
	return lines
}

func isSubsequence(part, whole []string) bool {
	for _, line := range whole {
		if len(part) > 0 && part[0] == line {
			part = part[1:]
		}
	}
	return len(part) == 0
}

// optionsChanged reports whether the model was generated under other options than lsc now applies.
// An lsc from before there were options cannot tell.
func (g *generator) optionsChanged() bool {
	return g.metadata.Info.Options != nil && !slices.Equal(lsc.Header(g.metadata.Generated), lsc.Header(g.written.Text))
}
