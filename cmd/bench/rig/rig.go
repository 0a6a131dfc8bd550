// Package rig is the main function of the benchmark's own build of a target's binary, which keeps
// benchmark code out of the shipped loop.
package rig

import (
	"encoding/json"
	"errors"
	"log"
	"os"
	"runtime/pprof"
	"time"

	"xcheck/driver/data/job"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/loop"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/search"
	"xcheck/driver/harness"
	"xcheck/driver/rt"
)

// Mode is what a rig measures.
type Mode int

// The modes.
const (
	Profile    Mode = iota // the real loop, with a CPU profile written to Path
	ModelAlone             // requires and the function, on inputs drawn beforehand
	RoundTrip              // one exchange of JSON a case with the script at Path
)

// drawnInputs is how many inputs the model alone goes round.
const drawnInputs = 10_000

// Order is a rig's one argument, as JSON. Its standard input and output are as in package job,
// and the job there names lanes only for Profile.
type Order struct {
	Mode Mode
	Job  job.Job
	Path string
}

// Main takes the place of harness.Main.
func Main(program harness.Program) {
	if err := serve(program); err != nil {
		log.Fatal(err)
	}
}

func serve(program harness.Program) error {
	var order Order
	if err := json.Unmarshal([]byte(os.Args[1]), &order); err != nil {
		return err
	}
	if order.Mode == Profile {
		return profile(program, order.Path)
	}
	// With no lanes to run, this only gives the process the real loop's threads and collector.
	harness.Main(program)
	measure := (*subject).modelAlone
	if order.Mode == RoundTrip {
		measure = (*subject).roundTrip
	}
	harness.Bind(&program, &order.Job)
	s := newSubject(program, order)
	if err := measure(s); err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(job.Event{Lane: &s.result})
}

func profile(program harness.Program, path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if err := pprof.StartCPUProfile(file); err != nil {
		return err
	}
	harness.Main(program)
	pprof.StopCPUProfile()
	return file.Close()
}

// subject is a target's model and search, without the loop.
type subject struct {
	Order
	machine *model.Machine
	search  *search.Search
	sizer   *runner.Batch
	result  job.LaneResult
}

func newSubject(program harness.Program, order Order) *subject {
	s := &subject{Order: order, sizer: runner.NewBatch(order.Job.Types, &order.Job.Target.Signature)}
	s.search, s.machine = loop.Search(program, &s.Job)
	return s
}

// next returns the next accepted case, which lasts until the arena is used again.
func (s *subject) next(arena *value.Arena) search.Case {
	for {
		arena.Reset()
		found := s.search.Next(arena)
		if found != nil {
			return *found
		}
		fault := s.search.Fault
		if fault != nil {
			log.Fatal("the model failed: ", fault.Panic)
		}
	}
}

// size is what a case adds to job.LaneResult.InputSize.
func (s *subject) size(args []value.Value) int {
	s.sizer.Reset()
	slots, units := s.sizer.Add(args, nil)
	return slots + units
}

func (s *subject) modelAlone() error {
	var arena, kept value.Arena
	inputs, sizes := make([][]value.Value, drawnInputs), make([]int, drawnInputs)
	for i := range inputs {
		inputs[i] = kept.Copy(s.next(&arena).Args)
		sizes[i] = s.size(inputs[i])
	}
	options, started := rt.Options{Fuel: model.MaxFuel}, time.Now()
	for ; s.result.Cases < s.Job.Settings.Cases; s.result.Cases++ {
		arena.Reset()
		rt.StartRecycling()
		i := s.result.Cases % drawnInputs
		if s.machine.Accept(inputs[i], options).Status != model.Done || s.machine.Call(options, &arena.Take(1)[0], &arena).Status != model.Done {
			return errors.New("the model failed on an input that it had accepted")
		}
		s.result.InputSize += sizes[i]
	}
	s.result.Seconds = time.Since(started).Seconds()
	return nil
}
