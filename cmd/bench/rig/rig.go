// Package rig is the main function of the build of a target's binary that the benchmark profiles. It keeps
// the profiler out of the shipped binaries, which are linked often.
package rig

import (
	"log"
	"os"
	"runtime/pprof"

	"xcheck/driver/harness"
)

// Main is harness.Main, with a CPU profile written to the file that the one argument names.
func Main(program harness.Program) {
	if err := profile(program, os.Args[1]); err != nil {
		log.Fatal(err)
	}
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
