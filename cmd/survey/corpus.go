package main

import (
	"fmt"
	"maps"
	"slices"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
	"xcheck/driver/host/schedule"
)

const (
	// enoughToCount is how many distinct inputs make a function count as checked.
	enoughToCount = 100
	// enoughAccepted is how many distinct inputs show that the search can meet a precondition.
	enoughAccepted = 1000
)

type corpusCommand struct {
	Subject subject  `embed:""`
	Flags   []string `arg:"" optional:"" sep:"none" help:"Flags for xcheck run."`
}

func (c *corpusCommand) Run() error {
	building, err := c.Subject.build()
	if err != nil {
		return err
	}
	result, running, err := c.Subject.run("report.json", c.Flags...)
	if err != nil {
		return err
	}
	plan, err := schedule.Select(schedule.Options{Harness: c.Subject.harness()})
	if err != nil {
		return err
	}
	guarded := map[report.Unit]bool{}
	for _, t := range plan.Tasks {
		guarded[report.Unit{Source: t.Source.Name, Target: t.Target.Name}] = len(t.Target.Requires) > 0
	}

	total := figures{verdicts: map[string]int{}, failedFiles: map[string]bool{}}
	for r, target := range result.Targets() {
		total.add(r, target, guarded[report.Unit{Source: r.Source, Target: target.Target}])
		fmt.Printf("%s %s %s, %d distinct, %.2fs %s\n", report.Relative(c.Subject.Dir, r.Source), target.Target,
			verdict(target), target.Distinct, target.Seconds, jsvalue.Printable(target.Reason))
	}
	total.print()
	fmt.Printf("build took %.1fs, and run %.1fs; the report is %s\n", building.Seconds(), running.Seconds(), c.Subject.path("report.json"))
	return nil
}

type figures struct {
	verdicts                    map[string]int
	counted, accepted, branches ratio
	failedFiles                 map[string]bool
}

func (f *figures) add(r *report.Report, target *report.Target, hasRequires bool) {
	f.verdicts[fmt.Sprint(target.Conclusion, " ", target.ReasonCode)]++
	if r.Provenance == nil {
		f.failedFiles[r.Source] = true
	}
	whole := target.Evidence == report.Exhaustive
	f.counted.add(len(target.Issues) > 0 || target.Conclusion == report.NoIssue && (whole || target.Distinct >= enoughToCount))
	if hasRequires {
		f.accepted.add(whole || target.Distinct >= enoughAccepted)
	}
	if target.Coverage != nil {
		f.branches.met += target.Coverage.Reached
		f.branches.of += target.Coverage.Total
	}
}

func (f *figures) print() {
	fmt.Println()
	for _, name := range slices.Sorted(maps.Keys(f.verdicts)) {
		fmt.Printf("%5d %s\n", f.verdicts[name], name)
	}
	fmt.Printf("\nwith a finding, %d distinct inputs or the whole domain: %v\n", enoughToCount, f.counted)
	fmt.Printf("with a requires, %d distinct inputs or the whole domain: %v\n", enoughAccepted, f.accepted)
	fmt.Printf("branches reached in the models that ran: %v\n", f.branches)
	fmt.Printf("files that failed whole, whose functions may be missing above: %d\n", len(f.failedFiles))
}
