// Where the model may choose, as when it goes through a set, JavaScript is right if some choices give its result.

package check

import (
	"math"
	"math/bits"

	"xcheck/driver/data/value"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/subject"
)

// freedom says whether the model's free choices can give JavaScript's result. Where there are too
// many to try, choices that only ever rearrange the result count as Steady against a result that
// is made of other things.
func freedom(s *subject.Subject, f *Failure, orders Orders) model.Freedom {
	if s.Target.Object != nil {
		return sequenceFreedom(s, f, orders)
	}
	id := s.Target.Result
	usual := contentsHash(s.Types, id, f.Model)
	steady := usual != contentsHash(s.Types, id, f.Runtime)
	freedom := s.Machine.Allows(f.Args, f.Model, int(orders), func(result value.Value) bool {
		steady = steady && contentsHash(s.Types, id, result) == usual
		f.ModelVaries = f.ModelVaries || !s.Types.Equal(id, result, f.Model)
		mayAgree := s.Job.Settings.Tolerance > 0 || s.Types.Equal(id, result, f.Runtime) // far cheaper than differ
		return mayAgree && s.Differ(result, f.Runtime) == nil
	})
	if freedom == model.Varying && steady {
		return model.Steady
	}
	return freedom
}

// byClauses lets the ensures clauses of a hand-written model decide where it has too many choices to
// try. No choice gives a result of which a proved clause is false.
func byClauses(s *subject.Subject, f *Failure, freedom model.Freedom) model.Freedom {
	isDecided := freedom == model.Allowed || freedom == model.Forbidden
	if isDecided || !s.Target.ModelContract || len(s.Target.Ensures) == 0 {
		return freedom
	}
	result, isValue := s.ModelValue(f.Runtime)
	if !isValue || !s.Machine.Admits(result) {
		return model.Forbidden
	}
	clauses := newPostconditions(s)
	switch breach, _ := clauses.firstFalse(f.Args, result); {
	case breach.clause > 0:
		return model.Forbidden
	case freedom == model.Varying && len(clauses.unevaluated) == 0:
		return model.Allowed
	}
	return freedom
}

// mix scatters a number, so that a sum of such is a hash that ignores order.
func mix(n uint64) uint64 {
	high, low := bits.Mul64(n+1, 0x9e3779b97f4a7c15)
	return high ^ low
}

// contentsHash is a hash of the numbers, characters and variants in a value, whatever their order.
func contentsHash(types value.Table, id value.ID, v value.Value) (sum uint64) {
	for _, r := range v.Text {
		sum += mix(uint64(r))
	}
	switch kind := types[id].Kind; {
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
		child := types.Child(id, v, i)
		if child != value.NoID {
			sum += contentsHash(types, child, item)
		}
	}
	return sum
}

// runsPerOrder is how many more runs a sequence gets than a function, since most of them end early.
const runsPerOrder = 16

// sequenceFreedom is freedom for a sequence of calls. A run ends at the first result that differs, so
// only the choices before that call are tried again. Under some choices a later call is not allowed, and
// what JavaScript did from there on is no fault. A difference is moved to the choices that agree the longest.
func sequenceFreedom(s *subject.Subject, f *Failure, orders Orders) model.Freedom {
	element := s.Types[s.Target.Result].Elem
	rules := s.Rules()
	agrees, varies := true, false
	s.Machine.GoesOn = func(position int, result value.Value) bool {
		varies = varies || position >= len(f.Model.Items) || !s.Types.Equal(element, result, f.Model.Items[position])
		agrees = position < len(f.Runtime.Items) &&
			s.Types.Diff(element, result, f.Runtime.Items[position], rules, "") == nil
		return agrees
	}
	defer func() { s.Machine.GoesOn = nil }()
	var nearest value.Value
	freedom := s.Machine.Allows(f.Args, f.Model, runsPerOrder*int(orders), func(result value.Value) bool {
		if len(result.Items) > len(nearest.Items) {
			nearest = result
		}
		return agrees || len(result.Items) == 0
	})
	switch {
	case freedom == model.Forbidden && len(nearest.Items) <= len(f.Runtime.Items):
		f.Model, f.Difference = nearest, s.Differ(nearest, value.Value{Items: f.Runtime.Items[:len(nearest.Items)]})
	case freedom == model.Varying && !varies:
		return model.Steady
	}
	return freedom
}

// mayBeDisallowed reports whether a sequence may hold a call that is not allowed after other choices.
func mayBeDisallowed(s *subject.Subject, f *Failure, orders Orders) bool {
	endsEarly := func(result value.Value) bool { return len(result.Items) < len(f.Model.Items) }
	return s.Target.Object != nil && s.Machine.Allows(f.Args, f.Model, int(orders), endsEarly) != model.Forbidden
}
