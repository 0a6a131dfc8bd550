package tool

import (
	"context"
	"regexp"
	"strconv"
)

const auditCommand = "audit"

// Audited is what `dafny audit` says a program takes on trust, or the errors that prevented it.
type Audited struct {
	Findings []Diagnostic `json:"findings,omitempty"`
	Errors   []Diagnostic `json:"errors,omitempty"`
}

var auditFinding = regexp.MustCompile(`(?m)^` + regexp.QuoteMeta(inputName) + `\((\d+),(\d+)\): Warning: [^:]+: (.*?)\.? Possible mitigation:`)

// Audit lists the axioms, assume statements and other unproved parts of sanitized text. An error
// means that Dafny gave no answer.
func Audit(ctx context.Context, text string, fresh bool) (*Audited, error) {
	return run(ctx, text, []string{auditCommand}, "", fresh, func(done *invocation) (*Audited, error) {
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
