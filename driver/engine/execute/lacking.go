package execute

import (
	"slices"
	"strings"

	"xcheck/driver/data/job"
	"xcheck/driver/engine/runner"
)

// Lack is something that the code needs and xcheck cannot supply.
type Lack struct {
	Thing  string // as in "the code uses ..."
	Remedy string
}

// LackOf returns what a call had to do without, or nil. Such a call says nothing of the code, even where it
// throws as the model fails, or catches the throw and goes on.
func LackOf(runtime *job.Runtime, event *runner.Event) *Lack {
	if event.Missing != "" {
		return &Lack{event.Missing, "Install the project's packages, or check the built code with --runtime."}
	}
	message, isReferenceError := strings.CutPrefix(event.Error, "ReferenceError: ")
	name, isUnbound := strings.CutSuffix(message, " is not defined")
	if !isReferenceError || !isUnbound || !slices.Contains(runtime.Ambient, name) {
		return nil
	}
	return &Lack{
		Thing:  "the global " + name + ", which only a browser or a bundler supplies",
		Remedy: "Pass its value as an argument, or set it on globalThis in a module that NODE_OPTIONS=--import loads.",
	}
}
