package mutants

import (
	"encoding/binary"
	"time"

	"xcheck/driver/data/value"
	"xcheck/driver/engine/campaign"
	"xcheck/driver/engine/check"
	"xcheck/driver/engine/execute"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/search"
	"xcheck/driver/engine/space"
	"xcheck/driver/engine/subject"
)

const (
	// Mutants get only quick cases, and so can be taken to hang much sooner than the code itself.
	mostCaseSteps = 2000
	mostCaseSize  = 2000

	firstBatch  = 4
	batchGrowth = 3
	// waitShare is the share of the budget after which slow code gets no more cases.
	waitShare = 1.0 / 8
)

// batch is some calls with their encoding.
type batch struct {
	calls   []execute.Call
	encoded *runner.Batch
	// isVetted is set once the cases that the unchanged code fails have been taken out.
	isVetted bool
}

// cases draws the different, ordinary and quick cases of one search. Most mutants are caught within a few
// inputs, so they are drawn only as they are needed, in batches that grow and that all mutants share.
type cases struct {
	subject  *subject.Subject
	compares bool // the model's results go with the calls
	search   *search.Search
	arena    value.Arena
	left     int // of the budget
	seen     map[string]bool
	batches  []*batch
	// workAt holds what the search had cost when it made each case, by the case's result.
	workAt map[*value.Value]int
	// wait is what the unchanged code has taken on them. Each mutant that survives takes as long again.
	wait time.Duration
}

// at returns a batch, which it draws if it is the next one, or nil when the budget is spent.
func (c *cases) at(position int) *batch {
	if position < len(c.batches) {
		return c.batches[position]
	}
	if !c.subject.Budget.Share(waitShare).Affords(c.wait) {
		return nil
	}
	size := firstBatch
	for range position {
		size = min(size*batchGrowth, execute.UsualBatch)
	}
	var calls []execute.Call
	scratch := c.encode(nil).encoded
	for len(calls) < size && c.left > 0 && c.search.Work() < campaign.LeastWork && c.search.Fault == nil {
		found := c.search.Next(&c.arena)
		if found == nil {
			continue
		}
		c.left--
		if check.Steps() > mostCaseSteps || c.subject.Space.Magnitude(found.Args) != space.Ordinary {
			continue
		}
		scratch.Reset()
		slots, units := scratch.LastArguments(scratch.Add(found.Args, nil))
		key, _ := binary.Append(nil, binary.LittleEndian, slots) // numbers always encode
		key, _ = binary.Append(key, binary.LittleEndian, units)
		if !c.seen[string(key)] && len(slots)+len(units) <= mostCaseSize {
			c.seen[string(key)], c.workAt[found.Result] = true, c.search.Work()
			calls = append(calls, execute.Call{Args: found.Args, Result: found.Result})
		}
	}
	if calls == nil {
		return nil
	}
	c.batches = append(c.batches, c.encode(calls))
	return c.batches[position]
}

func (c *cases) encode(calls []execute.Call) *batch {
	b := &batch{calls: calls, encoded: runner.NewBatch(c.subject.Types, &c.subject.Target.Signature)}
	for _, call := range calls {
		if c.compares {
			b.encoded.Add(call.Args, call.Result)
		} else {
			b.encoded.Add(call.Args, nil)
		}
	}
	return b
}
