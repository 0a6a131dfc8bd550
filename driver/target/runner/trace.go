package runner

import (
	"xcheck/driver/data/comparison"
	"xcheck/driver/data/jsvalue"
	"xcheck/js/node"
)

// Trace runs a batch on the instrumented copy of the module, and returns the comparisons of each
// call. No other batch may be in flight. It reports false when the copy does not load, and when it
// hangs or ends the process, which Running then tells.
func (w *Worker) Trace(batch *Batch) ([][]comparison.Comparison, bool) {
	if w.start() != nil {
		return nil, false
	}
	logs, _, ok := w.trace(batch, traceSteps)
	return logs, ok
}

// Runaways runs a batch on the copy as Trace does, and says of each call whether it takes more than
// some steps. It returns nothing where Trace reports false, and an error if the module itself does not load.
func (w *Worker) Runaways(batch *Batch, steps int) ([]bool, error) {
	err := w.start()
	if err != nil {
		return nil, err
	}
	_, runaways, ok := w.trace(batch, steps)
	if !ok {
		return nil, nil
	}
	return runaways, nil
}

func (w *Worker) trace(batch *Batch, steps int) (logs [][]comparison.Comparison, runaways []bool, ok bool) {
	w.process.Send(batch.frameFor(opTrace, 0, batch.Len(), 0, int64(steps)), slack)
	frame, err := w.process.Receive(traceTimeouts*w.Timeout + slack)
	if err != nil {
		w.process = nil
		return nil, nil, false
	}
	reader, _, used := open(frame)
	w.used = used
	logs = make([][]comparison.Comparison, batch.Len())
	for i := range logs {
		runaways = append(runaways, reader.Number() == 1)
		logs[i] = make([]comparison.Comparison, reader.Count())
		for k := range logs[i] {
			logs[i][k] = comparison.Comparison{
				Site: int(reader.Number()), Relation: comparison.Relation(reader.Number()), Holds: reader.Number() == 1,
				Left: readOperand(reader), Right: readOperand(reader),
			}
		}
	}
	return logs, runaways, reader.Err() == nil
}

const (
	// traceTimeouts is how many times the timeout of one call a batch of the copy may take.
	traceTimeouts = 3
	// traceSteps is how many comparisons end a call of the copy, so that an endless loop ends too.
	traceSteps = 100_000
)

// Running reports whether the worker has a process.
func (w *Worker) Running() bool { return w.process != nil }

func readOperand(r *node.Reader) jsvalue.Value { return readValue(r, maxDepth) }
