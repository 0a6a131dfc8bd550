package linemap

import (
	"regexp"
	"slices"
	"strings"

	"xcheck/driver/data/offsets"
)

// statementStart matches the first character of a top-level statement, as esbuild lays a bundle out.
var statementStart = regexp.MustCompile(`(?m)^[^\s})\]]`)

// Move finds some code of one bundle in another. It reports false unless each top-level statement
// with a part in that code stands there once, and letter for letter.
func Move(code offsets.Set, from, to string) (moved offsets.Set, found bool) {
	starts := []int{0}
	for _, match := range statementStart.FindAllStringIndex(from, -1) {
		starts = append(starts, match[0])
	}
	starts = append(starts, len(from))
	for start, end := range code.Spans() {
		if end > len(from) {
			return nil, false
		}
		next, _ := slices.BinarySearch(starts, start+1)
		last, _ := slices.BinarySearch(starts, end)
		statements := "\n" + strings.TrimSpace(from[starts[next-1]:starts[last]]) + "\n"
		at := strings.Index(to, statements)
		if at < 0 || at != strings.LastIndex(to, statements) {
			return nil, false
		}
		shift := at + len("\n") - starts[next-1]
		moved.Mark(start+shift, end+shift, true)
	}
	return moved, true
}
