package execute

import (
	"cmp"
	"errors"
	"time"

	"xcheck/driver/data/comparison"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/subject"
)

const (
	// FirstBatch is small, so that a target which hangs or fails at once wastes little.
	FirstBatch  = 32
	batchGrowth = 8
	// UsualBatch is the size at which they stay in a short run.
	UsualBatch = 2048
	// In a long run they grow to a share of the cases sent, since each costs two wake-ups and a
	// thread for the watchdog. A small share keeps the last one, which overlaps with nothing, short.
	batchShare = 16
	fullBatch  = 8192
	// A batch also ends at this many slots.
	batchSlots = 1 << 16
)

// ErrStopped says that a stream has ended early. Stream.Stopped says at which call.
var ErrStopped = errors.New("the search has stopped")

// Reviewer is told what the calls of a Stream did, and decides how long it goes on.
type Reviewer interface {
	// Review takes a finished batch, with the events of the calls that did not pass in silence. It may
	// return the event at which the stream is to stop.
	Review(finished *Batch, events []runner.Event) (stop *runner.Event, err error)
	// GoesOn reports whether the batch in flight goes on after the last of its events so far, which is
	// the latest of some losses.
	GoesOn(inFlight *Batch, events []runner.Event, losses int) bool
	// SparesLosses reports whether no hang or death is worth waiting for any more.
	SparesLosses() bool
}

// Batch is the calls that go to the worker together. Nearly all of them pass, so their values are not
// kept, but read back from the encoding when they are needed. That lets every case be drawn in the same
// few bytes, which stay in the processor's cache.
type Batch struct {
	First int // the position of its first call among all that were sent

	encoded *runner.Batch
	calls   []sentCall
	whole   map[int]*Call // by position, those that the encoding does not hold all of
}

// sentCall is what a batch keeps of any call.
type sentCall struct {
	role Role
	fuel int32
}

// Len returns the number of calls.
func (b *Batch) Len() int { return len(b.calls) }

// Role returns that of a call, which is far cheaper than the call itself.
func (b *Batch) Role(index int) Role { return b.calls[index].role }

// Call reads a call back.
func (b *Batch) Call(index int) *Call {
	c, isKept := b.whole[index]
	if isKept {
		return c
	}
	args, result := b.encoded.Case(index)
	sent := b.calls[index]
	return &Call{Args: args, Result: cmp.Or(result, &value.Value{}), Role: sent.role, Fuel: int(sent.fuel)}
}

func (b *Batch) reset() {
	b.calls = b.calls[:0]
	b.encoded.Reset()
	clear(b.whole)
}

// Stream keeps both processes busy: Go fills one batch while Node runs the other.
type Stream struct {
	// Mode is how the next batch runs.
	Mode    runner.Mode
	History History
	// Stopped is the event that ended the stream early, if one did. DroppedBatch says that it was a
	// full heap, whose call is not known.
	Stopped      *runner.Event
	DroppedBatch bool

	node              Node
	reviewer          Reviewer
	worker            *runner.Worker
	counter           *counter // nil unless the job asks for coverage
	sendsResults      bool
	filling, inFlight *Batch
	limit, sent       int
	patched           string
	// The calls that have come back, with their waits and the size of their events.
	done, eventSize int
	wait            time.Duration
}

// NewStream returns a stream that starts Node with its first batch. With sendsResults, the model's results
// go with the calls. The copy that measures coverage may lose its process maxLosses times.
func NewStream(n Node, reviewer Reviewer, sendsResults bool, maxLosses int) *Stream {
	s := &Stream{
		Mode: n.Mode(Counted), node: n, reviewer: reviewer, worker: n.newWorker(), counter: newCounter(n, maxLosses),
		sendsResults: sendsResults, limit: FirstBatch,
		filling:  &Batch{encoded: n.NewBatch(), whole: map[int]*Call{}},
		inFlight: &Batch{encoded: n.NewBatch(), whole: map[int]*Call{}},
	}
	if n.IsMixed {
		s.Mode |= runner.Listen
	}
	// A long search pays for a process of its own, which keeps the garbage of many from adding up.
	if n.Subject.Job.Settings.IsBrief() {
		s.worker.Spare, s.worker.Options.Brief = n.Spare, true
	}
	s.worker.GoesOn = func(events []runner.Event) bool { return reviewer.GoesOn(s.inFlight, events, s.worker.Losses) }
	s.worker.DropsFullHeap = reviewer.SparesLosses
	return s
}

// Add puts a call in the next batch, and keeps none of its values. It returns the encoded arguments,
// which last until the next call.
func (s *Stream) Add(c *Call) (slots []float64, units []uint16) {
	b := s.filling
	var expected *value.Value
	if s.sendsResults {
		expected = c.Result
	}
	slotCount, unitCount := b.encoded.Add(c.Sent(), expected)
	if c.Rounded != nil || expected != nil && !b.encoded.HoldsLastResult() {
		b.whole[len(b.calls)] = c.clone()
	}
	b.calls = append(b.calls, sentCall{c.Role, int32(c.Fuel)})
	return b.encoded.LastArguments(slotCount, unitCount)
}

// AddCompany puts a call that is not judged in the next batch.
func (s *Stream) AddCompany(step subject.Step) {
	s.filling.encoded.AddCompany(step.Callee, step.Overlap, step.Args)
	s.filling.calls = append(s.filling.calls, sentCall{role: Company})
}

// SendIfFull sends the next batch, if it is large enough.
func (s *Stream) SendIfFull() error {
	if len(s.filling.calls) < s.limit && s.filling.encoded.Size() < batchSlots && s.hasRoom() {
		return nil
	}
	s.limit = min(batchGrowth*s.limit, max(UsualBatch, s.sent/batchShare), fullBatch)
	return s.flush()
}

// hasRoom reports whether the events of the next batch are likely to fit, with one more call. Without the
// model's results, every call sends its own back.
func (s *Stream) hasRoom() bool {
	const margin = 8
	return s.sendsResults || s.filling.Len()*s.eventSize <= s.done*runner.BulkFloor/margin
}

// WaitPerCall returns how long a call has kept the stream waiting, on average.
func (s *Stream) WaitPerCall() time.Duration { return s.wait / time.Duration(max(s.done, 1)) }

// Backlog returns how long the calls that have been added will still take.
func (s *Stream) Backlog() time.Duration {
	return time.Duration(s.filling.Len()+s.inFlight.Len()) * s.WaitPerCall()
}

// flush waits for the batch in flight, starts the one that was filled, and only then looks at the
// answers, so that Node is not kept waiting.
func (s *Stream) flush() (err error) {
	var outcome runner.Outcome
	finished := s.inFlight
	if finished.Len() > 0 {
		outcome, err = s.worker.Finish()
		if err != nil {
			return err
		}
		finished.calls = finished.calls[:outcome.Done]
		s.History.note(finished, outcome)
		s.done, s.eventSize = s.done+outcome.Done, s.eventSize+outcome.Size
		s.wait += s.node.pay(finished.encoded, outcome)
	}
	s.inFlight, s.filling = s.filling, finished
	if outcome.CutBy != nil {
		s.inFlight.calls, s.Stopped, s.DroppedBatch = nil, outcome.CutBy, outcome.IsDropped()
	}
	s.inFlight.First = s.sent
	if s.IsBusy() {
		s.sent += s.inFlight.Len()
		err = s.worker.Send(s.inFlight.encoded, s.Mode)
		if err != nil {
			return err
		}
	}
	s.counter.repeat(finished, outcome, s.Mode)
	stop, err := s.reviewer.Review(finished, outcome.Events)
	finished.reset()
	s.Stopped = cmp.Or(s.Stopped, stop)
	if err != nil || s.Stopped != nil && s.IsBusy() {
		s.worker.Stop() // or its answer would be taken for that of the next request
	}
	if err == nil && s.Stopped != nil {
		return ErrStopped
	}
	return err
}

// Drain ends with nothing in flight.
func (s *Stream) Drain() error {
	err := s.flush()
	if err != nil {
		return err
	}
	return s.flush()
}

// IsBusy reports whether a batch is in flight. The worker takes one request at a time.
func (s *Stream) IsBusy() bool { return s.inFlight.Len() > 0 }

// Losses returns how many calls have hung or ended the process.
func (s *Stream) Losses() int { return s.worker.Losses }

// Patched names a built-in that the code has changed, if any. No batch may be in flight.
func (s *Stream) Patched() string {
	s.patched = cmp.Or(s.patched, s.worker.Patched())
	return s.patched
}

// Comparisons returns those that the instrumented copy makes on each input. No batch may be in flight.
func (s *Stream) Comparisons(inputs [][]value.Value) ([][]comparison.Comparison, bool) {
	logs, ok := s.node.trace(s.worker, inputs)
	if !s.worker.Running() {
		s.History.restarts = append(s.History.restarts, s.sent)
	}
	return logs, ok
}

// FirstRunaway returns the position of the first input on which the copy runs far longer than a model that
// takes some fuel, or -1. It reports false if the copy does not run, and an error if the module does not load.
func (s *Stream) FirstRunaway(inputs [][]value.Value, modelFuel int) (index int, copyRuns bool, err error) {
	return s.worker.FirstRunaway(s.node.batchOf(inputs...), runawaySteps(modelFuel))
}

// Close ends the stream. If nothing has gone wrong with its process, the executor takes that over, which
// saves starting one. What it shows may then depend on the search's calls, which is one reason why every
// finding is confirmed on a new instance of the module.
func (s *Stream) Close(heir *Executor, endedWell bool) {
	isFit := s.Patched() == "" && endedWell && s.Stopped == nil
	if isFit && !heir.workers[UsualStack].Running() {
		heir.workers[UsualStack].TakeProcess(s.worker)
	}
	heir.searchLostProcess = s.worker.Losses > 0
	s.worker.Stop()
	s.counter.release()
}
