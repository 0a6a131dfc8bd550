package campaign

import (
	"xcheck/driver/engine/execute"
	"xcheck/driver/rt"
)

const (
	// ordinaryCases is how many variations of large witnesses are run. A rounding error changes about
	// one result in a thousand of those in which it can arise.
	ordinaryCases = 8000
	// Where the large witnesses round or overflow, so many variations in a row that do not
	// show that ordinary numbers do not reach it.
	mostExactInARow = 100
)

// seekOrdinary looks for an ordinary witness of each kind of failure that has shown only on large numbers.
// Without that look, whether a finding is low or high would be a matter of the seed.
func (c *Campaign) seekOrdinary() error {
	if c.tally.exhaustive {
		return nil
	}
	spent := c.search.Spent
	defer func() { c.search.Spent = spent }()
	var large []Witness
	cases, exactInARow := 0, 0
	for attempt := 0; cases < ordinaryCases && exactInARow < mostExactInARow; attempt++ {
		if attempt%64 == 0 {
			large = c.reviewer.buckets.onlyLarge()
		}
		if len(large) == 0 || c.search.Fault != nil {
			return nil
		}
		w := &large[attempt%len(large)]
		found := c.search.Ordinary(w.Args, &c.arena)
		if found == nil || strainOf(rt.TraceSummary()) < w.strain {
			found = nil
			exactInARow++
		} else {
			cases, exactInARow = cases+1, 0
		}
		err := c.offer(found, execute.Uncounted)
		if err != nil {
			return err
		}
	}
	return nil
}
