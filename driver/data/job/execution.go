package job

import (
	"cmp"

	"xcheck/driver/data/offsets"
)

// Counting is the copy of a module that counts which of its code runs.
type Counting struct {
	Module string `json:"module"`
	// Counters is a file that lists a Counter for each number, as JSON.
	Counters string `json:"counters"`
	// Bundle is the text of which Module is a copy. All offsets count its bytes.
	Bundle string `json:"bundle"`
}

// Counter says what has run when one counter of the copy is set.
type Counter struct {
	Own offsets.Set `json:"o,omitempty"` // without the parts that have counters of their own
	// Function is the whole of a function, for the counter at its start.
	Function offsets.Set `json:"f,omitempty"`
}

// Execution says which parts of a bundle ran.
type Execution struct {
	Bundle  string      `json:"bundle,omitempty"`
	Loaded  offsets.Set `json:"loaded,omitempty"`  // what ran while the module loaded
	Reached offsets.Set `json:"reached,omitempty"` // what ran in calls
	Entered offsets.Set `json:"entered,omitempty"` // the whole of each function that ran in calls
	// Incomplete is set when some calls are missing, as one is that ends the process.
	Incomplete bool `json:"incomplete,omitempty"`
	// Failure says why nothing can be told of the module from its copy.
	Failure string `json:"failure,omitempty"`
}

// Add joins another execution of the same bundle to this one.
func (e *Execution) Add(other Execution) {
	e.Bundle, e.Failure = cmp.Or(e.Bundle, other.Bundle), cmp.Or(e.Failure, other.Failure)
	e.Loaded, e.Reached, e.Entered = e.Loaded.With(other.Loaded), e.Reached.With(other.Reached), e.Entered.With(other.Entered)
	e.Incomplete = e.Incomplete || other.Incomplete
}

// Contrast is the code that a witness runs, and that none of some passing inputs runs.
type Contrast struct {
	Passing int       `json:"passing"`
	Only    Execution `json:"only"`
}
