package prove

import (
	"fmt"
	"slices"
	"strings"

	"xcheck/driver/data/report"
)

// mostOpen is how many open operations the text lists for one function.
const mostOpen = 3

// Lines words the report for a terminal. They may quote users' code.
func (r *Report) Lines() []string {
	var lines []string
	counts, theorems, source := map[Status]int{}, 0, ""
	for _, result := range r.Results {
		if result.Source != source {
			source = result.Source
			if len(lines) > 0 {
				lines = append(lines, "")
			}
			lines = append(lines, source)
		}
		if result.Status == Proved && result.IsTheorem {
			theorems++
		} else {
			counts[result.Status]++
		}
		lines = append(lines, fmt.Sprintf("  %-12s %s%s", result.Status, result.Target, result.gist()))
		for _, detail := range result.details() {
			lines = append(lines, strings.Repeat(" ", len("  unsupported  "))+detail)
		}
	}
	total := fmt.Sprintf("%s: %d proved, %d disproved, %d unknown, %d unsupported",
		count(len(r.Results), "function"), counts[Proved], counts[Disproved], counts[Unknown], counts[Unsupported])
	if theorems > 0 {
		total += fmt.Sprintf(", %d that only return true", theorems)
	}
	lines = append(lines, "", total+".")
	if slices.ContainsFunc(r.Results, func(result Result) bool { return result.Equivalence.IsProof() }) {
		lines = append(lines, "A proof says that JavaScript gives the model's result wherever requires holds, if")
		for _, premise := range premises {
			lines = append(lines, "  - "+premise)
		}
	}
	return lines
}

// gist says what the status alone does not.
func (r *Result) gist() string {
	switch {
	case r.Status == Proved && r.IsTheorem:
		return ": only returns true, and its clauses are not part of the proof"
	case r.Equivalence == report.Equal:
		return ": equal for " + r.Proof.Domain
	case r.Equivalence == report.EqualWhileSafe:
		return ": equal only while integers stay safe"
	case r.Equivalence == report.EqualUpToSize:
		return fmt.Sprintf(": no difference up to size %d, which is no proof", r.Proof.Size)
	case r.Equivalence == report.Differs:
		return ": differs from its model"
	}
	return ""
}

func (r *Result) details() []string {
	details := []string{r.Reason}
	if r.Location.Line > 0 {
		details[0] = fmt.Sprintf("%s:%d: %s", r.Location.File, r.Location.Line, r.Reason)
	}
	details = append(details, r.evidence()...)
	for i, open := range r.Open[:min(len(r.Open), mostOpen)] {
		if more := len(r.Open) - mostOpen; i == mostOpen-1 && more > 0 {
			open += fmt.Sprintf(", and %d more", more)
		}
		details = append(details, "open:    "+open)
	}
	details = append(details, r.NextStep)
	if r.Bound != nil {
		details = append(details, fmt.Sprintf("It is proved for inputs within ±2^%d.", r.Bound.Power))
		details = append(details, r.Bound.Lines...)
	}
	for _, assumption := range r.Assumptions {
		if !slices.Contains(premises, assumption) {
			details = append(details, "assumes: "+assumption)
		}
	}
	for _, warning := range r.Warnings {
		details = append(details, "warning: "+warning)
	}
	details = append(details, labelled("waived: ", r.Waiver))
	return slices.DeleteFunc(details, func(detail string) bool { return detail == "" })
}

// evidence shows what disproves a function.
func (r *Result) evidence() []string {
	c := r.Counterexample
	if c == nil {
		return nil
	}
	results := []string{labelled("model:   ", c.ModelResult), labelled("Node:    ", c.RuntimeResult)}
	if r.Issue != nil {
		return slices.Concat([]string{c.Call}, results, []string{
			r.Issue.Summary, r.Issue.Cause + ": " + r.Issue.Diagnosis, labelled("replay:  ", r.Issue.Replay),
		})
	}
	if c.Agree {
		results = append(results,
			"The results agree on this input. Beyond the safe integers, not every result is exact.")
	}
	return append([]string{c.Call, "computes " + c.Operation + ", which is no safe integer"}, results...)
}

func labelled(label, text string) string {
	if text == "" {
		return ""
	}
	return label + text
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
