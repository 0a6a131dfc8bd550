// Package cause explains findings. Each cause keeps its test, its wording and its advice together.
package cause

import (
	"xcheck/driver/data/comparison"
	"xcheck/driver/data/jsvalue"
	"xcheck/driver/data/manifest"
	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/rt"
)

// Symptoms are what both sides did on one input, with one way in which that fails.
type Symptoms struct {
	// Args are the model's input. For a rounding finding they hold what JavaScript cannot, and
	// for a contract finding they may hold what the model cannot.
	Args     []value.Value
	Category report.Category // empty when all is well

	Model value.Value
	Trace rt.Trace
	Steps int // the most turns of one loop, or calls of one recursion, in the model

	Returned   bool
	Result     jsvalue.Value     // what JavaScript returned
	Runtime    value.Value       // Result, read as the target's result type
	Difference *value.Difference // between Model and Runtime; for a mutation, between an argument before and after
	Error      string            // "Name: message" of what it threw
	Console    []string

	StackOverflow bool
	// WrongType is set when the result is not of the type that the source declares.
	WrongType bool
	// ChangedEarlier is set when all that is wrong is a change to the result of an earlier call.
	ChangedEarlier bool
	// ExtraField is set when all that is wrong is a property that the result should not have. It is quoted.
	ExtraField string

	UsedRandom bool
	UsedClock  bool
	// Clause is the first false ensures clause of a contract finding, from 1.
	Clause int
	// BreaksOwnClause is set when the model gives the same result, although that clause is proved of it.
	BreaksOwnClause bool
	// EarlierCalls counts the calls without which the finding does not occur.
	EarlierCalls int
	// Overlapped says that one of those is in flight with it, or is the use of a second object.
	Overlapped bool
	// Varies is set when fresh workers give different answers to the same calls.
	Varies bool
}

// Experiments runs variations of a witness.
type Experiments interface {
	// Observe checks another input. It reports false when the input is not accepted.
	Observe(args []value.Value) (Symptoms, bool)
	// ObserveShared is Observe with equal arrays and records of the input passed as one object.
	ObserveShared(args []value.Value) (Symptoms, bool)
	// ObserveWithLargeStack is Observe with a stack of several times the usual size.
	ObserveWithLargeStack(args []value.Value) (Symptoms, bool)
	// Comparisons runs the instrumented copy of the JavaScript. It reports false when there is none.
	Comparisons(args []value.Value) ([]comparison.Comparison, bool)
	// Exact runs the model, and Rounded runs it with each operation rounded to binary64.
	Exact(args []value.Value) (value.Value, bool)
	Rounded(args []value.Value) (value.Value, bool)
}

// Subject is the target whose findings are explained.
type Subject struct {
	Types       value.Table
	Target      *manifest.Target
	Experiments Experiments
	// Deployed is set when the code that runs is not the source, so it may have other constructs.
	Deployed bool
}

// Diagnosis is a cause with the observation that shows it.
type Diagnosis struct {
	Cause string
	// Firm is set when the witness itself shows the cause, by experiment or by arithmetic. The
	// shrinker keeps a firm cause, and asks again about the smallest witness for any other.
	Firm bool
	// NeedsInexactStep is set for a cause that cannot arise where doubles hold every step of the model.
	NeedsInexactStep bool
	Observation      string
	Advice           string
	Line             int // of the construct at fault, if one is known
}
