package guards

import (
	"fmt"
	"slices"
	"strings"

	"xcheck/codegen/analysis/contract"
	"xcheck/codegen/source/typescript"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
)

// list writes the source's clauses of one kind, and returns a gap for each clause, of the source or
// of the model, that is not among them.
func (w *writer) list(t manifest.Target, declared typescript.Function, keyword string, modelled []manifest.Clause) (gaps []Gap) {
	var written []contract.Clause
	if w.Metadata != nil {
		written = w.clauses.Clauses(t.Name, keyword == "ensures")
	}
	fmt.Fprintf(&w.body, "  %s: [\n", keyword)
	for _, clause := range written {
		if clause.Skipped != "" {
			gaps = append(gaps, clauseGap(keyword+" "+clause.Text, clause.Skipped, "Bound each quantifier and define each helper in the source, or check it by hand and waive it."))
			continue
		}
		fmt.Fprintf(&w.body, "    { text: %s, line: %d,\n      holds: %s },\n", jsvalue.Quote(keyword+" "+clause.Text), w.lineOf(keyword, clause.Text, declared, t.Line), clause.Code)
	}
	w.body.WriteString("  ],\n")
	if w.Metadata != nil && (keyword == "ensures" || len(modelled) <= len(written)) {
		return gaps
	}
	for _, clause := range modelled {
		if w.Metadata == nil || !strings.Contains(withoutLayout(w.Metadata.Generated), withoutLayout(keyword+clause.Text)) || len(written) == 0 {
			gaps = append(gaps, clauseGap(keyword+" "+clause.Text, "only the .dfy has it", "State it in the source too, or check it by hand and waive it."))
		}
	}
	if gaps == nil && len(modelled) > len(written) {
		gaps = append(gaps, clauseGap(keyword+" …", "the .dfy has more of these clauses than the source", "State each in the source too."))
	}
	return gaps
}

func withoutLayout(text string) string { return strings.Join(strings.Fields(text), "") }

func clauseGap(clause, why, remedy string) Gap {
	return Gap{Obstacle: report.Obstacle{ReasonCode: report.UnsupportedClause, Reason: fmt.Sprintf("`%s` is not checked: %s.", clause, why), NextStep: remedy}}
}

// lineOf finds the annotation that holds a clause, in a function or just above it.
func (w *writer) lineOf(keyword, text string, declared typescript.Function, otherwise int) int {
	lines := strings.Split(w.Source.Text, "\n")
	for _, line := range slices.Backward(w.Source.Annotations[keyword]) {
		if line <= declared.EndLine && strings.Contains(withoutLayout(lines[line-1]), withoutLayout(text)) {
			return line
		}
	}
	return otherwise
}

// constraintGaps names the subset types in a parameter whose constraint is more than a range.
func (w *writer) constraintGaps(param manifest.Param) (gaps []Gap) {
	for _, id := range w.Manifest.Types.Reach(param.Type) {
		t := w.Manifest.Types[id]
		if t.Constrained {
			gaps = append(gaps, clauseGap("the constraint of "+t.Model, "only the .dfy has it", "Check it by hand and waive it."))
		}
	}
	return gaps
}
