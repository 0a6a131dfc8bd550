package main

import (
	"fmt"
	"math"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"xcheck/driver/data/report"
)

// answer is a row of expected.tsv.
type answer struct {
	file, target, kind string
	category           report.Category
	cause, witness     string
}

func readAnswers(file string) ([]answer, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var rows []answer
	for i, line := range slices.Collect(strings.Lines(string(text))) {
		fields := strings.Split(line, "\t")
		if len(fields) < 6 {
			return nil, fmt.Errorf("%s:%d has too few columns", file, i+1)
		}
		if i > 0 {
			rows = append(rows, answer{fields[0], fields[1], fields[2], report.Category(fields[3]), fields[4], fields[5]})
		}
	}
	return rows, nil
}

func (a answer) isControl() bool { return a.kind == "control" || a.kind == "order" }

func (a answer) targetIn(result *report.Run) *report.Target {
	for r, target := range result.Targets() {
		if path.Base(r.Source) == a.file && target.Target == a.target {
			return target
		}
	}
	return &report.Target{Conclusion: "missing"}
}

// kindred are the causes that stand for each other.
var kindred = [][]string{
	{"utf16-length", "utf16-order", "utf16-code-unit", "lone-surrogate"},
	{"int32-wrap", "shift-count"},
	{"integer-precision", "overflow-to-infinity"},
	{"aliasing", "argument-mutation"},
}

func (a answer) hasCause(cause string) bool {
	return cause == a.cause || slices.ContainsFunc(kindred, func(group []string) bool {
		return slices.Contains(group, cause) && slices.Contains(group, a.cause)
	})
}

// size orders witnesses by their values and characters, and then by the sum of their numbers.
type size struct {
	parts     int
	magnitude float64
}

func (s size) atMost(other size) bool {
	return s.parts < other.parts || s.parts == other.parts && s.magnitude <= other.magnitude
}

var (
	token  = regexp.MustCompile(`("(?:\\.|[^"\\])*")|(\d[\d.]*(?:e[+-]?\d+)?)n?|[a-zA-Z_]\w*|[\[{]`)
	escape = regexp.MustCompile(`\\u[0-9a-fA-F]{4}|\\.`)
)

// sizeOf measures JavaScript text.
func sizeOf(witness string) (s size) {
	for _, match := range token.FindAllStringSubmatch(witness, -1) {
		s.parts++
		quoted := match[1]
		if quoted != "" {
			s.parts += utf8.RuneCountInString(escape.ReplaceAllString(quoted, "x")) - len(`""`)
		}
		number, _ := strconv.ParseFloat(match[2], 64)
		s.magnitude += math.Abs(number)
	}
	return s
}
