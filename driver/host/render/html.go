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
	Coverage report.Coverage
	Causes   []causeGroup // of the findings below the gate
	Warnings []string
	Shard    *report.Shard
	Targets  []pageTarget

	JavaScript *report.LineCoverage
	Listings   []listing
}

type pageTarget struct {
	Name, Position, Verdict, Gist, Cases string
	Standing                             string
	Coverage                             *report.Coverage
	JavaScript                           *report.LineCoverage
	Open                                 bool
	Rows                                 []row
	Findings                             []pageFinding
}

type pageFinding struct {
	ID, Summary, Category, Cause, Position, Severity string
	Fails, Accepted                                  bool
	Rows                                             []row
}

// HTML writes a run as one page that loads nothing else.
func HTML(w io.Writer, run *report.Run) error {
	all := entries(run)
	p, places := page{Totals: tally(all), Shard: run.Shard}, sources{}
	p.Cases, p.Causes = grouped(p.Totals.Cases), byCause(p.Totals.belowGate)
	for _, warning := range slices.Concat(run.UnusedExceptions, warningsOf(run), []string{run.Narrowing.Message()}) {
		if warning != "" {
			p.Warnings = append(p.Warnings, jsvalue.Printable(warning))
		}
	}
	for i, e := range all {
		target := pageTargetOf(e, places)
		target.Open = e.standing() == failing && i < maxRepeats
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

func pageTargetOf(e entry, places sources) pageTarget {
	target := pageTarget{
		Name: jsvalue.Printable(e.name()), Position: jsvalue.Printable(places.ofTarget(e).String()),
		Verdict: e.verdict(), Standing: standingNames[e.standing()],
		Gist: jsvalue.Printable(e.gist()), Cases: grouped(e.Cases), Coverage: e.Coverage, JavaScript: e.JavaScript,
		Rows: slices.Concat(caveatRows(e), searchRows(e), noteRows(e)),
	}
	for _, f := range e.findings() {
		issue := f.issue
		target.Findings = append(target.Findings, pageFinding{
			ID: issue.ID, Summary: jsvalue.Printable(issue.Summary), Category: string(issue.Category), Cause: jsvalue.Printable(issue.Cause),
			Position: jsvalue.Printable(places.ofFinding(e, issue).String()), Severity: jsvalue.Printable(string(issue.Severity)),
			Fails: f.fails(), Accepted: issue.Accepted != "",
			Rows: findingRows(e, issue, pageResultColumns),
		})
	}
	return target
}
