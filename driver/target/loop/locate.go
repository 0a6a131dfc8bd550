package loop

import (
	"fmt"
	"slices"
	"strings"

	"xcheck/driver/target/cause"
	"xcheck/driver/target/runner"
	"xcheck/driver/target/search"
	"xcheck/js/node"
)

const (
	// A witness is set against at most contrastCases others, of which leastPassing must pass.
	contrastCases = 400
	leastPassing  = 20
	// mostLines is how many lines still point somewhere.
	mostLines = 3
)

// locate adds to a finding without a cause the lines of JavaScript that only its witness runs.
func (p *pass) locate(f *finding) {
	isQuick := p.worker.Hangs == 0 && p.stopped == nil && !costly(&f.event)
	if f.diagnosis.Cause != cause.Unexplained || !p.check.comparesResults() || !isQuick || p.target.Stale {
		return
	}
	worker := p.newWorker(p.check)
	worker.Options, worker.Coverage, worker.MaxHangs = node.Options{SourceMaps: true}, true, 1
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
		return
	}
	worker.NewLines()
	failing, ok = failures(passing)
	if !ok || failing != nil {
		return
	}
	worker.NewLines()
	_, ok = failures([]search.Case{{Args: f.call.sent()}})
	lines := worker.NewLines()
	if ok && len(lines) > 0 && len(lines) <= mostLines {
		f.diagnosis.Observation = fmt.Sprintf("This input runs code at %s that none of %d passing inputs runs.", strings.Join(lines, ", "), len(passing))
	}
}

// contrast draws the inputs that a witness is set against.
func (p *pass) contrast() (cases []search.Case) {
	drawn := p.newSearch(p.check)
	for len(cases) < contrastCases && drawn.Work() < leastWork/50 {
		found, ok := drawn.Next(nil)
		if ok {
			cases = append(cases, found)
		}
	}
	return cases
}
