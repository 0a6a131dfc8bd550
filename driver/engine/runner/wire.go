package runner

// This file holds every constant that Go and the worker must agree on. The worker's copy,
// js/worker/wire.mjs, is written by `go test ./driver/engine/runner -run Wire -update`.

// The operations. One is the first slot of every frame.
const (
	opReady = iota
	opBatch
	opPatched
	opAsk
	opImportFailed
	opMissingExport
	opTrace
	opCoverage
	opUnload
	opRunaway
)

// The answers to opUnload.
const (
	fitForNothing = iota
	fitForSameModule
	fitForAnyModule
)

// The positions in the header of a batch.
const (
	headerOperation = iota
	headerCount
	headerMode
	headerTimeout // in milliseconds, or for the instrumented copy in steps
	headerMutant
	headerSlots
)

// stringMark is the upper half of the slot of a string in a request, which makes it a NaN that no
// value has. The lower half is the length.
const stringMark = 0x7ffc_0000

// present stands before the value of an optional, in place of a value.Spelling.
const present = 3

// Mode says how to run a batch.
type Mode int

// The modes, which combine.
const (
	Contract      Mode = 1 << iota // evaluate the clauses in place of comparing
	Detail                         // report every call, with stack traces
	Shared                         // pass equal arrays and records as one object
	ModelAccepted                  // the model accepts these inputs, so go on past a requires that cannot be evaluated
	Unguarded                      // run without the watchdog, which costs a thread; a hang then costs the process
	Listen                         // look for output after each call, not only after the last
	// FewVisits ends a call that comes by the mutant very often. With OnlyVisits, the unchanged code runs
	// there, under a lower limit.
	FewVisits
	OnlyVisits
	Whole // with Contract: report every call, with its effects
)

// Flags say what a call did.
type Flags int

// The flags, which combine.
const (
	Returned Flags = 1 << iota
	Threw
	TimedOut
	Mutated // perhaps: Event.After tells
	UsedRandom
	UsedClock
	OpenedToken // it looked inside an opaque value
	Rejected    // by requires, as JavaScript evaluates it
	idle        // it timed out waiting for a promise

	StackOverflow  // with Threw
	TypeError      // with Threw
	NotCallable    // with TypeError: it called something that is no function
	NoPrivateField // with TypeError: an object lacks a #private member
	Refused        // with Threw: a guard's ContractError

	ChangedEarlier // it changed the object that the call before it returned
	Promised       // it returned a promise, whose outcome the event gives
	ChangedOwn     // a later call of a sequence changed an earlier one's result; Event.Later tells

	// Go sets the rest, since the worker cannot report its own end.

	Died        // it ended the process; Event.Error says how
	Killed      // with Died: by a signal that anyone may have sent
	OutOfMemory // with Died
)

// Has reports whether any of the flags is set.
func (f Flags) Has(flags Flags) bool { return f&flags != 0 }

// costlyEnds are those that take a timeout or a process to see again.
const costlyEnds = TimedOut | Died | StackOverflow

// IsLoss reports whether the call hung or ended the process. Either way the process is lost.
func (f Flags) IsLoss() bool { return f.Has(TimedOut | Died) }

// IsCostly reports whether the call ended in a way that takes a timeout or a process to see again.
func (f Flags) IsCostly() bool { return f.Has(costlyEnds) }

// EndsLike reports whether two calls ended in the same costly way, or both in none.
func (f Flags) EndsLike(other Flags) bool { return f&costlyEnds == other&costlyEnds }

// UsesChance reports whether the call read the clock or drew a random number.
func (f Flags) UsesChance() bool { return f.Has(UsedRandom | UsedClock) }
