package loop

import (
	"cmp"

	"xcheck/driver/data/value"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/search"
	"xcheck/driver/engine/space"
)

const (
	// Batches start small, so that a target which hangs or fails at once wastes little.
	firstBatch  = 32
	batchGrowth = 8
	usualBatch  = 2048
	// In a long run they grow to a share of the cases sent, since each costs two wake-ups and a
	// thread for the watchdog. A small share keeps the last one, which overlaps with nothing, short.
	batchShare = 16
	fullBatch  = 8192
	// A batch also ends at this many slots.
	batchSlots = 1 << 16
	// maxHangs is how many calls may hang or end the process before the search stops.
	maxHangs = 2
	// maxAcceptedHangs takes its place where xcheck.toml accepts such calls.
	maxAcceptedHangs = 8
)

// batch is the calls that go to the worker together. Nearly all of them pass, so their values are not
// kept, but read back from the encoding when they are needed. That lets every case be drawn in the same
// few bytes, which stay in the processor's cache.
type batch struct {
	encoded *runner.Batch
	calls   []sentCall
	whole   map[int]*call // by position, those that the encoding does not hold all of
	first   int           // the position of its first call among all that were sent
}

// sentCall is what a batch keeps of any call.
type sentCall struct {
	role role
	fuel int32
}

func newBatch(l *lane) *batch { return &batch{encoded: l.newEncoding(), whole: map[int]*call{}} }

func (b *batch) call(index int) *call {
	c, isKept := b.whole[index]
	if isKept {
		return c
	}
	args, result := b.encoded.Case(index)
	return &call{args: args, result: cmp.Or(result, &value.Value{}), role: b.calls[index].role, fuel: int(b.calls[index].fuel)}
}

func (b *batch) reset() {
	b.calls = b.calls[:0]
	b.encoded.Reset()
	clear(b.whole)
}

// pipeline keeps both processes busy: Go fills one batch while Node runs the other.
type pipeline struct {
	worker            *runner.Worker
	counting          *runner.Worker // see coverage.go; nil unless the job asks for coverage
	mode              runner.Mode
	expectsResults    bool // the model's go with the calls
	filling, inFlight *batch
	arena             value.Arena // holds the values of one attempt at a case
	limit             int
	sent, offered     int
	// stopped is the event that ended the search early, if one did.
	stopped      *runner.Event
	droppedBatch bool          // it was a full heap, whose call is not known
	hang         *runner.Event // of the latest call that hung or ended the process
}

// offer takes the outcome of one attempt at a case.
func (p *pass) offer(found *search.Case, role role) error {
	if found != nil {
		return p.submit(&call{args: found.Args, result: found.Result, fuel: found.Fuel, role: role})
	}
	p.arena.Reset()
	return nil
}

func (p *pass) submit(c *call) error {
	if p.ordinaryOnly && (c.rounded != nil || p.space.Magnitude(c.args) != space.Ordinary) {
		p.arena.Reset()
		return nil
	}
	filling := p.filling
	var expected *value.Value
	if p.expectsResults {
		expected = c.result
	}
	args := c.sent()
	slots, units := filling.encoded.Add(args, expected)
	if c.rounded != nil || expected != nil && !filling.encoded.HoldsLastResult() {
		filling.whole[len(filling.calls)] = c.clone()
	}
	filling.calls = append(filling.calls, sentCall{c.role, int32(c.fuel)})
	if p.target.Object != nil {
		p.noteOperations(args, c.role)
	}
	if c.role == counted {
		p.offered++
		p.inputSize += slots + units
		if !p.distinct.isFull() {
			p.distinct.add(filling.encoded.LastArguments(slots, units))
		}
	}
	p.arena.Reset()
	if len(filling.calls) < p.limit && filling.encoded.Size() < batchSlots {
		return nil
	}
	p.limit = min(batchGrowth*p.limit, max(usualBatch, p.sent/batchShare), fullBatch)
	return p.flush()
}

// flush waits for the batch in flight, starts the one that was filled, and only then looks at the
// answers, so that Node is not kept waiting.
func (p *pass) flush() error {
	var outcome runner.Outcome
	finished := p.inFlight
	if len(finished.calls) > 0 {
		var err error
		outcome, err = p.worker.Finish()
		if err != nil {
			return err
		}
		finished.calls = finished.calls[:outcome.Done]
		p.history.note(finished, outcome)
	}
	p.inFlight, p.filling = p.filling, finished
	if outcome.CutBy != nil {
		p.inFlight.calls, p.stopped, p.droppedBatch = nil, outcome.CutBy, outcome.IsDropped()
	}
	p.inFlight.first = p.sent
	if len(p.inFlight.calls) > 0 {
		p.sent += len(p.inFlight.calls)
		err := p.worker.Send(p.inFlight.encoded, p.mode)
		if err != nil {
			return err
		}
	}
	p.countBatch(finished, outcome)
	err := p.review(finished, outcome.Events)
	finished.reset()
	if p.hasWrongAnswer && p.worker.MaxHangs == maxHangs {
		p.stopped = cmp.Or(p.stopped, p.hang) // as the worker would have, had the answer come first
	}
	if err != nil || p.stopped != nil && len(p.inFlight.calls) > 0 {
		p.worker.Stop() // or its answer would be taken for that of the next request
	}
	if err == nil && p.stopped != nil {
		return errEnough
	}
	return err
}

// drain ends with nothing in flight.
func (p *pass) drain() error {
	err := p.flush()
	if err != nil {
		return err
	}
	return p.flush()
}

// review counts the calls of a finished batch, and sorts those that failed.
func (p *pass) review(finished *batch, events []runner.Event) error {
	before := p.cases
	for i, sent := range finished.calls {
		hasEvent := len(events) > 0 && events[0].Index == i
		if !hasEvent && sent.role != outside {
			p.count(sent.role, compared)
			continue
		}
		c, event := finished.call(i), runner.Event{Flags: runner.Returned}
		if hasEvent {
			if events[0].Has(runner.TimedOut | runner.Died) {
				p.hang = &events[0]
			}
			event, events = events[0], events[1:]
		}
		if c.rounded != nil && !event.Has(runner.Returned) {
			// The rounded input is a verified one too, and this failure is its own.
			own, ok := p.prepare(c.rounded, p.check, boundaryFuel)
			if ok {
				c = &own
			}
		}
		status, err := p.sort(c, &event, finished.first+i)
		if err != nil {
			return err
		}
		if status != rejected || p.target.ModelJudgesInputs() || len(event.Unmet) > 0 && !event.Unmet[0].False {
			p.count(c.role, status)
		} else if c.role == counted {
			p.offered-- // an ordinary rejection, which only JavaScript could make
		}
	}
	if p.cases > before {
		p.progress(p.cases - before)
	}
	return nil
}
