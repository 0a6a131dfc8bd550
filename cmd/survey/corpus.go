package main

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"xcheck/driver/batch"
	"xcheck/driver/cache"
	"xcheck/driver/jsvalue"
	"xcheck/driver/report"
)

const (
	// enoughToCount is how many distinct inputs make a function count as checked.
	enoughToCount = 100
	// enoughAccepted is how many distinct inputs show that the search can meet a precondition.
	enoughAccepted = 1000
)

type corpusCommand struct {
	Xcheck string   `required:"" help:"The binary to measure."`
	Out    string   `required:"" help:"Where to keep a harness and a report for each directory."`
	Dir    string   `arg:"" type:"existingdir"`
	Flags  []string `arg:"" optional:"" sep:"none" help:"Flags for xcheck run."`
}

func (c *corpusCommand) Run() error {
	out := filepath.Join(c.Out, filepath.Base(c.Dir)+"-"+cache.Key(c.Dir)[:6])
	harness := filepath.Join(out, batch.DefaultHarness)
	_, building, err := c.timed("build", "--harness", harness, c.Dir)
	if err != nil {
		return err
	}
	data, running, err := c.timed(append([]string{"run", "--harness", harness, "--json"}, c.Flags...)...)
	if err != nil {
		return err
	}
	saved := filepath.Join(out, "report.json")
	if err := os.WriteFile(saved, data, 0o666); err != nil {
		return err
	}
	result, err := report.Decode(data)
	if err != nil {
		return err
	}
	plan, err := batch.Select(batch.Options{Harness: harness})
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
		fmt.Printf("%s %s %s, %d distinct, %.2fs %s\n", report.Relative(c.Dir, r.Source), target.Target,
			verdict(target), target.Distinct, target.Seconds, jsvalue.Printable(target.Reason))
	}
	total.print()
	fmt.Printf("build took %.1fs, and run %.1fs; the report is %s\n", building.Seconds(), running.Seconds(), saved)
	return nil
}

// timed runs xcheck, for which findings and unchecked targets are results too.
func (c *corpusCommand) timed(args ...string) ([]byte, time.Duration, error) {
	var stdout bytes.Buffer
	cmd := exec.Command(c.Xcheck, args...)
	cmd.Stdout, cmd.Stderr = &stdout, os.Stderr
	start := time.Now()
	err := cmd.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.Exited() && stdout.Len() > 0 {
		err = nil
	}
	return stdout.Bytes(), time.Since(start), err
}

// ratio counts how many of some things meet a mark.
type ratio struct{ met, of int }

func (r *ratio) add(met bool) {
	r.of++
	if met {
		r.met++
	}
}

func (r ratio) String() string {
	return fmt.Sprintf("%d of %d (%.1f%%)", r.met, r.of, 100*float64(r.met)/float64(max(r.of, 1)))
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
