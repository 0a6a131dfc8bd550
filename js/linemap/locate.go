package linemap

import (
	"slices"
	"unicode/utf16"
)

// Locator returns a function that finds the file and line from which a byte of a script comes. That is a
// line of the script itself where no source map leads on. Lines count from 1.
func Locator(path string, content []byte) func(offset int) (file string, line int) {
	code := newText(content)
	m, mappings, _ := readMap(path, code.content) // without one there are no mappings
	return func(offset int) (string, int) {
		offset = min(max(offset-len(content)+len(code.content), 0), len(code.content))
		row, _ := slices.BinarySearchFunc(code.lines[1:], offset+1, func(l line, offset int) int {
			return l.start - offset
		})
		at := position{row, len(utf16.Encode([]rune(code.content[code.lines[row].start:offset])))}
		found, isExact := slices.BinarySearchFunc(mappings, at, func(m mapping, p position) int {
			return m.generated.compare(p)
		})
		if !isExact {
			found--
		}
		if found < 0 || mappings[found].generated.line != row || mappings[found].source == noSource {
			return path, row + 1
		}
		return m.paths(mappings[found].source)[0], mappings[found].original.line + 1
	}
}
