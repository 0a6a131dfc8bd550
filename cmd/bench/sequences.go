package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"xcheck/codegen/workflow/build"
	"xcheck/driver/data/report"
	"xcheck/driver/host/toolchain"
)

// sequenceClasses are those of testdata/sequences.
var sequenceClasses = []string{"Queue", "Cache"}

// callSample is one timed run of sequences.
type callSample struct {
	Calls                     int
	Seconds, ProcessorSeconds float64
}

func sequencesCommand(flags *flag.FlagSet) func(context.Context, *bench) error {
	runs := countFlag(flags, "runs", 5, "runs of each contender")
	cases := countFlag(flags, "cases", 200_000, "sequences in a run")
	return func(ctx context.Context, b *bench) error {
		dir, err := b.prepareProject(ctx, "cmd/bench/testdata/sequences")
		if err == nil { // a failure shows in the runs
			_, err = b.xcheck(ctx, dir, new(build.Summary), "build", "classes.mjs", "--model", "classes.dfy")
		}
		if err != nil {
			return err
		}
		for _, class := range sequenceClasses {
			err = b.raceSequences(ctx, dir, class, *runs, *cases)
			if err != nil {
				return err
			}
		}
		return nil
	}
}

// raceSequences has xcheck and fast-check take turns on a class, with sequences of one mean length.
func (b *bench) raceSequences(ctx context.Context, dir, class string, runs, cases int) error {
	_, err := b.xcheckSequences(ctx, dir, class, 100) // links the binary
	if err != nil {
		return err
	}
	var ours, theirs []callSample
	for range runs {
		own, err := b.xcheckSequences(ctx, dir, class, cases)
		if err != nil {
			return err
		}
		other, err := fastCheckSequences(ctx, dir, class, cases, float64(own.Calls)/float64(cases))
		if err != nil {
			return err
		}
		ours, theirs = append(ours, own), append(theirs, other)
	}
	summarize := func(contender string, samples []callSample) (byClock, byProcessor float64) {
		var clock, processor []float64
		for _, s := range samples {
			clock, processor = append(clock, float64(s.Calls)/s.Seconds), append(processor, float64(s.Calls)/s.ProcessorSeconds)
		}
		b.printf("%-6s %-11s %9.0f calls a second, %9.0f a second of processor time, %5.1f a sequence\n",
			class, contender, median(clock), median(processor), float64(samples[0].Calls)/float64(cases))
		return median(clock), median(processor)
	}
	ownClock, ownProcessor := summarize("xcheck", ours)
	otherClock, otherProcessor := summarize("fast-check", theirs)
	b.atLeast(class+": calls a second, against fast-check's commands", ownClock/otherClock, 1)
	b.atLeast(class+": the same in processor time", ownProcessor/otherProcessor, 1)
	return nil
}

// xcheckSequences times the whole of `xcheck run` with one job, and counts only the calls of its reported cases.
func (b *bench) xcheckSequences(ctx context.Context, dir, class string, cases int) (s callSample, err error) {
	var result report.Run
	before := childTime()
	s.Seconds, err = b.xcheck(ctx, dir, &result, "run", "--only", class, "--cases", fmt.Sprint(cases), "--domain", "safe", "--jobs", "1")
	if err != nil {
		return s, err
	}
	s.ProcessorSeconds = (childTime() - before).Seconds()
	for _, target := range result.Targets() {
		if target.Conclusion == report.NoIssue && target.Cases == cases {
			s.Calls = target.Calls
		}
	}
	if s.Calls == 0 {
		return s, fmt.Errorf("xcheck run did not find %d sequences of %s clean", cases, class)
	}
	return s, nil
}

func fastCheckSequences(ctx context.Context, dir, class string, cases int, meanCalls float64) (s callSample, err error) {
	node, err := toolchain.Node(ctx)
	if err != nil {
		return s, err
	}
	cmd := toolchain.Supervise(ctx, node.Path, inProject("js/bench/commands.mjs"), filepath.Join(dir, "classes.mjs"), class, fmt.Sprint(cases), fmt.Sprint(meanCalls))
	cmd.Stderr = os.Stderr
	output, err := cmd.Output()
	if err != nil {
		return s, fmt.Errorf("fast-check, which `make tools` installs, failed on %s: %w", class, err)
	}
	err = json.Unmarshal(output, &s)
	return s, err
}
