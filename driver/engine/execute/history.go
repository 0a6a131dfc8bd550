package execute

import (
	"slices"

	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/subject"
)

const (
	// The history holds the first calls only, so that memory does not grow with the cases.
	historyCalls = 20_000
	historySlots = 1 << 20
	// maxUntraced bounds the reruns of the history that untraced failures can cause.
	maxUntraced = 3
)

// History is the calls that a Stream has made. Code that keeps state may fail only after them.
type History struct {
	Untraced []Untraced

	batches      []*runner.Batch
	calls, slots int   // in those
	restarts     []int // the positions at which a new process took over from one that hung or died
}

// Untraced is a hang, a death or output, with calls among which its origin lies.
type Untraced struct {
	Event runner.Event
	Calls subject.Case
}

// IsOwnDoing reports whether only the checked code can have caused the event, and not the machine.
func (u Untraced) IsOwnDoing() bool {
	return !u.Event.IsCostly() || u.Event.Has(runner.Died) && !u.Event.Has(runner.Killed|runner.OutOfMemory)
}

// Before returns the calls that the process had made when it came to a position.
func (h *History) Before(position int) (calls subject.Case) {
	first := 0
	for _, restart := range h.restarts {
		if restart <= position {
			first = restart
		}
	}
	start := 0
	for _, batch := range h.batches {
		calls = append(calls, stepsOf(batch, first-start, position-start)...)
		start += batch.Len()
	}
	return calls
}

// stepsOf returns those calls of a batch whose positions lie from first up to end.
func stepsOf(batch *runner.Batch, first, end int) (calls subject.Case) {
	for index := max(first, 0); index < min(end, batch.Len()); index++ {
		args, _ := batch.Case(index)
		callee, overlap := batch.Company(index)
		calls = append(calls, subject.Step{Args: args, Callee: callee, Overlap: overlap})
	}
	return calls
}

// note records a batch, and what it did to the process.
func (h *History) note(finished *Batch, outcome runner.Outcome) {
	if h.calls < historyCalls && h.slots < historySlots {
		h.batches = append(h.batches, finished.encoded.Clone())
		h.calls, h.slots = h.calls+finished.encoded.Len(), h.slots+finished.encoded.Size()
	}
	for _, event := range outcome.Untraced {
		u := Untraced{Event: event}
		if len(h.Untraced) < maxUntraced || u.IsOwnDoing() && !slices.ContainsFunc(h.Untraced, Untraced.IsOwnDoing) {
			u.Calls = append(h.Before(finished.First), stepsOf(finished.encoded, 0, finished.Len())...)
			h.Untraced = append(h.Untraced, u)
		}
	}
	for _, event := range outcome.Events {
		if event.IsLoss() {
			h.restarts = append(h.restarts, finished.First+event.Index+1)
		}
	}
}
