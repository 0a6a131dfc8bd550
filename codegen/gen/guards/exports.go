package guards

import (
	"cmp"
	"fmt"
	"slices"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
)

// way is one way in which an importer reaches a function, as js/compiler/exported.mjs gives it.
type way struct {
	Export, Member string
	Path, Name     string // of the function's declaration
	Async          bool
}

// waysTo lists the ways to a function of the source. Its own export comes first.
func (w *writer) waysTo(t manifest.Target) (ways []way) {
	if t.Exported {
		ways = []way{{Export: t.Export, Async: t.Returns == manifest.ReturnsPromise}}
	}
	isOwnExport := func(other way) bool { return t.Exported && other.Export == t.Export && other.Member == "" }
	// A hand-written model may be paired with any of a function's names.
	names := []way{{Path: w.Source.Path, Name: cmp.Or(t.Binding, t.Name)}}
	for _, other := range w.ways {
		if isOwnExport(other) {
			names, ways[0].Async = append(names, other), other.Async
		}
	}
	for _, other := range w.ways {
		isSame := slices.ContainsFunc(names, func(name way) bool { return name.Path == other.Path && name.Name == other.Name })
		isListed := slices.ContainsFunc(ways, func(listed way) bool { return listed.Export == other.Export && listed.Member == other.Member })
		isAnothers := other.Member == "" && slices.ContainsFunc(w.Manifest.Targets, func(another manifest.Target) bool {
			return another.Exported && another.Export == other.Export
		})
		if isSame && !isListed && !isAnothers {
			ways = append(ways, other)
		}
	}
	return ways
}

func memberGap(way way) Gap {
	return Gap{Obstacle: report.Obstacle{
		ReasonCode: report.UnsupportedType,
		Reason:     fmt.Sprintf("It is also exported as %s.%s, which has no guard.", way.Export, way.Member),
		NextStep:   "Build that object from the guarded module, or waive it.",
	}}
}

// passedOn names the verified functions of other sources that this one exports too.
func (w *writer) passedOn() (functions []Function) {
	for _, way := range w.ways {
		if way.Path == w.Source.Path || w.Metadata == nil {
			continue
		}
		if other, hasModel := w.Imported(way.Path); hasModel && other.Info.Function(way.Name) != nil {
			functions = append(functions, Function{Target: way.Export, Gaps: []Gap{{Obstacle: report.Obstacle{
				ReasonCode: report.UnsupportedType,
				Reason:     fmt.Sprintf("It passes on %s of another source, without its guard.", way.Name),
				NextStep:   "Import it from the guarded module of that source, and waive it here.",
			}}}})
		}
	}
	return functions
}
