package runner

import (
	"sync"
	"time"

	"xcheck/js/node"
)

// Spare keeps idle Node processes for the next search, since starting one costs
// more than most searches. js/worker/reuse.mjs decides whether a process is as good as a new one.
type Spare struct {
	mutex sync.Mutex
	idle  map[processKind]idleProcess
}

// processKind tells apart the processes that one search may need side by side.
type processKind struct {
	node.Options
	isCounting bool // it runs the copy that measures coverage
}

type idleProcess struct {
	*node.Process
	module string // the only one that it may load, or "" for any
}

// Stop ends the processes that are kept.
func (s *Spare) Stop() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, process := range s.idle {
		process.Stop()
	}
	s.idle = nil
}

func (s *Spare) put(kind processKind, process idleProcess) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.idle == nil {
		s.idle = map[processKind]idleProcess{}
	}
	earlier, isKept := s.idle[kind]
	if isKept {
		earlier.Stop()
	}
	s.idle[kind] = process
}

func (s *Spare) take(kind processKind, module string) *node.Process {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	process := s.idle[kind]
	if process.module != module && process.module != "" {
		return nil
	}
	delete(s.idle, kind)
	return process.Process
}

// spare returns where the worker's processes come from and go to, or nil if each must be new.
func (w *Worker) spare() *Spare {
	if w.Job.Runtime.Helpers != "" {
		return nil
	}
	return w.Spare
}

// Release is Stop for an idle worker. Its process becomes a spare one if it is fit for that.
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
	released := idleProcess{Process: w.process}
	switch reader.Number() {
	case fitForAnyModule:
	case fitForSameModule:
		released.module = w.Job.Runtime.Module
	default:
		return
	}
	w.origin.put(processKind{w.process.Options, w.Coverage != nil}, released)
	w.process = nil
}
