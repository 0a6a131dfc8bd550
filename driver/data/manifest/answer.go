package manifest

import (
	"slices"

	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/report"
)

// AnswersName is the file of a source's folder that holds the prover's answers.
const AnswersName = "equivalence.json"

// ProverRevision goes up with each change to what the prover answers, so that no older answer is shown.
const ProverRevision = 3

// Answer is what the prover has said of a target's JavaScript. It is never Differs, which takes a replay.
type Answer struct {
	Equivalence report.Equivalence `json:"equivalence"`
	report.Proof
	Inputs []SolvedInput `json:"cases,omitempty"`
}

// SolvedInput is an input that the solver holds to be worth running.
type SolvedInput struct {
	Expects Expectation     `json:"expects"`
	Args    []jsvalue.Value `json:"args"` // as an Issue has them
	// Location is where JavaScript parts from the model, or leaves the safe integers.
	Location report.Location `json:"location,omitzero"`
}

// Expectation is why a SolvedInput was chosen.
type Expectation string

// The expectations.
const (
	Difference Expectation = "difference"
	Overflow   Expectation = "overflow" // which may leave the result as it is
	Anything   Expectation = "anything" // JavaScript does something that the prover does not understand
	NewBranch  Expectation = "branch"   // it takes an arm of the model, and the search starts from it
)

// Placed returns the answer with another spelling of each path.
func (a Answer) Placed(spell func(path string) string) Answer {
	a.Inputs = slices.Clone(a.Inputs)
	places := []*report.Location{&a.Location}
	for i := range a.Inputs {
		places = append(places, &a.Inputs[i].Location)
	}
	for _, place := range places {
		if place.File != "" {
			place.File = spell(place.File)
		}
	}
	return a
}

// IsProvable reports whether the prover takes a target: one function that has a model, and not a class or reducer.
func (t *Target) IsProvable() bool { return t.Object == nil && t.Folder != "" && t.Obstacle == nil }

// HasStoredAnswer reports whether a build proves a target. A check of its contract alone can be no more than a sample.
func (t *Target) HasStoredAnswer() bool { return t.IsProvable() && t.ContractOnly == "" }
