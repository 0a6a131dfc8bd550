// Package mutate plants faults in the sources of a harness, and reports which of them the contracts
// and the models notice. It reads the harness as it is, and never starts Dafny.
package mutate

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/job"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/host/config"
	"xcheck/driver/host/parallel"
	"xcheck/driver/host/schedule"
	"xcheck/driver/host/toolchain"
	"xcheck/js/bundle"
)

// Schema names the JSON form of a Report.
const Schema = "xcheck.mutation/v1"

// Report holds the mutants of each target.
type Report struct {
	Schema  string    `json:"schema"`
	Results []*Result `json:"results"`

	// Distrusted is set where a model is stale or unproved, and nothing excuses that.
	Distrusted bool `json:"-"`

	texts map[string]string // of the sources
}

// Result is one target. With an Obstacle it has no mutants.
type Result struct {
	Source  string    `json:"source"`
	Target  string    `json:"target"`
	Line    int       `json:"line,omitempty"`
	Cases   int       `json:"cases"` // the different inputs that were drawn for its mutants
	Mutants []*Mutant `json:"mutants"`
	report.Obstacle

	task *schedule.Task
}

// Mutant is one planted fault.
type Mutant struct {
	Line        int    `json:"line"`
	Operator    string `json:"operator"`
	Original    string `json:"original"`
	Replacement string `json:"replacement"`
	Start       Place  `json:"start"`
	End         Place  `json:"end"`
	job.MutantResult
	// Theorem names the function whose clause caught it, where that is not its own.
	Theorem string `json:"theorem,omitempty"`

	id int // in its source's bundle
}

// Place counts from 1, and columns in UTF-16 units.
type Place struct {
	Line   int `json:"line"`
	Column int `json:"column"`
}

// Plant returns the mutants of the selected targets, untested, with the loaded plan that can run them.
func Plant(ctx context.Context, o schedule.Options) (*Report, *schedule.Plan, error) {
	only := o.Only
	o.Only, o.SourcesOnly, o.Flags.Domain = "", true, config.SafeDomain // theorems are needed whichever function is asked for
	o.Flags.Reducers = new(false)                                       // a mutant belongs to one function
	plan, err := schedule.Select(o)
	if err != nil {
		return nil, nil, err
	}
	r := &Report{Schema: Schema, Results: []*Result{}, texts: map[string]string{}}
	for _, t := range plan.Tasks {
		if t.Target.ContractOnly != manifest.Theorem && cmp.Or(only, t.Target.Name) == t.Target.Name {
			r.Results = append(r.Results, &Result{Source: t.Source.Name, Target: t.Target.Name, Line: t.Target.Line, Mutants: []*Mutant{}, task: t})
		}
	}
	if len(r.Results) == 0 {
		return nil, nil, &report.Obstacle{ReasonCode: report.NoTarget, Reason: "There is no such function to mutate.", NextStep: "Name one that `xcheck run` checks, other than a theorem."}
	}
	plan.Tasks = slices.DeleteFunc(plan.Tasks, func(t *schedule.Task) bool { return len(r.of(t.Source)) == 0 })
	for _, t := range plan.Tasks { // what such a model catches shows nothing
		t.Obstacle = cmp.Or(t.Obstacle, t.Distrust())
		r.Distrusted = r.Distrusted || cmp.Or(only, t.Target.Name) == t.Target.Name && plan.Distrusts(t)
	}
	for _, s := range plan.Sources() {
		if err := r.plant(ctx, s); err != nil {
			return nil, nil, err
		}
	}
	plan.Load(ctx)
	return r, plan, nil
}

// Run tests the mutants of the selected targets.
func Run(ctx context.Context, o schedule.Options) (*Report, error) {
	r, plan, err := Plant(ctx, o)
	if err != nil {
		return nil, err
	}
	progress := plan.Options.Progress
	progress.Activity("testing mutants")
	progress.Set(0, len(r.Results))
	idle := make(sessions, plan.Options.Jobs)
	for range cap(idle) {
		session := new(schedule.Session)
		defer session.Close()
		idle <- session
	}
	parallel.Each(r.Results, plan.Options.Jobs, func(result *Result) {
		result.test(ctx, idle)
		progress.Done()
	})
	r.tryTheorems(ctx, plan, idle)
	return r, ctx.Err()
}

func (r *Report) of(s *schedule.Source) []*Result {
	return slices.DeleteFunc(slices.Clone(r.Results), func(result *Result) bool { return result.task.Source != s })
}

// plant gives a source the edits that hold all its mutants, and each result its own.
func (r *Report) plant(ctx context.Context, s *schedule.Source) error {
	if s.Obstacle != nil {
		return nil
	}
	file, err := typescript.Open(ctx, s.Path)
	if err != nil {
		return err
	}
	results, lines := r.of(s), [][2]int{}
	for _, result := range results {
		function := file.Functions[cmp.Or(result.task.Target.Binding, result.Target)]
		method := result.task.Target.Method
		if method != "" && result.task.Target.Binding != "" {
			function = file.Functions[result.task.Target.Binding+"."+method]
		}
		lines = append(lines, [2]int{function.Line, function.EndLine})
	}
	var planted struct {
		Text    string
		Mutants []*Mutant
		Edits   []bundle.Edit
	}
	err = toolchain.AskTypeScript(ctx, "mutants", map[string]any{"source": s.Path, "lines": lines}, &planted)
	s.Edits, r.texts[s.Name] = planted.Edits, planted.Text
	for i, mutant := range planted.Mutants {
		mutant.id, mutant.Line = i+1, mutant.Start.Line
		at := slices.IndexFunc(lines, func(span [2]int) bool { return span[0] <= mutant.Line && mutant.Line <= span[1] })
		// An ambient constant is written in only where the source has it, not in a mutant's copy.
		usesAmbient := slices.ContainsFunc(file.Inlined, func(edit manifest.Edit) bool {
			return edit.Path == file.Path && strings.Contains(mutant.Replacement, file.Text[edit.Start:edit.End])
		})
		if !usesAmbient {
			results[at].Mutants = append(results[at].Mutants, mutant)
		}
	}
	return err
}

// sessions holds those that are not in use.
type sessions chan *schedule.Session

// Task returns the task of the result's target.
func (r *Result) Task() *schedule.Task { return r.task }

// JobFor returns the job that runs some mutants through the cases of a task.
func JobFor(t *schedule.Task, mutants []*Mutant) job.Job {
	j := t.Job
	for _, mutant := range mutants {
		j.Mutants = append(j.Mutants, mutant.id)
	}
	return j
}

func (idle sessions) try(ctx context.Context, t *schedule.Task, mutants []*Mutant) job.LaneResult {
	session := <-idle
	defer func() { idle <- session }()
	return session.Run(ctx, t, JobFor(t, mutants))[0]
}

func (r *Result) test(ctx context.Context, idle sessions) {
	if r.task.Obstacle == nil && len(r.Mutants) == 0 {
		return
	}
	lane := idle.try(ctx, r.task, r.Mutants)
	if lane.Obstacle != nil {
		r.Obstacle, r.Mutants = *lane.Obstacle, []*Mutant{}
		return
	}
	r.Cases = lane.Cases
	for i, mutant := range r.Mutants {
		mutant.MutantResult = lane.Mutants[i]
	}
}

// isSettled reports whether no theorem can add to a mutant's status. A survivor gives the model's
// results, unless there are none to compare with.
func (r *Result) isSettled(m *Mutant) bool {
	return m.Status == job.CaughtByContract || m.Status == job.Survived && r.task.Target.ContractOnly == ""
}

// tryTheorems gives the mutants that may differ, and meet their own function's clauses, to the theorems
// that speak of that function. The first theorem to catch one is named.
func (r *Report) tryTheorems(ctx context.Context, plan *schedule.Plan, idle sessions) {
	var groups [][]*schedule.Task
	for _, s := range plan.Sources() {
		groups = append(groups, slices.DeleteFunc(slices.Clone(plan.Tasks), func(t *schedule.Task) bool {
			return t.Source != s || t.Target.ContractOnly != manifest.Theorem
		}))
	}
	parallel.Each(groups, plan.Options.Jobs, func(theorems []*schedule.Task) {
		for _, theorem := range theorems {
			var open []*Mutant
			for _, result := range r.of(theorem.Source) {
				if slices.Contains(slices.Concat(theorem.Target.Runs, theorem.Target.Mentions), result.Target) || theorem.Source.Manifest.Format == 1 {
					open = append(open, slices.DeleteFunc(slices.Clone(result.Mutants), result.isSettled)...)
				}
			}
			if open == nil {
				continue
			}
			for i, result := range idle.try(ctx, theorem, open).Mutants {
				if result.Status == job.CaughtByContract {
					open[i].MutantResult, open[i].Theorem = result, theorem.Target.Name
				}
			}
		}
	})
}

// Count returns how many mutants have each status, and how many there are.
func (r *Report) Count() (byStatus map[job.MutantStatus]int, total int) {
	byStatus = map[job.MutantStatus]int{}
	for _, result := range r.Results {
		for _, mutant := range result.Mutants {
			byStatus[mutant.Status]++
			total++
		}
	}
	return byStatus, total
}

// Score is the percentage of the mutants that were caught, or 0 if there are none.
func (r *Report) Score() float64 {
	byStatus, total := r.Count()
	return 100 * float64(total-byStatus[job.Survived]) / float64(max(total, 1))
}
