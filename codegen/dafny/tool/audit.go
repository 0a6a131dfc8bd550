package tool

import (
	"context"
	"regexp"
	"strconv"

	"xcheck/codegen/dafny/syntax"
)

// Audited is what `dafny audit` says a program takes on trust, or the errors that prevented it.
type Audited struct {
	Findings []Diagnostic `json:"findings,omitempty"`
	Errors   []Diagnostic `json:"errors,omitempty"`
}

var auditFinding = regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(inputName) + `\((\d+),(\d+)\): Warning: [^:]+: (.*?)\.? Possible mitigation:`)

// Audit lists the axioms, assume statements and other unproved parts of a program. An error
// means that Dafny gave no answer.
func Audit(ctx context.Context, program *syntax.Program, fresh bool) (*Audited, error) {
	return run(ctx, request{text: program.Text, args: append([]string{"audit"}, languageFlags(program)...), fresh: fresh}, func(done *invocation) (*Audited, error) {
		if done.failed {
			return &Audited{Errors: done.failure()}, nil
		}
		audited := &Audited{}
		for _, match := range auditFinding.FindAllStringSubmatch(done.other, -1) {
			line, _ := strconv.Atoi(match[1]) // the pattern admits only digits
			column, _ := strconv.Atoi(match[2])
			audited.Findings = append(audited.Findings, Diagnostic{Line: line, Column: column + 1, Message: match[3]})
		}
		return audited, nil
	})
}
