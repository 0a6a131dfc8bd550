package harness

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"xcheck/driver/data/job"
	"xcheck/driver/engine/lane"
	"xcheck/driver/engine/runner"
)

const (
	// The live heap is a few megabytes. A brief search spends much of its time on failures, which allocate, and
	// so collects less often than a long one, whose cases hardly do.
	briefGCPercent, longGCPercent = 400, 100
	// memoryLimit makes them frequent again when a model holds much.
	memoryLimit   = 512 << 20
	progressEvery = 100 * time.Millisecond
)

// server runs the jobs of this process, one after another.
type server struct {
	jobs  chan job.Job
	next  *job.Job // one that ServeJoined has seen
	spare runner.Spare
}

var process = sync.OnceValue(func() *server {
	// Node has the other core, and the model runs on one goroutine.
	runtime.GOMAXPROCS(1)
	debug.SetMemoryLimit(memoryLimit)
	s := &server{jobs: make(chan job.Job)}
	go s.read(os.Stdin)
	return s
})

// Main runs the next job on the standard input, as package job describes.
func Main(program Program) {
	if borrowed != nil {
		*borrowed = program
		return
	}
	s := process()
	j := *s.peek()
	s.next = nil
	err := s.serve(program, j, os.Stdout)
	if err != nil {
		refuse(err)
	}
}

// Joined is one of the programs that xcheck has joined into an executable.
type Joined struct {
	Source string // its source's folder in the harness
	Main   func()
}

// runningSource is that of the joined program that runs, or "" in a program that stands alone.
var runningSource string

// joined holds the programs of this executable, by their folders.
var joined map[string]Joined

// borrowed is set while Main is to hand over its program, and run nothing.
var borrowed *Program

// programIn returns another program of this executable. The generated code gives it only to Main.
func programIn(folder string) (program Program) {
	other, isJoined := joined[folder]
	if !isJoined {
		refuse(fmt.Errorf("the job needs %s too", folder))
	}
	borrowed = &program
	defer func() { borrowed = nil }()
	other.Main()
	return program
}

// ServeJoined hands each job to the program of its folder. With an argument it returns at once, which
// shows that all the models start.
func ServeJoined(programs map[string]Joined) {
	joined = programs
	for len(os.Args) == 1 {
		program := programs[process().peek().Folder]
		runningSource = program.Source
		program.Main()
	}
}

func refuse(err error) {
	fmt.Fprintf(os.Stderr, "This is a program of a harness, which `xcheck run` starts: %v\n", err)
	os.Exit(2)
}

func (s *server) peek() *job.Job {
	if s.next == nil {
		s.next = new(<-s.jobs)
	}
	return s.next
}

// read passes on the jobs, and ends the process when xcheck closes the input or has gone.
func (s *server) read(input io.Reader) {
	requests := json.NewDecoder(input)
	for isFirst := true; ; isFirst = false {
		var j job.Job
		err := requests.Decode(&j)
		if errors.Is(err, io.EOF) && !isFirst {
			s.spare.Stop()
			os.Exit(0) // the other workers end with this process
		}
		if err != nil {
			refuse(err)
		}
		s.jobs <- j
	}
}

func (s *server) serve(program Program, j job.Job, output io.Writer) error {
	if j.Folder != program.Folder {
		return fmt.Errorf("%s was given the job of %s", program.Folder, j.Folder)
	}
	if j.Settings.IsBrief() {
		debug.SetGCPercent(briefGCPercent)
	} else {
		debug.SetGCPercent(longGCPercent)
	}
	probes := bind(&program, &j)
	events := json.NewEncoder(output)
	unreported, reported := 0, time.Now()
	progress := func(cases int) {
		unreported += cases
		if time.Since(reported) >= progressEvery {
			_ = events.Encode(job.Event{Progress: unreported}) // a failure shows with the lane's result
			unreported, reported = 0, time.Now()
		}
	}
	for _, number := range j.Lanes {
		result := lane.Run(program, &j, number, &s.spare, progress)
		result.Reached = renumber(result.Reached, probes)
		err := events.Encode(job.Event{Progress: unreported, Lane: &result})
		if err != nil {
			return err
		}
		unreported = 0
	}
	return nil
}
