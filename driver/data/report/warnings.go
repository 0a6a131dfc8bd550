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
	UnbuiltSource    WarningCode = "unbuilt-source"
	UnpairedFunction WarningCode = "unpaired-function"
)

// Warnings says what lies beside the targets of a run and was not checked.
func (run *Run) Warnings() []Warning {
	var warnings []Warning
	for _, r := range run.Reports {
		for _, message := range r.Unpaired.Messages(r.Path()) {
			warnings = append(warnings, Warning{UnpairedFunction, r.Path(), message})
		}
	}
	for _, source := range run.Unbuilt {
		warnings = append(warnings, Warning{UnbuiltSource, source, UnbuiltMessage(source)})
	}
	return warnings
}

// UnbuiltMessage is the warning on a source that a harness lacks.
func UnbuiltMessage(source string) string {
	return source + " is not in the harness, so it is not checked. Give it to `xcheck build`."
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
