package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const (
	// growth is how much larger the second run is than the first.
	growth       = 10
	lookInterval = 50 * time.Millisecond
)

func memoryCommand(flags *flag.FlagSet) func(context.Context, *bench) error {
	targets := targetsFlag(flags)
	cases := countFlag(flags, "cases", 1_000_000, "cases in the short run; the long one has ten times as many")
	return func(ctx context.Context, b *bench) error {
		if err := b.load(ctx, *targets); err != nil {
			return err
		}
		for _, t := range *targets {
			short, err := t.peakMemory(ctx, *cases)
			if err != nil {
				return err
			}
			long, err := t.peakMemory(ctx, growth**cases)
			if err != nil {
				return err
			}
			b.atMost(fmt.Sprintf("%s, %.1f MiB at %d cases against %.1f MiB at %d", t.kind, long, growth**cases, short, *cases), long/short, 1.2)
		}
		return nil
	}
}

// peakMemory returns the most, in MiB, that the binary and its worker held together during a check.
func (t target) peakMemory(ctx context.Context, cases int) (float64, error) {
	// TypeScript's checker is still there from the build, and is larger than both.
	self := strconv.Itoa(os.Getpid())
	others, done := peakBelow(self), make(chan error)
	go func() {
		_, err := t.check(ctx, cases)
		done <- err
	}()
	for peak := 0; ; {
		select {
		case err := <-done:
			if err == nil && peak == 0 {
				err = errors.New("no memory was seen: this needs Linux's /proc")
			}
			return float64(peak) / 1024, err
		case <-time.After(lookInterval):
			peak = max(peak, peakBelow(self)-others)
		}
	}
}

// peakBelow adds up the resident high-water marks, in KiB, of the living descendants of a process,
// leaving out the shells that supervise them. One that ends meanwhile counts for nothing.
func peakBelow(pid string) (total int) {
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(children)) {
			status, _ := os.ReadFile("/proc/" + child + "/status")
			_, rest, ok := strings.Cut(string(status), "VmHWM:")
			if ok && !strings.HasPrefix(string(status), "Name:\tsh\n") {
				size, _ := strconv.Atoi(strings.Fields(rest)[0])
				total += size
			}
			total += peakBelow(child)
		}
	}
	return total
}
