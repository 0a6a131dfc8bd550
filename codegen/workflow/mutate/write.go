package mutate

import (
	"fmt"
	"io"
	"strings"

	"xcheck/driver/data/job"
	"xcheck/driver/data/report"
)

// mostShown is how much of an edit or a value one line shows.
const mostShown = 160

func brief(text string) string {
	shown := []rune(strings.Join(strings.Fields(text), " "))
	if len(shown) > mostShown {
		return string(shown[:mostShown-1]) + "…"
	}
	return string(shown)
}

// examples is how many mutants of one status are shown for a function, unless all are asked for.
const examples = 2

// Lines words the report for a terminal. They quote the user's code.
func (r *Report) Lines(all bool) []string {
	var lines []string
	for _, result := range r.Results {
		if result.Reason != "" {
			lines = append(lines, fmt.Sprintf("%s — NOT CHECKED  %s:%d", result.Target, result.Source, result.Line), "  "+result.Reason, "  "+result.NextStep, " ")
			continue
		}
		own := Report{Results: []*Result{result}}
		lines = append(lines, fmt.Sprintf("%s  %s:%d  %s", result.Target, result.Source, result.Line, own.totals()))
		shown := map[job.MutantStatus]int{}
		for _, m := range result.Mutants {
			shown[m.Status]++
			if all || m.Status != job.CaughtByContract && shown[m.Status] <= examples {
				lines = append(lines, fmt.Sprintf("  %s, line %d: `%s` as `%s`", m.Status, m.Line, brief(m.Original), brief(m.Replacement)), m.evidence("    "))
			}
		}
	}
	return append(lines, " ", fmt.Sprintf("%s. The score is %.1f%%.", r.totals(), r.Score()),
		"Where only the model catches a mutant, the ensures clauses admit a wrong result. A survivor is equivalent, or shows a gap in the search.")
}

func (r *Report) totals() string {
	byStatus, total := r.Count()
	return fmt.Sprintf("%d mutants: %d caught by the contract, %d only by the model, %d survived",
		total, byStatus[job.CaughtByContract], byStatus[job.CaughtByModel], byStatus[job.Survived])
}

func (m *Mutant) evidence(indent string) string {
	switch {
	case m.Status == job.Survived:
		return ""
	case m.Clause != "":
		return fmt.Sprintf("%s%s breaks `%s`", indent, brief(m.Call), brief(m.Clause))
	case m.Status == job.CaughtByModel:
		return fmt.Sprintf("%s%s gives %s where the model gives %s", indent, brief(m.Call), brief(m.Result), brief(m.ModelResult))
	}
	return fmt.Sprintf("%s%s gives %s", indent, brief(m.Call), brief(m.Result))
}

// WriteStryker writes the report in the format of Stryker's viewer, mutation-testing-elements.
func (r *Report) WriteStryker(w io.Writer) error {
	type object = map[string]any
	mutants := map[string][]object{}
	for _, result := range r.Results {
		for _, m := range result.Mutants {
			status := "Killed"
			if m.Status == job.Survived {
				status = "Survived"
			}
			mutants[result.Source] = append(mutants[result.Source], object{
				"id": fmt.Sprint(result.Source, "#", m.id), "mutatorName": m.Operator, "replacement": m.Replacement,
				"location": object{"start": m.Start, "end": m.End}, "status": status, "statusReason": string(m.Status) + m.evidence(": "),
			})
		}
	}
	files := object{}
	for source, own := range mutants {
		files[source] = object{"language": "typescript", "source": r.texts[source], "mutants": own}
	}
	return report.Encode(w, object{"schemaVersion": "2", "thresholds": object{"high": 80, "low": 60}, "framework": object{"name": "xcheck"}, "files": files})
}
