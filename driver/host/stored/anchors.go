package stored

// A harness holds no line numbers, since any edit above them would change them all. It holds
// anchors: {{FILE:NAME+N}} is the line of token N in the part NAME of an input, and the source's
// own name is left out.

import (
	"fmt"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"xcheck/driver/data/manifest"
)

var (
	// lineInText matches a place in a message, such as spec.dfy:12 or spec.dfy(12,3).
	lineInText    = regexp.MustCompile(`([\w.-]+\.dfy)([:(])(\d+)`)
	lineInFrame   = regexp.MustCompile(`:(\d+)(:\d+\)?)$`)
	anchor        = regexp.MustCompile(`\{\{(?:([\w.-]+):)?([^\s:+{}"]*)\+(\d+)\}\}`)
	distance      = regexp.MustCompile(`\+\d+\}\}`)
	plainFileName = regexp.MustCompile(`^[\w.-]*$`)
)

// messageKeys hold sentences of xcheck's or Dafny's, in which places are named.
var messageKeys = strings.Fields("reason message skipped assumptions")

// stackKey holds the frames of a stack, which must all lie in the source.
const stackKey = "stack"

// Lines converts between the line numbers in a document about a source and anchors, which stay right
// when the lines move.
type Lines struct {
	source   string
	outlines map[string]outline // by the last element of an input's path; the source's is ""
}

func newLines(m *manifest.Manifest) Lines { return Lines{m.Source, map[string]outline{}} }

// LinesOf reads the inputs of a manifest.
func LinesOf(harness string, m *manifest.Manifest) Lines {
	lines := newLines(m)
	for _, input := range m.Inputs {
		o, _ := readInput(harness, input.Path, m)
		lines.add(input.Path, o)
	}
	return lines
}

func (l Lines) nameOf(input string) string {
	if input == l.source || input == "" {
		return ""
	}
	return path.Base(input)
}

func (l Lines) add(input string, o outline) {
	if _, isTaken := l.outlines[l.nameOf(input)]; !isTaken {
		l.outlines[l.nameOf(input)] = o
	}
}

// Marshal encodes a value with anchors for its lines.
func (l Lines) Marshal(v any) []byte {
	return []byte(l.anchor(treeOf(v), reflect.TypeOf(v)).String())
}

// Unmarshal decodes a document with today's lines for its anchors.
func (l Lines) Unmarshal(text []byte, into any) error {
	tree, err := parse(text)
	if err != nil {
		return err
	}
	return l.number(tree, reflect.TypeOf(into)).decode(into)
}

// anchor replaces the line numbers in the JSON of a Go type.
func (l Lines) anchor(tree *node, of reflect.Type) *node {
	spell := func(file, number string) (string, bool) {
		line, _ := strconv.Atoi(number)
		if l.outlines[file] == nil || line == 0 || !plainFileName.MatchString(file) {
			return number, false
		}
		name, distance := l.outlines[file].place(line)
		return fmt.Sprintf("{{%s+%d}}", strings.TrimPrefix(file+":"+name, ":"), distance), true
	}
	tree.walk(of, "", func(n *node, t reflect.Type, key string) {
		if line := n.member("line"); line != nil && t.Kind() != reflect.Map {
			if spelled, isAnchor := spell(l.nameOf(n.member("file").asString()), line.text); isAnchor {
				line.text = compact(spelled)
			}
		}
		if slices.Contains(messageKeys, key) && strings.Contains(n.text, ".dfy") {
			n.text = compact(replaceAll(lineInText, n.asString(), func(match []string) string {
				spelled, _ := spell(match[1], match[3])
				return match[1] + match[2] + spelled
			}))
		}
		if key == stackKey && t.Kind() == reflect.String {
			n.text = compact(replaceAll(lineInFrame, n.asString(), func(match []string) string {
				spelled, _ := spell("", match[1])
				return ":" + spelled + match[2]
			}))
		}
	})
	return tree
}

// number puts today's line numbers in place of the anchors.
func (l Lines) number(tree *node, of reflect.Type) *node {
	lineOf := func(match []string) string {
		distance, _ := strconv.Atoi(match[3])
		return strconv.Itoa(l.outlines[match[1]].line(match[2], distance))
	}
	tree.walk(of, "", func(n *node, t reflect.Type, key string) {
		match := anchor.FindStringSubmatch(n.text)
		switch {
		case match == nil:
		case key == "line" && t.Kind() != reflect.String:
			n.text = lineOf(match)
		default:
			n.text = compact(replaceAll(anchor, n.asString(), func(match []string) string {
				if strings.HasSuffix(match[1], ".dfy") || key == stackKey {
					return lineOf(match)
				}
				return match[0] // some text of the user's
			}))
		}
	})
	return tree
}

func withoutDistances(text string) string { return distance.ReplaceAllString(text, "+}}") }

func replaceAll(pattern *regexp.Regexp, text string, replace func(submatches []string) string) string {
	return pattern.ReplaceAllStringFunc(text, func(match string) string { return replace(pattern.FindStringSubmatch(match)) })
}
