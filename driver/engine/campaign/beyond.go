// The phases that come after the counted cases.

package campaign

import "xcheck/driver/engine/execute"

const (
	// A branch that was reached is rare while it has under one in rareShare of the cases. The search
	// counts as still learning for one in quietShare of its budget after each new branch, and for
	// longer in a target with more than fewBranches.
	fewBranches = 32
	rareShare   = 50
	quietShare  = 4
	// The search goes on past its budget by at most these factors in attempts and in work, and by mostAttempts.
	longestExtension   = 20
	costliestExtension = 5
	mostAttempts       = 200_000
	// Exploring may run the copy once for every exploredShare cases of the budget, within these bounds.
	exploredShare = 5
	leastExplored = 200
	mostExplored  = 50_000
)

// extend goes on past the budget while the search is still finding branches, and for a limited time
// while it has taken one too rarely. It does not wait for a branch that it has never reached, since in
// real code some always are out of reach, such as the guards of a callee.
func (c *Campaign) extend() error {
	t, branches := c.tally, c.subject.Target.Branches
	if t.exhaustive || t.cutShort || t.cases == 0 || c.subject.Job.Settings.Time > 0 || !c.isMainCheck() {
		return nil
	}
	spent := c.search.Spent
	defer func() { c.search.Spent = spent }()
	// The more branches a function has, the longer the wait for its next one.
	quiet := c.wanted / quietShare * max(len(branches), fewBranches) / fewBranches
	work := c.search.Work()
	endOfLearning, endOfRare := work+costliestExtension*max(work, LeastWork/100), work+max(work/2, LeastWork/100)
	for attempt := 0; attempt < min(longestExtension*c.wanted, mostAttempts) && c.search.Fault == nil; attempt++ {
		if attempt%64 == 0 {
			learning := c.search.RunsSinceNewBranch() < quiet && c.search.Work() < endOfLearning
			hasRare := c.search.LeastTaken(branches)*rareShare < c.wanted && c.search.Work() < endOfRare
			if !learning && !hasRare {
				break
			}
		}
		err := c.offer(c.search.NextFromRare(&c.arena), execute.Uncounted)
		if err != nil {
			return err
		}
	}
	return nil
}

// explore lets the JavaScript's own comparisons guide the search. The instrumented copy only
// proposes inputs, which then run on the module as it is, like any others.
func (c *Campaign) explore() error {
	if !c.config.Node.HasCopy() || c.tally.exhaustive || c.tally.cases == 0 || !c.isMainCheck() {
		return nil
	}
	c.stream.Patched() // the copy may yet end the process, and with it the evidence of a patch
	runs := min(max(c.tally.cases/exploredShare, leastExplored), mostExplored)
	explorer := c.search.Explorer(c.stream.Comparisons, runs)
	for {
		cases, more := explorer.Round()
		if !more {
			return nil
		}
		for _, found := range cases {
			err := c.offer(&found, execute.Proposed)
			if err != nil {
				return err
			}
		}
		if c.stream.IsBusy() {
			err := c.stream.Drain()
			if err != nil {
				return err
			}
		}
	}
}
