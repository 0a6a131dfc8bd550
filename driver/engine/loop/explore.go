package loop

import (
	"cmp"

	"xcheck/driver/data/comparison"
	"xcheck/driver/data/value"
)

const (
	// Exploring may run the copy once for every exploredShare cases of the budget, within these bounds.
	exploredShare = 5
	leastExplored = 200
	mostExplored  = 50_000
)

// explore lets the JavaScript's own comparisons guide the search. The instrumented copy only
// proposes inputs, which then run on the module as it is, like any others.
func (p *pass) explore() error {
	if p.job.Runtime.Instrumented == "" || p.exhaustive || p.cases == 0 || p.check.name() != p.job.MainCheck() {
		return nil
	}
	// The copy may yet end the process, and with it the evidence of a patch.
	p.patched = cmp.Or(p.patched, p.worker.Patched())
	explorer := p.search.Explorer(p.traceCopy, min(max(p.cases/exploredShare, leastExplored), mostExplored))
	for {
		cases, more := explorer.Round()
		if !more {
			return nil
		}
		for _, found := range cases {
			err := p.offer(&found, uncounted)
			if err != nil {
				return err
			}
		}
		// The worker takes one request at a time.
		if len(p.inFlight.calls) > 0 {
			err := p.drain()
			if err != nil {
				return err
			}
		}
	}
}

func (p *pass) traceCopy(inputs [][]value.Value) ([][]comparison.Comparison, bool) {
	encoded := p.newEncoding()
	for _, args := range inputs {
		encoded.Add(args, nil)
	}
	logs, ok := p.worker.Trace(encoded)
	if !p.worker.Running() {
		p.history.restarts = append(p.history.restarts, p.sent)
	}
	return logs, ok
}
