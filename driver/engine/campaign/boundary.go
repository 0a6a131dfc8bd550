// The last phase tries inputs that only one of the two languages can hold.

package campaign

import (
	"cmp"
	"slices"

	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/check"
	"xcheck/driver/engine/execute"
	"xcheck/driver/rt"
)

const (
	boundaryAttempts = 1500
	// Outside inputs are drawn in rounds, of which the first is screened for endless loops.
	outsideRound = 150
	// Inputs that round give one finding, for which the smallest of the first few is witness enough.
	inexactWitnesses = 32
	// leastInexactFuel is what an input with an inexact number gets where many of them have run out.
	leastInexactFuel = 500
)

func (c *Campaign) boundary() error {
	switch s := c.subject; {
	case s.Job.Settings.SafeDomain:
		return nil
	case c.config.Check.Compares && !c.tally.exhaustive:
		return c.inexact()
	case !c.config.Check.CoversOutside() || !s.Job.ContractAsked():
		return nil
	case len(s.Target.Requires) > len(s.Target.Contract.Requires):
		c.config.Result.Warn("Fractions, NaN and the like were not tried, since only the model can evaluate some " +
			"of the requires clauses.")
		return nil
	}
	return c.outside()
}

// gravestAtBoundary returns the gravest failure that an input of boundary can give.
func (c *Campaign) gravestAtBoundary() report.Severity {
	if c.config.Check.CoversOutside() {
		return report.Medium
	}
	return report.Low
}

// inexact looks for accepted inputs that JavaScript cannot hold, and runs those where the model says that
// rounding matters.
func (c *Campaign) inexact() (err error) {
	fuel, witnesses := check.BoundaryFuel, 0
	draw := func() *execute.Call {
		rt.StartRecycling()
		defer rt.StopRecycling()
		args, accepted := c.search.Inexact(&c.arena)
		if !accepted {
			return nil
		}
		call, ended := c.config.Check.Prepare(args, fuel)
		if !ended { // such a number often bounds a loop, which no fuel would see to its end
			fuel = max(fuel/2, leastInexactFuel)
			return nil
		}
		fuel = min(max(fuel, 4*call.Fuel), check.BoundaryFuel)
		if call.Rounded == nil {
			return nil
		}
		return &call
	}
	showsHarm := func(b *Bucket) bool { return b.key.category == report.RepresentationMismatch && !b.key.undecided }
	for i := 0; i < boundaryAttempts && err == nil && !slices.ContainsFunc(c.reviewer.buckets, showsHarm); i++ {
		call := draw()
		if call != nil && witnesses < inexactWitnesses {
			c.reviewer.fileUnrepresentable(call.Args)
			witnesses++
		}
		if call != nil && !call.Harmless {
			err = c.submit(call)
		}
		err = cmp.Or(err, c.pace.afterAttempt())
		c.arena.Reset()
	}
	return err
}

// outside tries inputs that TypeScript's types admit and the model's do not. Each kind of outside value gives
// at most one finding, so a kind that has been seen to hang or to fill the stack is not run again.
func (c *Campaign) outside() (err error) {
	c.stream.Mode = c.config.Check.Mode(execute.Outside)
	for made := 0; made < boundaryAttempts && err == nil; made += outsideRound {
		var inputs [][]value.Value
		for i := 0; i < outsideRound && c.pace.afterAttempt() == nil; i++ {
			if args, found := c.search.Outside(&c.arena); found {
				inputs, c.tally.exhaustive = append(inputs, value.CloneAll(args)), false
			}
			c.arena.Reset()
		}
		if made == 0 {
			c.screenOutside(inputs)
		}
		for _, args := range slices.DeleteFunc(inputs, c.config.Runaways.HasLike) {
			if err == nil {
				err = c.submit(&execute.Call{Args: args, Result: &value.Value{}, Role: execute.Outside})
			}
		}
		err = cmp.Or(err, c.pace.afterAttempt())
	}
	return err
}
