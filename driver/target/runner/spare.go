package runner

import (
	"sync"
	"sync/atomic"
	"time"

	"xcheck/js/node"
)

// Spare keeps an idle Node process for the next search, since starting one costs
// more than most searches. js/worker/reuse.mjs decides whether a process is as good as a new one.
type Spare struct {
	mutex   sync.Mutex
	process *node.Process
	module  string // the only one that it may load, or "" for any
	// counting keeps the process of the module's counting copy, which runs beside the other.
	counting atomic.Pointer[Spare]
}

// Stop ends the processes that are kept.
func (s *Spare) Stop() {
	s.put(nil, "")
	counting := s.counting.Load()
	if counting != nil {
		counting.Stop()
	}
}

func (s *Spare) put(process *node.Process, module string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.process != nil {
		s.process.Stop()
	}
	s.process, s.module = process, module
}

func (s *Spare) take(module string, options node.Options) (process *node.Process) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.process != nil && s.process.Options == options && (s.module == module || s.module == "") {
		process, s.process = s.process, nil
	}
	return process
}

// spare returns where the worker's processes come from and go to, or nil if each must be new.
func (w *Worker) spare() *Spare {
	switch {
	case w.Spare == nil || w.Job.Runtime.Helpers != "":
		return nil
	case w.Coverage != nil:
		w.Spare.counting.CompareAndSwap(nil, new(Spare))
		return w.Spare.counting.Load()
	}
	return w.Spare
}

// Release is Stop for an idle worker. Its process becomes the spare one if it is fit for that.
func (w *Worker) Release() {
	defer w.Stop()
	if w.process == nil || w.origin == nil {
		return
	}
	const patience = 5 * time.Second
	w.process.Send(&node.Frame{Slots: []float64{opUnload}}, slack)
	frame, err := w.process.Receive(patience)
	if err != nil {
		w.process = nil
		return
	}
	reader, _, _ := open(frame)
	switch reader.Number() {
	case fitForSameModule:
		w.origin.put(w.process, w.Job.Runtime.Module)
		w.process = nil
	case fitForAnyModule:
		w.origin.put(w.process, "")
		w.process = nil
	}
}
