package stored

// A target needs what is known of every function that it calls. Stored with each caller, that would
// make one edit change them all, so it is stored once and gathered when the manifest is read. So is
// what can be read from the source.

import (
	"cmp"
	"slices"
	"strings"

	"xcheck/driver/data/manifest"
)

// topName returns the name at the source's top level through which a target is reached.
func topName(t manifest.Target) string {
	name, _, _ := strings.Cut(cmp.Or(t.Binding, t.Name), ".")
	return name
}

// withoutDerived returns a copy of a manifest without what derive gives back.
func withoutDerived(m *manifest.Manifest) *manifest.Manifest {
	copied := *m
	copied.Bindings = slices.DeleteFunc(slices.Clone(m.Bindings), func(name string) bool {
		return slices.ContainsFunc(m.Targets, func(t manifest.Target) bool { return topName(t) == name && !t.Object.IsReducer() })
	})
	return &copied
}

// derive completes the targets of a manifest, given the lines of its source.
func derive(m *manifest.Manifest, lines []string) {
	for i := range m.Targets {
		if m.Targets[i].Object.IsReducer() {
			gatherFunctions(&m.Targets[i], m.Targets)
		} else {
			m.Bindings = append(m.Bindings, topName(m.Targets[i]))
		}
	}
	for i := range m.Targets {
		t := &m.Targets[i]
		for _, name := range t.Runs {
			for _, arm := range m.Functions[name].Arms {
				t.Branches = append(t.Branches, manifest.Branch{Probe: len(t.Branches) + 1, Function: name, Arm: arm})
			}
		}
		for _, name := range slices.Concat(t.Runs, t.Mentions) {
			t.Literals = t.Literals.With(m.Functions[name].Literals)
		}
		for _, name := range t.Calls {
			t.Constructs, t.Literals = append(t.Constructs, m.Callees[name].Constructs...), t.Literals.With(m.Callees[name].Literals)
		}
		for j, c := range t.Constructs {
			if c.Detail == "" && c.Line > 0 && c.Line <= len(lines) {
				t.Constructs[j].Detail = quote(lines[c.Line-1])
			}
		}
		slices.SortFunc(t.Constructs, func(a, b manifest.Construct) int {
			return cmp.Or(a.Line-b.Line, strings.Compare(a.Kind, b.Kind), strings.Compare(a.Detail, b.Detail))
		})
		t.Constructs = slices.Compact(t.Constructs)
	}
	slices.Sort(m.Bindings)
	m.Bindings = slices.Compact(m.Bindings)
}

// gatherFunctions gives a reducer what is stored with the targets of its functions.
func gatherFunctions(reducer *manifest.Target, targets []manifest.Target) {
	functions := reducer.Object.Functions()
	for _, t := range targets {
		if slices.ContainsFunc(functions, func(f manifest.Operation) bool { return f.Function == t.Name }) {
			reducer.Runs, reducer.Mentions = append(reducer.Runs, t.Runs...), append(reducer.Mentions, t.Mentions...)
			reducer.Calls, reducer.Constructs = append(reducer.Calls, t.Calls...), append(reducer.Constructs, t.Constructs...)
			reducer.Literals = reducer.Literals.With(t.Literals)
		}
	}
	for _, names := range []*[]string{&reducer.Runs, &reducer.Mentions, &reducer.Calls} {
		*names = slices.Compact(slices.Sorted(slices.Values(*names)))
	}
}

// maxDetail is the most characters of a source line that a construct quotes.
const maxDetail = 80

func quote(line string) string {
	detail := []rune(strings.TrimSpace(line))
	if len(detail) > maxDetail {
		detail = append(detail[:maxDetail-1], '…')
	}
	return string(detail)
}
