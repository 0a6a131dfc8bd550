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
	reader, ok := w.askCopy(opTrace, batch, traceSteps)
	if !ok {
		return nil, false
	}
	logs := make([][]comparison.Comparison, batch.Len())
	for i := range logs {
		logs[i] = make([]comparison.Comparison, reader.Count())
		for k := range logs[i] {
			logs[i][k] = comparison.Comparison{
				Site: int(reader.Number()), Relation: comparison.Relation(reader.Number()), Holds: reader.Number() == 1,
				Left: readOperand(reader), Right: readOperand(reader),
			}
		}
	}
	return logs, reader.Err() == nil
}

// FirstRunaway returns the position of the first call on which the copy takes more than some steps, or
// -1. It reports false where Trace does, and gives an error if the module itself does not load.
func (w *Worker) FirstRunaway(batch *Batch, steps int) (index int, ok bool, err error) {
	err = w.start()
	if err != nil {
		return -1, false, err
	}
	reader, ok := w.askCopy(opRunaway, batch, steps)
	if !ok || !reader.More() {
		return -1, false, nil
	}
	return min(int(reader.Number()), batch.Len()-1), true, nil
}

const (
	// traceTimeouts is how many times the timeout of one call a batch of the copy may take.
	traceTimeouts = 3
	// traceSteps is how many comparisons end a call of the copy, so that an endless loop ends too.
	traceSteps = 100_000
)

func (w *Worker) askCopy(op float64, batch *Batch, steps int) (*node.Reader, bool) {
	w.process.Send(batch.frameFor(op, 0, batch.Len(), 0, int64(steps)), slack)
	frame, err := w.process.Receive(traceTimeouts*w.Timeout + slack)
	if err != nil {
		w.process = nil
		return nil, false
	}
	reader, _, used := open(frame)
	w.used = used
	return reader, true
}

// Running reports whether the worker has a process.
func (w *Worker) Running() bool { return w.process != nil }

func readOperand(r *node.Reader) jsvalue.Value { return readValue(r, maxDepth) }
