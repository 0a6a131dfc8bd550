package rt

import (
	"math"

	"xcheck/numeric"
)

// A model runs on one goroutine, so the probes keep their state in package variables.
var (
	fuel   = math.MaxInt // a model's constants are computed before the first run
	depth  int
	strain Strain

	hits     []uint32 // by probe
	touched  []int    // the probes with hits
	site     int      // the probe passed last
	covering bool

	watching    bool
	comparisons = make([]Comparison, 0, maxComparisons)
	compared    int
	lastRead    Read

	muted    bool
	rounding bool
	trace    Trace

	chooser func(options int) int
)

const (
	// maxDepth is well past the depth at which Node's stack ends, and well inside Go's limit.
	maxDepth = 60_000
	// maxComparisons bounds the log; past it, the second half keeps the latest ones.
	maxComparisons = 256
)

// OutOfFuel is the panic that ends a run which has used its fuel or its depth.
type OutOfFuel struct{}

// NoBody is the panic of a function that the model only declares. It holds the name.
type NoBody string

// Comparison is two operands that the model compared, or a needle and the Sequence, Set or Map
// in which it looked.
type Comparison struct {
	Site        int
	Left, Right any
	Membership  bool
}

// Read is a character of a string that the model took.
type Read struct {
	String Sequence
	Index  uint32
}

// Operation is one arithmetic step of the model, with exact operands and result.
type Operation struct {
	Left, Right, Result numeric.Real
	Operator            string // + - * / %
	Integer             bool
}

// Trace is what a run's arithmetic showed.
type Trace struct {
	Inexact *Operation // the first result that binary64 cannot hold
	Unsafe  *Operation // the first integer result outside the safe integers
	Wide    *Operation // the first integer result outside the signed 32-bit integers
	Bits    int        // the length of the largest integer result, when above 30
}

// Strain is what a run would ask of JavaScript beyond its fuel.
type Strain struct {
	Depth  int // of its deepest recursion
	Copies int // the items that its appends would copy, if each made a new array
}

// Options set up a run.
type Options struct {
	Fuel int
	// Watch logs comparisons.
	Watch bool
	// Uncovered counts no hits, which is quicker.
	Uncovered bool
	// Round rounds the operands and result of each operation to binary64, as JavaScript would.
	// It serves diagnosis only. A result that would be infinite panics.
	Round bool
	// Choose answers each free choice with a number below options. Without it the answer is 0,
	// which is JavaScript's own order.
	Choose func(options int) int
}

// Begin clears the probes for a new run. Inlining it would copy the options, which is slower.
//
//go:noinline
func Begin(options Options) {
	for _, probe := range touched {
		hits[probe] = 0
	}
	if options.Watch {
		lastRead = Read{}
	}
	touched, comparisons = touched[:0], comparisons[:0]
	fuel, watching, rounding, chooser = options.Fuel, options.Watch, options.Round, options.Choose
	covering, tracedBelow = !options.Uncovered, 0
	depth, site, compared, muted, trace, strain = 0, 0, 0, false, Trace{}, Strain{}
}

// Step charges one turn of a loop or one call.
func Step() { Charge(1) }

// Charge uses up fuel.
func Charge(amount int) {
	fuel -= amount
	if fuel < 0 {
		panic(OutOfFuel{})
	}
}

// Refund gives back fuel that was charged.
func Refund(amount int) { fuel += amount }

// chargeItems pays for copying or scanning a collection.
func chargeItems(count int) { Charge(count / 4) }

// Enter charges a call that may recur. Leave ends it.
func Enter() {
	depth++
	strain.Depth = max(strain.Depth, depth)
	if depth > maxDepth {
		panic(OutOfFuel{})
	}
	Step()
}

// Leave ends what Enter began.
func Leave() { depth-- }

// sourceFunction names a function among those of all the models that share a binary.
type sourceFunction struct{ source, function string }

var (
	firstProbes = map[sourceFunction]int{} // the number before its first probe
	probeCounts = map[string]int{}         // by source
)

// Probes reserves numbers for the probes of a function, unless it has them, and returns the number
// before its first.
func Probes(function string, count int) int { return ProbesOf("", function, count) }

// ProbesOf is Probes where a binary holds the models of several sources. Only one runs at a time, so
// each gets the numbers that it would have alone.
func ProbesOf(source, function string, count int) int {
	name := sourceFunction{source, function}
	_, reserved := firstProbes[name]
	if !reserved {
		firstProbes[name] = probeCounts[source]
		probeCounts[source] += count
	}
	return firstProbes[name]
}

// Branch records that a branch was taken. It returns true so that it can precede an operand of
// && or ||. Probes count from 1.
func Branch(probe int) bool {
	site = probe
	if covering {
		count(probe)
	}
	return true
}

// count stays out of line, since a model has a probe in every branch.
//
//go:noinline
func count(probe int) {
	if probe >= len(hits) {
		hits = append(hits, make([]uint32, probe+1-len(hits))...)
	}
	if hits[probe] == 0 {
		touched = append(touched, probe)
	}
	hits[probe]++
}

// Mute hides the arithmetic of a helper that stands for one JavaScript operator, since JavaScript
// does not compute those steps. Its result goes to a deferred Unmute.
func Mute() bool {
	was := muted
	muted = true
	return was
}

// Unmute ends what Mute began.
func Unmute(was bool) { muted = was }

// Fuel returns what the run has left.
func Fuel() int { return fuel }

// Touched returns the probes that the run has passed. The next run reuses the slice.
func Touched() []int { return touched }

// Hits returns how often the run has passed a touched probe.
func Hits(probe int) uint32 { return hits[probe] }

// Strained returns the strain of the run.
func Strained() Strain { return strain }

// Comparisons returns the log of a watched run, and how many comparisons it has made in all.
// The next run reuses the slice. The last entry is always the latest.
func Comparisons() ([]Comparison, int) { return comparisons, compared }

// LastRead returns the latest read of a watched run. Its String is empty if there was none.
func LastRead() Read { return lastRead }

//go:noinline
func logRead(s Sequence, index uint32) {
	if _, isChar := s.items[index].(CodePoint); isChar {
		lastRead = Read{s, index}
	}
}

// logComparison is called only when watching.
func logComparison(left, right any, membership bool) {
	if muted {
		return
	}
	compared++
	if len(comparisons) == maxComparisons {
		const kept = maxComparisons / 4
		copy(comparisons[maxComparisons/2:], comparisons[maxComparisons-kept:])
		comparisons = comparisons[:maxComparisons/2+kept]
	}
	// Appending a struct would build it on the stack and then copy it.
	comparisons = comparisons[:len(comparisons)+1]
	entry := &comparisons[len(comparisons)-1]
	entry.Site, entry.Left, entry.Right, entry.Membership = site, left, right, membership
}
