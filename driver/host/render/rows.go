package render

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
)

const (
	// maxInputShown is generous, since a cut input can no longer be pasted.
	maxInputShown = 2000
	// maxRepeatedRows bounds the earlier calls, lines of output and stack frames of a finding.
	maxRepeatedRows = 6
)

// row is one labelled line. Its text is safe to print.
type row struct {
	Label string
	marked
	Code bool // a value or command, which is never wrapped
}

// table collects the rows that text, HTML, SARIF and JUnit all show.
type table struct {
	rows []row
	// limit is the most characters shown of a result. With 0, nothing is cut or left out.
	limit int
}

func (t *table) prose(label, text string) {
	for line := range strings.Lines(text) {
		t.rows = append(t.rows, row{Label: label, marked: marked{Before: jsvalue.Printable(strings.TrimRight(line, "\r\n"))}})
		label = ""
	}
}

func (t *table) code(label, text string) {
	if text == "" {
		return
	}
	shown := marked{Before: jsvalue.Printable(text)}
	if t.limit > 0 {
		shown = marked{After: shown.Before}.cut(maxInputShown)
	}
	t.rows = append(t.rows, row{label, shown, true})
}

func (t *table) list(label string, lines []string) {
	for i, line := range lines {
		if t.limit > 0 && i == maxRepeatedRows && len(lines) > i+1 {
			t.prose("", fmt.Sprintf("… and %d more", len(lines)-i))
			return
		}
		t.code(label, line)
		label = ""
	}
}

// maxStatements is how much of a sequence of calls a table with a limit shows.
const maxStatements = 24

// program shows a sequence of calls. Of a long one it keeps both ends, since the last call is at fault.
func (t *table) program(statements []string) {
	label := "Input"
	for i, statement := range statements {
		fromEnds := min(i, len(statements)-1-i)
		if t.limit == 0 || fromEnds < maxStatements/2 || len(statements) == maxStatements+1 {
			t.code(label, statement)
		} else if i == maxStatements/2 {
			t.prose("", fmt.Sprintf("… and %d more", len(statements)-maxStatements))
		}
		label = ""
	}
}

// pair shows two values one above the other, marked and cut where they differ.
func (t *table) pair(labels, values [2]string, difference *report.Difference) {
	for i, shown := range contrast(values, difference) {
		t.rows = append(t.rows, row{labels[i], shown.cut(t.limit), true})
	}
}

func findingRows(e entry, issue *report.Issue, limit int) []row {
	t := table{limit: limit}
	t.input(e, issue)
	t.outcome(e, issue)
	t.prose("Cause", joinGiven(": ", issue.Cause, issue.Diagnosis))
	t.prose("Proof", issue.Proof)
	t.prose("What to do", issue.Resolution)
	t.prose("Accepted", issue.Accepted)
	t.code("Replay", issue.Replay)
	return t.rows
}

// call is the failing call as JavaScript.
func call(e entry, issue *report.Issue) string {
	args := issue.ArgDisplays
	if len(issue.RuntimeArgDisplays) > 0 {
		args = issue.RuntimeArgDisplays
	}
	return cmp.Or(issue.Call, e.name()+"("+strings.Join(args, ", ")+")")
}

func (t *table) input(e entry, issue *report.Issue) {
	t.list("Call first", issue.Prelude)
	input := call(e, issue)
	if len(issue.ParamNames) > 1 {
		input += "  // " + strings.Join(issue.ParamNames, ", ")
	}
	if issue.Program != nil {
		t.program(issue.Program)
	} else {
		t.code("Input", input)
	}
	var losses []string
	for _, loss := range issue.RepresentationLosses {
		formal := strings.TrimSuffix(jsvalue.Display(loss.FormalValue), "n")
		losses = append(losses, fmt.Sprintf("%s is %s in the model and %s in JavaScript", loss.Path, formal, jsvalue.Display(loss.RuntimeValue)))
	}
	t.list("Rounded", losses)
	if issue.PresencePath != "" {
		t.code("Undefined", namedPath(issue.PresencePath, issue.ParamNames)+" is set to undefined, not left out")
	}
}

// namedPath roots a path that starts with arg0, arg1… at the parameter's name.
func namedPath(path string, names []string) string {
	for i, name := range slices.Backward(names) {
		rest, ok := strings.CutPrefix(path, fmt.Sprintf("arg%d", i))
		if ok {
			return name + rest
		}
	}
	return path
}

func (t *table) outcome(e entry, issue *report.Issue) {
	side := "Verified"
	if !e.Verified {
		side = "Model"
	}
	model, result := cmp.Or(issue.ModelDisplay, issue.ModelResult), issue.ResultDisplay
	if result == "" && issue.RuntimeResult != nil {
		result = jsvalue.Display(*issue.RuntimeResult)
	}
	switch {
	case issue.Category == report.InputMutation && issue.Program != nil:
		t.pair([2]string{"Before", "After"}, [2]string{model, result}, issue.Difference)
		t.difference(issue.Difference, "%s: was %s, is now %s")
	case issue.Category == report.InputMutation:
		t.mutation(issue)
	case issue.Category == report.ConsoleOutput:
		t.list("Printed", issue.Console)
	case model != "" && result != "":
		t.pair([2]string{side, "JavaScript"}, [2]string{model, result}, issue.Difference)
		t.difference(issue.Difference, "%s: "+strings.ToLower(side)+" %s, JavaScript %s")
	default:
		t.code(side, model)
		t.code("JavaScript", cmp.Or(result, failure(issue)))
		t.list("Stack", issue.Stack)
	}
}

var statedDeadline = regexp.MustCompile(`\d+ ms`)

// timeoutOf returns the deadline that the finding missed. The report has no key for it: a contract
// finding states it as its error, and a runtime-timeout in its summary.
func timeoutOf(issue *report.Issue) (milliseconds int, ok bool) {
	_, err := fmt.Sscanf(issue.RuntimeError, "<timeout after %d ms>", &milliseconds)
	if issue.Category == report.RuntimeTimeout {
		_, err = fmt.Sscan(statedDeadline.FindString(issue.Summary), &milliseconds)
	}
	return milliseconds, err == nil
}

func failure(issue *report.Issue) string {
	milliseconds, ok := timeoutOf(issue)
	if ok {
		return "no result after " + strconv.Itoa(milliseconds) + " ms"
	}
	switch {
	case issue.Category == report.RuntimeTimeout:
		return "no result in time"
	case issue.RuntimeError != "":
		return "threw " + issue.RuntimeError
	}
	return ""
}

func (t *table) mutation(issue *report.Issue) {
	for i := range min(len(issue.MutationBefore), len(issue.MutationAfter), len(issue.ParamNames)) {
		before, after := issue.MutationBefore[i], issue.MutationAfter[i]
		if !jsvalue.Equal(before, after) {
			name := issue.ParamNames[i] + " = "
			t.pair([2]string{"Before", "After"}, [2]string{name + jsvalue.Display(before), name + jsvalue.Display(after)}, issue.Difference)
		}
	}
	t.difference(issue.Difference, "%s: was %s, is now %s")
}

// difference names the differing part, unless that is the whole value.
func (t *table) difference(d *report.Difference, format string) {
	if d != nil && strings.ContainsAny(d.Path, ".[{") {
		parts := contrast([2]string{d.Model, d.Runtime}, nil)
		t.code("Differs at", fmt.Sprintf(format, d.Path, parts[0].cut(t.limit/2), parts[1].cut(t.limit/2)))
	}
}

// caveatRows are what must be read with a target's verdict.
func caveatRows(e entry) []row {
	var t table
	t.prose("Reason", e.Reason)
	t.prose("Next step", e.NextStep)
	t.prose("Waived", e.Waiver)
	for _, warning := range e.Warnings {
		t.prose("Warning", warning)
	}
	return t.rows
}

// groupRows explain some targets that are not checked for one reason.
func groupRows(group []entry, places sources) []row {
	var names, reasons []string
	for _, e := range group {
		name := e.name()
		if at := places.ofTarget(e); at != places.ofTarget(group[0]) && !e.ReasonCode.NeedsBuild() { // each is mended in its place
			name += " at " + at.String()
		}
		names = append(names, name)
		if !slices.Contains(reasons, e.Reason) {
			reasons = append(reasons, e.Reason)
		}
	}
	var t table
	if len(group) > 1 {
		t.prose("Targets", some(names, maxNamesListed))
	}
	if len(reasons) > maxRepeats {
		reasons = append(reasons[:maxRepeats-1], fmt.Sprintf("… and %d more like these.", len(reasons)-maxRepeats+1))
	}
	t.prose("Reason", strings.Join(reasons, "\n"))
	t.prose("Next step", group[0].NextStep)
	return t.rows
}

func noteRows(e entry) []row {
	var t table
	for _, note := range e.Notes {
		if !e.isFinding(note) {
			t.prose("Note", kind(&note)+": "+note.Summary)
		}
	}
	return t.rows
}

// searchRows describe the search behind a verdict.
func searchRows(e entry) []row {
	var t table
	if e.RuntimeTarget != "" && e.RuntimeTarget != e.name() {
		t.code("Runs as", e.RuntimeTarget)
	}
	t.prose("Calls", strings.Join(functionNames(e.Functions), ", "))
	p := e.Report.Provenance
	if p != nil && p.Runtime != p.Source {
		t.code("Runtime", p.Runtime)
	}
	if e.standing() == proved && e.Proof != nil {
		t.prose("Proved for", e.Proof.Domain)
	}
	if e.Conclusion != report.NotChecked {
		t.prose("Checked", e.evidence())
	}
	t.prose("Inputs", inputCounts(e))
	t.coverage(e)
	t.prose("Types", strings.Join(e.Instantiations, ", "))
	t.prose("Assumes", strings.Join(e.Assumptions, "\n"))
	return t.rows
}

func functionNames(functions []report.Function) (names []string) {
	for _, function := range functions {
		names = append(names, function.Name)
	}
	return names
}

func inputCounts(e entry) string {
	var parts []string
	add := func(n int, format string) {
		if n > 0 {
			parts = append(parts, strings.Replace(format, "#", grouped(n), 1))
		}
	}
	if e.Evidence != report.Exhaustive {
		add(e.Distinct, "at least # distinct")
	}
	add(e.Calls, "# calls in all")
	add(e.SavedCases, "# more from the solver or the corpus")
	add(e.Skipped, "# skipped")
	add(e.Rejected, joinGiven(", most often by ", "# rejected by requires", e.RejectedBy))
	return strings.Join(parts, "; ")
}

// unmarkedRows is plainRows for a reader whose font may not line carets up.
func unmarkedRows(rows []row) string {
	rows = slices.Clone(rows)
	for i, r := range rows {
		rows[i].marked = marked{Before: r.String()}
	}
	return plainRows(rows)
}

// plainRows lays rows out for a file.
func plainRows(rows []row) string {
	var p printer
	p.rows("", rows)
	return p.String()
}
