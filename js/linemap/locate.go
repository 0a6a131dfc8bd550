package linemap

import (
	"iter"
	"slices"
	"strings"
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

// Token is a token of a bundle.
type Token struct {
	Offset, Column int
	Code           string // the rest of its line
	Source         string // the path of the file that it comes from
	// Before and Original are its line there, up to the token and from it.
	Before, Original string
}

// Tokens yields the tokens of a bundle that start with one of some words, and for whose source textOf has a text.
func Tokens(bundle []byte, textOf func(path string) string, words ...string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		code, sources := newText(bundle), map[int]*text{}
		m, mappings, _ := readMap("/", code.content) // without one there are no mappings
		for i, each := range mappings {
			if each.source == noSource || isFiller(mappings, i) || !code.has(each.generated) {
				continue
			}
			rest := code.from(each.generated)
			if !slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(rest, word) }) {
				continue
			}
			path := m.paths(each.source)[0]
			if sources[each.source] == nil {
				sources[each.source] = newText([]byte(textOf(path)))
			}
			source := sources[each.source]
			if !source.has(each.original) {
				continue
			}
			line, original := source.from(position{each.original.line, 0}), source.from(each.original)
			offset := code.lines[each.generated.line].end - len(rest)
			if !yield(Token{offset, each.generated.column, rest, path, strings.TrimSuffix(line, original), original}) {
				return
			}
		}
	}
}
