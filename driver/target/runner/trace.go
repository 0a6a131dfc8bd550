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
	w.process.Send(batch.frameFor(opTrace, 0, batch.Len(), 0, 0), slack)
	frame, err := w.process.Receive(traceTimeouts*w.Timeout + slack)
	if err != nil {
		w.process = nil
		return nil, false
	}
	reader, _, used := open(frame)
	w.used = used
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

// traceTimeouts is how many times the timeout of one call a batch of the copy may take.
const traceTimeouts = 3

// Running reports whether the worker has a process.
func (w *Worker) Running() bool { return w.process != nil }

func readOperand(r *node.Reader) jsvalue.Value { return readValue(r, maxDepth) }
