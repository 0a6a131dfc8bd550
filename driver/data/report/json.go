package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"xcheck/driver/data/jsvalue"
)

// Encode writes JSON as every file of xcheck has it: indented by two spaces, with no HTML
// escaping and a final newline.
func Encode(w io.Writer, content any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(content)
}

// Decode reads a run, or a single report as a run of one.
func Decode(data []byte) (*Run, error) {
	var run Run
	if err := json.Unmarshal(data, &run); err != nil {
		return nil, fmt.Errorf("it is cut short or damaged: %w", err)
	}
	switch run.Schema {
	case RunSchema:
	case Schema:
		run = Run{Schema: RunSchema, Reports: make([]Report, 1)}
		if err := json.Unmarshal(data, &run.Reports[0]); err != nil {
			return nil, fmt.Errorf("it is damaged: %w", err)
		}
	case "":
		return nil, errors.New(`it has no "schema", so it is not what --json prints`)
	default:
		return nil, fmt.Errorf("its schema is %q, and this xcheck reads %s and %s", run.Schema, RunSchema, Schema)
	}
	for _, target := range run.Targets() {
		if target.Issues == nil && target.Issue != nil { // as lemmascript-crosscheck writes it
			target.Issues = []Issue{*target.Issue}
		}
		known := slices.Contains([]Conclusion{IssueFound, NoIssue, NotChecked}, target.Conclusion)
		if !known || target.Conclusion == IssueFound && len(target.Issues) == 0 {
			return nil, fmt.Errorf("it is damaged: nothing supports the conclusion %q on %q", target.Conclusion, target.Target)
		}
	}
	return &run, nil
}

// UnmarshalJSON keeps a value that is JavaScript's null, which encoding/json would read as absent.
func (i *Issue) UnmarshalJSON(data []byte) error {
	type plain Issue
	if err := json.Unmarshal(data, (*plain)(i)); err != nil {
		return err
	}
	var raw map[string]json.RawMessage
	if err := json.Unmarshal(data, &raw); err != nil {
		return err
	}
	for key, field := range map[string]**jsvalue.Value{
		"modelValue": &i.ModelValue, "runtimeResult": &i.RuntimeResult,
		"formalValue": &i.FormalValue, "runtimeValue": &i.RuntimeValue,
	} {
		if string(raw[key]) == "null" {
			*field = &jsvalue.Value{Kind: jsvalue.Null}
		}
	}
	return nil
}
