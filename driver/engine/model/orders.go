package model

import (
	"xcheck/driver/data/value"
	"xcheck/driver/rt"
	"xcheck/numeric"
)

// Freedom is what the model's free choices, such as the order of a set, make of a result.
type Freedom uint8

// The answers of Allows.
const (
	Forbidden Freedom = iota // no choices give the result
	Allowed                  // some do
	Varying                  // too many choices to try; those tried give several results, not this one
	Steady                   // too many choices to try; those tried all give one result, not this one
)

// The runs of one Allows end after leastChoosingWork, and workPerChoosing for each that its limit permits,
// or else after mostChoosingWork.
const (
	leastChoosingWork = 500_000
	workPerChoosing   = 4000
	mostChoosingWork  = 20_000_000
)

// Allows reruns the model under other choices, at most limit times in order and as often at
// random, until it gives a result that is wanted. usual is its result without choices.
func (m *Machine) Allows(args []value.Value, usual value.Value, limit int, wanted func(value.Value) bool) Freedom {
	type choice struct{ taken, options int }
	var path []choice
	position := 0
	inOrder := func(options int) int {
		if position == len(path) {
			path = append(path, choice{options: options})
		}
		position++
		return path[position-1].taken
	}
	verdict, complete, end := Steady, true, m.Cost.Work+min(leastChoosingWork+limit*workPerChoosing, mostChoosingWork)
	gives := func(choose func(int) int) bool {
		result, outcome := m.Run(args, rt.Options{Choose: choose})
		if outcome.Status != Done {
			complete = false
			return false
		}
		if !m.types.Equal(m.signature.Result, result, usual) {
			verdict = Varying
		}
		return wanted(result)
	}
	for run := 0; run < limit && m.Cost.Work < end; run++ {
		position = 0
		if gives(inOrder) {
			return Allowed
		}
		for len(path) > 0 && path[len(path)-1].taken+1 >= path[len(path)-1].options {
			path = path[:len(path)-1]
		}
		if len(path) == 0 {
			if complete {
				return Forbidden
			}
			return verdict
		}
		path[len(path)-1].taken++
	}
	random := numeric.NewRandom(0, 0)
	for run := 0; run < limit && m.Cost.Work < end; run++ {
		if gives(random.Below) {
			return Allowed
		}
	}
	return verdict
}
