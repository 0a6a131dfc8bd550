package report

import (
	"fmt"
	"strings"
)

// Warning is a remark on a source as a whole. It fails no gate.
type Warning struct {
	Code    WarningCode `json:"code"`
	Source  string      `json:"source"`
	Message string      `json:"message"`
}

// WarningCode is the stable name of a Warning.
type WarningCode string

// The warning codes.
const (
	UnpairedFunction WarningCode = "unpaired-function"
	PrivateFunction  WarningCode = "private-function"
)

// Warnings says what lies beside the targets of a run and was not checked.
func (run *Run) Warnings() []Warning {
	var warnings []Warning
	for _, r := range run.Reports {
		for _, message := range r.Unpaired.Messages(r.Path()) {
			warnings = append(warnings, Warning{UnpairedFunction, r.Path(), message})
		}
		if r.Private != nil {
			message := fmt.Sprintf("These functions of %s are not exported, and are checked only through their callers: %s.", r.Path(), strings.Join(r.Private, ", "))
			warnings = append(warnings, Warning{PrivateFunction, r.Path(), message})
		}
	}
	return warnings
}

// Message puts the patterns into a sentence. It is empty where there are none.
func (n Narrowing) Message() string {
	var left []string
	if n.Sources != nil {
		left = append(left, "outside "+strings.Join(n.Sources, ", "))
	}
	if n.Exclude != nil {
		left = append(left, "in "+strings.Join(n.Exclude, ", "))
	}
	if left == nil {
		return ""
	}
	return "xcheck.toml leaves out the marked sources " + strings.Join(left, " and ") + "."
}

// Messages puts the unpaired functions of a source into sentences.
func (u Unpaired) Messages(source string) []string {
	var messages []string
	if len(u.Exports) > 0 {
		messages = append(messages, fmt.Sprintf("These exports of %s have no model, and are not checked: %s.", source, strings.Join(u.Exports, ", ")))
	}
	if len(u.Model) > 0 {
		messages = append(messages, fmt.Sprintf("These functions of the model have no counterpart in %s: %s.", source, strings.Join(u.Model, ", ")))
	}
	return messages
}
