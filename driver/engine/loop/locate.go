package loop

import (
	"slices"

	"xcheck/driver/data/job"
	"xcheck/driver/engine/cause"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/search"
)

const (
	// A witness is set against at most contrastCases others, of which leastPassing must pass.
	contrastCases = 400
	leastPassing  = 20
)

// locate returns, for a finding without a cause, the JavaScript that only its witness runs, if any.
func (p *pass) locate(f *finding) *job.Contrast {
	isQuick := p.worker.Hangs == 0 && p.stopped == nil && !costly(&f.event)
	if f.diagnosis.Cause != cause.Unexplained || !p.check.comparesResults() || !isQuick || p.target.Stale || p.job.Runtime.Counting == nil {
		return nil
	}
	worker := p.newWorker(p.check)
	worker.MaxHangs = 1
	if worker.Count() != nil {
		return nil
	}
	defer worker.Stop()
	// failures runs some cases, and returns the positions of those that do not pass.
	failures := func(cases []search.Case) (positions []int, ok bool) {
		batch := p.newEncoding()
		for _, c := range cases {
			batch.Add(c.Args, c.Result)
		}
		outcome, err := worker.Run(batch, 0)
		for _, event := range outcome.Events {
			positions = append(positions, event.Index)
		}
		return positions, err == nil && worker.Running() && !slices.ContainsFunc(outcome.Events, func(e runner.Event) bool { return costly(&e) })
	}
	passing := p.contrast()
	failing, ok := failures(passing)
	for _, position := range slices.Backward(failing) {
		passing = slices.Delete(passing, position, position+1)
	}
	if !ok || len(passing) < leastPassing {
		return nil
	}
	takeExecution(worker)
	failing, ok = failures(passing)
	if !ok || failing != nil {
		return nil
	}
	usual := takeExecution(worker)
	_, ok = failures([]search.Case{{Args: f.call.sent()}})
	only := job.Execution{Bundle: usual.Bundle, Reached: takeExecution(worker).Reached.Without(usual.Reached)}
	if !ok || len(only.Reached) == 0 {
		return nil
	}
	return &job.Contrast{Passing: len(passing), Only: only}
}

// contrast draws the inputs that a witness is set against.
func (p *pass) contrast() (cases []search.Case) {
	drawn := p.newSearch(p.check)
	for len(cases) < contrastCases && drawn.Work() < leastWork/50 {
		found := drawn.Next(nil)
		if found != nil {
			cases = append(cases, *found)
		}
	}
	return cases
}
