package runner

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"xcheck/driver/job"
	"xcheck/driver/jsvalue"
	"xcheck/driver/manifest"
	"xcheck/driver/report"
	"xcheck/driver/value"
	"xcheck/js/node"
)

const (
	// importPatience is for starting Node and importing, which do not count against the timeout.
	importPatience = 60 * time.Second
	// slack is how long past its own watchdog a worker may stay silent.
	slack = 5 * time.Second
	// A timeout counts once the call has had this share of it on a processor. Until then the
	// machine may only be busy, so the wait is doubled, up to longestWait times the timeout.
	processorShare = 0.8
	longestWait    = 8
	// maxAccidents bounds the deaths that no case turns out to have caused.
	maxAccidents = 5
)

// Answerer has the model compute a helper for a clause. It reports false when the model cannot.
type Answerer func(helper int, args []jsvalue.Value) (value.Value, bool)

// Worker runs the batches of one target. It starts Node when needed, and again after a death.
type Worker struct {
	Job      *job.Job
	Timeout  time.Duration
	Contract bool // load the clauses
	Maps     bool // stack traces will be read
	Answer   Answerer

	process   *node.Process
	accidents int
	sent      *Batch
	mode      Mode
}

// Stop ends the process, so that the next batch meets a fresh one.
func (w *Worker) Stop() {
	if w.process != nil {
		w.process.Stop()
		w.process = nil
	}
}

// launch starts Node and tells it what to load.
func (w *Worker) launch() (*node.Process, error) {
	j := w.Job
	process, err := node.Start(j.Runtime.Node, j.Runtime.Worker, w.Maps)
	if err != nil {
		return nil, failed(err)
	}
	setup, err := json.Marshal(map[string]any{
		"types": j.Types, "target": j.Target, "helpers": j.Helpers, "runtime": j.Runtime,
		"signedZero": j.Settings.SignedZero, "contract": w.Contract,
	})
	if err != nil {
		process.Stop()
		return nil, err
	}
	process.Send(&node.Frame{Text: value.AppendUTF16(nil, string(setup))}, importPatience)
	return process, nil
}

func (w *Worker) start() error {
	for tries := 1; w.process == nil; tries++ {
		process, err := w.launch()
		if err != nil {
			return err
		}
		frame, err := process.Receive(importPatience)
		var death *node.Death
		if errors.As(err, &death) {
			if tries < 3 && !death.Hung {
				continue // it may have been killed from outside
			}
			return w.importFailed(death.Reason)
		}
		reader := frame.Reader()
		switch reader.Number() {
		case opReady:
			w.process = process
			return nil
		case opMissingExport:
			err = w.missingExport(readText(reader))
		default:
			err = w.importFailed(readText(reader))
		}
		process.Stop()
		return err
	}
	return nil
}

func (w *Worker) importFailed(why string) error {
	return &report.Obstacle{
		ReasonCode: report.ImportFailed,
		Reason:     "Importing the module failed: " + why,
		NextStep:   "Install its packages, and make sure that it loads under Node on its own.",
	}
}

func (w *Worker) missingExport(exports string) error {
	runtime := w.Job.Runtime
	if runtime.Helpers == "" {
		return &report.Obstacle{
			ReasonCode: report.MissingExport,
			Reason:     fmt.Sprintf("The module has no function %s at its top level. It has: %s.", runtime.Entry, orNone(exports)),
			NextStep:   "Give the function a name at the top level of its file, or map it with --entry.",
		}
	}
	return &report.Obstacle{
		ReasonCode: report.MissingExport,
		Reason:     fmt.Sprintf("%s exports no function %s. It exports: %s.", filepath.Base(runtime.Module), runtime.Entry, orNone(exports)),
		NextStep:   fmt.Sprintf("Name the export with --entry %s=EXPORT.", w.Job.Target.Name),
	}
}

func orNone(names string) string {
	if names == "" {
		return "none"
	}
	return names
}

func failed(err error) error {
	return &report.Obstacle{
		ReasonCode: report.WorkerFailed,
		Reason:     "The Node worker failed: " + err.Error(),
		NextStep:   "Run `xcheck doctor`, look for what is killing processes or filling the disk, and run again.",
	}
}

// Send starts a batch, so that the caller can prepare the next one before Finish.
func (w *Worker) Send(batch *Batch, mode Mode) error {
	w.sent, w.mode = batch, mode
	return w.send(0, batch.Len(), w.Timeout)
}

func (w *Worker) send(first, count int, timeout time.Duration) error {
	if err := w.start(); err != nil {
		return err
	}
	w.process.Send(w.sent.request(first, count, w.mode, max(timeout.Milliseconds(), 1)), slack)
	return nil
}

// Run is Send and Finish.
func (w *Worker) Run(batch *Batch, mode Mode, keepOn func(Event) bool) ([]Event, error) {
	if err := w.Send(batch, mode); err != nil {
		return nil, err
	}
	return w.Finish(keepOn)
}

// Finish waits for the batch that was sent, and returns its events in order. After a case that
// hangs or ends the process it asks keepOn whether to run the rest, in a fresh process.
func (w *Worker) Finish(keepOn func(Event) bool) (events []Event, err error) {
	total, wait := w.sent.Len(), w.Timeout
	singly := false // after a death, cases go one at a time until one is named
	for next := 0; ; {
		got, err := w.receive(next, wait)
		var death *node.Death
		switch {
		case errors.As(err, &death) && !death.OwnFault && (singly || total == 1):
			got = reply{done: 1, events: []Event{deathEvent(next, death)}}
		case death != nil && !death.OwnFault && w.accidents < maxAccidents:
			w.accidents++
			singly = true
		case err != nil:
			return nil, failed(err)
		}
		next += got.done
		events = append(events, got.events...)
		waited := wait
		if wait = w.Timeout; len(got.events) > 0 && got.events[len(got.events)-1].Has(TimedOut|Died) {
			last := got.events[len(got.events)-1]
			w.Stop()
			switch starved := !last.Has(idle|Died|Rejected) && got.processor < processorShare*w.Timeout.Seconds(); {
			case starved && waited < longestWait*w.Timeout:
				next, events, wait = last.Index, events[:len(events)-1], 2*waited
			case !keepOn(last):
				return events, nil
			case singly:
				w.accidents, singly = w.accidents-1, false
			}
		}
		if next == total {
			return events, nil
		}
		count := total - next
		if singly || wait > w.Timeout {
			count = 1
		}
		if err := w.send(next, count, wait); err != nil {
			return nil, err
		}
	}
}

func deathEvent(index int, death *node.Death) Event {
	if death.Hung {
		return Event{Index: index, Flags: TimedOut | idle}
	}
	return Event{Index: index, Flags: Died, Error: death.Reason}
}

type reply struct {
	done      int
	processor float64 // seconds
	events    []Event
}

// receive reads the reply to a request whose first case is first, answering questions on the way.
func (w *Worker) receive(first int, timeout time.Duration) (reply, error) {
	for {
		// A first output makes the worker run its request again, hence twice the timeout.
		frame, err := w.process.Receive(2*timeout + slack)
		if err != nil {
			w.process = nil
			return reply{}, err
		}
		reader := frame.Reader()
		if reader.Number() == opAsk {
			w.answer(readText(reader), readValue(reader, 0).Items)
			continue
		}
		got := reply{done: int(reader.Number()), processor: reader.Number() / 1000}
		for reader.More() {
			event := readEvent(reader)
			if event.Index < 0 || event.Index >= got.done {
				reader.Fail()
			}
			event.Index += first
			got.events = append(got.events, event)
		}
		if got.done < 1 || got.done > w.sent.Len()-first {
			reader.Fail()
		}
		return got, reader.Err()
	}
}

func (w *Worker) answer(name string, args []jsvalue.Value) {
	answer := Batch{types: w.Job.Types, signature: &manifest.Signature{}, inexact: true}
	for i, helper := range w.Job.Helpers {
		if helper.Name != name {
			continue
		}
		if result, ok := w.Answer(i, args); ok {
			answer.inexact = false
			answer.frame.Add(1)
			answer.write(helper.Result, &result)
		}
	}
	if answer.inexact {
		answer.frame = node.Frame{Slots: []float64{0}}
	}
	w.process.Send(&answer.frame, slack)
}

// Patched names a built-in that the checked code has changed since it was imported, if any.
func (w *Worker) Patched() string {
	if w.process == nil {
		return ""
	}
	w.process.Send(&node.Frame{Slots: []float64{opPatched}}, slack)
	frame, err := w.process.Receive(importPatience)
	if err != nil {
		w.process = nil
		return ""
	}
	reader := frame.Reader()
	reader.Number()
	return readText(reader)
}
