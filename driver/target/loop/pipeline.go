package loop

import (
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/target/runner"
	"xcheck/driver/target/search"
)

const (
	// Batches start small, so that a target which hangs or fails at once wastes little.
	firstBatch = 32
	usualBatch = 1024
	// In a long run they grow to a share of the cases sent, since each costs two wake-ups and a
	// thread for the watchdog. A small share keeps the last one, which overlaps with nothing, short.
	batchShare = 16
	fullBatch  = 4096
	// A batch also ends at this many slots, or when drawing it has used this many values.
	batchSlots  = 1 << 16
	arenaValues = 1 << 16
	// maxHangs is how many calls may hang or end the process before the search stops.
	maxHangs = 2
)

// role is what a trial is for.
type role uint8

const (
	counted   role = iota // one of the reported cases
	uncounted             // a probe or a repeat
	saved                 // a case from the corpus
	outside               // a contract probe that the model cannot hold
)

// trial is one input on its way to JavaScript.
type trial struct {
	args   []value.Value
	result *value.Value // the model's
	role   role
	// rounded is what JavaScript gets in place of arguments that it cannot hold. harmless says that
	// the model gives no other result for it.
	rounded  []value.Value
	harmless bool
	fuel     int // that the model used, where it was prepared alone
}

func (t *trial) sent() []value.Value {
	if t.rounded != nil {
		return t.rounded
	}
	return t.args
}

// load is a batch with the values behind it.
type load struct {
	batch  *runner.Batch
	trials []trial
	arena  *value.Arena
	first  int // the position of its first trial among all that were sent
}

func newLoad(l *lane) *load { return &load{batch: l.newBatch(), arena: &value.Arena{}} }

// pipeline keeps both processes busy: Go fills one load while Node runs the other.
type pipeline struct {
	worker          *runner.Worker
	mode            runner.Mode
	filling, flying *load
	limit           int
	sent, offered   int
	// stopped is the event that ended the search early, if one did.
	stopped *runner.Event
}

// offer takes the outcome of one attempt at a case.
func (p *pass) offer(found search.Case, ok bool, role role) error {
	if ok {
		return p.submit(&trial{args: found.Args, result: found.Result, role: role})
	}
	if p.filling.arena.Used() > arenaValues {
		return p.flush()
	}
	return nil
}

func (p *pass) submit(t *trial) error {
	filling := p.filling
	filling.trials = append(filling.trials, *t)
	var expected *value.Value
	if p.check == report.Differential {
		expected = t.result
	}
	args := t.sent()
	encoded := filling.batch.Add(args, expected)
	p.history.add(args)
	if t.role == counted {
		p.offered++
		p.inputSize += len(encoded.Slots) + len(encoded.Text)
		p.distinct.add(encoded)
	}
	if len(filling.trials) < p.limit && filling.batch.Size() < batchSlots && filling.arena.Used() < arenaValues {
		return nil
	}
	p.limit = min(2*p.limit, max(usualBatch, p.sent/batchShare), fullBatch)
	return p.flush()
}

// flush waits for the load in flight, starts the one that was filled, and only then looks at the
// answers, so that Node is not kept waiting.
func (p *pass) flush() error {
	var outcome runner.Outcome
	landed := p.flying
	if len(landed.trials) > 0 {
		var err error
		p.worker.MaxHangs = maxHangs
		if outcome, err = p.worker.Finish(); err != nil {
			return err
		}
		landed.trials = landed.trials[:outcome.Done]
		p.history.note(landed, outcome)
	}
	p.flying, p.filling = p.filling, landed
	if outcome.Cut {
		p.flying.trials, p.stopped = nil, &outcome.Events[len(outcome.Events)-1]
	}
	if p.flying.first = p.sent; len(p.flying.trials) > 0 {
		p.sent += len(p.flying.trials)
		if err := p.worker.Send(p.flying.batch, p.mode); err != nil {
			return err
		}
	}
	err := p.review(landed, outcome.Events)
	landed.trials = landed.trials[:0]
	landed.batch.Reset()
	landed.arena.Reset()
	if err != nil {
		p.worker.Stop()
	} else if outcome.Cut {
		return errEnough
	}
	return err
}

// drain ends with nothing in flight.
func (p *pass) drain() error {
	if err := p.flush(); err != nil {
		return err
	}
	return p.flush()
}

// review counts the trials of a load that has landed, and sorts those that failed.
func (p *pass) review(landed *load, events []runner.Event) error {
	before := p.cases
	for i := range landed.trials {
		t := &landed.trials[i]
		told := len(events) > 0 && events[0].Index == i
		if !told && t.role != outside {
			p.count(t.role, compared)
			continue
		}
		event := runner.Event{Flags: runner.Returned}
		if told {
			event, events = events[0], events[1:]
		}
		if t.rounded != nil && !event.Has(runner.Returned) {
			// The rounded input is a verified one too, and this failure is its own.
			if own, ok := p.prepare(t.rounded, p.check, probeFuel); ok {
				t = &own
			}
		}
		standing, err := p.sort(t, &event, landed.first+i)
		if err != nil {
			return err
		}
		if standing != refused || p.target.ModelJudgesInputs() || len(event.Doubts) > 0 && !event.Doubts[0].False {
			p.count(t.role, standing)
		} else if t.role == counted {
			p.offered-- // an ordinary rejection, which only JavaScript could make
		}
	}
	if p.cases > before {
		p.progress(p.cases - before)
	}
	return nil
}
