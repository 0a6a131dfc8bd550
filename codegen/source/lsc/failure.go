package lsc

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/report"
)

var (
	quotedCode     = regexp.MustCompile(`Unsupported (?:expression|statement)[^:\n]*: (.+)`)
	quotedMethod   = regexp.MustCompile(`method call: (\.\w+\()`)
	quotedFunction = regexp.MustCompile(`failed for '([^']+)'`)
)

// failed returns the obstacle for a message of lsc's, at the line of the source that it quotes.
func failed(source *typescript.File, why string) error {
	name := filepath.Base(source.Path)
	obstacle := &report.Obstacle{
		ReasonCode: report.MetadataFailed,
		Reason:     fmt.Sprintf("lsc failed on %s: %s", name, why),
		NextStep:   fmt.Sprintf("Run `lsc gen` on %s and mend what it reports.", name),
	}
	line := quotedLine(source, why)
	if line > 0 {
		obstacle.Location = report.Location{File: source.Path, Line: line}
		obstacle.NextStep = "lsc then models none of the file. Write that line another way, or put `//@ skip` before its function to check the others."
	}
	if strings.Contains(why, " satisfies ") {
		obstacle.NextStep = "lsc cannot model `satisfies T`. Remove it, and declare the type of the variable or the result instead."
	}
	return obstacle
}

// quotedLine returns the line of the code that a message quotes, or else of the function that it names, or 0.
func quotedLine(source *typescript.File, message string) int {
	var function typescript.Function
	named := quotedFunction.FindStringSubmatch(message)
	if named != nil {
		function = source.Functions[named[1]]
	}
	for _, pattern := range []*regexp.Regexp{quotedCode, quotedMethod} {
		quoted := pattern.FindStringSubmatch(message)
		for i, line := range strings.Split(source.Text, "\n") {
			if quoted != nil && i+1 >= function.Line && strings.Contains(line, quoted[1]) {
				return i + 1
			}
		}
	}
	return function.Line
}

// lastMessage drops the warnings that come before lsc's error.
func lastMessage(stderr string) string {
	const marker = "ERROR: "
	at := strings.LastIndex(stderr, marker)
	if at >= 0 {
		stderr = stderr[at+len(marker):]
	}
	return strings.TrimSpace(stderr)
}
