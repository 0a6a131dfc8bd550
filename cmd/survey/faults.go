package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"xcheck/codegen/workflow/mutate"
	"xcheck/driver/data/job"
	"xcheck/driver/data/report"
	"xcheck/driver/engine/space"
	"xcheck/driver/host/config"
	"xcheck/driver/host/schedule"
)

const (
	// Work below atOnce, which is some dozens of cases, counts as that much. A miss counts as missed.
	atOnce = 10_000
	missed = 100_000_000
)

type faultsCommand struct {
	Harnesses []string `arg:"" type:"existingdir" help:"Each is a group. An expected.tsv beside a source names its faults."`
	Seeds     int      `default:"10" help:"How many seeds to try, counting up from the default one."`
	Mutants   bool     `help:"Take the mutants of each function as the faults."`
	Among     []byte   `type:"filecontent" help:"Try only the faults that have a row in this earlier output."`

	session schedule.Session
}

// fault is one row of the output.
type fault struct {
	name string
	work []int // to its first failure on each seed, or 0
}

func (c *faultsCommand) Run() error {
	defer c.session.Close()
	hunt := c.huntKnown
	if c.Mutants {
		hunt = c.huntMutants
	}
	for _, harness := range c.Harnesses {
		flags := config.Options{NoVerify: new(true), AllowStale: new(true)}
		faults, err := hunt(context.Background(), schedule.Options{Harness: harness, Jobs: 1, Flags: flags})
		if err != nil {
			return err
		}
		all := fault{name: fmt.Sprintf("All %d of %s", len(faults), harness)}
		for _, f := range faults {
			fmt.Println(f)
			all.work = append(all.work, f.work...)
		}
		fmt.Println(all)
	}
	return nil
}

// String gives the searches that found the fault, all the searches, and the geometric mean of their work.
func (f fault) String() string {
	found, logarithms := 0, 0.0
	for _, work := range f.work {
		if work == 0 {
			work = missed
		} else {
			found++
		}
		logarithms += math.Log(float64(max(work, atOnce)))
	}
	return fmt.Sprintf("%s\t%d\t%d\t%.0f", f.name, found, len(f.work), math.Exp(logarithms/float64(len(f.work))))
}

func (c *faultsCommand) wants(name string) bool {
	return c.Among == nil || strings.Contains("\n"+string(c.Among), "\n"+name+"\t")
}

// hunt does a job on each seed, and adds its answers to the faults.
func (c *faultsCommand) hunt(ctx context.Context, t *schedule.Task, j job.Job, faults []fault) []fault {
	j.Saved, j.Starts = nil, nil // the solver's inputs would leave the search nothing to do
	for seed := range c.Seeds {
		j.Settings.Seed = int64(job.DefaultSeed + seed)
		lane := c.session.Run(ctx, t, j)[0]
		if len(lane.WorkToFailure) < len(faults) {
			fmt.Fprintf(os.Stderr, "%s is left out: %v\n", t.Target.Name, lane.Obstacle)
			return nil
		}
		for i := range faults {
			faults[i].work = append(faults[i].work, lane.WorkToFailure[i])
		}
	}
	return faults
}

func (c *faultsCommand) huntKnown(ctx context.Context, o schedule.Options) (faults []fault, err error) {
	plan, err := schedule.Select(o)
	if err != nil {
		return nil, err
	}
	plan.Load(ctx)
	for _, t := range plan.Tasks {
		if t.Source.Manifest == nil { // a marked source that is not in this harness
			continue
		}
		rows, err := readAnswers(filepath.Join(filepath.Dir(t.Source.Path), "expected.tsv"))
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			// A hang would only measure the timeout, and an input outside the model the phases before the last.
			isFault := !row.isControl() && row.category != report.RuntimeTimeout && row.kind != "contract"
			if isFault && row.file == filepath.Base(t.Source.Path) && row.target == t.Target.Name && c.wants(row.target) {
				faults = append(faults, c.hunt(ctx, t, row.huntOf(t.Job), []fault{{name: row.target}})...)
			}
		}
	}
	return faults, nil
}

// huntOf looks for a high failure where the known witness gives one, so that a failure on huge numbers,
// which most functions have, does not stand for the fault.
func (a answer) huntOf(j job.Job) job.Job {
	j.Hunt = &job.Hunt{Category: a.category, Severity: report.Low}
	if a.category == report.OptionalPresence { // which only triage tells from a mismatch
		j.Hunt.Category = report.ResultMismatch
	}
	isOrdinary := sizeOf(a.witness).magnitude <= space.OrdinaryNumber && a.cause != "stack-depth"
	if isOrdinary && a.category != report.ConsoleOutput {
		j.Hunt.Severity = report.High
	}
	j.Settings.Checks, j.Settings.SignedZero = []report.Check{a.category.Check()}, a.cause == "negative-zero"
	return j
}

func (c *faultsCommand) huntMutants(ctx context.Context, o schedule.Options) (faults []fault, err error) {
	planted, _, err := mutate.Plant(ctx, o)
	if err != nil {
		return nil, err
	}
	for _, r := range planted.Results {
		name := func(m *mutate.Mutant) string {
			return fmt.Sprintf("%s %d:%d %.40q", r.Target, m.Line, m.Start.Column, m.Replacement)
		}
		mutants := slices.DeleteFunc(r.Mutants, func(m *mutate.Mutant) bool { return !c.wants(name(m)) })
		var own []fault
		for _, m := range mutants {
			own = append(own, fault{name: name(m)})
		}
		if own != nil {
			j := mutate.JobFor(r.Task(), mutants)
			j.Hunt = &job.Hunt{}
			faults = append(faults, c.hunt(ctx, r.Task(), j, own)...)
		}
	}
	return faults, nil
}
