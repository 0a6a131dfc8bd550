package manifest

import (
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
)

// Answer is what the solver has said of a target's JavaScript. It is never Differs, which takes a replay.
type Answer struct {
	Equivalence report.Equivalence `json:"equivalence"`
	report.Proof
	Inputs []SolvedInput `json:"cases,omitempty"`
}

// SolvedInput is an input on which the solver expects a fault.
type SolvedInput struct {
	Args []jsvalue.Value `json:"args"` // as an Issue has them
	// Overflows is set where JavaScript computes an unsafe integer, which may leave the result as it is.
	Overflows bool `json:"overflows,omitempty"`
	// Location is where JavaScript parts from the model.
	Location report.Location `json:"location,omitzero"`
}
