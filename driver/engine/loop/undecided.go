package loop

import (
	"math"
	"math/bits"

	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/shrink"
	"xcheck/driver/engine/space"
)

// maxUndecided ends the look for a smaller input, since each of these has cost thousands of runs.
const maxUndecided = 4

// freedom says whether the model's free choices can give JavaScript's result. Where there are too
// many to try, choices that only ever rearrange the result count as Steady against a result that
// is made of other things.
func (l *lane) freedom(o *observation, orders int) model.Freedom {
	if l.target.Object != nil {
		return l.sequenceFreedom(o, orders)
	}
	id := l.target.Result
	usual := l.contentsHash(id, o.Model)
	steady := usual != l.contentsHash(id, o.Runtime)
	freedom := l.machine.Allows(o.Args, o.Model, orders, func(result value.Value) bool {
		steady = steady && l.contentsHash(id, result) == usual
		o.varies = o.varies || !l.types.Equal(id, result, o.Model)
		mayAgree := l.job.Settings.Tolerance > 0 || l.types.Equal(id, result, o.Runtime) // far cheaper than differ
		return mayAgree && l.differ(result, o.Runtime) == nil
	})
	if freedom == model.Varying && steady {
		return model.Steady
	}
	return freedom
}

// byClauses lets the ensures clauses of a hand-written model decide where it has too many choices to
// try. No choice gives a result of which a proved clause is false.
func (l *lane) byClauses(o *observation, freedom model.Freedom) model.Freedom {
	isDecided := freedom == model.Allowed || freedom == model.Forbidden
	if isDecided || !l.target.ModelContract || len(l.target.Ensures) == 0 {
		return freedom
	}
	clauses := postconditions{l, report.Differential, map[int]int{}}
	result, isValue := l.modelValue(o.Runtime)
	status := o.status
	isRefuted := !isValue || !l.machine.Admits(result) || clauses.firstFalse(o, result) > 0
	o.status = status
	switch {
	case isRefuted:
		return model.Forbidden
	case freedom == model.Varying && len(clauses.unevaluated) == 0:
		return model.Allowed
	}
	return freedom
}

// contentsHash is a hash of the numbers, characters and variants in a value, whatever their order.
func (l *lane) contentsHash(id value.ID, v value.Value) (sum uint64) {
	mix := func(n uint64) uint64 {
		high, low := bits.Mul64(n+1, 0x9e3779b97f4a7c15)
		return high ^ low
	}
	for _, r := range v.Text {
		sum += mix(uint64(r))
	}
	switch kind := l.types[id].Kind; {
	case kind == value.Int || kind == value.Real || kind == value.Token:
		number := v.AsDouble()
		if number != 0 { // so that −0 is 0
			sum += mix(math.Float64bits(number))
		}
		return sum + 1
	case kind != value.Optional:
		sum += mix(uint64(v.Tag))
	}
	for i, item := range v.Items {
		child := l.types.Child(id, v, i)
		if child != value.NoID {
			sum += l.contentsHash(child, item)
		}
	}
	return sum
}

// decide looks for a smaller input on which every free choice of the model can be tried. If there
// is none, and no choice that was tried changes the result, the target cannot be called clean.
func (r *reproducer) decide(w witness, obstacle error) (witness, error) {
	last, _ := r.observe(testCase{w.args}, conditions{})
	tries := 0
	// Where the result varies, the difference is most likely one more order, so one look will do.
	if last.status == undecided && (last.freedom == model.Steady || !r.lookedForSmaller) {
		r.lookedForSmaller = true
		shrink.Minimize(w.args, shrink.Options{
			Space: r.space, Precision: space.Precision(last.call.rounded != nil),
			Stop: func() bool { return last.status == compared || tries > maxUndecided },
			Try: func(args []value.Value) shrink.Verdict {
				o, ok := r.observe(testCase{args}, conditions{})
				if o.freedom != model.Forbidden {
					tries++
				}
				if !ok || o.Category != last.Category {
					return shrink.Passes
				}
				last = o
				return shrink.Fails
			},
		})
	}
	if last.Category != "" && last.status == compared {
		w.args, w.undecided = last.Args, false
	} else if last.freedom == model.Steady && obstacle == nil {
		obstacle = &report.Obstacle{
			ReasonCode: report.UndecidedOrder,
			Reason:     "JavaScript and the model differ on " + r.callText(last.Args) + ", but the model may go through it in too many orders to try them all.",
			NextStep:   "No order that was tried did more than rearrange the model's result, so look at this input by hand.",
		}
	}
	return w, obstacle
}
