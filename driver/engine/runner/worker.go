package runner

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"xcheck/driver/data/job"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/js/node"
)

// importPatience is for starting Node and importing, which do not count against the timeout.
const importPatience = 60 * time.Second

// Answerer has the model compute a helper for a clause. It reports false when the model cannot.
type Answerer func(helper int, args []jsvalue.Value) (value.Value, bool)

// Worker runs the batches of one target. It starts Node when needed, and again after a death.
type Worker struct {
	Job      *job.Job
	Timeout  time.Duration
	Contract bool // load the clauses
	Options  node.Options
	Answer   Answerer
	// Spare, if set, may provide a process that has run other targets.
	Spare *Spare
	// Coverage is set by Count.
	Coverage *Coverage
	// OneCase says that the calls of a batch belong together. When the process is lost, a new one
	// starts from the first call.
	OneCase bool
	// Mutant is the planted fault that is switched on, or 0.
	Mutant int
	// Losses counts the cases that hung or ended the process.
	Losses int
	// GoesOn says whether a batch goes on after such a case. It is given the events so far, of which that
	// of the case is the last. Without it, no batch goes on.
	GoesOn func(events []Event) bool
	// DropsFullHeap, if set, says whether a batch that fills the heap is given up whole, since naming the
	// call means filling the heap again.
	DropsFullHeap func() bool

	process  *node.Process
	origin   *Spare        // where the process may go afterwards
	used     time.Duration // the processor time of the process at its last reply
	prints   bool          // the code has written output
	exchange exchange

	doublings, retriedFailures int
}

// Stop ends the process, so that the next batch meets a fresh one.
func (w *Worker) Stop() {
	if w.process != nil {
		w.process.Stop()
		w.process = nil
	}
}

// TakeProcess moves the process of another worker for the same job, which must be idle, to this one.
func (w *Worker) TakeProcess(from *Worker) {
	w.process, w.origin, w.used, from.process = from.process, from.origin, from.used, nil
}

// launch starts Node, or takes the spare process, and tells it what to load.
func (w *Worker) launch() (process *node.Process, err error) {
	j := w.Job
	w.origin = w.spare()
	if w.origin != nil {
		process = w.origin.take(processKind{w.Options, w.Coverage != nil}, j.Runtime.Module)
	}
	if process == nil {
		process, err = node.Start(j.Runtime.Node, j.Runtime.NodeVersion, j.Runtime.Worker, w.Options)
	}
	if err != nil {
		return nil, failed(err)
	}
	setup, err := json.Marshal(map[string]any{
		"types": j.Types, "target": j.Target, "helpers": j.Helpers, "runtime": j.Runtime,
		"signedZero": j.Settings.SignedZero, "contract": w.Contract, "counters": w.Coverage.counterCount(), "reusable": w.origin != nil,
		"sourceMaps": w.Options.SourceMaps, "keepsState": j.KeepsState, "siblings": j.Siblings,
	})
	if err != nil {
		process.Stop()
		return nil, err
	}
	var request node.Frame
	addText(&request, string(setup))
	process.Send(&request, importPatience)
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
			if tries < 3 && death.Manner != node.Hung {
				continue // it may have been killed from outside
			}
			return w.importFailed(death.Reason)
		}
		reader, op, used := open(frame)
		switch op {
		case opReady:
			w.process, w.used = process, used
			w.collectCoverage(true)
			if w.process == nil {
				return failed(errors.New("it ended after loading"))
			}
			return nil
		case opMissingExport:
			err = w.missingExport(readText(reader), readText(reader))
		default:
			err = w.importFailed(readText(reader))
		}
		process.Stop()
		return err
	}
	return nil
}

// open reads what every reply starts with: its operation, and the processor time used so far.
func open(frame node.Frame) (rest *node.Reader, op float64, used time.Duration) {
	rest = frame.Reader()
	return rest, rest.Number(), time.Duration(rest.Number()) * time.Microsecond
}

func (w *Worker) importFailed(why string) error {
	return &report.Obstacle{
		ReasonCode: report.ImportFailed,
		Reason:     "Importing the module failed: " + why,
		NextStep:   "Install its packages, and make sure that it loads under Node on its own.",
	}
}

func (w *Worker) missingExport(entry, exports string) error {
	runtime, target := w.Job.Runtime, w.Job.Target.Name
	for _, function := range w.Job.Target.Object.Functions() {
		if runtime.Functions[function.Name] == entry {
			target = function.Function
		}
	}
	if runtime.Helpers == "" {
		return &report.Obstacle{
			ReasonCode: report.MissingExport,
			Reason:     fmt.Sprintf("The module has no function %s at its top level. Its functions: %s.", entry, orNone(exports)),
			NextStep:   "Give the function a name at the top level of its file, or map it with --entry.",
		}
	}
	return &report.Obstacle{
		ReasonCode: report.MissingExport,
		Reason:     fmt.Sprintf("%s exports no function %s. Its functions: %s.", filepath.Base(runtime.Module), entry, orNone(exports)),
		NextStep:   fmt.Sprintf("Name the export with --entry %s=EXPORT.", target),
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

func (w *Worker) answer(name string, args []jsvalue.Value) {
	answer := Batch{types: w.Job.Types, signature: &manifest.Signature{}, inexact: true}
	for i, helper := range w.Job.Helpers {
		if helper.Name != name {
			continue
		}
		result, ok := w.Answer(i, args)
		if ok {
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
	reader, _, _ := open(frame)
	return readText(reader)
}
