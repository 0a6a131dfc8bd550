package schedule

import (
	"cmp"
	"os"
	"slices"

	"xcheck/driver/data/report"
	"xcheck/driver/host/inventory"
)

// takeInventory turns the sources of the harness into those that must be checked. It drops the ones
// that xcheck.toml leaves out, and adds the marked ones that were never built.
func (p *Plan) takeInventory(sources []*Source) ([]*Source, error) {
	o, harness := p.Options, sources[0].harness
	isNamed, isBuilt := map[string]bool{}, map[string]bool{}
	var dirs, built []string
	for _, path := range o.Paths {
		isNamed[physical(path)] = true
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			dirs = append(dirs, path)
		}
	}
	for _, s := range sources {
		built, isBuilt[physical(s.Path)] = append(built, s.Path), true
	}
	if len(o.Paths) == 0 {
		dirs = []string{inventory.Root(o.Harness, built)}
	}
	marked, err := inventory.Find(dirs, o.Config)
	if err != nil {
		return nil, err
	}
	sources = slices.DeleteFunc(sources, func(s *Source) bool {
		return s.Manifest != nil && !s.Manifest.Plain && !o.Config.Includes(s.Path) && !isNamed[physical(s.Path)]
	})
	for _, path := range marked {
		if !isBuilt[physical(path)] {
			s := &Source{Path: physical(path), Name: report.Relative(".", path), harness: harness}
			s.Obstacle = &report.Obstacle{
				ReasonCode: report.NotBuilt,
				Reason:     s.Name + " is a LemmaScript source, and is not in the harness.",
				NextStep:   "Run `" + p.buildCommand() + "`, or add it to `exclude` in xcheck.toml.",
			}
			sources, isBuilt[s.Path] = append(sources, s), true
		}
	}
	slices.SortStableFunc(sources, func(a, b *Source) int { return cmp.Compare(a.Path, b.Path) })
	return sources, nil
}
