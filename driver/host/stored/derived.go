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
	runs, calls := listsOf(m.Targets)
	copied.Targets = slices.Clone(m.Targets)
	for i, t := range m.Targets {
		copied.Targets[i].Runs, copied.Targets[i].Mentions = runs.reduce(t.Name, t.Runs), runs.reduce(t.Name, t.Mentions)
		copied.Targets[i].Calls = calls.reduce(t.Name, t.Calls)
	}
	return &copied
}

// reaches holds, by target, the functions that it leads to. A stored list leaves out what another target
// in it leads to, so that a new call in one function does not change the entries of all its callers.
type reaches map[string][]string

func listsOf(targets []manifest.Target) (runs, calls reaches) {
	runs, calls = reaches{}, reaches{}
	for _, t := range targets {
		if t.Object == nil {
			runs[t.Name], calls[t.Name] = t.Runs, t.Calls
		}
	}
	return runs, calls
}

func (r reaches) reduce(owner string, names []string) []string {
	isAbove := func(a, b string) bool { return slices.Contains(r[a], b) && !slices.Contains(r[b], a) }
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return slices.ContainsFunc(names, func(other string) bool {
			return other != owner && !slices.Contains(r[other], owner) && isAbove(other, name)
		})
	})
}

func (r reaches) expand(names []string) []string {
	all := slices.Clone(names)
	for i := 0; i < len(all); i++ {
		for _, name := range r[all[i]] {
			if !slices.Contains(all, name) {
				all = append(all, name)
			}
		}
	}
	slices.Sort(all)
	return all
}

// derive completes the targets of a manifest, given the lines of its source.
func derive(m *manifest.Manifest, lines []string) {
	runs, calls := listsOf(m.Targets)
	for i := range m.Targets {
		t := &m.Targets[i]
		t.Runs = runs.expand(t.Runs)
		t.Mentions = slices.DeleteFunc(runs.expand(t.Mentions), func(name string) bool { return slices.Contains(t.Runs, name) })
		t.Calls = slices.DeleteFunc(calls.expand(t.Calls), func(name string) bool { return name == t.Name })
	}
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
