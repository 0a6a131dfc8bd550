// Package pairing decides which function of a source each function of a hand-written model stands for.
//
// An entry settles a pair. Every other function of the model looks for its own name in the source,
// first with all its modules and then with fewer, and as it is spelled before any other case. Where
// that leaves a choice on either side, nothing is chosen: the pair gets an obstacle that names the
// entry which would settle it.
package pairing

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"xcheck/codegen/dafny/syntax"
	"xcheck/codegen/gen/names"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
)

// Pair is a function of the model with its counterpart.
type Pair struct {
	Decl *syntax.Decl
	// Name is the target's: the model's name, with its modules only where they are needed.
	Name string
	// Function is a key of the source's Functions or, where an entry names something else, that name.
	Function string
	// Obstacle is set when the pair is in doubt.
	Obstacle *report.Obstacle

	distance int // 0 for an entry, and more the looser the names match
}

// Result accounts for every function of the model and every exported one of the source.
type Result struct {
	Pairs    []Pair
	Unpaired manifest.Unpaired
	Left     []*syntax.Decl // all of the model's functions that have no pair, ghost ones too
	// UnknownEntries name no single function of the model.
	UnknownEntries []string
}

// Match pairs a model with a source. Entries gives counterparts by the name of the model's function.
func Match(program *syntax.Program, source *typescript.File, entries map[string]string) Result {
	decls := candidates(program, entries)
	count := map[string]int{}
	for _, decl := range decls {
		count[localName(decl)]++
	}
	var result Result
	var claims []Pair
	unused := maps.Clone(entries)
	for _, decl := range decls {
		local, full := localName(decl), syntax.Restore(decl.FullName())
		pair := Pair{Decl: decl, Name: local}
		if count[local] > 1 || entries[full] != "" {
			pair.Name = full
		}
		delete(unused, pair.Name)
		entry := entries[pair.Name]
		if entry != "" {
			pair.Function = functionNamed(source, entry)
		} else {
			pair.findCounterpart(source)
		}
		if pair.Function != "" {
			claims = append(claims, pair)
		}
	}
	result.Pairs, result.UnknownEntries = settle(claims), slices.Sorted(maps.Keys(unused))
	for _, decl := range decls {
		isPaired := slices.ContainsFunc(claims, func(p Pair) bool { return p.Decl == decl && result.holds(p) })
		if !isPaired {
			result.Left = append(result.Left, decl)
		}
		if !isPaired && !decl.IsGhost() && decl.Kind != syntax.Constructor {
			result.Unpaired.Model = append(result.Unpaired.Model, syntax.Restore(decl.FullName()))
		}
	}
	result.Unpaired.Exports = Unmodelled(source, func(name string) bool {
		return slices.ContainsFunc(result.Pairs, func(p Pair) bool { return p.Function == name })
	})
	return result
}

// holds reports whether a claim became a pair, or is part of a doubt that was reported.
func (r *Result) holds(claim Pair) bool {
	return slices.ContainsFunc(r.Pairs, func(p Pair) bool {
		return p.Decl == claim.Decl || p.Obstacle != nil && p.Function == claim.Function
	})
}

// LeftAs returns the function without a pair that a target of some name would stand for, or nil.
func (r *Result) LeftAs(name string) *syntax.Decl {
	at := slices.IndexFunc(r.Left, func(d *syntax.Decl) bool { return localName(d) == name || syntax.Restore(d.FullName()) == name })
	if at < 0 || slices.ContainsFunc(r.Pairs, func(p Pair) bool { return p.Name == name || localName(p.Decl) == name }) {
		return nil
	}
	return r.Left[at]
}

// Unmodelled lists the exported functions of a source that have no model, by their exported names.
func Unmodelled(source *typescript.File, hasModel func(name string) bool) []string {
	var exported []string
	for name, function := range source.Functions {
		if function.Export != "" && !function.Private && !function.Unresolved && !hasModel(name) {
			exported = append(exported, ExportedName(name, function))
		}
	}
	slices.Sort(exported)
	return exported
}

// ExportedName spells a function as an importer reaches it, or returns "" for a private one.
func ExportedName(name string, function typescript.Function) string {
	if function.Export == "" {
		return ""
	}
	_, members, _ := strings.Cut(name, ".")
	return strings.TrimSuffix(function.Export+"."+members, ".")
}

// functionNamed finds the function that an entry names. The name of one that the checker does not
// see is kept, for the report.
func functionNamed(source *typescript.File, entry string) string {
	for _, name := range slices.Sorted(maps.Keys(source.Functions)) {
		if ExportedName(name, source.Functions[name]) == entry {
			return name
		}
	}
	return entry
}

// candidates takes a function of a library, or of another file of the project, only where an entry
// gives its full name.
func candidates(program *syntax.Program, entries map[string]string) []*syntax.Decl {
	return slices.DeleteFunc(slices.Clone(program.Decls), func(decl *syntax.Decl) bool {
		isCallable := decl.IsFunction() || decl.Kind == syntax.Method
		inPlace := decl.Parent.Kind == syntax.Module || decl.Parent.Kind == syntax.Class || decl.Parent.Kind == syntax.Datatype
		return !isCallable || !inPlace || decl.IsAbstract() || !decl.IsNamed() && entries[decl.FullName()] == ""
	})
}

// localName is a declaration's name without its modules.
func localName(decl *syntax.Decl) string {
	if decl.Parent.Kind == syntax.Module {
		return syntax.Restore(decl.Name)
	}
	return syntax.Restore(decl.Parent.Name + "." + decl.Name)
}

// findCounterpart sets the function whose name is nearest to the model's, if there is one.
func (p *Pair) findCounterpart(source *typescript.File) {
	var nearest []string
	for _, name := range slices.Sorted(maps.Keys(source.Functions)) {
		distance, matches := distanceTo(p.Decl, name, source.Functions[name])
		switch {
		case !matches || nearest != nil && distance > p.distance:
		case nearest != nil && distance == p.distance:
			nearest = append(nearest, name)
		default:
			nearest, p.distance = []string{name}, distance
		}
	}
	if nearest == nil {
		return
	}
	p.Function = nearest[0]
	if len(nearest) > 1 {
		p.Obstacle = ambiguous(fmt.Sprintf("The model's %s could be %s of the source.", p.Name, strings.Join(nearest, " or ")), p.Name, nearest[0])
	}
}

// The parts of a distance, the heaviest first.
const (
	perUnmatchedPart = 8 // a namespace, object or class that only the source names
	perDroppedPart   = 4 // for any module or type that only the model names
	ifRespelled      = 2
	ifNotExported    = 1
)

// distanceTo says whether a function of the source can stand for a declaration, and how loosely.
func distanceTo(decl *syntax.Decl, name string, function typescript.Function) (distance int, matches bool) {
	isInstanceMember := decl.Parent.Kind != syntax.Module && !decl.Has("static")
	if function.Method && !isInstanceMember || !function.Method && isInstanceMember && decl.Parent.Kind == syntax.Class {
		return 0, false
	}
	modelled := strings.Split(syntax.Restore(decl.FullName()), ".")
	for i, spelling := range []string{ExportedName(name, function), name} {
		parts := strings.Split(spelling, ".")
		common, respelled := commonEnding(modelled, parts)
		unmatched := len(parts) - common
		// A member is found by its last name alone only if it is exported, and a method never is.
		if common == 0 || unmatched > 0 && (i > 0 || function.Method && common < 2) {
			continue
		}
		candidate := 1 + unmatched*perUnmatchedPart + min(1, len(modelled)-common)*perDroppedPart + i*ifNotExported
		if respelled {
			candidate += ifRespelled
		}
		if !matches || candidate < distance {
			distance, matches = candidate, true
		}
	}
	return distance, matches
}

// commonEnding counts the last parts in which two dotted names are alike.
func commonEnding(a, b []string) (count int, respelled bool) {
	for count < min(len(a), len(b)) {
		x, y := a[len(a)-1-count], b[len(b)-1-count]
		if x != y && !names.Alike(x, y) {
			break
		}
		count, respelled = count+1, respelled || x != y
	}
	return count, respelled
}

// settle leaves each function of the source to the nearest claim. Entries may share one.
func settle(claims []Pair) []Pair {
	var pairs []Pair
	for _, claim := range claims {
		rivals := slices.DeleteFunc(slices.Clone(claims), func(other Pair) bool {
			return other.Function != claim.Function || other.distance > claim.distance
		})
		switch {
		case claim.distance == 0 || len(rivals) == 1:
			pairs = append(pairs, claim)
		case slices.ContainsFunc(rivals, func(rival Pair) bool { return rival.distance < claim.distance }):
		case rivals[0].Decl == claim.Decl: // the doubt is reported once
			var spelled []string
			for _, rival := range rivals {
				spelled = append(spelled, rival.Name)
			}
			reason := fmt.Sprintf("The source's %s could be %s of the model.", claim.Function, strings.Join(spelled, " or "))
			claim.Name, claim.Obstacle = claim.Function, ambiguous(reason, spelled[len(spelled)-1], claim.Function)
			pairs = append(pairs, claim)
		}
	}
	return pairs
}

func ambiguous(reason, modelled, function string) *report.Obstacle {
	return &report.Obstacle{
		ReasonCode: report.AmbiguousName,
		Reason:     reason,
		NextStep:   fmt.Sprintf("Build with the pair that you mean, such as `--entry %s=%s`.", modelled, function),
	}
}
