package render

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"xcheck/driver/data/report"
)

// LCOV writes the JavaScript's coverage as a tracefile of lcov, in which a reached line has the count 1.
func LCOV(w io.Writer, run *report.Run) error {
	if run.JavaScript == nil {
		return errors.New("the JavaScript's coverage was not measured: run every shard with --coverage")
	}
	var text strings.Builder
	for _, file := range run.JavaScript.Files {
		if strings.ContainsAny(file.File, "\r\n") {
			return fmt.Errorf("lcov's format cannot hold the name %q", file.File)
		}
		fmt.Fprintf(&text, "TN:\nSF:%s\n", file.File)
		lines := slices.Sorted(slices.Values(slices.Concat(file.Reached, file.Unreached)))
		for _, line := range lines {
			hits := 0
			if isListed(file.Reached, line) {
				hits = 1
			}
			fmt.Fprintf(&text, "DA:%d,%d\n", line, hits)
		}
		fmt.Fprintf(&text, "LF:%d\nLH:%d\nend_of_record\n", len(lines), len(file.Reached))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func isListed(sorted []int, line int) bool {
	_, found := slices.BinarySearch(sorted, line)
	return found
}
