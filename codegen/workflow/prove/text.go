package prove

import (
	"fmt"
	"slices"
	"strings"
)

// Lines words the report for a terminal. They may quote users' code.
func (r *Report) Lines() []string {
	var lines []string
	counts, withoutArithmetic, source := map[Status]int{}, 0, ""
	for _, result := range r.Results {
		if result.Source != source {
			source = result.Source
			if len(lines) > 0 {
				lines = append(lines, "")
			}
			lines = append(lines, source)
		}
		counts[result.Status]++
		headline := fmt.Sprintf("  %-12s %s", result.Status, result.Target)
		if result.Status == Proved && result.Obligations == 0 {
			withoutArithmetic++
			headline += " (no arithmetic)"
		} else if result.Status == Proved {
			headline += fmt.Sprintf(" (%s)", count(result.Obligations, "obligation"))
		}
		lines = append(lines, headline)
		for _, detail := range result.details() {
			lines = append(lines, strings.Repeat(" ", len("  unsupported  "))+detail)
		}
	}
	lines = append(lines, "", fmt.Sprintf("%s: %d proved, %d without arithmetic, %d disproved, %d unknown, %d unsupported.",
		count(len(r.Results), "function"), counts[Proved]-withoutArithmetic, withoutArithmetic, counts[Disproved], counts[Unknown], counts[Unsupported]))
	if counts[Proved] > 0 {
		lines = append(lines, "A proof says only that integer arithmetic stays within ±(2^53−1) for inputs that meet requires. It assumes that")
		for _, premise := range premises {
			lines = append(lines, "  - "+premise)
		}
	}
	return lines
}

func (r *Result) details() []string {
	details := []string{r.Reason, r.NextStep}
	c := r.Counterexample
	if c != nil {
		details = []string{c.Call, "computes " + c.Operation + ", which is no safe integer", "model:   " + c.ModelResult, "Node:    " + c.RuntimeResult}
		if c.Agree {
			details = append(details, "The results agree on this input. Beyond the safe integers, not every result is exact.")
		}
	}
	if r.Bound != nil {
		details = append(details, fmt.Sprintf("It is proved for inputs within ±2^%d:", r.Bound.Power))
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
	if r.Waiver != "" {
		details = append(details, "waived: "+r.Waiver)
	}
	return slices.DeleteFunc(details, func(detail string) bool { return detail == "" })
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
