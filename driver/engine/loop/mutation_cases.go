// Most mutants are caught within a few inputs, so their cases are drawn only as they are needed: in
// batches that grow, and that all mutants of a target share. A batch is run on the unchanged code only
// once some mutant has failed in it.

package loop

import (
	"encoding/binary"
	"slices"

	"xcheck/driver/data/value"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/search"
	"xcheck/driver/engine/space"
)

const (
	// Mutants get only quick cases, and so can be taken to hang much sooner than the code itself.
	mostCaseSteps = 2000
	mostCaseSize  = 2000

	firstMutantBatch  = 4
	mutantBatchGrowth = 3
)

// encodedCalls is some calls with their encoding.
type encodedCalls struct {
	calls   []call
	encoded *runner.Batch
}

// mutantBatch is some of the cases of a target's mutants.
type mutantBatch struct {
	*encodedCalls
	// isVetted is set once the cases that the unchanged code fails have been taken out.
	isVetted bool
}

// mutantCases draws the different, ordinary and quick cases of one search.
type mutantCases struct {
	search  *search.Search
	arena   value.Arena
	left    int // of the budget
	seen    map[string]bool
	batches []*mutantBatch
}

// batchAt returns a batch, which it draws if it is the next one, or nil when the budget is spent.
func (m *mutation) batchAt(position int) *mutantBatch {
	c := &m.cases
	if position < len(c.batches) {
		return c.batches[position]
	}
	size := firstMutantBatch
	for range position {
		size = min(size*mutantBatchGrowth, usualBatch)
	}
	var calls []call
	scratch := m.newEncoding()
	for len(calls) < size && c.left > 0 && c.search.Work() < leastWork && c.search.Fault == nil {
		found := c.search.Next(&c.arena)
		if found == nil {
			continue
		}
		c.left--
		if m.space.Magnitude(found.Args) != space.Ordinary || steps() > mostCaseSteps {
			continue
		}
		scratch.Reset()
		slots, units := scratch.LastArguments(scratch.Add(found.Args, nil))
		key, _ := binary.Append(nil, binary.LittleEndian, slots) // numbers always encode
		key, _ = binary.Append(key, binary.LittleEndian, units)
		if !c.seen[string(key)] && len(slots)+len(units) <= mostCaseSize {
			c.seen[string(key)] = true
			calls = append(calls, call{args: found.Args, result: found.Result})
		}
	}
	if calls == nil {
		return nil
	}
	c.batches = append(c.batches, &mutantBatch{encodedCalls: m.encode(calls)})
	return c.batches[position]
}

// vet takes out the cases that the unchanged code fails, and reports whether there were any.
func (m *mutation) vet(b *mutantBatch) (changed bool, err error) {
	b.isVetted = true
	passing, err := m.passing(b.calls)
	if err == nil && len(passing) < len(b.calls) && m.hasRunMutants && !m.hasFindings {
		// A mutant may have left the module in a bad state.
		m.restart()
		passing, err = m.passing(b.calls)
	}
	if err != nil || len(passing) == len(b.calls) {
		return false, err
	}
	b.encodedCalls, m.hasFindings = m.encode(passing), true
	return true, nil
}

func (m *mutation) passing(calls []call) ([]call, error) {
	calls = slices.Clone(calls)
	for _, mode := range m.modes() {
		for cut := true; cut; {
			outcome, err := m.runAs(0, m.encode(calls), mode)
			if err != nil {
				return nil, err
			}
			cut = outcome.CutBy != nil
			for _, event := range slices.Backward(outcome.Events) {
				isLast := event.Index == outcome.Done-1
				if cut && isLast || m.fails(&calls[event.Index], &event, mode) {
					calls = slices.Delete(calls, event.Index, event.Index+1)
				}
			}
		}
	}
	return calls, nil
}

func (m *mutation) encode(calls []call) *encodedCalls {
	b := &encodedCalls{encoded: m.newEncoding(), calls: calls}
	for _, c := range calls {
		if m.compares() {
			b.encoded.Add(c.args, c.result)
		} else {
			b.encoded.Add(c.args, nil)
		}
	}
	return b
}

func (m *mutation) runAs(mutant int, b *encodedCalls, mode runner.Mode) (runner.Outcome, error) {
	if len(b.calls) == 0 {
		return runner.Outcome{}, nil
	}
	m.worker.Mutant, m.worker.Hangs, m.worker.MaxHangs = mutant, 0, 1
	m.hasRunMutants = m.hasRunMutants || mutant != 0
	return m.worker.Run(b.encoded, mode)
}

func (m *mutation) restart() {
	m.worker.Stop()
	m.hasRunMutants = false
}
