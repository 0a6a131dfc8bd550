package harness

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"time"

	"xcheck/driver/data/job"
	"xcheck/driver/target/loop"
)

const (
	// Nearly all garbage dies at once, so rare collections are cheap. Rarer ones than this save
	// nothing, and let the heap grow for millions of cases.
	gcPercent = 200
	// memoryLimit makes them frequent again when a model holds much.
	memoryLimit   = 1 << 30
	progressEvery = 100 * time.Millisecond
)

// Main runs the job on the standard input, as package job describes.
func Main(program Program) {
	if err := serve(program, os.Stdin, os.Stdout); err != nil {
		fmt.Fprintf(os.Stderr, "This is the harness of %s, which `xcheck run` starts: %v\n", program.Folder, err)
		os.Exit(2)
	}
}

func serve(program Program, input io.Reader, output io.Writer) error {
	// Node has the other core, and the model runs on one goroutine.
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(gcPercent)
	debug.SetMemoryLimit(memoryLimit)
	var j job.Job
	if err := json.NewDecoder(input).Decode(&j); err != nil {
		return err
	}
	if j.Folder != program.Folder {
		return fmt.Errorf("it was given the job of %s", j.Folder)
	}
	go func() {
		_, _ = io.Copy(io.Discard, input)
		os.Exit(0) // xcheck has gone; the workers end with this process
	}()
	probes := Bind(&program, &j)
	events := json.NewEncoder(output)
	unreported, reported := 0, time.Now()
	progress := func(cases int) {
		if unreported += cases; time.Since(reported) >= progressEvery {
			_ = events.Encode(job.Event{Progress: unreported}) // a failure shows with the lane's result
			unreported, reported = 0, time.Now()
		}
	}
	for _, number := range j.Lanes {
		result := loop.Run(program, &j, number, progress)
		result.Reached = renumber(result.Reached, probes)
		if err := events.Encode(job.Event{Progress: unreported, Lane: &result}); err != nil {
			return err
		}
		unreported = 0
	}
	return nil
}
