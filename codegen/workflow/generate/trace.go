package generate

// An error in a model that lsc wrote is one that its user must mend in TypeScript. lsc keeps no map
// between the two, so the function is found by its name, and the line by the words that it shares
// with the model's.

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/dafny/tool"
	"xcheck/codegen/source/lsc"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/inventory"
)

// Trace returns where an error in one of the Models comes from: a line of the source if lsc wrote the
// model's line for it, and otherwise that line of the .dfy.
func (f *Folder) Trace(model *Model, problem tool.Diagnostic) (origin manifest.Origin) {
	g := f.generator
	if model.Program == g.written {
		origin = g.trace(problem)
	}
	file, line := model.Program.Locate(problem.Line)
	if file == generatedName && problem.Phase != "Verifier" {
		origin.Remedy = cmp.Or(origin.Remedy, ofGeneratedLine)
	}
	switch {
	case origin.Location.File != "" || problem.Line == 0:
	case file != generatedName:
		origin.Location = report.Location{File: g.relative(file), Line: line}
	case model.Program != g.written:
		origin.Location = report.Location{File: g.relative(model.Source)}
	}
	return origin
}

// trace is zero for a line that lsc did not write.
func (g *generator) trace(problem tool.Diagnostic) manifest.Origin {
	if g.metadata == nil {
		return manifest.Origin{}
	}
	decl := g.written.DeclAt(problem.Line, problem.Column)
	at := slices.IndexFunc(g.targets, func(t *target) bool { return slices.Contains(g.promisesOf(g.written, t.Name), decl) })
	if at < 0 {
		return manifest.Origin{}
	}
	modelLines := strings.Split(g.written.Text, "\n")
	written := strings.TrimSpace(modelLines[problem.Line-1])
	if !hasWord.MatchString(written) && len(problem.Related) > 0 && problem.Related[0].Line > 0 { // a brace, and the clause that fails there
		written = strings.TrimSpace(modelLines[problem.Related[0].Line-1])
	}
	if !strings.Contains(syntax.Sanitize(g.metadata.Generated), written) {
		return manifest.Origin{}
	}
	function := g.source.Functions[g.targets[at].Name]
	line := nearestLine(g.source.Text, function.Line, function.EndLine, syntax.Restore(written))
	origin := manifest.Origin{Remedy: g.remedy(decl, problem)}
	constant := g.omittedConstant(problem.Message)
	if constant > 0 {
		line, origin.Remedy = constant, "lsc leaves that constant out. Give each number or string in it a constant of its own, without `satisfies`."
	}
	if helper := g.unmarkedHelper(problem.Message); helper != "" {
		line, origin.Remedy = g.source.Functions[helper].Line, fmt.Sprintf("Add `//@ verify` to %s. Without it, lsc leaves that function out of the model.", helper)
	}
	if line > 0 {
		origin.Location = report.Location{File: g.manifest.Source, Line: line}
	}
	return origin
}

// traced returns an obstacle that quotes an error of Dafny's, with that error's origin.
func (g *generator) traced(obstacle *report.Obstacle, description string) *report.Obstacle {
	problem, isPlaced := tool.Undescribe(g.written, description)
	if isPlaced {
		origin := g.trace(problem)
		if origin.Location.File != "" {
			origin.Location.File = g.Source
		}
		origin.Explain(obstacle)
	}
	return obstacle
}

var (
	hasWord = regexp.MustCompile(`\w`)
	// piece matches what both languages write alike: a word without the underscore that lsc adds to
	// a keyword, or one character of an operator.
	piece = regexp.MustCompile(`[A-Za-z0-9]+|[-+*/%<>!&|.\[]`)
)

// nearestLine returns the line of a range that has the most in common with a text, or else the first.
func nearestLine(source string, first, last int, text string) int {
	wanted := piece.FindAllString(text, -1)
	lines := strings.Split(source, "\n")
	best, bestShare := first, 0.0
	for line := max(first, 1); line <= min(last, len(lines)); line++ {
		pieces := piece.FindAllString(strings.TrimPrefix(strings.TrimSpace(lines[line-1]), "//@"), -1)
		total, shared := len(pieces)+len(wanted), 0
		for _, p := range wanted {
			at := slices.Index(pieces, p)
			if at >= 0 {
				pieces, shared = slices.Delete(pieces, at, at+1), shared+1
			}
		}
		share := float64(shared) / float64(max(total, 1))
		if share > bestShare {
			best, bestShare = line, share
		}
	}
	return best
}

// ofGeneratedLine is the remedy for any other error in a line that the user did not write, and cannot mend.
const ofGeneratedLine = "lsc wrote that line of the model. Write the TypeScript that it comes from another way, or put `//@ skip` above the function."

// remedy says what to do about one of the usual errors in a function, or nothing.
func (g *generator) remedy(decl *syntax.Decl, problem tool.Diagnostic) string {
	for _, clause := range []string{"modifies", "reads"} {
		if strings.Contains(problem.Message, clause+" clause") {
			return fmt.Sprintf("lsc writes no `%[1]s` clause. Add `%[1]s this` to %s in %s, which `lsc gen` makes, and build again.",
				clause, syntax.Restore(decl.Name), filepath.Base(inventory.ModelPath(g.Source)))
		}
	}
	if strings.Contains(problem.Message, lsc.MissingBody) {
		return fmt.Sprintf("lsc leaves the specification of a `//@ pure` function with a loop to you. Write it as the body of %s in %s, which `lsc gen` makes.",
			syntax.Restore(decl.Name), filepath.Base(inventory.ModelPath(g.Source)))
	}
	if spec := decl.Name + lsc.SpecSuffix; strings.Contains(problem.Message, spec) {
		return fmt.Sprintf("lsc leaves the specification of a `//@ pure` function with a loop to you. Define %s in %s, which `lsc gen` makes.",
			syntax.Restore(spec), filepath.Base(inventory.ModelPath(g.Source)))
	}
	reached := g.written.Reach(decl)
	at := slices.IndexFunc(reached, isPrimitiveAsRecord)
	switch {
	case problem.Phase == "Verifier":
		return ""
	case at < 0 && g.source.Dependencies.HasUnresolved:
		return "TypeScript cannot find a type that this source uses, which may be why. Install the package that declares it, or correct its import."
	case at < 0:
		return ofGeneratedLine
	}
	return fmt.Sprintf("lsc takes %[1]s for a record, as it does every enum and branded type. Write an enum as a union of string literals. "+
		"For a brand, add a line such as `//@ declare-type %[1]s = number`.", syntax.Restore(reached[at].Name))
}

// isPrimitiveAsRecord reports whether lsc has made a datatype of the methods of a number or a string.
func isPrimitiveAsRecord(d *syntax.Decl) bool {
	return len(d.Variants) == 1 && slices.ContainsFunc(d.Variants[0].Fields, func(field syntax.Param) bool { return field.Name == "valueOf" })
}

// unmarkedHelper returns the function of the source that Dafny misses, or "" for any other error.
func (g *generator) unmarkedHelper(message string) string {
	name, isMissing := strings.CutPrefix(syntax.Restore(message), "unresolved identifier: ")
	if !isMissing || g.source.Functions[name].Line == 0 || g.metadata.Info.Function(name) != nil {
		return ""
	}
	return name
}

// omittedConstant returns the line of a constant that Dafny misses, or 0 for any other error.
func (g *generator) omittedConstant(message string) int {
	name, isMissing := strings.CutPrefix(syntax.Restore(message), "unresolved identifier: ")
	if !isMissing {
		return 0
	}
	declaration := regexp.MustCompile(`(?m)^(?:export )?const ` + regexp.QuoteMeta(name) + `\b`).FindStringIndex(g.source.Text)
	if declaration == nil {
		return 0
	}
	return 1 + strings.Count(g.source.Text[:declaration[0]], "\n")
}
