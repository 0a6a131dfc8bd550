package stored

// A harness holds no line numbers, since any edit above them would change them all. It holds
// anchors: {{FILE:NAME+N}} is the line of token N in the part NAME of an input, and the source's
// own name is left out. They are written and read in the text of compact JSON, in which a key
// cannot be mistaken for a part of a string, because quotes there are escaped.

import (
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"

	"xcheck/driver/data/manifest"
)

var (
	lineMember = regexp.MustCompile(`(?:"file":"((?:[^"\\]|\\.)*)",)?"line":(\d+)`)
	// lineInText matches a place in a message, such as spec.dfy:12 or spec.dfy(12,3).
	lineInText = regexp.MustCompile(`([\w.-]+\.dfy)([:(])(\d+)`)
	anchor     = regexp.MustCompile(`("line":\s*")?\{\{(?:([\w.-]+):)?([^\s:+{}"]*)\+(\d+)\}\}("?)`)
	distance   = regexp.MustCompile(`\+\d+\}\}`)
)

// anchors holds the outlines of a folder's inputs, by the last element of their path. The source is "".
type anchors map[string]outline

// anchorsOf reads the inputs of a manifest.
func anchorsOf(harness string, m *manifest.Manifest) anchors {
	places := anchors{}
	for _, input := range m.Inputs {
		o, _ := readInput(harness, input.Path, m)
		places.add(input.Path, m.Source, o)
	}
	return places
}

func (a anchors) add(input, source string, o outline) {
	if input == source {
		a[""] = o
	} else if _, taken := a[path.Base(input)]; !taken {
		a[path.Base(input)] = o
	}
}

var plainFileName = regexp.MustCompile(`^[\w.-]*$`)

// write replaces the line numbers in compact JSON.
func (a anchors) write(document, source string) string {
	spell := func(file, number string) (string, bool) {
		line, _ := strconv.Atoi(number)
		if a[file] == nil || line == 0 || !plainFileName.MatchString(file) {
			return "", false
		}
		name, distance := a[file].place(line)
		return fmt.Sprintf("{{%s+%d}}", strings.TrimPrefix(file+":"+name, ":"), distance), true
	}
	document = replaceAll(lineMember, document, func(match []string) string {
		file := ""
		if match[1] != "" && match[1] != source {
			file = path.Base(match[1])
		}
		spelled, ok := spell(file, match[2])
		if ok {
			return strings.TrimSuffix(match[0], match[2]) + `"` + spelled + `"`
		}
		return match[0]
	})
	return replaceAll(lineInText, document, func(match []string) string {
		spelled, ok := spell(match[1], match[3])
		if ok {
			return match[1] + match[2] + spelled
		}
		return match[0]
	})
}

// read puts today's line numbers in place of the anchors.
func (a anchors) read(document string) string {
	return replaceAll(anchor, document, func(match []string) string {
		distance, _ := strconv.Atoi(match[4])
		line := strconv.Itoa(a[match[2]].line(match[3], distance))
		switch {
		case match[1] != "":
			return `"line":` + line
		case strings.HasSuffix(match[2], ".dfy"):
			return line + match[5]
		}
		return match[0] // some text of the user's
	})
}

func withoutDistances(text string) string { return distance.ReplaceAllString(text, "+}}") }

func replaceAll(pattern *regexp.Regexp, text string, replace func(submatches []string) string) string {
	return pattern.ReplaceAllStringFunc(text, func(match string) string { return replace(pattern.FindStringSubmatch(match)) })
}
