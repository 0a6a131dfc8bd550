package loop

import (
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/runner"
	"xcheck/driver/rt"
)

// Check is one question about a target: whether it behaves like its model (differential), keeps
// its contract (contract), computes only safe integers (overflow), or would show a fault (mutation).
type Check interface {
	// run searches, and writes what it finds into the lane's result. An error is an obstacle.
	run() error
}

// oracle is a Check that judges each call of the JavaScript. All oracles share one search, one way
// to shrink and confirm a failure, and one form of finding.
type oracle interface {
	Check
	name() report.Check
	// comparesResults reports whether the model's result is expected of JavaScript. If not, the
	// model runs only to guide the search.
	comparesResults() bool
	// runModel runs the model on the arguments that it has just accepted.
	runModel(options rt.Options, result *value.Value) model.Outcome
	// covers reports whether the check has anything to say about a call.
	covers(c *call) bool
	// workerMode returns how the worker runs calls of a role.
	workerMode(role role) runner.Mode
	// judge sets the category of an observation, trying at most orders of the model's free choices.
	judge(o *observation, orders int)
	// describe adds to an issue what only this check knows.
	describe(issue *report.Issue, o *observation)
	// tryBoundary offers inputs that only one of the two languages can hold.
	tryBoundary(p *pass) error
	// obstacle says why a pass that found nothing shows nothing, if the check has a reason of its own.
	obstacle(p *pass) *report.Obstacle
}

// checks returns the checks that the job asks for, in order.
func (l *lane) checks() (checks []Check) {
	if l.job.OverflowSearch != nil {
		return []Check{overflow{l}}
	}
	if l.job.Mutants != nil {
		return []Check{&mutation{lane: l}}
	}
	for _, name := range l.job.Checks() {
		checks = append(checks, l.oracle(name))
	}
	return checks
}

func (l *lane) oracle(name report.Check) oracle {
	hasOneResult := l.target.ContractOnly == ""
	switch {
	case l.target.ModelContract && (!hasOneResult || name == report.Contract && len(l.target.Ensures) > 0):
		return postconditions{l, name, map[int]int{}}
	case name == report.Contract:
		return contract{l}
	}
	return differential{l}
}
