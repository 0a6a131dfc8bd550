package loop

import (
	"math"
	"math/bits"

	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/target/model"
	"xcheck/driver/target/shrink"
	"xcheck/driver/target/space"
)

// maxUndecided ends the look for a smaller input, since each of these has cost thousands of runs.
const maxUndecided = 4

// freedom says whether the model's free choices can give JavaScript's result. Where there are too
// many to try, choices that only ever rearrange the result count as Steady against a result that
// is made of other things.
func (l *lane) freedom(s *sighting, orders int) model.Freedom {
	id := l.target.Result
	usual := l.ingredients(id, s.Model)
	steady := usual != l.ingredients(id, s.Runtime)
	freedom := l.machine.Allows(s.Args, s.Model, orders, func(result value.Value) bool {
		steady = steady && l.ingredients(id, result) == usual
		return l.types.Equal(id, result, s.Runtime) && l.differ(result, s.Runtime) == nil // the first is far cheaper
	})
	if freedom == model.Varying && steady {
		return model.Steady
	}
	return freedom
}

// ingredients is a hash of the numbers, characters and variants in a value, whatever their order.
func (l *lane) ingredients(id value.ID, v value.Value) (sum uint64) {
	mix := func(n uint64) uint64 {
		high, low := bits.Mul64(n+1, 0x9e3779b97f4a7c15)
		return high ^ low
	}
	for _, r := range v.Text {
		sum += mix(uint64(r))
	}
	switch kind := l.types[id].Kind; {
	case kind == value.Int || kind == value.Real || kind == value.Token:
		if number := v.AsDouble(); number != 0 { // so that −0 is 0
			sum += mix(math.Float64bits(number))
		}
		return sum + 1
	case kind != value.Optional:
		sum += mix(uint64(v.Tag))
	}
	for i, item := range v.Items {
		if child := l.types.Child(id, v, i); child != value.NoID {
			sum += l.ingredients(child, item)
		}
	}
	return sum
}

// decide looks for a smaller input on which every free choice of the model can be tried. If there
// is none, and no choice that was tried changes the result, the target cannot be called clean.
func (b *lab) decide(w witness, obstacle error) (witness, error) {
	last, _ := b.observe(w.args, setting{})
	tries := 0
	// Where the result varies, the difference is most likely one more order, so one look will do.
	if last.standing == undecided && (last.freedom == model.Steady || !b.lookedForSmaller) {
		b.lookedForSmaller = true
		shrink.Minimize(w.args, shrink.Options{
			Space: b.space, Precision: space.Precision(last.trial.rounded != nil),
			Stop: func() bool { return last.standing == compared || tries > maxUndecided },
			Try: func(args []value.Value) shrink.Verdict {
				s, ok := b.observe(args, setting{})
				if s.freedom != model.Forbidden {
					tries++
				}
				if !ok || s.Category != last.Category {
					return shrink.Passes
				}
				last = s
				return shrink.Fails
			},
		})
	}
	if last.Category != "" && last.standing == compared {
		w.args, w.undecided = last.Args, false
	} else if last.freedom == model.Steady && obstacle == nil {
		obstacle = &report.Obstacle{
			ReasonCode: report.UndecidedOrder,
			Reason:     "JavaScript and the model differ on " + b.call(last.Args) + ", but the model may go through it in too many orders to try them all.",
			NextStep:   "No order that was tried did more than rearrange the model's result, so look at this input by hand.",
		}
	}
	return w, obstacle
}
