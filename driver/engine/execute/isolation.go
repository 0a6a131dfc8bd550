package execute

import "xcheck/driver/engine/runner"

// chanceRepeats is how often a call that uses the clock or chance is repeated to see it fail.
const chanceRepeats = 300

// Isolation says how a case is run. The zero value runs it once, in the instance of the module that is
// at hand, with a short timeout.
type Isolation struct {
	Fresh bool // on a new instance of the module
	// MayReuseProcess lets that be in a process which is as good as new (js/worker/reuse.mjs).
	MayReuseProcess bool
	Repeats         int // of its last call, for a failure that is left to chance
	FullTimeout     bool
	Shared          bool // with equal arrays and records as one object
	Stack           Stack
	Unguarded       bool // no hang is expected
	Returned        bool // nor a stack trace, which needs source maps
}

// Stack says which worker runs a case, where the depth of its stack matters.
type Stack uint8

// The stacks.
const (
	UsualStack Stack = iota
	// How deep the usual stack goes depends on what has been optimised. SteadyStack is that of a
	// worker which never optimises, and so stays as a new process starts.
	SteadyStack
	LargeStack
)

// Confirming returns the isolation in which a failure is seen before it is reported.
func (in Isolation) Confirming() Isolation {
	in.Fresh, in.FullTimeout, in.Unguarded, in.Stack = true, true, false, UsualStack
	return in
}

// ToRepeat returns the least isolation in which a case is likely to do the same again.
func ToRepeat(earlierCalls int, did runner.Flags) Isolation {
	if isPlain := did.Has(runner.Returned) && !did.UsesChance(); earlierCalls > 0 {
		return Isolation{Fresh: true, MayReuseProcess: isPlain, Returned: isPlain}
	}
	in := Isolation{Unguarded: did.Has(runner.Returned), Returned: did.Has(runner.Returned)}
	if did.Has(runner.StackOverflow) {
		in.Stack = SteadyStack
	}
	if did.UsesChance() {
		in.Repeats = chanceRepeats
	}
	in.MayReuseProcess = in.Repeats == 0 && !did.IsLoss()
	return in
}
