package lsc

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/report"
)

// errorMarker opens the message of each error that lsc itself reports, as opposed to a crash.
const errorMarker = "ERROR: "

var (
	quotedCode     = regexp.MustCompile(`(?:Unsupported (?:expression|statement)[^:\n]*|not yet supported| in): (.+)`)
	quotedMethod   = regexp.MustCompile(`method call: (\.\w+\()`)
	quotedFunction = regexp.MustCompile(`failed for '([^']+)'`)
	quotedLine     = regexp.MustCompile(` at (?:line |\S+\.[cm]?tsx?:)(\d+)`)
)

// refusal is lsc's answer that it cannot model a source.
type refusal struct {
	Message string `json:"message"`        // without a line number, which an edit would move
	Line    int    `json:"line,omitempty"` // where the message seems to point, or 0

	isStated bool // whether the message gave that line
}

func (r *refusal) Error() string { return r.Message }

// refusalOf reads what lsc printed about a variant of a source.
func refusalOf(source *typescript.File, v variant, stderr string) *refusal {
	r := &refusal{Message: lastMessage(stderr)}
	stated := quotedLine.FindStringSubmatch(r.Message)
	if stated != nil {
		line, _ := strconv.Atoi(stated[1])
		return &refusal{Message: strings.Replace(r.Message, stated[0], "", 1), Line: v.sourceLine(line), isStated: true}
	}
	first, last := 0, strings.Count(source.Text, "\n")+1
	named := quotedFunction.FindStringSubmatch(r.Message)
	if named != nil {
		first = source.Functions[named[1]].Line
	}
	r.Line = cmp.Or(r.lineWithin(source.Text, first, last), first)
	return r
}

// lineWithin returns the line of a range that the message states or quotes, or 0.
func (r *refusal) lineWithin(text string, first, last int) int {
	if r.isStated && first <= r.Line && r.Line <= last {
		return r.Line
	}
	for _, pattern := range []*regexp.Regexp{quotedCode, quotedMethod} {
		quoted := pattern.FindStringSubmatch(r.Message)
		for i, line := range strings.Split(text, "\n") {
			if quoted != nil && first <= i+1 && i+1 <= last && strings.Contains(line, quoted[1]) {
				return i + 1
			}
		}
	}
	return 0
}

func (r *refusal) remedy() string {
	if strings.Contains(r.Message, " satisfies ") {
		return "lsc cannot model `satisfies T`. Remove it, and declare the type of the variable or the result instead."
	}
	return "Write that code another way, or put `//@ skip` before its declaration to leave it out of the model."
}

// obstacle is that of a source of which lsc models nothing.
func (r *refusal) obstacle(source string) *report.Obstacle {
	obstacle := failed(source, r.Message)
	if r.Line > 0 {
		obstacle.Location, obstacle.NextStep = report.Location{File: source, Line: r.Line}, r.remedy()
	}
	return obstacle
}

func failed(source, why string) *report.Obstacle {
	name := filepath.Base(source)
	return &report.Obstacle{
		ReasonCode: report.MetadataFailed,
		Reason:     fmt.Sprintf("lsc failed on %s: %s", name, why),
		NextStep:   fmt.Sprintf("Run `lsc gen` on %s and mend what it reports.", name),
	}
}

// lastMessage drops the warnings that come before lsc's error.
func lastMessage(stderr string) string {
	at := strings.LastIndex(stderr, errorMarker)
	if at >= 0 {
		stderr = stderr[at+len(errorMarker):]
	}
	return strings.TrimSpace(stderr)
}
