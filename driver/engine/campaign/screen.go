// Each sight of an endless loop costs a timeout and a process. The instrumented copy counts its steps, and
// so shows in a millisecond that a call runs far longer than the model. A campaign screens its first inputs
// on it, and so meets most endless loops without waiting.

package campaign

import (
	"cmp"
	"slices"

	"xcheck/driver/data/value"
	"xcheck/driver/engine/check"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/shrink"
)

// screenedCases of at most screenedFuel are screened, if screeningWork is enough to draw them.
const (
	screenedCases = 32
	screenedFuel  = 500
	screeningWork = 50_000
)

// screen ends the campaign if one of its first inputs leads to a hang that fails every gate. A sequence of
// calls is left to the search, since its hang mostly follows a wrong result that says more.
func (c *Campaign) screen() error {
	isWorthIt := c.subject.Target.Object == nil && !c.config.Attempt.OrdinaryOnly && c.Stopper.OneLossDecides()
	if !c.config.Node.HasCopy() || c.IsScreened || !isWorthIt {
		return nil
	}
	var inputs [][]value.Value
	drawn := c.subject.NewSearch(!c.config.Check.Compares)
	for len(inputs) < screenedCases && drawn.Work() < screeningWork {
		found := drawn.NextCheap(&c.arena)
		if found != nil && found.Fuel <= screenedFuel {
			inputs = append(inputs, value.CloneAll(found.Args))
		}
		c.arena.Reset()
	}
	index, _, err := c.stream.FirstRunaway(inputs, screenedFuel)
	if index < 0 {
		c.IsScreened = true
		return err
	}
	hang := c.config.Examiner.ConfirmHang(inputs[index])
	if hang == nil {
		return nil
	}
	c.tally.count(execute.Counted, check.Judged)
	c.Stopper.NoteDecisive()
	err = c.compareOthers(inputs)
	c.stream.Stopped = hang
	return cmp.Or(err, execute.ErrStopped)
}

// compareOthers runs the screened inputs that do not run away, since they may show other faults.
func (c *Campaign) compareOthers(inputs [][]value.Value) error {
	var others [][]value.Value
	for len(inputs) > 0 {
		// The module has loaded before. A low limit keeps dozens of runaways cheap, and at worst leaves an input out.
		index, ok, _ := c.stream.FirstRunaway(inputs, 0)
		if !ok {
			break
		}
		if index < 0 {
			index = len(inputs)
		}
		others, inputs = append(others, inputs[:index]...), inputs[min(index+1, len(inputs)):]
	}
	for _, args := range others {
		err := c.offer(c.search.Again(args, &c.arena), execute.Counted)
		if err != nil {
			return err
		}
	}
	return c.stream.Drain()
}

// screenOutside pursues the outside inputs on which the copy runs away, the simplest first.
func (c *Campaign) screenOutside(inputs [][]value.Value) {
	if !c.config.Node.HasCopy() || c.subject.Job.Hunt != nil { // a hunt sees only the stream's failures
		return
	}
	c.stream.Patched() // the copy may yet end the process, and with it the evidence of a patch
	in, runaways := c.subject.Space, c.config.Runaways
	inputs = slices.SortedStableFunc(slices.Values(inputs), func(a, b []value.Value) int {
		if order := value.Parts(a) - value.Parts(b); order != 0 {
			return order // which spares most pairs their ranks
		}
		return shrink.RankOf(in, a).Cmp(shrink.RankOf(in, b))
	})
	for len(inputs) > 0 {
		index, _, _ := c.stream.FirstRunaway(inputs, screenedFuel) // the next real call meets any error again
		if index < 0 {
			return
		}
		runaways.Pursue(inputs[index])
		inputs = slices.DeleteFunc(inputs[index+1:], runaways.HasLike)
	}
}
