package runner

import (
	"fmt"
	"slices"

	"xcheck/js/node"
)

// NewLines ends a period of a worker that counts Coverage. It returns the lines, each as FILE:LINE,
// that ran in this period and not in the one before it.
func (w *Worker) NewLines() (lines []string) {
	if w.start() != nil {
		return nil
	}
	w.process.Send(&node.Frame{Slots: []float64{opCoverage}}, slack)
	frame, err := w.process.Receive(importPatience)
	if err != nil {
		w.process = nil
		return nil
	}
	reader, _, used := open(frame)
	w.used = used
	for range reader.Count() {
		line := fmt.Sprintf("%s:%d", readText(reader), int(reader.Number()))
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return lines
}
