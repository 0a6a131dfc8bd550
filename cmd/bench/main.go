// Command bench measures xcheck against its speed goals. docs/performance.md gives the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

const usage = `Usage: go run ./cmd/bench [COMMAND] [FLAGS]

  speed      cases in a second of processor time, against fast-check (the default)
  memory     peak memory of a long run, against a short one
  guards     the type checks of a guard, against zod's on the same shapes
  build DIR  building the sources in DIR, against running lsc and Dafny one by one
`

// A command declares its flags, and returns what to do once they are parsed.
type command func(*flag.FlagSet) func(context.Context, *bench) error

var commands = map[string]command{
	"speed": speedCommand, "memory": memoryCommand, "guards": guardsCommand, "build": buildCommand,
}

// bench is the surroundings of one measurement.
type bench struct {
	scratch string
	out     io.Writer
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := run(ctx, os.Args[1:], os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
}

func run(ctx context.Context, args []string, out io.Writer) error {
	name := "speed"
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		name, args = args[0], args[1:]
	}
	if commands[name] == nil {
		return fmt.Errorf("there is no command %q\n\n%s", name, usage)
	}
	flags := flag.NewFlagSet(name, flag.ExitOnError)
	flags.Usage = func() {
		fmt.Fprintf(os.Stderr, "%s\nFlags of %s:\n", usage, name)
		flags.PrintDefaults()
	}
	measure := commands[name](flags)
	if err := flags.Parse(args); err != nil {
		return err
	}
	if name != "build" && flags.NArg() > 0 {
		return fmt.Errorf("%s takes only flags, not %q", name, flags.Arg(0))
	}
	scratch, err := os.MkdirTemp("", "xcheck-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	return measure(ctx, &bench{scratch, out})
}

// countFlag declares a flag that takes a positive integer.
func countFlag(flags *flag.FlagSet, name string, count int, help string) *int {
	flags.Func(name, fmt.Sprintf("%s (default %d)", help, count), func(text string) (err error) {
		count, err = strconv.Atoi(text)
		if err != nil || count < 1 {
			return errors.New("it must be a positive integer")
		}
		return nil
	})
	return &count
}

func (b *bench) printf(format string, args ...any) { fmt.Fprintf(b.out, format, args...) }

func (b *bench) atLeast(measure string, ratio, goal float64) {
	b.judge(measure, ratio, "at least", goal, ratio >= goal)
}

func (b *bench) atMost(measure string, ratio, goal float64) {
	b.judge(measure, ratio, "at most", goal, ratio <= goal)
}

func (b *bench) judge(measure string, ratio float64, relation string, goal float64, met bool) {
	verdict := "MISSED"
	if met {
		verdict = "met"
	}
	b.printf("%-6s  %s: %.3g times (goal: %s %g)\n", verdict, measure, ratio, relation, goal)
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
