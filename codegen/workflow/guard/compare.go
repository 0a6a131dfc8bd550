package guard

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"xcheck/codegen/gen/guards"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/host/cache"
	"xcheck/driver/host/config"
	"xcheck/driver/host/schedule"
)

// Agreement is how a guard and the compiled model judged the same inputs.
type Agreement struct {
	Source string `json:"source"`
	Target string `json:"target"`
	Cases  int    `json:"cases"`
	// Differences are inputs that one accepts and the other refuses.
	Differences []Difference     `json:"differences,omitempty"`
	Obstacle    *report.Obstacle `json:"obstacle,omitempty"`
}

// Difference is an input on which a guard is wrong.
type Difference struct {
	Call         string `json:"call"`
	ModelAccepts bool   `json:"modelAccepts"`
	// Severity is low where the input is so large that the guard's limits may refuse it.
	Severity report.Severity `json:"severity"`
}

// Compare runs an ordinary search on each guard that has no gap. The model's side is whether its
// requires clauses hold, and JavaScript's is whether the guard lets the arguments through.
func (s *Summary) Compare(ctx context.Context, o schedule.Options) error {
	dir, remove, err := cache.Scratch()
	if err != nil {
		return err
	}
	defer remove()
	for _, source := range s.Sources {
		whole := slices.DeleteFunc(slices.Clone(source.Functions), func(f guards.Function) bool { return f.Gaps != nil })
		if len(whole) == 0 {
			continue
		}
		o.Paths, o.Flags.Runtime = []string{source.Source}, filepath.Join(dir, "accepts.ts")
		o.Flags.Domain, o.Flags.Checks, o.Flags.AllowStale = config.SafeDomain, []report.Check{report.Differential}, new(true)
		o.Flags.Reducers = new(false)
		plan, err := schedule.Select(o)
		if err != nil {
			return err
		}
		module, _ := filepath.Abs(source.Module)
		var accepts strings.Builder
		fmt.Fprintf(&accepts, "import * as guards from %s;\n", jsvalue.Quote(module))
		var tasks []*schedule.Task
		for i, t := range plan.Tasks {
			at := slices.IndexFunc(whole, func(f guards.Function) bool { return f.Target == t.Target.Name })
			if at >= 0 {
				fmt.Fprintf(&accepts, "const f%d = (...args) => !guards.%s['~standard'].validate(args).issues;\nexport { f%[1]d as %[3]s };\n", i, whole[at].Schema, whole[at].Export)
				tasks = append(tasks, acceptance(*t, true), acceptance(*t, false))
			}
		}
		err = os.WriteFile(o.Flags.Runtime, []byte(accepts.String()), 0o666)
		if err != nil {
			return err
		}
		plan.Tasks = tasks
		plan.Load(ctx)
		result, err := plan.Run(ctx)
		if err != nil {
			return err
		}
		for _, t := range result.Targets() {
			s.Agreement = append(s.Agreement, agreement(source.Source, t))
		}
	}
	return ctx.Err()
}

// acceptance makes a task ask whether requires holds. With the facts that follow from the clauses
// most inputs are valid, and without them most are not.
func acceptance(t schedule.Task, withFacts bool) *schedule.Task {
	j := &t.Job
	j.AsksAcceptance, j.Types = true, append(slices.Clone(j.Types), value.Type{Kind: value.Bool})
	j.Target = manifest.Target{
		Signature: manifest.Signature{Name: t.Target.Name, Params: t.Target.Params, Result: value.ID(len(j.Types) - 1)},
		Folder:    t.Target.Folder, Arguments: t.Target.Arguments, Literals: t.Target.Literals, Producers: t.Target.Producers,
	}
	if withFacts {
		j.Target.Facts = t.Target.Facts
	}
	return &t
}

func agreement(source string, t *report.Target) Agreement {
	a := Agreement{Source: source, Target: t.Target, Cases: t.Cases}
	if t.Conclusion == report.NotChecked {
		a.Obstacle = &t.Obstacle
	}
	for _, issue := range t.Issues {
		a.Differences = append(a.Differences, Difference{issue.Call, issue.ModelResult == "true", issue.Severity})
	}
	return a
}
