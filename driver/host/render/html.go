package render

import (
	"cmp"
	"io"
	"slices"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/templates/html"
)

// pageResultColumns is more than a terminal shows, since the page wraps.
const pageResultColumns = 600

type page struct {
	Totals   totals
	Cases    string
	Findings int
	Passes   bool
	Coverage report.Coverage
	Causes   []causeGroup
	Warnings []string
	Shard    *report.Shard
	Targets  []pageTarget

	JavaScript *report.LineCoverage
	Listings   []listing
}

type pageTarget struct {
	Name, Position, Verdict, Gist, Cases string
	Conclusion                           report.Conclusion
	Coverage                             *report.Coverage
	JavaScript                           *report.LineCoverage
	Open                                 bool
	Rows                                 []row
	Findings                             []pageFinding
}

type pageFinding struct {
	ID, Summary, Category, Cause, Position, Severity string
	Accepted                                         bool
	Rows                                             []row
}

// HTML writes a run as one page that loads nothing else.
func HTML(w io.Writer, run *report.Run) error {
	all := entries(run)
	p := page{Totals: tally(all), Passes: run.ExitCode() == report.ExitClean, Shard: run.Shard}
	p.Cases, p.Findings = grouped(p.Totals.Cases), len(p.Totals.findings)
	p.Causes = byCause(p.Totals.findings)
	for _, warning := range runWarnings(run) {
		p.Warnings = append(p.Warnings, jsvalue.Printable(warning))
	}
	for _, e := range all {
		target := pageTargetOf(e)
		target.Open = len(e.Issues) > 0 && p.Totals.Issues <= maxRepeats
		p.Targets = append(p.Targets, target)
		if e.Coverage != nil {
			p.Coverage.Reached += e.Coverage.Reached
			p.Coverage.Total += e.Coverage.Total
		}
	}
	p.JavaScript = run.JavaScript
	for _, file := range cmp.Or(run.JavaScript, new(report.LineCoverage)).Files {
		shown := listingOf(file)
		shown.Open = len(run.JavaScript.Files) == 1
		p.Listings = append(p.Listings, shown)
	}
	return html.Write(w, p)
}

func pageTargetOf(e entry) pageTarget {
	target := pageTarget{
		Name: jsvalue.Printable(e.name()), Position: jsvalue.Printable(e.position(0)),
		Verdict: verdicts[e.Conclusion], Conclusion: e.Conclusion,
		Gist: jsvalue.Printable(e.gist()), Cases: grouped(e.Cases), Coverage: e.Coverage, JavaScript: e.JavaScript,
		Rows: slices.Concat(caveatRows(e), searchRows(e), noteRows(e)),
	}
	for i := range e.Issues {
		issue := &e.Issues[i]
		target.Findings = append(target.Findings, pageFinding{
			ID: issue.ID, Summary: jsvalue.Printable(issue.Summary), Category: string(issue.Category), Cause: jsvalue.Printable(issue.Cause),
			Position: jsvalue.Printable(e.position(issue.Line)), Accepted: issue.Accepted != "", Severity: jsvalue.Printable(string(issue.Severity)),
			Rows: findingRows(e, issue, pageResultColumns),
		})
	}
	return target
}
