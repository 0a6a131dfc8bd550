package runner

import (
	"encoding/json"
	"os"

	"xcheck/driver/data/job"
	"xcheck/js/node"
)

// Coverage is what the calls of a worker have run of a module's counting copy.
type Coverage struct {
	job.Execution
	counters []job.Counter
}

// Count makes a worker, which has not started yet, run the counting copy in place of the module.
func (w *Worker) Count() error {
	counting := *w.Job
	counting.Runtime.Module, w.Job = counting.Runtime.Counting.Module, &counting
	w.Coverage = &Coverage{Execution: job.Execution{Bundle: counting.Runtime.Counting.Bundle}}
	table, err := os.ReadFile(counting.Runtime.Counting.Counters)
	if err != nil {
		return err
	}
	return json.Unmarshal(table, &w.Coverage.counters)
}

func (c *Coverage) counterCount() int {
	if c == nil {
		return 0
	}
	return len(c.counters)
}

// collectCoverage notes what has run since it was last called: after loading, and after every reply,
// so that a process which is lost later takes nothing with it.
func (w *Worker) collectCoverage(afterLoading bool) {
	c := w.Coverage
	if c == nil || w.process == nil {
		return
	}
	w.process.Send(&node.Frame{Slots: []float64{opCoverage}}, slack)
	frame, err := w.process.Receive(importPatience)
	if err != nil {
		w.process, c.Incomplete = nil, true
		return
	}
	reader, _, used := open(frame)
	w.used = used
	for reader.More() {
		counter := c.counters[int(reader.Number())]
		if afterLoading {
			c.Loaded.Add(counter.Own)
		} else {
			c.Reached.Add(counter.Own)
			c.Entered.Add(counter.Function)
		}
	}
}
