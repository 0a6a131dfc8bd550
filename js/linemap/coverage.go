// Package linemap turns the parts of a bundle that ran into lines of the user's files.
//
//  1. The bundle's source map lists its tokens, each with its place in a file.
//  2. A deployed file may have a source map of its own, which leads on to its sources.
//  3. A token was reached if any copy that a compiler made of it ran.
//  4. A line was reached if any of its tokens was. The other tokens of such a line form its gaps.
package linemap

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"xcheck/driver/data/manifest"
	"xcheck/driver/data/offsets"
	"xcheck/driver/data/report"
)

// Bundle knows where the tokens of a bundle come from.
type Bundle struct {
	files []*file
}

type file struct {
	path, hash string
	text       *text
	tokens     []token
}

// token is a place in a file, with the offset of a copy of it in the bundle.
type token struct {
	position
	offset int
}

// Open reads a bundle of the module main. A deployed module has been bundled with bundle.Options.OwnLines.
// Installed packages are left out, but for the one that main is in.
func Open(path, main string, deployed bool) (*Bundle, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	code := newText(content)
	m, mappings, err := readMap(path, code.content)
	if err != nil {
		return nil, err
	}
	files, _ := m.open(main)
	for i, each := range mappings {
		offset, isCode := code.codeAt(each.generated)
		if deployed {
			each.original.line--
		}
		if isCode && each.source != noSource && files[each.source] != nil && !isFiller(mappings, i) {
			files[each.source].add(token{each.original, offset})
		}
	}
	b := &Bundle{}
	for _, f := range files {
		if f != nil && deployed {
			b.files = append(b.files, f.sources(main)...)
		} else if f != nil {
			b.files = append(b.files, f)
		}
	}
	for _, f := range b.files {
		slices.SortStableFunc(f.tokens, func(a, b token) int { return a.compare(b.position) })
	}
	return b, nil
}

func (p position) compare(other position) int {
	return cmp.Or(p.line-other.line, p.column-other.column)
}

// add leaves out what the bundler put before or after the file's own text.
func (f *file) add(t token) {
	if t.line >= 0 && f.text.has(t.position) {
		f.tokens = append(f.tokens, t)
	}
}

// isFiller reports whether a mapping only repeats the last one at the start of a line, as esbuild
// does so that no line is without one.
func isFiller(mappings []mapping, i int) bool {
	return i > 0 && mappings[i].generated.column == 0 && mappings[i].source == mappings[i-1].source && mappings[i].original == mappings[i-1].original
}

// PackageOf returns the folder of the installed package that a file is in, or "" for one of the project.
func PackageOf(path string) string {
	const folder = "/node_modules/"
	at := strings.LastIndex(path, folder)
	if at < 0 {
		return ""
	}
	name, rest, _ := strings.Cut(path[at+len(folder):], "/")
	if strings.HasPrefix(name, "@") {
		unscoped, _, _ := strings.Cut(rest, "/")
		name += "/" + unscoped
	}
	return path[:at] + folder + name
}

// open returns the file of each source, or nil where it is not on disk or not in the package of main. It
// also reports whether one has changed since the map was made.
func (m *sourceMap) open(main string) (files []*file, isStale bool) {
	files = make([]*file, len(m.Sources))
	for source := range m.Sources {
		for _, path := range m.paths(source) {
			if files[source] != nil || PackageOf(path) != PackageOf(main) {
				break
			}
			content, err := readRegularFile(path)
			if err != nil {
				continue
			}
			files[source] = &file{path: path, hash: manifest.Hash(content), text: newText(content)}
			hasCopy := source < len(m.SourcesContent) && m.SourcesContent[source] != nil
			isStale = isStale || hasCopy && manifest.Hash([]byte(*m.SourcesContent[source])) != files[source].hash
		}
	}
	return files, isStale
}

// sources hands the tokens of a deployed file on to the files of its source map. Without a map that
// leads to files as they are on disk, it stands for itself.
func (f *file) sources(main string) []*file {
	m, mappings, err := readMap(f.path, f.text.content)
	if err != nil {
		return []*file{f}
	}
	files, isStale := m.open(main)
	for _, t := range f.tokens {
		// A mapping holds up to the next one of its line.
		at, isExact := slices.BinarySearchFunc(mappings, t.position, func(m mapping, p position) int { return m.generated.compare(p) })
		if !isExact {
			at--
		}
		if at >= 0 && mappings[at].generated.line == t.line && mappings[at].source != noSource && files[mappings[at].source] != nil {
			files[mappings[at].source].add(token{mappings[at].original, t.offset})
		}
	}
	files = slices.DeleteFunc(files, func(source *file) bool { return source == nil || source.tokens == nil })
	if isStale || len(files) == 0 {
		return []*file{f}
	}
	return files
}

// Lines returns the coverage of the code within some parts of the bundle, for each file that has any there.
func (b *Bundle) Lines(within, reached offsets.Set) (files []report.FileCoverage) {
	for _, f := range b.files {
		covered := report.FileCoverage{File: report.Relative(".", f.path), SHA256: f.hash, Reached: []int{}, Unreached: []int{}}
		for rest := f.tokens; len(rest) > 0; {
			var line []token
			line, rest = splitRun(rest, func(t token) int { return t.line })
			number := line[0].line + 1
			isReached, gaps := f.judgeLine(line, within, reached)
			switch {
			case isReached:
				covered.Reached, covered.Gaps = append(covered.Reached, number), append(covered.Gaps, gaps...)
			case gaps != nil:
				covered.Unreached = append(covered.Unreached, number)
			}
		}
		if len(covered.Reached)+len(covered.Unreached) > 0 {
			files = append(files, covered)
		}
	}
	return files
}

// splitRun cuts off the first tokens, for as long as they have one key.
func splitRun(tokens []token, key func(token) int) (run, rest []token) {
	end := 1
	for end < len(tokens) && key(tokens[end]) == key(tokens[0]) {
		end++
	}
	return tokens[:end], tokens[end:]
}

// judgeLine looks at the tokens of one line. A gap extends to the next token that is not in it.
func (f *file) judgeLine(tokens []token, within, reached offsets.Set) (isReached bool, gaps []report.Gap) {
	inGap := false
	for len(tokens) > 0 {
		var copies []token
		copies, tokens = splitRun(tokens, func(t token) int { return t.column })
		counts := slices.ContainsFunc(copies, func(t token) bool { return within.Has(t.offset) })
		ran := slices.ContainsFunc(copies, func(t token) bool { return reached.Has(t.offset) })
		place, isMissed := copies[0].position, counts && !ran
		if isMissed && !inGap {
			gaps = append(gaps, report.Gap{Line: place.line + 1, Column: place.column + 1, EndColumn: f.text.lines[place.line].width + 1})
		} else if inGap && !isMissed {
			gaps[len(gaps)-1].EndColumn = place.column + 1
		}
		isReached, inGap = isReached || counts && ran, isMissed
	}
	return isReached, gaps
}

// Starts returns, as FILE:LINE, where each run of tokens starts that lie in a set.
func (b *Bundle) Starts(code offsets.Set) (places []string) {
	for _, f := range b.files {
		wasIn := false
		for _, t := range f.tokens {
			isIn := code.Has(t.offset)
			if isIn && !wasIn {
				places = append(places, fmt.Sprintf("%s:%d", report.Relative(".", f.path), t.line+1))
			}
			wasIn = isIn
		}
	}
	return slices.Compact(places)
}
