// A batch is run in these steps:
//
//  1. Send asks for all of its calls. The worker answers after a time slice, perhaps before the last.
//  2. Finish asks for the rest until none is left.
//  3. When a call times out or the process dies, the calls go one by one until one can be blamed.
//  4. A call is not blamed while a busy machine or a signal from outside can explain the failure.

package runner

import (
	"errors"
	"slices"
	"time"

	"xcheck/driver/data/manifest"
	"xcheck/js/node"
)

const (
	// slack is how long past its own watchdog a worker may stay silent. One that was only slow
	// loses nothing but time, since its cases are run again.
	slack = 500 * time.Millisecond
	// A timeout counts once the call has had busyShare of it on a processor. Until then the machine
	// may only be busy, so the wait is doubled for good, at most maxDoublings times. A call that uses less
	// than sleepShare of a doubled wait is not short of a processor, but blocked.
	busyShare    = 0.8
	sleepShare   = 0.03
	maxDoublings = 5
	// maxRetriedFailures bounds the cases that are retried. A hang that needs earlier calls passes every
	// retry, and must not cost a timeout each time it comes.
	maxRetriedFailures = 10
	// The events of a batch may take BulkFloor slots and units, and bulkFactor times its own size.
	// Only results far larger than the model's take more, and they would fill the memory.
	BulkFloor  = 1 << 20
	bulkFactor = 32
)

// Outcome is what became of a batch.
type Outcome struct {
	Events []Event // in order
	// Done counts the cases that were run. CutBy, if set, is the hang or death that ended the batch
	// early, or the event for which there was no more room. A batch that was dropped has no other outcome.
	Done  int
	CutBy *Event
	// Untraced holds a hang or death that no case repeated in a new process, and output that came
	// before anyone listened. Their Index means nothing.
	Untraced []Event
	// Took is the time of the calls that ended, and Size the slots and units of their events.
	Took time.Duration
	Size int
}

// IsDropped reports whether the batch was given up whole.
func (o Outcome) IsDropped() bool { return o.CutBy != nil && o.Done == 0 }

// exchange is a batch that has been sent and not finished. It takes several requests when cases are slow or a process is lost.
type exchange struct {
	Outcome
	batch *Batch
	mode  Mode
	room  int

	count    int           // of the open request, which starts at Done
	wait     time.Duration // its timeout
	oneByOne bool          // cases go one at a time, until one is named for a death
	retries  map[int]int   // by case

	unattributed *Event
	output       []string
}

// reply is the answer to one request.
type reply struct {
	done      int
	took      time.Duration
	events    []Event
	output    []string
	failure   *Event        // the hang or death that ended it, which done and events leave out
	dead      bool          // the process never answered, so any of the cases may be to blame
	processor time.Duration // used since the last reply
}

// Run is Send and Finish.
func (w *Worker) Run(batch *Batch, mode Mode) (Outcome, error) {
	if err := w.Send(batch, mode); err != nil {
		return Outcome{}, err
	}
	return w.Finish()
}

// Send starts a batch, so that the caller can prepare the next one before Finish.
func (w *Worker) Send(batch *Batch, mode Mode) error {
	if w.prints {
		mode |= Listen
	}
	w.exchange = exchange{batch: batch, mode: mode, room: BulkFloor + bulkFactor*batch.Size()}
	return w.request()
}

// Finish waits for the batch that was sent.
func (w *Worker) Finish() (Outcome, error) {
	e := &w.exchange
	for {
		got, err := w.receive()
		if err != nil {
			w.Stop()
			return Outcome{}, failed(err)
		}
		e.accept(got)
		w.collectCoverage(false)
		if got.failure != nil && e.CutBy == nil {
			w.recover(got)
		}
		if e.CutBy != nil || e.Done == e.batch.Len() {
			break
		}
		if err := w.request(); err != nil {
			return Outcome{}, err
		}
	}
	if e.unattributed != nil {
		e.Untraced = append(e.Untraced, *e.unattributed)
	}
	if e.output != nil && e.mode&Contract == 0 && !w.prints {
		w.prints, e.Untraced = true, append(e.Untraced, Event{Console: e.output})
	}
	return e.Outcome, nil
}

func (w *Worker) request() error {
	if err := w.start(); err != nil {
		return err
	}
	e := &w.exchange
	e.count, e.wait = e.batch.Len()-e.Done, w.Timeout<<max(w.doublings, min(e.retries[e.Done], 1))
	if e.oneByOne || e.retries[e.Done] > 0 {
		e.count = 1
	}
	frame := e.batch.frameFor(opBatch, e.Done, e.count, e.mode, max(e.wait.Milliseconds(), 1))
	frame.Slots[headerMutant] = float64(w.Mutant)
	w.process.Send(frame, e.patience())
	return nil
}

func (e *exchange) patience() time.Duration { return e.wait + e.wait/4 + slack }

func (e *exchange) accept(got reply) {
	e.Done, e.Took = e.Done+got.done, e.Took+got.took
	if e.output == nil {
		e.output = got.output
	}
	for _, event := range got.events {
		e.Events = append(e.Events, event)
		e.Size += event.size
		if e.Size > e.room && e.mode&Detail == 0 {
			e.Done, e.CutBy = event.Index+1, &event
			return
		}
	}
}

// recover deals with a hang or a death: it blames a case, or arranges to try again.
func (w *Worker) recover(got reply) {
	e := &w.exchange
	w.Stop()
	switch {
	case got.failure.Has(OutOfMemory) && w.DropsFullHeap != nil && w.DropsFullHeap():
		// How many calls had been answered depends on the machine's speed, so none counts.
		w.Losses++
		e.Outcome, e.unattributed, e.output = Outcome{CutBy: got.failure}, nil, nil
		return
	case got.dead && e.count > 1:
		e.oneByOne = true
	case w.mayBeTheMachine(got):
		if e.retries == nil {
			e.retries = map[int]int{}
		}
		e.retries[e.Done]++
	default:
		w.Losses++
		if got.dead && w.Coverage != nil {
			w.Coverage.Incomplete = true
		}
		e.Events = append(e.Events, *got.failure)
		if w.GoesOn == nil || !w.GoesOn(e.Events) {
			e.CutBy = got.failure
		}
		e.Done, e.oneByOne, e.unattributed = e.Done+1, false, nil
		return
	}
	if e.unattributed == nil {
		e.unattributed = got.failure
	}
	if w.OneCase {
		e.Done, e.Events, e.oneByOne = 0, nil, true
	}
}

// mayBeTheMachine reports whether the machine, and not the case, may have caused a hang or a death. It
// lengthens the wait when the machine seems busy.
func (w *Worker) mayBeTheMachine(got reply) bool {
	e, seconds := &w.exchange, got.processor.Seconds()
	switch died := got.failure.Has(Died); {
	case died && !got.failure.Has(Killed), !died && (got.failure.Has(idle) || seconds >= busyShare*w.Timeout.Seconds()):
		return false
	case !died && seconds >= sleepShare*e.wait.Seconds() && w.doublings < maxDoublings:
		w.doublings++
		return true
	case e.retries[e.Done] > 0:
		return false
	}
	w.retriedFailures++
	return w.OneCase || w.retriedFailures <= maxRetriedFailures
}

// receive reads the reply to the open request, answering questions on the way.
func (w *Worker) receive() (reply, error) {
	e := &w.exchange
	for {
		frame, err := w.process.Receive(e.patience())
		if err != nil {
			w.process = nil
			death, ok := errors.AsType[*node.Death](err)
			if !ok || death.Manner == node.OwnFault {
				return reply{}, err
			}
			return reply{failure: deathEvent(e.Done, death), dead: true, processor: death.Processor - w.used}, nil
		}
		reader, op, used := open(frame)
		if op != opAsk {
			got := readReply(reader, e.Done, e.count, &w.Job.Target.Contract)
			got.processor, w.used = used-w.used, used
			return got, reader.Err()
		}
		w.answer(readText(reader), readValue(reader, 0).Items)
	}
}

func deathEvent(index int, death *node.Death) *Event {
	event := &Event{Index: index, Flags: Died, Error: death.Reason}
	switch death.Manner {
	case node.Hung:
		event.Flags, event.Error = TimedOut, ""
	case node.Killed:
		event.Flags |= Killed
	case node.OutOfMemory:
		event.Flags |= OutOfMemory
	}
	return event
}

// readReply reads the answer to a request for count cases from first.
func readReply(r *node.Reader, first, count int, clauses *manifest.Contract) reply {
	got := reply{done: int(r.Number()), took: time.Duration(r.Number()) * time.Millisecond, output: readLines(r)}
	if got.done < 1 || got.done > count {
		r.Fail()
	}
	noSuchClause := func(d UnmetClause) bool {
		return d.Clause == 0 || d.Clause > len(clauses.Ensures) || d.Clause < -len(clauses.Requires)
	}
	for least := 0; r.More(); {
		event := readEvent(r)
		if event.Index < least || event.Index >= got.done || slices.ContainsFunc(event.Unmet, noSuchClause) {
			r.Fail()
		}
		least = event.Index + 1
		event.Index += first
		if event.Has(TimedOut) {
			got.failure, got.done = &event, least-1
		} else {
			got.events = append(got.events, event)
		}
	}
	return got
}
