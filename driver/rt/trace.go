package rt

import (
	"math"

	"xcheck/numeric"
)

// words returns the number of 64-bit words in n beyond the first.
func words(n numeric.Int) int { return n.BitLen() / 64 }

// intStep does one step of the model's integer arithmetic under the probes.
func intStep(x numeric.Int, operator byte, y numeric.Int) numeric.Int {
	xWords, yWords := words(x), words(y)
	if xWords+yWords > 0 {
		cost := 4 + (xWords+yWords)/4
		if operator != '+' && operator != '-' {
			cost += xWords * yWords / 16
		}
		Charge(cost)
	}
	if rounding && !muted {
		x, y = roundInt(x), roundInt(y)
	}
	var result numeric.Int
	switch operator {
	case '+':
		result = x.Add(y)
	case '-':
		result = x.Sub(y)
	case '*':
		result = x.Mul(y)
	case '/':
		result = x.Div(y)
	default:
		result = x.Mod(y)
	}
	if muted {
		return result
	}
	traceInt(x, operator, y, result)
	if operator == '/' && !x.IsSafe() && x.IsDouble() && y.Sign() > 0 { // which JavaScript writes with Math.floor
		if floor, isRounded := RoundedFloor(Int{x}, Int{y}); isRounded {
			return floor.n
		}
	}
	if rounding {
		return roundInt(result)
	}
	return result
}

func traceInt(x numeric.Int, operator byte, y, result numeric.Int) {
	bits := result.BitLen()
	if bits <= 30 {
		return
	}
	trace.Bits = max(trace.Bits, bits)
	clamped, _ := result.Int64()
	if trace.Wide == nil && (clamped < math.MinInt32 || clamped > math.MaxInt32) {
		trace.Wide = wideStep.setInt(x, operator, y, result)
	}
	if trace.Unsafe == nil && !result.IsSafe() {
		trace.Unsafe = unsafeStep.setInt(x, operator, y, result)
	}
	if trace.Inexact == nil && !result.IsSafe() && !result.IsDouble() {
		trace.Inexact = inexactStep.setInt(x, operator, y, result)
	}
	switch {
	case rounding || trace.Wide == nil:
	case trace.Inexact != nil:
		tracedBelow = 1 << min(trace.Bits, 62)
	default:
		tracedBelow = 1 << min(trace.Bits, 53)
	}
}

// tracedBelow is the magnitude under which an integer result changes nothing in the trace.
var tracedBelow int64

// The trace points to these, so that a run allocates nothing for it. Traced hands out copies.
var wideStep, unsafeStep, inexactStep Operation

func (o *Operation) setInt(x numeric.Int, operator byte, y, result numeric.Int) *Operation {
	o.Left, o.Right, o.Result = numeric.RealOfInt(x), numeric.RealOfInt(y), numeric.RealOfInt(result)
	o.Operator, o.Integer = string([]byte{operator}), true
	return o
}

// Traced returns the trace of the run.
func Traced() Trace {
	copied := trace
	for _, step := range []**Operation{&copied.Wide, &copied.Unsafe, &copied.Inexact} {
		if *step != nil {
			*step = new(**step)
		}
	}
	return copied
}

// TraceSummary returns the Bits of the run's trace, and whether it has an Inexact step.
func TraceSummary() (bits int, isInexact bool) { return trace.Bits, trace.Inexact != nil }

// RoundedFloor follows Math.floor(a / b), which rounds the quotient first and so can be off when a
// is unsafe. It traces that, and gives JavaScript's answer to a run that rounds.
func RoundedFloor(a, b Int) (floor Int, rounded bool) {
	if a.n.IsSafe() || b.n.IsZero() || muted {
		return Int{}, false
	}
	x, y := numeric.RealOfInt(a.n), numeric.RealOfInt(b.n)
	chargeReals(x, y)
	if trace.Inexact != nil && !rounding {
		return Int{}, false
	}
	quotient := x.Div(y)
	f, _ := quotient.Double()
	seen, finite := numeric.IntOfDouble(math.Floor(f))
	if !finite || seen.Cmp(quotient.Floor()) == 0 {
		return Int{}, false
	}
	if trace.Inexact == nil {
		trace.Inexact = &Operation{Left: x, Right: y, Result: quotient, Operator: "/", Integer: true}
	}
	return Int{seen}, rounding
}

// realStep does one step of the model's rational arithmetic under the probes.
func realStep(x numeric.Real, operator byte, y numeric.Real) numeric.Real {
	chargeReals(x, y)
	if rounding && !muted {
		x, y = roundReal(x), roundReal(y)
	}
	var result numeric.Real
	switch operator {
	case '+':
		result = x.Add(y)
	case '-':
		result = x.Sub(y)
	case '*':
		result = x.Mul(y)
	default:
		result = x.Div(y)
	}
	if muted {
		return result
	}
	if trace.Inexact == nil && !result.IsDouble() {
		inexactStep = Operation{Left: x, Right: y, Result: result, Operator: string([]byte{operator})}
		trace.Inexact = &inexactStep
	}
	if rounding {
		return roundReal(result)
	}
	return result
}

// chargeReals pays for a reduction to lowest terms, which takes quadratic time.
func chargeReals(x, y numeric.Real) {
	if !x.IsSmall() || !y.IsSmall() {
		chargeLargeReals(x, y)
	}
}

func chargeLargeReals(x, y numeric.Real) {
	size := words(x.Num()) + words(x.Den()) + words(y.Num()) + words(y.Den())
	Charge(size * (size + 32) / 8)
}

func roundInt(n numeric.Int) numeric.Int { return roundReal(numeric.RealOfInt(n)).Num() }

func roundReal(r numeric.Real) numeric.Real {
	f, _ := r.Double()
	rounded, finite := numeric.RealOfDouble(f)
	if !finite {
		panic("a number is too large for binary64")
	}
	return rounded
}
