// The shrinker proposes simpler inputs. This file decides which of them fail as the witness does.

package loop

import (
	"cmp"

	"xcheck/driver/data/report"
	"xcheck/driver/data/value"
	"xcheck/driver/engine/cause"
	"xcheck/driver/engine/model"
	"xcheck/driver/engine/runner"
	"xcheck/driver/engine/shrink"
	"xcheck/driver/engine/space"
	"xcheck/driver/rt"
)

// A shrinking ends after this many calls that hang, this many new instances of the module, or this much fuel.
// A sum in a loop shrinks toward small terms and millions of turns, and each try then takes all the fuel of a case.
const (
	maxShrinkHangs  = 4
	maxShrinkStarts = 30
	maxShrinkFuel   = 10 * model.MaxFuel
)

// A simpler witness may take the model fuelGrowth times as long as the first, or leastShrinkFuel.
const (
	fuelGrowth      = 4
	leastShrinkFuel = 20 * space.OrdinaryCount
)

// mayBeAccepted reports whether xcheck.toml accepts a cause that the failure's own evidence allows.
func (r *reproducer) mayBeAccepted(o *observation) bool {
	accepted := r.job.Accepted[o.Category]
	return len(accepted) > 0 && r.subject(o).Allows(o.Observation, accepted)
}

// shrink simplifies the last call. It keeps the category, and the cause too once the witness itself
// shows one. A failure that is not accepted never shrinks into one that is.
func (r *reproducer) shrink(start observation, in conditions) observation {
	kept := cause.Diagnosis{}
	if !costly(&start.event) && !in.fresh && in.repeats == 0 {
		kept = r.subject(&start).Diagnose(start.Observation)
	}
	if !costly(&start.event) {
		in.fuel = min(max(fuelGrowth*start.call.fuel, leastShrinkFuel), model.MaxFuel)
	}
	staysUnaccepted := !r.mayBeAccepted(&start)
	sameFailure := func(o *observation) bool {
		switch {
		case o.Category != start.Category || o.status != compared || o.Returned != start.Returned:
			return false
		case o.StackOverflow && start.event.Has(runner.Died):
			return false // it would hide the death, and may be less severe
		case kept.Firm && r.subject(o).Diagnose(o.Observation).Cause != kept.Cause:
			return false
		}
		return !staysUnaccepted || !r.mayBeAccepted(o)
	}
	isDueToRounding := kept.Firm && kept.NeedsInexactStep && start.Trace.Inexact != nil
	followsModel := isDueToRounding && r.roundsAsTheModel(&start)
	smallest, mayHang, isSpent := start, r.hangTest(&start), r.budget(maxShrinkStarts)
	// Where filling the heap outlasts the short wait of a try, no try can repeat the failure.
	diesTooSlowly := false
	shrink.Minimize(start.Args, shrink.Options{
		Space:     r.space,
		Precision: space.Precision(start.call.rounded != nil),
		Coarse:    costly(&start.event),
		Stop:      func() bool { return diesTooSlowly || isSpent() },
		Try: func(args []value.Value) shrink.Verdict {
			rt.StartRecycling()
			defer rt.StopRecycling()
			if isDueToRounding && r.survivesRounding(args, in, followsModel) || mayHang(args) {
				return shrink.Passes
			}
			o, ok := r.observe(start.calls.withLast(args), in)
			if o.event.Has(runner.TimedOut) {
				r.slowTries, diesTooSlowly = append(r.slowTries, args), start.event.Has(runner.OutOfMemory)
			}
			switch {
			case !ok:
				return shrink.Rejected
			case !sameFailure(&o):
				return shrink.Passes
			}
			smallest = o
			return shrink.Fails
		},
	})
	return smallest
}

// roundsAsTheModel reports whether JavaScript gave what the model gives when it rounds each step.
func (r *reproducer) roundsAsTheModel(o *observation) bool {
	if o.Category != report.ResultMismatch || !o.Returned {
		return false
	}
	rounded, outcome := r.machine.Run(o.Args, rt.Options{Round: true})
	return outcome.Status == model.Done && r.types.Equal(r.target.Result, rounded, o.Runtime)
}

// survivesRounding reports whether the model accepts an input, and doubles hold each of its steps. Where
// JavaScript follows the model's steps, it is enough that rounding them leaves the result as it is.
func (r *reproducer) survivesRounding(args []value.Value, in conditions, followsModel bool) bool {
	var exact, rounded value.Value
	options := rt.Options{Fuel: cmp.Or(in.fuel, model.MaxFuel)}
	run := func(result *value.Value) bool {
		return r.machine.Accept(args, rt.Options{Fuel: options.Fuel}).Status == model.Done && r.machine.Call(options, result, nil).Status == model.Done
	}
	if r.outside(r.target.Params, args) || !run(&exact) {
		return false
	}
	if rt.Traced().Inexact == nil {
		return true
	}
	options.Round = true
	if !followsModel || !run(&rounded) || !r.types.Equal(r.target.Result, exact, rounded) {
		return false
	}
	_, isInexact := r.space.Rounded(args)
	return !isInexact
}

// unrepresentable shrinks an accepted input that JavaScript cannot hold. It needs no worker.
func (r *reproducer) unrepresentable(args []value.Value) finding {
	args = shrink.Minimize(args, shrink.Options{Space: r.space, Precision: space.Exact, Try: func(args []value.Value) shrink.Verdict {
		if r.machine.Accept(args, rt.Options{Fuel: boundaryFuel}).Status != model.Done {
			return shrink.Rejected
		}
		_, changed := r.space.Rounded(args)
		if changed {
			return shrink.Fails
		}
		return shrink.Passes
	}})
	return r.explain(unrepresentableInput(args))
}

func unrepresentableInput(args []value.Value) observation {
	return observation{calls: testCase{args}, Observation: cause.Observation{Args: args, Category: report.InputDomain}}
}
