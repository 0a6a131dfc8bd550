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
	// maxExcuses bounds the cases that are retried. A hang that needs earlier calls passes every
	// retry, and must not cost a timeout each time it comes.
	maxExcuses = 10
	// The events of a batch may take bulkFloor slots and units, and bulkFactor times its own size.
	// Only results far larger than the model's take more, and they would fill the memory.
	bulkFloor  = 1 << 20
	bulkFactor = 32
)

// Outcome is what became of a batch.
type Outcome struct {
	Events []Event // in order
	// Done counts the cases that were run. Cut says that the last was one too many for MaxHangs,
	// or for the room that events have.
	Done int
	Cut  bool
	// Untraced holds a hang or death that no case repeated in a new process, and output that came
	// before anyone listened. Their Index means nothing.
	Untraced []Event
}

// flight is a batch on its way. It takes several requests when cases are slow or a process is lost.
type flight struct {
	Outcome
	batch *Batch
	mode  Mode
	room  int

	count   int           // of the open request, which starts at Done
	wait    time.Duration // its timeout
	singly  bool          // cases go one at a time, until one is named for a death
	retries map[int]int   // by case

	accident *Event
	output   []string
}

// reply is the answer to one request.
type reply struct {
	done      int
	events    []Event
	output    []string
	mishap    *Event        // the hang or death that ended it, which done and events leave out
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
		mode |= listen
	}
	w.flight = flight{batch: batch, mode: mode, room: bulkFloor + bulkFactor*batch.Size()}
	return w.request()
}

// Finish waits for the batch that was sent.
func (w *Worker) Finish() (Outcome, error) {
	f := &w.flight
	for {
		got, err := w.receive()
		if err != nil {
			w.Stop()
			return Outcome{}, failed(err)
		}
		f.accept(got)
		if got.mishap != nil && !f.Cut {
			w.recover(got)
		}
		if f.Cut || f.Done == f.batch.Len() {
			break
		}
		if err := w.request(); err != nil {
			return Outcome{}, err
		}
	}
	if f.accident != nil {
		f.Untraced = append(f.Untraced, *f.accident)
	}
	if f.output != nil && f.mode&Contract == 0 && !w.prints {
		w.prints, f.Untraced = true, append(f.Untraced, Event{Console: f.output})
	}
	return f.Outcome, nil
}

func (w *Worker) request() error {
	if err := w.start(); err != nil {
		return err
	}
	f := &w.flight
	f.count, f.wait = f.batch.Len()-f.Done, w.Timeout<<max(w.doublings, min(f.retries[f.Done], 1))
	if f.singly || f.retries[f.Done] > 0 {
		f.count = 1
	}
	w.process.Send(f.batch.request(f.Done, f.count, f.mode, max(f.wait.Milliseconds(), 1)), f.patience())
	return nil
}

func (f *flight) patience() time.Duration { return f.wait + f.wait/4 + slack }

func (f *flight) accept(got reply) {
	f.Done += got.done
	if f.output == nil {
		f.output = got.output
	}
	for _, event := range got.events {
		f.Events = append(f.Events, event)
		if f.room -= event.size; f.room < 0 && f.mode&Detail == 0 {
			f.Done, f.Cut = event.Index+1, true
			return
		}
	}
}

// recover deals with a hang or a death: it blames a case, or arranges to try again.
func (w *Worker) recover(got reply) {
	f := &w.flight
	w.Stop()
	switch {
	case got.dead && f.count > 1:
		f.singly = true
	case w.excuse(got):
		if f.retries == nil {
			f.retries = map[int]int{}
		}
		f.retries[f.Done]++
	default:
		w.Hangs++
		f.Events = append(f.Events, *got.mishap)
		f.Done, f.Cut, f.singly, f.accident = f.Done+1, w.Hangs >= w.MaxHangs, false, nil
		return
	}
	if f.accident == nil {
		f.accident = got.mishap
	}
	if w.Sequence {
		f.Done, f.Events, f.singly = 0, nil, true
	}
}

// excuse reports whether the machine, and not the case, may have caused a hang or a death. It
// lengthens the wait when the machine seems busy.
func (w *Worker) excuse(got reply) bool {
	f, seconds := &w.flight, got.processor.Seconds()
	switch died := got.mishap.Has(Died); {
	case died && !got.mishap.Has(Killed), !died && (got.mishap.Has(idle) || seconds >= busyShare*w.Timeout.Seconds()):
		return false
	case !died && seconds >= sleepShare*f.wait.Seconds() && w.doublings < maxDoublings:
		w.doublings++
		return true
	case f.retries[f.Done] > 0:
		return false
	}
	w.excuses++
	return w.Sequence || w.excuses <= maxExcuses
}

// receive reads the reply to the open request, answering questions on the way.
func (w *Worker) receive() (reply, error) {
	f := &w.flight
	for {
		frame, err := w.process.Receive(f.patience())
		if err != nil {
			w.process = nil
			death, ok := errors.AsType[*node.Death](err)
			if !ok || death.Manner == node.OwnFault {
				return reply{}, err
			}
			return reply{mishap: deathEvent(f.Done, death), dead: true, processor: death.Processor - w.used}, nil
		}
		reader, op, used := open(frame)
		if op != opAsk {
			got := readReply(reader, f.Done, f.count, &w.Job.Target.Contract)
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
	got := reply{done: int(r.Number()), output: readLines(r)}
	if got.done < 1 || got.done > count {
		r.Fail()
	}
	noSuchClause := func(d Doubt) bool {
		return d.Clause == 0 || d.Clause > len(clauses.Ensures) || d.Clause < -len(clauses.Requires)
	}
	for least := 0; r.More(); {
		event := readEvent(r)
		if event.Index < least || event.Index >= got.done || slices.ContainsFunc(event.Doubts, noSuchClause) {
			r.Fail()
		}
		least = event.Index + 1
		if event.Index += first; event.Has(TimedOut) {
			got.mishap, got.done = &event, least-1
		} else {
			got.events = append(got.events, event)
		}
	}
	return got
}
