package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"xcheck/codegen/workflow/builder"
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
	cases := countFlag(flags, "cases", 500_000, "sequences in a run")
	return func(ctx context.Context, b *bench) error {
		dir, err := b.prepareProject(ctx, "cmd/bench/testdata/sequences")
		if err == nil { // a failure shows in the runs
			_, err = b.xcheck(ctx, dir, new(builder.Summary), "build", "classes.mjs", "--model", "classes.dfy")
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

// raceSequences has the contenders take turns on a class, with sequences of one mean length.
func (b *bench) raceSequences(ctx context.Context, dir, class string, runs, cases int) error {
	_, err := b.xcheckSequences(ctx, dir, class, 100, 1) // links the binary
	if err != nil {
		return err
	}
	var samples [byFastCheck + 1][]callSample
	for range runs {
		for who, jobs := range []int{byXcheck: 1, byCommand: runtime.NumCPU()} {
			s, err := b.xcheckSequences(ctx, dir, class, cases, jobs)
			if err != nil {
				return err
			}
			samples[who] = append(samples[who], s)
		}
		s, err := fastCheckSequences(ctx, dir, class, cases, float64(samples[byXcheck][0].Calls)/float64(cases))
		if err != nil {
			return err
		}
		samples[byFastCheck] = append(samples[byFastCheck], s)
	}
	var rates [len(samples)]float64
	for who, all := range samples {
		var byClock, byProcessor []float64
		for _, s := range all {
			byClock, byProcessor = append(byClock, float64(s.Calls)/s.Seconds), append(byProcessor, float64(s.Calls)/s.ProcessorSeconds)
		}
		rates[who] = median(byClock)
		b.printf("%-6s %-11s %9.0f calls a second, %9.0f a second of processor time, %5.1f a sequence\n",
			class, contenders[who], rates[who], median(byProcessor), float64(all[0].Calls)/float64(cases))
	}
	for _, who := range []int{byXcheck, byCommand} {
		b.atLeast(contenders[who]+": "+class+", against fast-check's commands", rates[who]/rates[byFastCheck], 1)
	}
	return nil
}

// xcheckSequences times the whole of `xcheck run`, and counts only the calls of its reported cases.
func (b *bench) xcheckSequences(ctx context.Context, dir, class string, cases, jobs int) (s callSample, err error) {
	var result report.Run
	before := childTime()
	s.Seconds, err = b.xcheck(ctx, dir, &result, "run", "--only", class, "--cases", fmt.Sprint(cases), "--domain", "safe", "--jobs", fmt.Sprint(jobs))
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
